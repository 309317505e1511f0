package judge

import (
	"cmp"
	"math"
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

// A stub is whatever counts visits at a page's old URLs with a rate of its own.
type stub struct {
	page         *page
	since        model.Day
	atOld, atNew model.Tally // from then on
}

// findStub returns nil unless a page's counts in from..through show one.
func (p *page) findStub(from, through model.Day) *stub {
	old := stats.Between(p.atOldURLs, int32(from), int32(through))
	if len(old) == 0 {
		return nil
	}
	s := &stub{page: p, since: model.Day(old[0].Day), atOld: tally(old)}
	all := tally(p.between(s.since, through))
	s.atNew = model.Tally{Visits: all.Visits - s.atOld.Visits, Bounces: all.Bounces - s.atOld.Bounces}
	oldRate, newRate := proportion{s.atOld.Bounces, s.atOld.Visits}, proportion{s.atNew.Bounces, s.atNew.Visits}
	if !oldRate.differs(newRate) || math.Abs(oldRate.logOdds()-newRate.logOdds()) < stubLogOdds {
		return nil
	}
	return s
}

// share returns the stub's part of the page's visits in from..through.
func (s *stub) share(from, through model.Day) proportion {
	return proportion{tally(stats.Between(s.page.atOldURLs, int32(from), int32(through))).Visits, tally(s.page.between(from, through)).Visits}
}

// shifts reports whether a change in the stub's share moves the page's rate by enough to matter.
func (s *stub) shifts(before, after proportion) bool {
	return after.differs(before) && math.Abs((after.value()-before.value())*(s.atOld.Percent()-s.atNew.Percent())) > maxStubShift
}

// withStubStep adds a step that nobody is credited with on the day that a stub began to count, if one did.
func (p *page) withStubStep(steps []stats.Step, from, through model.Day) []stats.Step {
	stub := p.findStub(from, through)
	if stub == nil {
		return steps
	}
	step := stats.Step{Day: int32(stub.since - 1), Edit: "stub " + stub.since.String()}
	at, _ := slices.BinarySearchFunc(steps, step, func(a, b stats.Step) int { return cmp.Compare(a.Day, b.Day) })
	return slices.Insert(steps, at, step)
}

// A proportion is a count out of a total.
type proportion struct{ part, whole int }

func (p proportion) value() float64 { return float64(p.part) / float64(max(p.whole, 1)) }

// logOdds adds a half to each side, which keeps 0% and 100% finite.
func (p proportion) logOdds() float64 {
	return math.Log((float64(p.part) + 0.5) / (float64(p.whole-p.part) + 0.5))
}

// differs is the two-proportion z-test, at two standard errors.
func (p proportion) differs(q proportion) bool {
	if p.whole == 0 || q.whole == 0 {
		return false
	}
	pooled := proportion{p.part + q.part, p.whole + q.whole}.value()
	variance := pooled * (1 - pooled) * (1/float64(p.whole) + 1/float64(q.whole))
	return math.Abs(p.value()-q.value()) > 2*math.Sqrt(variance)
}
