package stats

import "slices"

// A filter is the Kalman filter and disturbance smoother of one series, whose
// state is a lasting level and an AR(1) drift:
//
//	value[i] = level[i] + drift[i] + noise
//	level[i] = level[i-1] + a jump of known variance
//	drift[i] = memory[i] drift[i-1] + fresh drift
//
// With V the covariance of the values and x[i] a step from 0 to 1 at point i, it
// gives the score x[i]'V⁻¹y and the information x[i]'V⁻¹x[j] of every step
// without forming V. This is de Jong and Penzer's treatment of interventions
// as shocks to the state. Its buffers are reused from series to series.
type filter struct {
	jumps  []float64 // the variance of each point's jump, beyond the level's slow walk
	stages []stage
	later  []carried // see normal.addSteps
}

// A stage is what the filter keeps of one point. None of it depends on the values.
type stage struct {
	precision    float64 // of the innovation: 1/F
	level, drift float64 // the gain: K
	memory       float64 // from this point to the next
	// The first column of the smoother's N: the information of a step here
	// with a shock to the level, and with one to the drift.
	onLevel, onDrift float64
}

// reset clears the jumps for a series.
func (f *filter) reset(s *series) {
	f.jumps = append(f.jumps[:0], make([]float64, len(s.points))...)
}

// forward runs the recursion for the variances, given the drift's in the long run.
func (f *filter) forward(s *series, drift float64) {
	f.stages = slices.Grow(f.stages[:0], len(s.points))[:len(s.points)]
	ll, ld, dd := s.levelVariance, 0.0, drift // the state's covariance: P
	for i := range s.points {
		p, k := &s.points[i], &f.stages[i]
		if i > 0 {
			f.stages[i-1].memory = p.memory
			ll += f.jumps[i] + s.walk*drift*p.elapsed
			ld *= p.memory
			dd = drift + p.memory*p.memory*(dd-drift)
		}
		toLevel, toDrift := ll+ld, ld+dd
		precision := 1 / (toLevel + toDrift + p.variance)
		k.precision, k.level, k.drift, k.memory = precision, toLevel*precision, toDrift*precision, 0
		ll, ld, dd = ll-toLevel*toLevel*precision, ld-toLevel*toDrift*precision, dd-toDrift*toDrift*precision
	}
}

// back returns L'(a, b), where L = T (I - K Z) carries an error in the state to the next point.
func (k *stage) back(a, b float64) (float64, float64) {
	b *= k.memory
	seen := k.level*a + k.drift*b
	return a - seen, b - seen
}

// backward runs the smoother's recursion N[i] = Z'Z/F + L' N[i+1] L. It follows forward.
func (f *filter) backward() {
	var ll, ld, dd float64
	for i := len(f.stages) - 1; i >= 0; i-- {
		k := &f.stages[i]
		a, b := k.back(ll, ld)
		c, d := k.back(ld, dd)
		ll, ld = k.back(a, c)
		_, dd = k.back(b, d)
		ll, ld, dd = ll+k.precision, ld+k.precision, dd+k.precision
		k.onLevel, k.onDrift = ll, ld
	}
}

// innovate replaces each value by its innovation: how far it lies from its forecast by the earlier ones.
func (f *filter) innovate(values []float64) {
	var level, drift float64
	for i := range f.stages {
		k := &f.stages[i]
		v := values[i] - level - drift
		values[i], level, drift = v, level+k.level*v, k.memory*(drift+k.drift*v)
	}
}

// score replaces each innovation by the score of a step at its point, by the recursion r[i] = Z'v/F + L' r[i+1].
func (f *filter) score(innovations []float64) {
	var a, b float64
	for i := len(f.stages) - 1; i >= 0; i-- {
		k := &f.stages[i]
		a, b = k.back(a, b)
		v := innovations[i] * k.precision
		a, b = a+v, b+v
		innovations[i] = a
	}
}

// A reading is an estimate with no prior of its own, and its variance.
type reading struct {
	value, variance float64
}

// read returns the size of a step at a point, given the scores. own is the part of the
// point's jump variance that stood for this very step, and so is no error of the reading.
func (f *filter) read(scores []float64, at int, own float64) reading {
	variance := 1 / f.stages[at].onLevel
	return reading{scores[at] * variance, max(variance-own, 1e-9)}
}
