package judge

import (
	"math"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// A refusal says why an edit or a page has no measurement: what was missing, by how much, and the cure.
type refusal struct {
	reason model.Reason
	why    message.Phrase
	// lasting is set where a longer window could not lift it.
	lasting bool
}

type args = message.Args

// refuse names a phrase of internal/message/locales/reasons.*.toml, and gives its figures.
func refuse(reason model.Reason, phrase string, figures args) *refusal {
	return &refusal{reason: reason, why: message.Say(phrase, figures)}
}

// final marks the refusal as lasting.
func (r *refusal) final() *refusal {
	r.lasting = true
	return r
}

// explain words a refusal in the site's language.
func (s *Site) explain(r *refusal) string { return r.why.In(s.settings.Language) }

// mainReason speaks for the pages left out of an edit of so many, with the reason of the busiest.
func mainReason(leftOut []editedPage, of int) *refusal {
	weight := func(p editedPage) int {
		if p.leftOut.reason == model.TouchUp || p.leftOut.reason == model.NotPlanned { // it gave way to another page, whose reason is the cause
			return -1
		}
		return p.before.Visits
	}
	p := slices.MaxFunc(leftOut, func(a, b editedPage) int { return weight(a) - weight(b) })
	r := *p.leftOut
	switch page := message.Verbatim(p.url); of {
	case 1:
	case len(leftOut):
		r.why = message.Say("why.no_page_left", args{"all": number(of), "page": page, "why": r.why})
	default:
		r.why = message.Say("why.few_pages_left", args{"some": number(len(leftOut)), "all": number(of), "page": page, "why": r.why})
		r.lasting = false
	}
	return &r
}

func (w *window) overLimit(margin float64) message.Phrase {
	return overLimit(w.settings.Metric, w.analysis.Scale, margin, w.settings.MaxMargin)
}

// overLimit words a margin that is over a limit, which is in points of bounce rate.
// Each is rounded away from the other, so that they never print alike.
func overLimit(m model.Metric, scale, margin, limit float64) message.Phrase {
	const slack = 1e-9 // keeps 8.2 from becoming 8.19
	allowed := math.Floor(100*limit*scale+slack) / 100
	return message.Say("why.over_limit", args{"margin": message.Amount(m, roundUp(m, scale, margin)), "limit": message.Amount(m, allowed)})
}

// roundUp rounds a size in a metric's unit to as many digits as a reader needs.
func roundUp(m model.Metric, scale, size float64) float64 {
	const small = 0.25 // the scale under which tenths of a point are too coarse
	switch {
	case m.Count:
		return math.Ceil(size)
	case scale < small:
		return math.Ceil(100*size) / 100
	}
	return math.Ceil(10*size) / 10
}

func (s *Site) sample(n int) message.Phrase { return message.Sample(s.settings.Metric, n) }

func number(n int) message.Phrase { return message.Number(n) }

func dayCount[N int | model.Day](n N) message.Phrase { return message.Count("count.days", int(n)) }

func percent(fraction float64) message.Phrase { return message.Number(math.Round(points(fraction))) }

func times(ratio float64) message.Phrase {
	return message.Count("count.times", math.Round(10*ratio)/10)
}

func shortHash(commit string) message.Phrase { return message.Verbatim(model.ShortHash(commit)) }
