package report

import (
	"math"

	"afterword/internal/message"
	"afterword/internal/model"
)

// A span is an effect and its range, in its metric's unit, positive where things got better.
type span struct {
	metric            model.Metric
	effect, low, high float64
	// Where they are drawn, in percent of the axis.
	At, From, To float64
}

func newSpan(effect, low, high float64, m model.Metric) *span {
	effect, low, high = m.Gain(effect, low, high)
	return &span{metric: m, effect: effect, low: low, high: high}
}

// An axis is the labels of its two ends, which are empty where nothing is drawn.
type axis struct{ Worse, Better string }

// fit places spans, of which any may be nil, on the shortest round axis that holds all those of
// their metric. Metrics do not share a scale, so the axis gives a size only if there is just one.
func (s *section) fit(spans []*span) (a axis) {
	reach := map[model.Metric]float64{}
	for _, r := range spans {
		if r != nil {
			reach[r.metric] = max(reach[r.metric], 5*math.Ceil(max(-r.low, r.high, 1)/5))
		}
	}
	for _, r := range spans {
		if r != nil {
			place := func(gain float64) float64 { return tenths(50 + 50*gain/reach[r.metric]) }
			r.At, r.From, r.To = place(r.effect), place(r.low), place(r.high)
		}
	}
	w := s.words
	for m, size := range reach {
		if len(reach) > 1 {
			return axis{w.label("report.axis.worse"), w.label("report.axis.better")}
		}
		a = axis{w.text(message.Gain(m, -size)), w.text(message.Gain(m, size))}
	}
	return a
}
