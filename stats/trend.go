package stats

import "math"

// A Trend is how the edited pages were moving against the site, apart from any step.
type Trend struct {
	Weekly float64 // the change of their rate in a week
	Error  float64 // of Weekly
	Reach  float64 // for how many weeks, in effect, it would have run on into the estimate
}

// fitTrend frees the trend's term. Leaving a term out biases another by
// -covariance/variance times its size, which is the reach.
func (m *model) fitTrend(equations *normal) (Trend, error) {
	priors := m.variances(siteFree)
	priors[m.trend] = flat
	fit, err := equations.solve(priors)
	if err != nil {
		return Trend{}, err
	}
	covariance := fit.covariance(m.trend)
	return Trend{fit.mean[m.trend], math.Sqrt(covariance[m.trend]), -covariance[m.effect] / covariance[m.trend]}, nil
}

// AlreadyMoving reports whether an effect that stands out is explained about as well by a
// trend that went on through the landing as by a step at it. It is a Bayes factor of the two.
func (r Result) AlreadyMoving() bool {
	t, proof := r.Trend, 0.5
	if r.Kind == Counts {
		proof = countTrend
	}
	if r.P() >= Alpha || math.Copysign(1, r.Effect)*t.Weekly < proof*t.Error {
		return false
	}
	likely := shrink(reading{t.Weekly, square(t.Error)}, square(typicalTrend*r.Scale))
	trend := logNormal(t.Weekly, square(typicalTrend*r.Scale)+square(t.Error)) +
		logNormal(r.Effect-likely.value*t.Reach, square(r.Error)+likely.variance*square(t.Reach))
	step := logNormal(t.Weekly, square(t.Error)) + logNormal(r.Effect, square(r.Error)+square(typicalEffect*r.Scale))
	return trend+trendLogOdds > step
}
