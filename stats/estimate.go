package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Alpha is the share of edits without effect that are allowed a false verdict.
const Alpha = 0.05

// An Estimate is an effect and the distribution of its error, a scaled
// Student's t. The range and the p-value both come from it, so they agree.
type Estimate struct {
	Effect  float64
	Error   float64 // the standard error
	Freedom float64 // degrees of freedom
	// Skew says how the error grows with the truth: were that x, its variance would be 1 + Skew x times as large.
	Skew float64
}

// Margin returns half the range that misses the truth with probability alpha.
func (e Estimate) Margin(alpha float64) float64 { return e.null().Quantile(1 - alpha/2) }

// Range returns the effects that the estimate is within a margin of, each by its own error, as in Wilson's
// interval. The product of its ends is Effect² - Margin², so it holds 0 just when P is at least alpha.
func (e Estimate) Range(alpha float64) (low, high float64) {
	margin := e.Margin(alpha)
	lean := margin * e.Skew / 2
	centre, half := e.Effect+margin*lean, margin*math.Sqrt(1+e.Skew*e.Effect+lean*lean)
	return centre - half, centre + half
}

// P returns the chance of an effect this far from zero, had nothing changed.
func (e Estimate) P() float64 { return 2 * e.null().CDF(-math.Abs(e.Effect)) }

func (e Estimate) null() distuv.StudentsT { return distuv.StudentsT{Sigma: e.Error, Nu: e.Freedom} }
