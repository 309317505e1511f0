//go:build unix

package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/testing/traffictest"
	"afterword/jobs"
)

// fleetSlots is each worker's concurrency.
const fleetSlots = 4

// burdens are what a tenant might commit. Those with a refusal fail their site; the others must leave it its verdict.
var burdens = []struct {
	refusal string
	commit  func(*gittest.Repo)
}{
	{"links that loop", func(r *gittest.Repo) { r.CommitLoopingLinks("skills", 200) }},
	{"too large to follow", func(r *gittest.Repo) {
		r.CommitSharedTrees(gittest.SharedTrees{Dir: "src", Width: 100, Depth: 6, Extension: ".go"})
	}},
	{"", func(r *gittest.Repo) { r.CommitIncludeLoop("docs", 150) }},
	{"too large to follow", func(r *gittest.Repo) {
		r.CommitSharedTrees(gittest.SharedTrees{Dir: "docs", Width: 100, Depth: 3, Extension: ".md"})
	}},
	{"too large to follow", func(r *gittest.Repo) {
		for i := range 30 {
			r.CommitSharedTrees(gittest.SharedTrees{Dir: "src", Width: 100, Depth: 3, Extension: ".go", Content: fmt.Sprint(i)})
		}
	}},
}

func fleetSite(i int) string { return fmt.Sprintf("site-%04d", i) }

// newFleet returns a database of many sites, each with a repository of its own, and a win to judge and post to ${HOOK}.
// Some, evenly spread, have since committed a burden; it returns the refusals to expect, by site.
// Its table "verdicts" gets a row each time that a verdict is stored.
func newFleet(t *testing.T, address string, sites, burdened int) (sh shell, refusals map[string]string) {
	site := sitetest.New(t)
	site.Plant(90, -10, 1, 2, 3)
	repos := make([]*gittest.Repo, sites)
	var config strings.Builder
	fmt.Fprintf(&config, `
database: %s
concurrency: %d
site_defaults: {traffic: {file: traffic.csv}, notify: [{webhook: {url: "${HOOK}", secret: %q}}]}
sites:`, address, fleetSlots, sitetest.Secret)
	for i := range sites {
		name, repo, pages := fleetSite(i), gittest.New(t), site.Retitled(site.Traffic.All()...)
		pages["mkdocs.yml"] = "site_name: " + name + "\n"
		repo.At(sitetest.Noon(0)).Commit("Write the docs", pages)
		repo.At(sitetest.Noon(90)).Commit("Skill: titles", site.Retitled(1, 2, 3))
		repos[i] = repo
		fmt.Fprintf(&config, "\n  - {name: %s, repo: %q}", name, repo.Dir)
	}
	site.Write("afterword.yaml", config.String())
	sh = newShell(t, site.Dir)
	site.Export(0, 88)
	sh.with("HOOK="+site.Hook.URL).run("run", "--now", sitetest.Date(89))
	site.Export(0, 120)
	refusals = map[string]string{}
	for n := range burdened {
		i, burden := n*sites/burdened, burdens[n%len(burdens)]
		if burden.commit(repos[i].At(sitetest.Noon(125))); burden.refusal != "" {
			refusals[fleetSite(i)] = burden.refusal
		}
	}
	traffictest.Exec(t, address, `
		CREATE TABLE verdicts (site text);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.verdicts VALUES (NEW.site); RETURN NEW; END';
		CREATE TRIGGER note AFTER INSERT OR UPDATE ON afterword.evidence FOR EACH ROW EXECUTE FUNCTION note()`)
	return sh, refusals
}

