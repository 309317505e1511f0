//go:build unix

package main

import (
	"fmt"
	"net/http"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/testing/traffictest"
	"afterword/internal/wire"
)

// oddName would break a query that it was pasted into.
const oddName = "o'brien's docs"

// A platform keeps its sites and their visits in Postgres. The sites share a
// repository, whose edit on day 90 helped "acme" and hurt oddName.
type platform struct {
	*sitetest.Site
	sh      shell
	address string
}

func newPlatform(t *testing.T, database string) platform {
	p := platform{Site: sitetest.New(t), address: pgtest.URL(t)}
	p.sh = newShell(t, p.Dir).with("AFTERWORD_DATABASE="+database, "PLATFORM="+p.address)
	p.exec(`
		CREATE TABLE projects (slug text, zone text);
		INSERT INTO projects VALUES ('acme', NULL), ('o''brien''s docs', 'UTC');
		CREATE TABLE visits (slug text, day date, page text, visits int, bounces int)`)
	p.Edit(90, "Skill: titles", -10, 1, 2, 3)
	p.load("acme")
	p.Plant(90, 25, 1, 2, 3)
	p.load(oddName)
	p.Write("afterword.yaml", fmt.Sprintf(`
sites_query: {url: "${PLATFORM}", query: "SELECT slug AS name, zone AS timezone FROM projects"}
site_defaults:
  repo: %q
  traffic:
    postgres: {url: "${PLATFORM}", query: "SELECT day, page, visits, bounces FROM visits WHERE slug = $1 AND day >= $2 AND day < $3"}
  notify: [{webhook: {url: %q, secret: %q}}]`, p.Repo.Dir, p.Hook.URL, sitetest.Secret))
	p.sh.run("run", "--now", sitetest.Date(89))
	return p
}

func (p platform) exec(sql string) { traffictest.Exec(p.sh.t, p.address, sql) }

// load gives a site the traffic as it is planted now.
func (p platform) load(slug string) {
	t := p.sh.t
	export, err := os.Open(p.Export(0, 120))
	must(t, err)
	defer export.Close()
	conn, err := pgx.Connect(t.Context(), p.address)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.PgConn().CopyFrom(t.Context(), export, `COPY visits (day, page, visits, bounces) FROM STDIN CSV HEADER`)
	must(t, err)
	_, err = conn.Exec(t.Context(), `UPDATE visits SET slug = $1 WHERE slug IS NULL`, slug)
	must(t, err)
}

func (p platform) wantPosted(want map[string]model.Outcome) {
	p.sh.t.Helper()
	posts := awaitPosts(p.sh.t, p.Hook, len(want))
	for _, post := range posts {
		if post.Data.Outcome != want[post.Data.Site] || len(posts) != len(want) {
			p.sh.t.Errorf("one of %d posts says that %s %s", len(posts), post.Data.Site, post.Data.Outcome)
		}
	}
}

func eachPlatform(t *testing.T, test func(t *testing.T, p platform)) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		t.Parallel()
		test(t, newPlatform(t, address))
	})
}

func TestAPlatformsSitesComeAndGo(t *testing.T) {
	eachPlatform(t, func(t *testing.T, p platform) {
		p.sh.run("backfill") // both sites now have a follow-up pending
		p.exec(`DELETE FROM projects WHERE slug <> 'acme'; INSERT INTO projects VALUES ('bad', 'Mars/Olympus')`)
		w := p.sh.with(everySecond).start("worker")
		wantText(t, w.await(1, "pass failed", "bad").Error, "sites_query", "timezone")
		w.await(1, "pass done", "acme")
		w.awaitHealth(http.StatusOK, "", "bad")

		p.exec(`ALTER TABLE projects RENAME TO moved`)
		w.await(1, "cannot list the sites, so the last list stands", "")
		w.await(len(w.lines("pass done", "acme"))+1, "pass done", "acme")
		if health := w.awaitHealth(http.StatusOK, "", "bad"); health.Sites != 2 || !health.QueryFailed {
			t.Errorf("got %+v", health)
		}
		p.wantPosted(map[string]model.Outcome{"acme": model.Improved})

		p.exec(`UPDATE moved SET slug = 'o''brien''s docs', zone = NULL WHERE slug = 'bad'; ALTER TABLE moved RENAME TO projects`)
		p.wantPosted(map[string]model.Outcome{"acme": model.Improved, oddName: model.Worsened})
		w.awaitHealth(http.StatusOK, "")
		w.stop()
	})
}

func TestEditsWaitOutAFailingTrafficService(t *testing.T) {
	eachPlatform(t, func(t *testing.T, p platform) {
		p.exec(`ALTER TABLE visits RENAME TO moved`)
		w := p.sh.with(everySecond).start("worker")
		wantText(t, w.await(1, "pass failed", "acme").Error, "traffic source unavailable")
		if edits := runJSON[[]wire.Edit](p.sh, "edits", "--site", "acme"); len(edits) != 1 || edits[0].Reason != "awaiting_traffic" {
			t.Errorf("got %+v", edits)
		}
		p.wantPosted(nil)
		p.exec(`ALTER TABLE moved RENAME TO visits`)
		p.wantPosted(map[string]model.Outcome{"acme": model.Improved, oddName: model.Worsened})
		w.stop()
	})
}

func TestAWorkerReadsTheSitesBeforeItServesAnothersRound(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, pgtest.URL(t))
	p.exec(`DELETE FROM projects WHERE slug <> 'acme'; UPDATE projects SET zone = 'Mars/Olympus'`)
	old := p.sh.start("worker")
	old.await(1, "pass failed", "acme")

	// The new worker has one slot and two sites, and a post holds that slot. So the old one must take a job.
	p.exec(`UPDATE projects SET zone = NULL; INSERT INTO projects VALUES ('o''brien''s docs', NULL)`)
	slow := newGate()
	p.Hook.Answer(slow.ServeHTTP)
	p.sh.with(everySecond, "AFTERWORD_CONCURRENCY=1").start("worker")
	p.wantPosted(map[string]model.Outcome{"acme": model.Improved, oddName: model.Worsened})
	slow.open()
	if failures := old.lines("pass failed", ""); len(failures) != 1 {
		t.Errorf("it used its old list: %+v", failures)
	}
}
