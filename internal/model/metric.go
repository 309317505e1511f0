package model

import (
	"fmt"
	"strings"
)

// A Metric is a rate or a count by page and day, with a good direction. The zero value is bounce rate.
type Metric struct {
	Name           string
	HigherIsBetter bool
	Count          bool   // its effects are in percent, and a rate's in percentage points
	Of             string // what its source counts, such as votes, for one of the user's own that is not from the traffic
}

// The metrics that need no definition in the settings.
var (
	BounceRate = Metric{}
	Visits     = Metric{Name: "visits", HigherIsBetter: true, Count: true}
	Clicks     = Metric{Name: "clicks", HigherIsBetter: true, Count: true}
	ClickRate  = Metric{Name: "click_rate", HigherIsBetter: true}
)

// KnownMetrics returns those that need no definition.
func KnownMetrics() []Metric { return []Metric{BounceRate, Visits, Clicks, ClickRate} }

// String returns the name that settings, flags and JSON know the metric by.
func (m Metric) String() string {
	if m == BounceRate {
		return "bounce_rate"
	}
	return m.Name
}

// IsCalled reports whether a name means the metric, in any letter case and with spaces or hyphens for underscores.
func (m Metric) IsCalled(name string) bool {
	spelling := strings.NewReplacer(" ", "_", "-", "_")
	return strings.EqualFold(spelling.Replace(m.String()), spelling.Replace(strings.TrimSpace(name)))
}

// Unit returns what the metric's effects are in.
func (m Metric) Unit() string {
	if m.Count {
		return "percent"
	}
	return "points"
}

// FromSearch reports whether the metric comes from a search engine, which takes days to see an edit.
func (m Metric) FromSearch() bool { return m == Clicks || m == ClickRate }

// OfVisits reports whether the metric is a rate among the pages' visits.
func (m Metric) OfVisits() bool { return !m.Count && !m.FromSearch() && m.Of == "" }

// FindMetric returns the one of some metrics that a name means.
func FindMetric(metrics []Metric, name string) (Metric, error) {
	names := make([]string, len(metrics))
	for i, m := range metrics {
		if m.IsCalled(name) {
			return m, nil
		}
		names[i] = m.String()
	}
	return Metric{}, fmt.Errorf("no metric is called %.70q: there are %s", name, strings.Join(names, ", "))
}

// Gain restates an effect and its range so that they are positive where things got better.
func (m Metric) Gain(effect, low, high float64) (gain, least, most float64) {
	if m.HigherIsBetter {
		return effect, low, high
	}
	return -effect, -high, -low
}
