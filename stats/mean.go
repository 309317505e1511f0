package stats

// A mean accumulates a weighted mean.
type mean struct {
	sum, weight float64
}

func (m *mean) add(x, weight float64) { m.sum += weight * x; m.weight += weight }

// value returns the mean, or 0 if nothing was added.
func (m mean) value() float64 {
	if m.weight == 0 {
		return 0
	}
	return m.sum / m.weight
}

func square(x float64) float64 { return x * x }

// excessVariance returns how much more some means differ than their weights,
// taken as inverse variances, explain; and the variance of that figure if they do not.
func excessVariance(means []mean) (excess, itsVariance float64) {
	var all mean
	for _, m := range means {
		all.add(m.value(), m.weight)
	}
	var scale, freedom float64
	for _, m := range means {
		free := 1 - m.weight/all.weight
		excess += m.weight*square(m.value()-all.value()) - free
		scale, freedom = scale+m.weight*free, freedom+free
	}
	return excess / scale, 2 * freedom / square(scale)
}
