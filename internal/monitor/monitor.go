// Package monitor serves a worker's /healthz and /metrics.
package monitor

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/singleflight"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/jobs"
)

const (
	probeTimeout = 5 * time.Second
	// maxProbes bounds the work of /metrics, which needs no token.
	maxProbes = 4
)

// The results of a pass.
const (
	success = "success"
	failure = "failure"
)

// A Monitor counts what a worker's passes do.
type Monitor struct {
	registry *prometheus.Registry
	passes   *prometheus.CounterVec
	duration prometheus.Histogram
	verdicts *prometheus.CounterVec
	sent     prometheus.Counter
}

// New returns a monitor with all counts at zero.
func New() *Monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	m := &Monitor{
		registry: registry,
		passes: add.NewCounterVec(prometheus.CounterOpts{
			Name: "afterword_passes_total", Help: "Passes over a site, by result."}, []string{"result"}),
		duration: add.NewHistogram(prometheus.HistogramOpts{
			Name: "afterword_pass_duration_seconds", Help: "How long a pass over a site took.",
			Buckets: prometheus.ExponentialBuckets(0.01, 4, 9)}),
		verdicts: add.NewCounterVec(prometheus.CounterOpts{
			Name: "afterword_verdicts_total", Help: "New verdicts, by kind."}, []string{"verdict"}),
		sent: add.NewCounter(prometheus.CounterOpts{
			Name: "afterword_follow_ups_sent_total", Help: "Follow-ups that a destination accepted."}),
	}
	// A series that first appears at 1 shows no increase, so an alert would miss the first failure.
	m.passes.WithLabelValues(success)
	m.passes.WithLabelValues(failure)
	return m
}

// Observe counts one pass.
func (m *Monitor) Observe(result jobs.Result, err error) {
	outcome := success
	if err != nil {
		outcome = failure
	}
	m.passes.WithLabelValues(outcome).Inc()
	m.duration.Observe(result.Took.Seconds())
	m.sent.Add(float64(result.Sent))
	for _, e := range result.Changed {
		m.verdicts.WithLabelValues(string(e.Outcome)).Inc()
	}
}

// Serve adds /healthz and /metrics to mux.
func (m *Monitor) Serve(mux *http.ServeMux, worker *jobs.Worker, db *store.DB) {
	m.registry.MustRegister(state{worker, db})
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxProbes}))
	var probes singleflight.Group // calls at once share one answer, and so one of the database's connections
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		answer, _, _ := probes.Do("", func() (any, error) {
			ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
			defer cancel()
			return worker.Health(ctx), nil
		})
		health := answer.(jobs.Health)
		w.Header().Set("Content-Type", "application/json")
		if !health.Healthy {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		_ = json.NewEncoder(w).Encode(health) // it fails only if the caller has gone
	})
}

var (
	healthy      = prometheus.NewDesc("afterword_healthy", "1 if /healthz would succeed.", nil, nil)
	lastSuccess  = prometheus.NewDesc("afterword_last_success_timestamp_seconds", "When a pass over any site last succeeded.", nil, nil)
	queryFailing = prometheus.NewDesc("afterword_sites_query_failing", "1 if the sites query failed the last time.", nil, nil)
	siteFailing  = prometheus.NewDesc("afterword_site_failing", "1 for each site whose last pass failed.", []string{"site"}, nil)
	siteStale    = prometheus.NewDesc("afterword_site_stale", "1 for each site where an edit's traffic is over a week overdue.", []string{"site"}, nil)
	unsent       = prometheus.NewDesc("afterword_follow_ups_unsent", "Follow-ups not yet sent, by state.", []string{"state"}, nil)
)

// state reads the gauges afresh for each scrape, since other workers change them too.
type state struct {
	worker *jobs.Worker
	db     *store.DB
}

func (state) Describe(descs chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{healthy, lastSuccess, queryFailing, siteFailing, siteStale, unsent} {
		descs <- d
	}
}

func (s state) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	gauge := func(d *prometheus.Desc, value int64, labels ...string) {
		metrics <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, float64(value), labels...)
	}
	health := s.worker.Health(ctx)
	gauge(healthy, oneIf(health.Healthy))
	gauge(queryFailing, oneIf(health.QueryFailed))
	gauge(lastSuccess, max(health.LastSuccess.Unix(), 0))
	for _, site := range health.Failing {
		gauge(siteFailing, 1, model.Storable(site))
	}
	for _, site := range health.Stale {
		gauge(siteStale, 1, model.Storable(site))
	}
	for _, state := range []model.FollowUpState{model.Pending, model.Failed} {
		if n, err := s.db.CountFollowUps(ctx, state); err == nil { // afterword_healthy reports a dead database
			gauge(unsent, int64(n), string(state))
		}
	}
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}
