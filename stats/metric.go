package stats

import "math"

// A Kind says what is observed on a page's day.
type Kind int

// The kinds of observation. An effect on a rate is a difference of fractions, and one on a count is about the logarithm of a ratio.
const (
	BounceRate Kind = iota // Bounces out of Visits, under the limits as they were tuned
	OtherRate              // likewise, under limits that follow the rate's level
	Counts                 // Visits alone. A day without a Count is 0, unless no page has one
)

// A Metric is what the model needs to know of the thing measured. The zero value is bounce rate.
type Metric struct {
	Kind Kind
	Lag  int // days after a change in which it has not yet taken hold, and which count on neither side
}

// slow reports whether a change may take weeks to have its whole effect, as search engines and links catch up with it.
func (m Metric) slow() bool { return m.Kind == Counts || m.Lag > 0 }

// Scale returns what multiplies every size that was tuned as a fraction of bounce rate, for pages
// at a level. A rate moves in proportion to level (1 - level), which hardly varies near the middle.
func (k Kind) Scale(level float64) float64 {
	switch k {
	case OtherRate:
		level = min(max(level, rarest), 1-rarest)
		return min(level*(1-level)/(middle*(1-middle)), 1)
	case Counts:
		return countScale
	default:
		return 1
	}
}

// settling returns how far a new page starts from its lasting level, as a deviation on the model's scale.
func (k Kind) settling() float64 {
	if k == Counts {
		return countSettling
	}
	return rateSettling
}

// Change restates an effect as a fraction: of the visits for a rate, and of itself for a count.
func (k Kind) Change(effect float64) float64 {
	if k != Counts {
		return effect
	}
	return max((1+logShift)*math.Expm1(effect/(1+logShift)), -1)
}

// EffectOf is the inverse of Change.
func (k Kind) EffectOf(change float64) float64 {
	if k != Counts {
		return change
	}
	return (1 + logShift) * math.Log1p(change/(1+logShift))
}

// A link ties the model's scale to what was counted. It is all that the model
// knows of the kind of data: the rest works on series.
type link interface {
	// series returns a page's series with no observations yet.
	series(r *row) *series
	// observe returns what a day, less its day effect, adds to the weighted mean that makes a point.
	observe(s *series, c *cell, dayEffect float64) (value, weight float64)
	// point returns such a mean's value on the model's scale, and its variance.
	point(s *series, days mean) (value, variance float64)
}

// fitLink returns the panel's link, with its noise and the day effects fitted to the controls.
func (p *panel) fitLink() (l link) {
	if p.Kind == Counts {
		l = p.fitLogarithm()
	} else {
		l = p.fitLogit(p.controls)
	}
	p.fitDayEffects(l)
	return l
}

// levelOf returns the mean of some series' levels, in which the busier count for more.
func levelOf(list []*series) float64 {
	var level mean
	for _, s := range list {
		level.add(s.level, s.visits)
	}
	return level.value()
}

// A meanSlope turns some series' mean step on the model's scale into a weighted mean of their steps as fractions.
// That takes the harmonic mean of their slopes, with the weights that the steps had.
type meanSlope struct{ inverse mean }

func (m *meanSlope) add(s *series, weight float64) { m.inverse.add(1/s.slope, weight) }

func (m meanSlope) value() float64 { return 1 / m.inverse.value() }

// skew returns Estimate.Skew for an effect on a rate at a level. A rare outcome is noisier once it is commoner.
func (k Kind) skew(level, effect float64) float64 {
	if growth := k.Scale(level+effect)/k.Scale(level) - 1; growth > 0 {
		return growth / effect
	}
	return 0
}

// times returns the mixture of its variable times a factor.
func (m mixture) times(factor float64) mixture {
	for i := range m {
		m[i].deviation *= factor
	}
	return m
}
