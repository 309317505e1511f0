package judge

import (
	"afterword/internal/model"
	"afterword/stats"
)

const (
	// searchLag is how many days a search engine takes to show most of an edit's pages anew.
	searchLag = 7
	// negligiblePercent is the change of a count under which a whole range counts as "nothing happened".
	negligiblePercent = 10
)

func kindOfMetric(m model.Metric) stats.Kind {
	switch {
	case m.Count:
		return stats.Counts
	case m == model.BounceRate:
		return stats.BounceRate
	}
	return stats.OtherRate
}

// metric returns the site's metric as stats reads it, for a window of so many days.
// The lag comes out of the window, and takes at most half of it.
func (s *Site) metric(window int) stats.Metric {
	m := stats.Metric{Kind: kindOfMetric(s.settings.Metric)}
	if s.settings.Metric.FromSearch() {
		m.Lag = min(searchLag, window/2)
	}
	return m
}

// points converts a fraction to percentage points.
func points(fraction float64) float64 { return 100 * fraction }

// inUnit restates an effect in a metric's unit.
func inUnit(m model.Metric, effect float64) float64 { return points(kindOfMetric(m).Change(effect)) }

// conclude returns an estimate's verdict, and its range in the metric's unit.
func conclude(e stats.Estimate, alpha float64, m model.Metric) (outcome model.Outcome, low, high float64) {
	low, high = e.Range(alpha)
	low, high = inUnit(m, low), inUnit(m, high)
	switch {
	case low <= 0 && 0 <= high:
		return model.NoChange, low, high
	case (low > 0) == m.HigherIsBetter:
		return model.Improved, low, high
	}
	return model.Worsened, low, high
}

// measurement returns the window's result in the metric's unit, less its range.
func (w *window) measurement() *model.Measurement {
	r := &w.result
	m := &model.Measurement{Effect: inUnit(w.settings.Metric, r.Effect), SiteChange: points(r.SiteChange), P: r.P(), VisitsChange: points(r.VisitsChange)}
	if m.EditedChange = m.SiteChange + m.Effect; w.settings.Metric.Count {
		m.EditedChange += m.SiteChange * m.Effect / points(1) // percentages compound
	}
	return m
}

// negligible returns model.Verdict.Negligible for pages of a scale.
func negligible(m model.Metric, scale float64) float64 {
	switch {
	case m.Count:
		return negligiblePercent
	case m == model.BounceRate:
		return 0
	}
	return model.NegligiblePoints * scale
}

// maxMargin returns the widest margin to accept of the analysed pages, in hundredths of the model's unit.
func (w *window) maxMargin() float64 { return w.settings.MaxMargin * w.analysis.Scale }
