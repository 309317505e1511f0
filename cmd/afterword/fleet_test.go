//go:build unix

package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/testing/traffictest"
)

// fleetSlots is each worker's concurrency.
const fleetSlots = 4

// newFleet returns a database of many sites, each with a win to judge and post to ${HOOK}.
// Its table "verdicts" gets a row each time that a verdict is stored.
func newFleet(t *testing.T, address string, sites int) shell {
	site := sitetest.New(t)
	site.Edit(90, "Skill: titles", -10, 1, 2, 3)
	var config strings.Builder
	fmt.Fprintf(&config, `
database: %s
concurrency: %d
site_defaults: {repo: %q, traffic: {file: traffic.csv}, notify: [{webhook: {url: "${HOOK}", secret: %q}}]}
sites:`, address, fleetSlots, site.Repo.Dir, sitetest.Secret)
	for i := range sites {
		fmt.Fprintf(&config, "\n  - name: site-%04d", i)
	}
	site.Write("afterword.yaml", config.String())
	sh := newShell(t, site.Dir)
	site.Export(0, 88)
	sh.with("HOOK="+site.Hook.URL).run("run", "--now", sitetest.Date(89))
	site.Export(0, 120)
	traffictest.Exec(t, address, `
		CREATE TABLE verdicts (site text);
		CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO public.verdicts VALUES (NEW.site); RETURN NEW; END';
		CREATE TRIGGER note AFTER INSERT OR UPDATE ON afterword.evidence FOR EACH ROW EXECUTE FUNCTION note()`)
	return sh
}

func TestAFleetOutlastsAKillAndARestart(t *testing.T) {
	t.Parallel()
	sites := 40
	if *soak {
		sites = 1000
	}
	server := pgtest.NewServer(t)
	address := server.URL(t)
	sh := newFleet(t, address, sites)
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
	for _, w := range others {
		w.awaitHealth(http.StatusOK, "")
		w.stop()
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
	t.Logf("%d sites, %d repeats; the killed worker's were served %s after the kill, and the rest %s after the start",
		sites, repeats, takenUp.Round(time.Second), rest.Round(time.Second))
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
