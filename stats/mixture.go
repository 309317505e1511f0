package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const components = 3

// A mixture is a prior with heavy tails: a few normal distributions around 0.
type mixture [components]struct {
	share, deviation float64
}

func (m mixture) variance() (sum float64) {
	for _, c := range m {
		sum += c.share * square(c.deviation)
	}
	return sum
}

// ordinaryVariance returns the variance of a step of which nothing is known, less the huge ones' part.
func (m mixture) ordinaryVariance() float64 { return m[ordinary].share * square(m[ordinary].deviation) }

// likelihoods returns how likely a reading is under each component, up to a common factor.
func (m mixture) likelihoods(r reading) (l [components]float64) {
	for i, c := range m {
		l[i] = logNormal(r.value, square(c.deviation)+r.variance)
	}
	most := slices.Max(l[:])
	for i := range l {
		l[i] = math.Exp(l[i] - most)
	}
	return l
}

// given returns the mixture with each share being the chance that a reading came from that component, by Bayes' rule.
func (m mixture) given(r reading) mixture {
	total := 0.0
	for i, likelihood := range m.likelihoods(r) {
		m[i].share *= likelihood
		total += m[i].share
	}
	for i := range m {
		m[i].share /= total
	}
	return m
}

// posterior returns the mean and variance of the truth behind a reading.
func (m mixture) posterior(r reading) reading {
	var first, second float64
	for _, c := range m.given(r) {
		shrunk := shrink(r, square(c.deviation))
		first += c.share * shrunk.value
		second += c.share * (square(shrunk.value) + shrunk.variance)
	}
	return reading{first, second - square(first)}
}

// sameSign returns the chance that the truth behind a reading is not 0, and has the reading's sign.
func (m mixture) sameSign(r reading) (chance float64) {
	for _, c := range m.given(r) {
		if shrunk := shrink(r, square(c.deviation)); c.deviation > 0 {
			chance += c.share * distuv.UnitNormal.CDF(math.Abs(shrunk.value)/math.Sqrt(shrunk.variance))
		}
	}
	return min(chance, 1)
}

// fitted returns the mixture with the shares that best explain some readings, by the EM
// algorithm (empirical Bayes). Its own shares count for typicalChanges readings more.
func (m mixture) fitted(readings []reading) mixture {
	const rounds = 50
	likelihoods := make([][components]float64, len(readings))
	for i, r := range readings {
		likelihoods[i] = m.likelihoods(r)
	}
	fit := m
	for range rounds {
		var counts [components]float64
		for i := range likelihoods {
			l := &likelihoods[i]
			a, b, c := fit[0].share*l[0], fit[1].share*l[1], fit[2].share*l[2]
			scale := 1 / (a + b + c)
			counts[0], counts[1], counts[2] = counts[0]+a*scale, counts[1]+b*scale, counts[2]+c*scale
		}
		for i := range fit {
			fit[i].share = (counts[i] + typicalChanges*m[i].share) / float64(typicalChanges+len(readings))
		}
	}
	return fit
}

// shrink returns the posterior of a reading under a normal prior around 0.
func shrink(r reading, prior float64) reading {
	kept := prior / (prior + r.variance)
	return reading{kept * r.value, kept * r.variance}
}

// logNormal returns the log density of a normal distribution around 0.
func logNormal(x, variance float64) float64 {
	return -(x*x/variance + math.Log(2*math.Pi*variance)) / 2
}
