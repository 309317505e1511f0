package report

import (
	"math"

	"afterword/internal/model"
)

// A span is an effect and its range, in points, positive where things got better.
type span struct {
	effect, low, high float64
	// Where they are drawn, in percent of the axis.
	At, From, To float64
}

func newSpan(effect, low, high float64, rate model.Metric) *span {
	effect, low, high = rate.Gain(effect, low, high)
	return &span{effect: effect, low: low, high: high}
}

// An axis is how many points it runs to on each side of zero, or 0 where nothing is drawn.
type axis int

// fit places spans, of which any may be nil, on the shortest round axis that holds them all.
func fit(spans []*span) axis {
	var reach float64
	for _, s := range spans {
		if s != nil {
			reach = max(reach, -s.low, s.high, 1)
		}
	}
	reach = 5 * math.Ceil(reach/5)
	place := func(points float64) float64 { return math.Round(500+500*points/reach) / 10 }
	for _, s := range spans {
		if s != nil {
			s.At, s.From, s.To = place(s.effect), place(s.low), place(s.high)
		}
	}
	return axis(reach)
}
