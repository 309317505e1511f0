package store

import (
	"slices"

	"afterword/internal/model"
	"afterword/internal/traffic"
)

// A Source is what the last pass left of one place that a site's metrics come from.
type Source struct {
	Key     string // in the site's settings
	Metrics []model.Metric
	Settle  int    // days that it takes to finish counting one
	Zone    string // that its days are counted in; empty for the site's
	State   traffic.State
	Counted model.Days // the first and last day of its series
}

// Gives reports whether a metric comes from the source.
func (s Source) Gives(m model.Metric) bool { return slices.Contains(s.Metrics, m) }

// Traffic returns the source that the site's visits come from, which is blank before the first pass.
func (p Progress) Traffic() Source {
	if len(p.Sources) == 0 {
		return Source{}
	}
	return p.Sources[0]
}

// SourceOf returns the source of a metric, which is blank if the site no longer has it.
func (p Progress) SourceOf(m model.Metric) Source {
	if i := slices.IndexFunc(p.Sources, func(s Source) bool { return s.Gives(m) }); i >= 0 {
		return p.Sources[i]
	}
	return Source{}
}

// Metrics returns those of all the sources.
func (p Progress) Metrics() (metrics []model.Metric) {
	for _, s := range p.Sources {
		metrics = append(metrics, s.Metrics...)
	}
	return metrics
}

type sourceRecord struct {
	Key     string         `json:"key"`
	Metrics []metricRecord `json:"metrics"`
	Settle  int            `json:"settle"`
	Zone    string         `json:"zone,omitempty"`
	State   traffic.State  `json:"state"`
	Counted daysRecord     `json:"counted,omitzero"`
}

func newSourceRecord(s Source) sourceRecord {
	metrics := convert(s.Metrics, func(m model.Metric) metricRecord { return metricRecord(m) })
	return sourceRecord{s.Key, metrics, s.Settle, s.Zone, s.State, daysRecord(s.Counted)}
}

func (r sourceRecord) value() Source {
	metrics := convert(r.Metrics, func(m metricRecord) model.Metric { return model.Metric(m) })
	return Source{r.Key, metrics, r.Settle, r.Zone, r.State, model.Days(r.Counted)}
}

type daysRecord struct {
	Since model.Day `json:"since"`
	Until model.Day `json:"until"`
}
