package stats

import (
	"context"
	"math"
)

// fit sets the model's variances from a site's series. It first fits the site's path under typical
// variances, and then reads each page against that path. The drift is fitted to reference, and the
// prior of steps to the changes before the day earlier.
func (m *model) fit(ctx context.Context, all, reference []*series, earlier int32) error {
	n := newNormal(len(m.priors))
	if err := m.equations(ctx, n, all, false); err != nil {
		return err
	}
	first, err := n.solve(m.variances(siteSmooth))
	if err != nil {
		return err
	}
	for _, term := range m.weeks {
		m.site = append(m.site, first.mean[term])
	}
	accumulate(m.site)
	if m.jumps, err = m.fitJumps(n); err != nil {
		return err
	}
	for _, c := range m.changes {
		if c.author.term != 0 {
			c.author.mean = first.mean[c.author.term]
		}
	}
	m.fitSteps(all, earlier) // so that a huge change is not taken for drift
	if err := m.fitDrift(ctx, reference); err != nil {
		return err
	}
	for _, s := range all {
		s.dispersion = m.dispersion(s)
	}
	m.fitSteps(all, earlier)
	return ctx.Err()
}

// fitJumps returns the site's path by week were it made of its large steps alone, or nil if it has none.
func (m *model) fitJumps(n *normal) ([]float64, error) {
	free, err := n.solve(m.variances(siteFree))
	if err != nil {
		return nil, err
	}
	path, some := make([]float64, len(m.weeks)), false
	for week, term := range m.weeks {
		if week > 0 && math.Abs(free.mean[term]) > siteJump {
			path[week], some = free.mean[term], true
		}
	}
	if !some {
		return nil, nil
	}
	accumulate(path)
	return path, nil
}

// innovations filters a series on its own, less the site's path, with every shock as a jump.
// atLanding is the variance of a further jump there. The result is valid until the next call.
func (m *model) innovations(s *series, atLanding float64) []float64 {
	m.filter.reset(s)
	for _, k := range s.shocks {
		m.filter.jumps[k.at] += k.variance()
	}
	if atLanding > 0 {
		m.filter.jumps[s.landing] += atLanding
	}
	m.filter.forward(s, m.drift)
	values := m.values[0][:0]
	for i := range s.points {
		values = append(values, s.points[i].value-m.site[s.points[i].week])
	}
	if m.centred {
		s.subtractAuthors(values)
	}
	m.filter.innovate(values)
	m.values[0] = values
	return values
}

// scores is innovations followed by the smoother, so that the filter can read any step.
func (m *model) scores(s *series, atLanding float64) []float64 {
	values := m.innovations(s, atLanding)
	m.filter.backward()
	m.filter.score(values)
	return values
}

// fitDrift finds the drift that best explains some series: the mode of its posterior, by a walk along
// a geometric grid. A site with few pages or visits says little about it, and stays near what is typical.
func (m *model) fitDrift(ctx context.Context, list []*series) error {
	const ratio, reach = 1.2, 12 // of the grid, and how far along it each way
	cost := func(notch int) float64 {
		distance := float64(notch) * math.Log(ratio)
		m.drift = square(driftTypical * math.Exp(distance))
		return m.deviance(list) + square(distance/driftLogSD)
	}
	best, least := 0, cost(0)
	for _, way := range []int{1, -1} {
		for notch := way; best == notch-way && notch*way <= reach && ctx.Err() == nil; notch += way {
			if c := cost(notch); c < least {
				best, least = notch, c
			}
		}
	}
	m.drift = square(driftTypical * math.Pow(ratio, float64(best)))
	return ctx.Err()
}

// deviance returns -2 times the log likelihood of some series, less a constant, with innovations
// that follow Student's t: the sum of log F + (ν+1) log(1 + v²/((ν-2) F)).
func (m *model) deviance(list []*series) (sum float64) {
	const batch = 16 // factors to a logarithm: few enough not to overflow
	for _, s := range list {
		precision, surprise := 1.0, 1.0
		for i, v := range m.innovations(s, 0) {
			k := &m.filter.stages[i]
			precision *= k.precision
			surprise *= 1 + v*v*k.precision/(tailFreedom-2)
			if i%batch == batch-1 || i == len(s.points)-1 {
				sum += (tailFreedom+1)*math.Log(surprise) - math.Log(precision)
				precision, surprise = 1, 1
			}
		}
	}
	return sum
}

// dispersion returns how much more than foretold a page varied before the landing, beyond
// what chance allows. A page that has surprised before will again.
func (m *model) dispersion(s *series) float64 {
	surprise, seen := 0.0, float64(s.landing)
	for i, v := range m.innovations(s, 0)[:s.landing] {
		surprise += min(v*v*m.filter.stages[i].precision, maxSquaredResidual) - 1
	}
	return 1 + max(surprise-math.Sqrt(seen/2), 0)/(seen+dispersionPriorWeeks)
}
