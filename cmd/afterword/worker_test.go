//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/testing/traffictest"
	"afterword/internal/wire"
)

// addStuckSite configures a second site, whose git server never answers.
func addStuckSite(t *testing.T, site *sitetest.Site) *gate {
	stuck := newGate()
	appendConfig(t, site, fmt.Sprintf("  - {name: stuck, repo: %q, traffic: {file: traffic.csv}}", listen(t, stuck)+"/docs.git"))
	return stuck
}

func wantSentOnce(t *testing.T, site *sitetest.Site, sh shell) {
	t.Helper()
	followUps := runJSON[[]wire.FollowUp](sh, "followups")
	if posts := site.Hook.Posts(); len(posts) != 1 || len(followUps) != 1 || followUps[0].State != model.Sent {
		t.Errorf("%d posts of %+v", len(posts), followUps)
	}
}

func TestAWorkerPassesAtStartUpAndAgreesWithTheCommandLine(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		appendConfig(t, site, "schedule: CRON_TZ=Asia/Kathmandu 17 6 1 7 *\napi_tokens: [{token: "+apiToken+"}]")
		w := sh.start("worker")
		w.await(1, "pass done", "docs")
		wantSentOnce(t, site, sh)

		health := w.awaitHealth(http.StatusOK, "")
		if next := health.NextRound.UTC().Format("Jan 2 15:04"); next != "Jul 1 00:32" || health.Sites != 1 || health.LastSuccess.IsZero() {
			t.Errorf("got %+v", health)
		}
		wantText(t, w.get("/metrics"), "afterword_healthy 1", `afterword_passes_total{result="success"} 1`, `afterword_passes_total{result="failure"} 0`,
			`afterword_verdicts_total{verdict="improved"} 1`, "afterword_follow_ups_sent_total 1", `afterword_follow_ups_unsent{state="pending"} 0`)

		commit, unseen := site.Repo.Head(), site.Edit(150, "No label", 0, 8)
		for path, args := range map[string][]string{
			"?sha=" + commit[:7]:                 {"show", commit},
			"?sha=" + commit + "&window_days=42": {"show", commit, "--window", "42"},
			"?sha=" + unseen + "&site=docs":      {"show", unseen},
		} {
			if diff := cmp.Diff(runJSON[wire.Detail](sh, args...), decode[wire.Detail](t, w.get("/v1/impact"+path))); diff != "" {
				t.Errorf("%s:\n%s", path, diff)
			}
		}
		if diff := cmp.Diff(runJSON[[]wire.Score](sh, "skills"), decode[struct{ Skills []wire.Score }](t, w.get("/v1/skills")).Skills); diff != "" {
			t.Error(diff)
		}
		if status, reply := w.call("/v1/edits", fmt.Sprintf(`{"skill": "intros", "sha": %q}`, unseen)); status != http.StatusOK {
			t.Errorf("%d %s", status, reply)
		}
		w.stop()
		wantText(t, sh.run("run", "--json"), `"skill": "intros"`)
	})
}

func TestNothingOverlapsALongPass(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		slow := newGate()
		site.Hook.Answer(slow.ServeHTTP)
		w := sh.with(everySecond).start("worker")
		awaitPosts(t, site.Hook, 1)
		// The follow-up is still pending, so any other pass that got in would post it too.
		others := []*process{sh.start("run"), sh.start("backfill", "--remeasure", "--notify")}
		time.Sleep(1500 * time.Millisecond) // past a tick
		slow.open()
		for _, other := range others {
			other.wantSuccess()
		}
		w.await(2, "pass done", "docs")
		w.stop()
		wantSentOnce(t, site, sh)
	})
}

func TestASiteThatRunsOutOfTimeIsNamedAndFailsNothingElse(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		addStuckSite(t, site)
		w := sh.with(everySecond, "AFTERWORD_SITE_TIMEOUT=1s").start("worker")
		wantText(t, w.await(1, "pass failed", "stuck").Error, "stopped after site_timeout (1s)")
		w.await(1, "pass done", "docs")
		w.awaitHealth(http.StatusOK, "", "stuck")
		wantText(t, w.get("/metrics"), `afterword_site_failing{site="stuck"} 1`)
		w.stop()
		wantSentOnce(t, site, sh)
	})
}

func TestSIGTERMBreaksOffAPassButFinishesAPost(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		fetch, post := addStuckSite(t, site), newGate()
		site.Hook.Answer(post.ServeHTTP)
		w := sh.start("worker")
		awaitCount(t, "the fetch begins", &fetch.arrived, 1)
		awaitCount(t, "the post begins", &post.arrived, 1)
		w.signal(syscall.SIGTERM)
		awaitCount(t, "the fetch is broken off", &fetch.left, 1)
		post.open()
		w.wantSuccess()
		if log := w.log(); strings.Contains(log, `"level":"error"`) || !strings.Contains(log, "worker stopped") {
			t.Error("it did not stop cleanly")
		}

		next := sh.start("worker")
		awaitCount(t, "the next worker takes up the fetch", &fetch.arrived, 2)
		next.await(1, "pass done", "docs")
		next.stop()
		wantSentOnce(t, site, sh)
	})
}

