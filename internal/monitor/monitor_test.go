package monitor_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/monitor"
	"afterword/internal/testing/passtest"
	"afterword/jobs"
)

// serve returns a monitor of a worker that has yet to run, and a function that checks a page's status and lines.
func serve(t *testing.T, s *passtest.Site) (*monitor.Monitor, func(path string, status int, lines ...string)) {
	c, err := config.Load(s.Config())
	if err != nil {
		t.Fatal(err)
	}
	worker, err := jobs.NewWorker(&jobs.Runner{Loader: s.On(120), Concurrency: 1}, c, nil)
	if err != nil {
		t.Fatal(err)
	}
	m, mux := monitor.New(), http.NewServeMux()
	m.Serve(mux, worker, s.DB)
	return m, func(path string, status int, lines ...string) {
		t.Helper()
		reply := httptest.NewRecorder()
		mux.ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, path, nil))
		if reply.Code != status {
			t.Errorf("%s: got %d, want %d", path, reply.Code, status)
		}
		for _, line := range lines {
			if !strings.Contains(reply.Body.String(), "\n"+line+"\n") {
				t.Errorf("%s has no line %q", path, line)
			}
		}
	}
}

func TestPassesAreCountedFromZero(t *testing.T) {
	m, want := serve(t, passtest.New(t))
	want("/metrics", http.StatusOK, `afterword_passes_total{result="failure"} 0`, `afterword_passes_total{result="success"} 0`,
		"afterword_last_success_timestamp_seconds 0", `afterword_follow_ups_unsent{state="failed"} 0`)

	m.Observe(jobs.Result{Sent: 2, Took: time.Second, Changed: []model.Edit{{Verdict: model.Verdict{Outcome: model.Improved}}}}, nil)
	m.Observe(jobs.Result{Sent: 1, Unsent: 4, Took: time.Second}, errors.New("one destination is down"))
	want("/metrics", http.StatusOK, `afterword_passes_total{result="failure"} 1`, `afterword_passes_total{result="success"} 1`,
		"afterword_follow_ups_sent_total 3", `afterword_verdicts_total{verdict="improved"} 1`, "afterword_pass_duration_seconds_sum 2")
}

func TestTheGaugesAreReadFromTheDatabase(t *testing.T) {
	s := passtest.New(t)
	_, want := serve(t, s)
	s.Pass(89)
	s.Edit(90, "Retitle\n\nSkill: titles", -12, 1, 2, 3)
	s.Pass(120)
	want("/healthz", http.StatusOK)
	want("/metrics", http.StatusOK, "afterword_healthy 1", `afterword_follow_ups_unsent{state="pending"} 1`)

	s.DB.Close()
	want("/healthz", http.StatusServiceUnavailable)
	want("/metrics", http.StatusOK, "afterword_healthy 0")
}