func TestAFleetOutlastsAKillAndARestart(t *testing.T) {
	t.Parallel()
	sites, burdened := 40, 3
	if *soak {
		sites, burdened = 1000, 10
	}
	server := pgtest.NewServer(t)
	address := server.URL(t)
	sh, refusals := newFleet(t, address, sites, burdened)
	sites -= len(refusals)
	unsent := func() int {
		return sites - column[int](t, address, `SELECT count(*) FROM afterword.follow_ups WHERE state = 'sent'`)[0]
	}

	// The first worker is River's leader. A third of the way, its posts hang until it is killed with every slot in use.
	// Two thirds of the way, the others' posts hang until the database has restarted beneath them.
	var posted atomic.Int64
	doomedHook, kill, otherHook, restart := sitetest.NewReceiver(t), newGate(), sitetest.NewReceiver(t), newGate()
	holdFrom := func(n int, g *gate) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if posted.Add(1) > int64(n) {
				g.ServeHTTP(w, r)
			}
		}
	}
	doomedHook.Answer(holdFrom(sites/3, kill))
	otherHook.Answer(holdFrom(sites*2/3, restart))
	began, doomed := time.Now(), sh.with("HOOK="+doomedHook.URL).start("worker")
	awaitPosts(t, doomedHook, 1)
	sh = sh.with("HOOK=" + otherHook.URL)
	others := []*process{sh.start("worker"), sh.start("worker")}
	awaitCount(t, "every slot is in use", &kill.arrived, fleetSlots)
	doomed.signal(syscall.SIGKILL)
	killed := time.Now()
	awaitCount(t, "the others are posting", &restart.arrived, fleetSlots+1)
	server.Crash(t)
	server.Recover(t)
	restart.open()
	if !*soak { // rather than wait for the leases to run out
		traffictest.Exec(t, address, `UPDATE afterword.river_job SET attempted_at = attempted_at - interval '1 minute'; DELETE FROM afterword.river_leader`)
		others = append(others, sh.start("worker"))
	}
	eventually(t, "only the killed worker's sites are left", func() bool { return unsent() <= fleetSlots })
	rest := time.Since(began)
	eventually(t, "every site is served", func() bool { return unsent() == 0 })
	takenUp := time.Since(killed)
	for name, refusal := range refusals {
		eventually(t, name+" is refused", func() bool {
			return slices.ContainsFunc(append(others, doomed), func(w *process) bool {
				return slices.ContainsFunc(w.lines("pass failed", name), func(l logLine) bool { return strings.Contains(l.Error, refusal) })
			})
		})
	}
	var peak int64 // kB
	for _, w := range others {
		eventually(t, "no other site is failing", func() bool {
			h := decode[jobs.Health](t, w.get("/healthz"))
			return h.Healthy && !slices.ContainsFunc(h.Failing, func(name string) bool { return refusals[name] == "" })
		})
		w.stop()
		peak = max(peak, w.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}

	posts, repeats := distinct(t, append(doomedHook.Posts(), otherHook.Posts()...))
	told := map[string]bool{}
	for _, post := range posts {
		told[post.Data.Site] = true
		if post.Data.Outcome != model.Improved {
			t.Errorf("got %+v", post)
		}
	}
	if len(posts) != sites || len(told) != sites || repeats > 3*fleetSlots {
		t.Errorf("%d posts about %d sites, and %d repeats", len(posts), len(told), repeats)
	}
	if once := column[string](t, address, `SELECT site FROM verdicts GROUP BY site HAVING count(*) = 1`); len(once) != sites {
		t.Errorf("only %d sites had their verdict stored exactly once", len(once))
	}
	t.Logf("%d sites served and %d refused, with %d repeats and at most %d MB a worker; the last was served %s after the kill, and all but %d by %s after the start",
		sites, len(refusals), repeats, peak>>10, takenUp.Round(time.Second), fleetSlots, rest.Round(time.Second))
}

func TestAPassThatOutlastsItsLeaseRunsOnce(t *testing.T) {
	if !*soak {
		t.Skip("it takes over a minute; give -soak")
	}
	t.Parallel()
	site, sh, _ := winningSite(t)
	fetch, address := addStuckSite(t, site), pgtest.URL(t)
	w := sh.with("AFTERWORD_DATABASE="+address, "AFTERWORD_SITE_TIMEOUT=70s").start("worker")
	wantText(t, w.await(1, "pass failed", "stuck").Error, "site_timeout (1m10s)")
	eventually(t, "no job is left", func() bool {
		return len(column[int](t, address, `SELECT id FROM afterword.river_job WHERE finalized_at IS NULL`)) == 0
	})
	rescued := column[int](t, address, `SELECT id FROM afterword.river_job WHERE errors::text LIKE '%rescued%'`)
	if len(rescued) != 1 || fetch.arrived.Load() != 1 || strings.Contains(w.log(), `"level":"warn"`) {
		t.Errorf("%d jobs were offered again, and there were %d fetches", len(rescued), fetch.arrived.Load())
	}
	w.stop()
}

func TestAKilledWorkersSiteIsTakenUp(t *testing.T) {
	if !*soak {
		t.Skip("it waits for River's rescuer; give -soak")
	}
	t.Parallel()
	for trial := range 6 {
		t.Run(fmt.Sprint("beside ", trial%2, " other"), func(t *testing.T) {
			t.Parallel()
			site, sh, _ := winningSite(t)
			fetch := addStuckSite(t, site)
			sh = sh.with("AFTERWORD_DATABASE=" + pgtest.URL(t))
			doomed := sh.start("worker")
			awaitCount(t, "the fetch begins", &fetch.arrived, 1)
			if trial%2 == 1 {
				sh.start("worker").awaitHealth(http.StatusOK, "")
			}
			doomed.signal(syscall.SIGKILL)
			killed := time.Now()
			if trial%2 == 0 {
				sh.start("worker")
			}
			awaitCount(t, "another worker fetches", &fetch.arrived, 2)
			t.Logf("taken up %s after the kill", time.Since(killed).Round(time.Second))
		})
	}
}