func TestHealthFailsWhilePassesDo(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		must(t, os.Remove(filepath.Join(site.Dir, "traffic.csv")))
		w := sh.with(everySecond).start("worker")
		w.awaitHealth(http.StatusServiceUnavailable, "the last pass over every site failed", "docs")
		wantText(t, w.get("/metrics"), "afterword_healthy 0")
		site.Export(0, sitetest.Days-1)
		w.awaitHealth(http.StatusOK, "")
		w.stop()
	})
}

func TestHealthFailsOnceTheSQLiteFileIsGone(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	w := sh.with(everySecond).start("worker")
	w.await(1, "pass done", "docs")
	must(t, os.Remove(filepath.Join(site.Dir, "afterword.db")))
	wantText(t, w.await(1, "pass failed", "docs").Error, "the database is gone")
	eventually(t, "health fails", func() bool { return strings.Contains(w.get("/healthz"), `"healthy":false`) })
	w.stop()
}

func TestAWorkerOutlastsItsPostgres(t *testing.T) {
	t.Parallel()
	server := pgtest.NewServer(t)
	_, sh, _ := winningSite(t)
	w := sh.with(everySecond, "AFTERWORD_DATABASE="+server.URL(t)).start("worker")
	w.await(1, "pass done", "docs")
	server.Crash(t)
	w.awaitHealth(http.StatusServiceUnavailable, "the database does not answer")
	wantText(t, w.get("/metrics"), "afterword_healthy 0")
	passes := len(w.lines("pass done", "docs"))
	server.Recover(t)
	w.await(passes+1, "pass done", "docs")
	w.awaitHealth(http.StatusOK, "")
	if *soak { // with no database, River takes many seconds to stop
		server.Crash(t)
		defer server.Recover(t)
	}
	w.stop()
}

func TestSeveralProcessesMayStartOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		_, sh, _ := winningSite(t)
		sh = sh.with("AFTERWORD_DATABASE=" + address)
		a, b, run := sh.start("worker"), sh.start("worker"), sh.start("run")
		run.wantSuccess()
		for _, w := range []*process{a, b} {
			w.awaitHealth(http.StatusOK, "")
			w.stop()
		}
		if edits := runJSON[[]wire.Edit](sh, "edits"); len(edits) != 1 || edits[0].Outcome != model.Improved {
			t.Errorf("got %+v", edits)
		}
	})
}

func TestAWorkerNeedsNoRightBeyondItsSchema(t *testing.T) {
	t.Parallel()
	address := pgtest.URL(t)
	role := "owner_of_" + column[string](t, address, `SELECT current_database()::text`)[0]
	traffictest.Exec(t, address, fmt.Sprintf(`CREATE ROLE %s LOGIN; CREATE SCHEMA afterword AUTHORIZATION %[1]s`, role))
	_, sh, _ := winningSite(t)
	w := sh.with("AFTERWORD_DATABASE=" + strings.Replace(address, "test@", role+"@", 1)).start("worker")
	w.await(1, "pass done", "docs")
	w.stop()
	if stray := column[string](t, address, `SELECT relname::text FROM pg_class WHERE relnamespace = 'public'::regnamespace`); len(stray) > 0 {
		t.Errorf("the public schema has %q", stray)
	}
}

func TestEachFetchHasAFreshTokenAndForgetRemovesTheMirror(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		var first, latest atomic.Value
		git := gitHost(t, site.Repo)
		host := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, token, _ := r.BasicAuth()
			if !strings.HasPrefix(token, "minted-") {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			first.CompareAndSwap(nil, token)
			latest.Store(token)
			git.ServeHTTP(w, r)
		}))
		site.Config("repo: "+host+"/docs.git", `token_command: [/bin/sh, -c, "echo minted-$$"]`)
		cache := t.TempDir()
		sh = sh.with(everySecond, "AFTERWORD_CACHE="+cache)
		w := sh.start("worker")
		w.await(1, "pass done", "docs")
		site.Edit(150, "Skill: intros", 0, 8)
		w.await(len(w.lines("pass done", "docs"))+2, "pass done", "docs")
		w.stop()
		wantText(t, sh.run("edits"), "titles", "intros")
		if first.Load() == latest.Load() {
			t.Error("one token served every fetch")
		}

		mirrors := filepath.Join(cache, "mirrors", "*")
		before, _ := filepath.Glob(mirrors)
		sh.run("forget", "docs")
		if after, _ := filepath.Glob(mirrors); len(before) != 1 || len(after) != 0 || len(runJSON[[]wire.Edit](sh, "edits")) != 0 {
			t.Errorf("the mirrors were %q, and are %q", before, after)
		}
	})
}
