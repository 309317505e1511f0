package judge

import (
	"cmp"
	"math"
	"path"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// When a count's effect is put down to readers who only moved.
const (
	transferZ      = 3.0 // standard deviations by which another page must have moved, on a site of up to 90 pages
	sharedZ        = 2.0 // likewise for each of several pages
	sharedPages    = 3   // and how many are several, on a site of up to 60
	rivalZ         = 1.5 // likewise for one of the edit's own pages, which the edit should have moved the same way
	transferShare  = 0.5 // of the edited pages' gain or loss, that such pages must account for
	transferExcess = 2.0 // the multiple of it beyond which one page's move has some other cause
)

// transferred refuses an effect on a count if what the edited pages gained was plainly lost elsewhere on the site, or the reverse.
func (w *window) transferred() *refusal {
	days := float64(w.covered(w.firstDay(), w.end, w.daily))
	others := w.shifts(days)
	l := balance{way: math.Copysign(1, w.result.Effect), wander: wanderOf(others)}
	folders, names, furthest := map[string]bool{}, map[string]bool{}, 0.0
	for i, p := range w.result.Pages {
		s := shift{url: w.studied[i].url, observed: days * p.Observed, due: days * p.Expected}
		folders[path.Dir(s.url)], names[path.Base(s.url)], furthest = true, true, max(furthest, l.way*s.deviations(l.wander))
		if l.way*s.deviations(l.wander) < -rivalZ {
			l.rivals = append(l.rivals, s)
		} else {
			l.gain += l.way * (s.observed - s.due)
		}
	}
	// New pages find readers all the time. They took them from the edited pages only if one of those plainly lost some.
	others = slices.DeleteFunc(others, func(s shift) bool {
		return s.due < s.observed/10 && furthest < transferZ && !names[path.Base(s.url)]
	})
	// On a large site some page has always moved as far, so the edited pages' kin are also asked apart.
	related := slices.DeleteFunc(slices.Clone(others), func(s shift) bool { return !folders[path.Dir(s.url)] && !names[path.Base(s.url)] })
	for _, group := range [][]shift{nil, related, others} {
		pages := float64(len(group) + 1)
		donors, lost := l.donors(group, max(transferZ, math.Sqrt(2*math.Log(pages))))
		if donors == nil { // several pages need each show less than one alone
			if donors, lost = l.donors(group, sharedZ); float64(len(donors)) < max(sharedPages, pages/20) {
				continue
			}
		}
		return w.transfer(donors, l.way*l.gain, lost)
	}
	return nil
}

// A balance is what an edit's pages gained or, where way is -1, lost.
type balance struct {
	way, wander float64
	gain        float64
	rivals      []shift // those of them that went the other way
}

// donors returns the rivals and those of some other pages that plainly went the other way, if together they account for the gain.
func (l balance) donors(others []shift, proof float64) (donors []shift, lost float64) {
	chance := 0.0
	donors = slices.Clone(l.rivals)
	for _, s := range others {
		switch z := l.way * s.deviations(l.wander); {
		case !s.abrupt || s.size() > transferExcess*l.gain:
		case z < -proof:
			donors = append(donors, s)
		case z > proof: // it shows how much moves on this site for no reason
			chance = math.Hypot(chance, s.size())
		}
	}
	for _, s := range donors {
		lost += s.size()
	}
	if lost <= max(transferShare*l.gain, transferZ*chance) {
		return nil, 0
	}
	return donors, lost
}

func (w *window) transfer(donors []shift, gain, lost float64) *refusal {
	largest := slices.MaxFunc(donors, func(a, b shift) int { return cmp.Compare(a.size(), b.size()) })
	where := message.Verbatim(largest.url)
	if largest.url == "" {
		where = message.Say("why.where.unmatched", nil)
	}
	figures := args{"ours": w.sample(int(math.Abs(gain))), "theirs": w.sample(int(lost)), "where": where}
	if gain < 0 {
		return refuse(model.AudienceChanged, "why.readers_left", figures)
	}
	return refuse(model.AudienceChanged, "why.readers_came", figures)
}
