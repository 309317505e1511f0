package monitor_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/monitor"
	"afterword/internal/testing/passtest"
	"afterword/jobs"
)

// A monitored is a worker that has yet to run, and its monitor.
type monitored struct {
	*monitor.Monitor
	t      *testing.T
	worker *jobs.Worker
	mux    *http.ServeMux
	passes chan error // how each of the worker's ended
}

func serve(t *testing.T, s *passtest.Site) monitored {
	c, err := config.Load(s.Config())
	if err != nil {
		t.Fatal(err)
	}
	m := monitored{Monitor: monitor.New(), t: t, mux: http.NewServeMux(), passes: make(chan error, 8)}
	if m.worker, err = jobs.NewWorker(&jobs.Runner{Loader: s.On(120), Concurrency: 1}, c, func(_ jobs.Result, err error) { m.passes <- err }); err != nil {
		t.Fatal(err)
	}
	m.Serve(m.mux, m.worker, s.DB)
	return m
}

// want checks a page's status, and that it has some lines.
func (m monitored) want(path string, status int, lines ...string) {
	m.t.Helper()
	reply := httptest.NewRecorder()
	m.mux.ServeHTTP(reply, httptest.NewRequestWithContext(m.t.Context(), http.MethodGet, path, nil))
	if reply.Code != status {
		m.t.Errorf("%s: got %d, want %d", path, reply.Code, status)
	}
	for _, line := range lines {
		if !strings.Contains(reply.Body.String(), "\n"+line+"\n") {
			m.t.Errorf("%s has no line %q", path, line)
		}
	}
}

func TestPassesAreCountedFromZero(t *testing.T) {
	m := serve(t, passtest.New(t))
	m.want("/metrics", http.StatusOK, `afterword_passes_total{result="failure"} 0`, `afterword_passes_total{result="success"} 0`,
		"afterword_last_success_timestamp_seconds 0", `afterword_follow_ups_unsent{state="failed"} 0`)

	m.Observe(jobs.Result{Sent: 2, Took: time.Second, Changed: []model.Edit{{Verdict: model.Verdict{Outcome: model.Improved}}}}, nil)
	m.Observe(jobs.Result{Sent: 1, Unsent: 4, Took: time.Second}, errors.New("one destination is down"))
	m.want("/metrics", http.StatusOK, `afterword_passes_total{result="failure"} 1`, `afterword_passes_total{result="success"} 1`,
		"afterword_follow_ups_sent_total 3", `afterword_verdicts_total{verdict="improved"} 1`, "afterword_pass_duration_seconds_sum 2")
}

func TestTheGaugesAreReadFromTheDatabase(t *testing.T) {
	s := passtest.New(t)
	m := serve(t, s)
	s.Pass(89)
	s.Edit(90, "Retitle\n\nSkill: titles", -12, 1, 2, 3)
	s.Pass(120)
	m.want("/healthz", http.StatusOK)
	m.want("/metrics", http.StatusOK, "afterword_healthy 1", `afterword_follow_ups_unsent{state="pending"} 1`)

	s.DB.Close()
	m.want("/healthz", http.StatusServiceUnavailable)
	m.want("/metrics", http.StatusOK, "afterword_healthy 0")
}

// round runs the worker for the pass that it starts with, and returns how that ended.
func (m monitored) round() error {
	ctx, stop := context.WithCancel(m.t.Context())
	stopped := make(chan error)
	go func() { stopped <- m.worker.Run(ctx) }()
	failure := <-m.passes
	stop()
	if err := <-stopped; err != nil {
		m.t.Fatal(err)
	}
	return failure
}

func TestAFailingSiteIsNamedUntilAnyProcessServesIt(t *testing.T) {
	s := passtest.New(t) // it has no traffic file
	m := serve(t, s)
	if m.round() == nil {
		t.Fatal("the pass did not fail")
	}
	m.want("/healthz", http.StatusServiceUnavailable)
	m.want("/metrics", http.StatusOK, `afterword_site_failing{site="docs"} 1`)

	s.Pass(121)
	if h := m.worker.Health(t.Context()); len(h.Failing) > 0 {
		t.Errorf("after another's success: %+v", h)
	}
}

func TestAPassThatFailsDoesNotClearAStaleSite(t *testing.T) {
	s := passtest.New(t)
	s.Edit(60, "Retitle\n\nSkill: titles", -12, 1, 2, 3)
	file, m := s.Export(0, 65), serve(t, s)
	if err := errors.Join(m.round(), os.Remove(file)); err != nil {
		t.Fatal(err)
	}
	if err, h := m.round(), m.worker.Health(t.Context()); err == nil || len(h.Stale) != 1 {
		t.Errorf("got %v, %+v", err, h)
	}
}
