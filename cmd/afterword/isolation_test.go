//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
)

func TestQuestionsAboutAHangingSiteStarveNothingElse(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		fetch := addStuckSite(t, site)
		appendConfig(t, site, "api_tokens: [{token: "+apiToken+"}]")
		w := sh.with(everySecond, "AFTERWORD_SITE_TIMEOUT=3s").start("worker")
		w.await(1, "pass done", "docs")

		var calls sync.WaitGroup
		var refused atomic.Int64
		for range 40 {
			calls.Go(func() {
				if status, _ := w.call("/v1/impact?site=stuck&sha=abcdef12", ""); status == http.StatusTooManyRequests {
					refused.Add(1)
				}
			})
		}
		awaitCount(t, "the calls past the bound are refused", &refused, 8)
		for path, body := range map[string]string{
			"/v1/impact?site=docs&window_days=28&sha=" + site.Repo.Head(): "",
			"/v1/edits": `{"site": "stuck", "skill": "intros", "sha": "abcdef12"}`,
		} {
			if status, reply := w.call(path, body); status != http.StatusOK {
				t.Errorf("%s: %d %s", path, status, reply)
			}
		}
		w.await(len(w.lines("pass done", "docs"))+2, "pass done", "docs")
		if failures := w.lines("pass failed", "docs"); len(failures) > 0 {
			t.Errorf("got %+v", failures)
		}
		fetch.open()
		calls.Wait()
		w.stop()
	})
}

func TestHangingSitesHoldBackNoOthersRounds(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		fetch := addStuckSite(t, site)
		w := sh.with(everySecond).start("worker")
		w.await(3, "pass done", "docs")
		if fetch.arrived.Load() != 1 || fetch.left.Load() != 0 {
			t.Errorf("%d fetches began, and %d ended", fetch.arrived.Load(), fetch.left.Load())
		}
		w.stop()
	})
}

func TestSitesThatTimedOutGetHalfOfTheSlots(t *testing.T) {
	eachDueSite(t, func(t *testing.T, site *sitetest.Site, sh shell) {
		fetch := newGate()
		for _, name := range []string{"stuck", "hung"} {
			appendConfig(t, site, fmt.Sprintf("  - {name: %s, repo: %q, traffic: traffic.csv}", name, listen(t, fetch)+"/docs.git"))
		}
		w := sh.with(everySecond, "AFTERWORD_SITE_TIMEOUT=2s", "AFTERWORD_CONCURRENCY=2").start("worker")
		w.await(1, "pass failed", "stuck")
		w.await(1, "pass failed", "hung")
		// Side by side, two more fetches would begin before either pass ended.
		eventually(t, "there are two more fetches", func() bool { return fetch.arrived.Load() >= 4 })
		if ended := len(w.lines("pass failed", "")); ended < 3 {
			t.Errorf("four fetches began when only %d passes had ended", ended)
		}
		w.stop()
	})
}

func TestASiteIsStaleOnceAnEditsTrafficIsAWeekOverdue(t *testing.T) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		t.Parallel()
		site := sitetest.New(t)
		site.Edit(60, "Skill: intros", -10, 4, 5, 6)
		site.Export(0, 100)
		site.Config()
		sh := newShell(t, site.Dir).with("AFTERWORD_DATABASE=" + address)
		sh.run("check") // old traffic is no fault while nothing waits for it

		// The window ends on day 104, and its traffic should have settled by day 107.
		site.Edit(90, "Skill: titles", -10, 1, 2, 3)
		wantCheckFails := func() {
			o := sh.try("check")
			if wantText(t, o.stdout, "FAIL  traffic", "1 waiting edit", "overdue since "+sitetest.Date(107), "ends on "+sitetest.Date(100)); o.code != exitFailure {
				t.Errorf("exit %d", o.code)
			}
		}
		wantCheckFails()
		for _, day := range []int{101, 114, 115, 116} {
			if o := sh.try("run", "--now", sitetest.Date(day)); o.code != 0 || strings.Contains(o.stderr, "stale") != (day > 114) {
				t.Errorf("on day %d: %+v", day, o)
			}
		}
		wantCheckFails()

		w := sh.with(everySecond).start("worker")
		w.await(1, "pass done", "docs")
		if h := w.awaitHealth(http.StatusOK, ""); !slices.Equal(h.Stale, []string{"docs"}) {
			t.Errorf("got %+v", h)
		}
		wantText(t, w.get("/metrics"), `afterword_site_stale{site="docs"} 1`, `afterword_passes_total{result="failure"} 0`)
		site.Export(0, 130)
		eventually(t, "the site is no longer stale", func() bool { return !strings.Contains(w.get("/healthz")+w.get("/metrics"), "stale") })
		w.stop()
		sh.run("check")
	})
}

func TestARowReadsNothingOfAnotherTenants(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t)
	site.Edit(90, "Secret launch\n\nSkill: titles", -10, 1, 2, 3)
	site.Export(0, 120)
	tenants := filepath.Join(site.Dir, "tenants")
	site.Repo.Git("clone", "--quiet", ".", filepath.Join(tenants, "owner", "docs"))
	must(t, os.Mkdir(filepath.Join(tenants, "link"), 0o777))
	must(t, os.Symlink("../owner/docs", filepath.Join(tenants, "link", "docs")))

	var strays atomic.Int64
	unlisted := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	listed := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			strays.Add(1)
		}
		http.Redirect(w, r, unlisted+r.RequestURI, http.StatusFound)
	}))
	site.Write("afterword.yaml", fmt.Sprintf(`
api_tokens: [{token: %s}]
site_defaults: {traffic: traffic.csv, token: the-platforms-token}
sites_query:
  url: %q
  allow: {folders: ["tenants/{name}"], credential_hosts: [%q]}
  query: >
    SELECT * FROM (VALUES
      ('owner', 'tenants/owner/docs', NULL, ARRAY['%[4]s/index.json']),
      ('path', 'tenants/owner/docs', NULL, NULL),
      ('link', 'tenants/link/docs', NULL, NULL),
      ('http', '%[4]s/docs.git', NULL, NULL),
      ('redirect', '%[4]s/docs.git', '', NULL),
      ('host', '%[5]s/docs.git', '', NULL)
    ) AS t (name, repo, token, skills)`, apiToken, pgtest.URL(t), strings.TrimPrefix(listed, "http://"), listed, unlisted))

	sh := newShell(t, site.Dir)
	w := sh.start("worker")
	w.await(1, "pass done", "owner")
	wantText(t, w.get("/v1/impact?site=owner"), "Secret launch")
	for name, cause := range map[string]string{"path": "allow.folders", "link": "symbolic link", "http": "only over HTTPS", "redirect": "another host", "host": "allow.hosts"} {
		wantText(t, w.await(1, "pass failed", name).Error, cause)
		wantText(t, sh.try("check", "--site", name).stdout, "FAIL", cause)
		if status, reply := w.call("/v1/impact?site="+name, ""); status == http.StatusOK {
			t.Errorf("%s read %s", name, reply)
		}
	}
	w.stop()
	if n := strays.Load(); n > 0 {
		t.Errorf("%d requests went to a host that is not listed, or carried the token over HTTP", n)
	}
}
