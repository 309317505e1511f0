package jobs_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rs/zerolog"

	"afterword/internal/config"
	"afterword/internal/site"
	"afterword/jobs"
)

// rounds runs a worker on a simulated clock, from one time until another, and returns when each round began.
// Its one site fails at once, and the nth report then takes as long as lengths[n].
func rounds(t *testing.T, schedule, from, until string, lengths ...time.Duration) (began []string) {
	const layout = "2006-01-02 15:04"
	runner := &jobs.Runner{Loader: site.Loader{DB: open(t, filepath.Join(t.TempDir(), "afterword.db")), Clock: time.Now}, Log: zerolog.Nop(), Concurrency: 2}
	settings := config.Config{Schedule: schedule, Sites: []config.Site{{Name: "docs", Problem: errors.New("unset")}}}
	synctest.Test(t, func(t *testing.T) {
		sleepUntil := func(text string) {
			when, _ := time.Parse(layout, text)
			time.Sleep(time.Until(when))
		}
		sleepUntil(from)
		worker, err := jobs.NewWorker(runner, settings, func(jobs.Result, error) {
			if began = append(began, time.Now().UTC().Format(layout)); len(began) <= len(lengths) {
				time.Sleep(lengths[len(began)-1])
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		go func() {
			sleepUntil(until)
			stop()
		}()
		if err := worker.Run(ctx); err != nil {
			t.Error(err)
		}
	})
	return began
}

func TestTheScheduleFollowsItsZoneIntoSummerTime(t *testing.T) {
	got := rounds(t, "CRON_TZ=Europe/Berlin 17 6 * * *", "2026-03-27 12:00", "2026-03-30 12:00")
	if diff := cmp.Diff([]string{"2026-03-27 12:00", "2026-03-28 05:17", "2026-03-29 04:17", "2026-03-30 04:17"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheTicksDuringALongRoundMakeOneMoreAfterIt(t *testing.T) {
	got := rounds(t, "CRON_TZ=UTC 0 * * * *", "2026-01-01 00:10", "2026-01-01 04:30", 200*time.Minute)
	if diff := cmp.Diff([]string{"2026-01-01 00:10", "2026-01-01 03:30", "2026-01-01 04:00"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestHealthFailsOnceASuccessIsOverdue(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		now, runner := time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC), f.runner(50)
		runner.Clock = func() time.Time { return now }
		settings := config.Config{Schedule: "CRON_TZ=UTC 0 6 * * *", SiteTimeout: time.Hour, Sites: []config.Site{f.site()}}
		worker, err := jobs.NewWorker(runner, settings, nil)
		if err != nil {
			t.Fatal(err)
		}
		want := func(later time.Duration, healthy bool) {
			t.Helper()
			now = now.Add(later)
			if h := worker.Health(t.Context()); h.Healthy != healthy {
				t.Errorf("at %s: %+v", now, h)
			}
		}
		want(19*time.Hour, true) // the round at six may still be running
		want(time.Minute, false)
		f.run(61) // any process's pass counts
		want(17*time.Hour, true)
		want(8*time.Hour, false)
	})
}

func TestAPanicFailsOneSiteAndFreesItsLock(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(60, "Skill: titles", -10, 1, 2, 3)
		f.Export(0, 100)
		sites := []config.Site{f.site(), f.site()}
		sites[1].Name = "blog"
		var once sync.Once
		opts := jobs.Options{Progress: func(int, int) { once.Do(func() { panic("odd data") }) }}
		var failures []string
		for range 2 {
			f.runner(100).Each(t.Context(), sites, opts, func(result jobs.Result, err error) {
				if err != nil {
					failures = append(failures, fmt.Sprint(result.Site, ": ", err))
				}
			})
		}
		if len(failures) != 1 || !strings.Contains(failures[0], ": a bug in afterword: odd data") || failures[0][0] == ':' {
			t.Errorf("got %q", failures)
		}
	})
}
