package store_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, address string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), address, 2)
	must(t, err)
	t.Cleanup(db.Close)
	return db
}

// raw connects beneath the store, and returns what its table names start with.
func raw(t *testing.T, address string) (db *sql.DB, schema string) {
	t.Helper()
	driver := "sqlite"
	if store.IsPostgres(address) {
		driver, schema = "pgx", store.Schema+"."
	}
	db, err := sql.Open(driver, address)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	return db, schema
}

// fill stores one of everything for a site, with text that SQL might trip on.
func fill(t *testing.T, db *store.DB, site string) (commits []model.Commit, traffic model.Traffic, edit store.Edit) {
	t.Helper()
	ctx, at := t.Context(), sitetest.Noon(3)
	commits = []model.Commit{
		{Hash: "aaaa01", Message: "'); DROP TABLE edits; --\x00", Time: at},
		{Hash: "bbbb02", Time: at, Merged: []model.MergedCommit{{Hash: "cccc03"}}, Changes: []model.Change{{Path: "é.md", Arrived: at}}},
	}
	traffic = model.Traffic{Pages: []string{"/", "/%_'"}, Days: []model.TrafficDay{
		{Day: 7, Counts: []model.Count{{Page: 0, Visits: 1 << 30, Bounces: 0}, {Page: 1, Visits: 200, Bounces: 200}}}}}
	edit = store.Edit{Edit: model.Edit{ID: "e1", Site: site, Landed: at, Verdict: model.Verdict{
		Outcome: model.Improved, Measurement: &model.Measurement{Effect: -1.0 / 3}}}, Due: 9}
	_, _, err := db.AddProposal(ctx, model.Proposal{ID: "p1", Site: site, Recorded: at, Patch: "\xff\x00"})
	must(t, err)
	must(t, db.SaveCommits(ctx, site, store.HistoryUpdate{Commits: commits}))
	must(t, db.SaveTraffic(ctx, site, store.TrafficUpdate{Series: "file", Pages: traffic.Pages, Days: traffic.Days}))
	must(t, db.SaveSkills(ctx, site, model.Catalog{{Name: "titles"}}))
	must(t, db.SaveEdits(ctx, []store.Edit{edit}))
	must(t, db.SaveEvidence(ctx, site, edit.ID, model.Evidence{Controls: 5}))
	_, err = db.Enqueue(ctx, site, "slack", 0, model.News{Edit: &edit.Edit})
	must(t, err)
	return commits, traffic, edit
}

func TestWhatIsStoredComesBack(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		ctx := t.Context()
		commits, traffic, edit := fill(t, open(t, address), "o'docs")
		db := open(t, address)

		gotCommits, err1 := commitsOf(t, db, "o'docs")
		merges, err2 := db.FindCommits(ctx, "o'docs", "cccc")
		gotTraffic, err3 := db.Traffic(ctx, "o'docs", "file", model.Days{})
		otherSeries, err4 := db.Traffic(ctx, "o'docs", "plausible", model.Days{})
		edits, err5 := db.Edits(ctx, "o'docs")
		patch, err6 := db.Patch(ctx, "o'docs", "p1")
		must(t, errors.Join(err1, err2, err3, err4, err5, err6))
		diff := cmp.Diff(commits, gotCommits) + cmp.Diff(commits[1:], merges) + cmp.Diff(traffic, gotTraffic) +
			cmp.Diff(0, len(otherSeries.Days)) + cmp.Diff([]store.Edit{edit}, edits) + cmp.Diff("\xff\x00", patch)
		if diff != "" {
			t.Error(diff)
		}
	})
}

func TestForgetErasesOneSiteFromEveryTable(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		db := open(t, address)
		fill(t, db, "kept")
		fill(t, db, "gone")
		must(t, db.Forget(t.Context(), "gone"))
		conn, schema := raw(t, address)
		for table := range strings.FieldsSeq("commits commit_hashes traffic_pages traffic_days skills proposals edits evidence follow_ups") {
			var first, last string
			must(t, conn.QueryRow(`SELECT MIN(site), MAX(site) FROM `+schema+table).Scan(&first, &last))
			if first != "kept" || last != "kept" {
				t.Errorf("%s has rows of %s to %s", table, first, last)
			}
		}
		if err := db.Forget(t.Context(), "gone"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("forgetting again: %v", err)
		}
	})
}

func TestAProposalIsRecordedOnceUntilItExpires(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		db := open(t, address)
		for _, c := range []struct {
			day, recorded int
			added         bool
		}{{0, 0, true}, {60, 0, false}, {61, 61, true}} {
			stored, added, err := db.AddProposal(t.Context(), model.Proposal{ID: "p", Site: "docs", Recorded: sitetest.Noon(c.day)})
			if err != nil || added != c.added || !stored.Recorded.Equal(sitetest.Noon(c.recorded)) {
				t.Errorf("day %d: recorded %s, added %v, %v", c.day, stored.Recorded, added, err)
			}
		}
	})
}

func TestOnlyAProposalThatNeverLandedIsSoughtAfresh(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		ctx, db := t.Context(), open(t, address)
		for _, landed := range []bool{false, true} {
			p := model.Proposal{ID: strconv.FormatBool(landed), Site: "docs", Recorded: sitetest.Noon(0), Sought: true, Landed: landed}
			_, _, err := db.AddProposal(ctx, p)
			must(t, errors.Join(err, db.UpdateProposals(ctx, []model.Proposal{p})))
			p.Recorded = sitetest.Noon(100)
			if stored, added, err := db.AddProposal(ctx, p); err != nil || added == landed || stored.Sought != landed {
				t.Errorf("got %+v, added %v, %v", stored, added, err)
			}
		}
	})
}

func TestCancellingAHoldOutNeverProlongsIt(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		ctx, db := t.Context(), open(t, address)
		for _, site := range []string{"blog", "docs"} {
			_, err := db.AddHoldOut(ctx, model.HoldOut{ID: "h", Site: site, Expires: sitetest.Noon(28)})
			must(t, err)
		}
		must(t, db.ExpireHoldOut(ctx, "docs", "h", sitetest.Noon(5)))
		must(t, db.ExpireHoldOut(ctx, "docs", "h", sitetest.Noon(9)))
		if own, err := db.HoldOuts(ctx, "docs"); err != nil || len(own) != 1 || !own[0].Expires.Equal(sitetest.Noon(5)) {
			t.Errorf("got %+v, %v", own, err)
		}
	})
}

func TestAWithdrawnEditIsNeitherDueNorFound(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		ctx, db := t.Context(), open(t, address)
		_, _, edit := fill(t, db, "docs")
		for _, edit.Withdrawn = range []bool{false, true} {
			must(t, db.SaveEdits(ctx, []store.Edit{edit}))
			due, err1 := db.AnyDue(ctx, "docs", edit.Due)
			found, err2 := db.FindEdits(ctx, "docs", edit.ID)
			if must(t, errors.Join(err1, err2)); due == edit.Withdrawn || (len(found) == 0) != edit.Withdrawn {
				t.Errorf("withdrawn %v: due %v, found %d", edit.Withdrawn, due, len(found))
			}
		}
	})
}

func TestAnEditThatIsDueOnlyForItsGuardsIsNotInDoubt(t *testing.T) {
	if whole, guards := (store.Edit{Due: 9}), (store.Edit{Due: 9, GuardsOnly: true}); !whole.InDoubt(9) || whole.InDoubt(8) || guards.InDoubt(9) {
		t.Errorf("in doubt: %v when due, %v before, and %v for its guards", whole.InDoubt(9), whole.InDoubt(8), guards.InDoubt(9))
	}
}

func TestAMentionIsTextAndNoPattern(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		db := open(t, address)
		_, _, edit := fill(t, db, "docs")
		edit.Skill = "wow!_<50%>"
		must(t, db.SaveEdits(t.Context(), []store.Edit{edit}))
		for mention, want := range map[string]int{edit.Skill: 1, "w_w": 0, "w%5": 0} {
			if got, err := db.EditsIn(t.Context(), "docs", store.Stretch{Mentions: []string{mention}}); err != nil || len(got) != want {
				t.Errorf("%q is in %d edits, %v", mention, len(got), err)
			}
		}
	})
}

func TestADayCorrectedToNothingIsRemoved(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		db := open(t, address)
		fill(t, db, "docs")
		must(t, db.SaveTraffic(t.Context(), "docs", store.TrafficUpdate{Series: "file", Days: []model.TrafficDay{{Day: 7}}}))
		if got, err := db.Traffic(t.Context(), "docs", "file", model.Days{}); err != nil || len(got.Days) > 0 {
			t.Errorf("got %+v, %v", got.Days, err)
		}
	})
}

func TestASnapshotDoesNotSeeAPassThatEndsMeanwhile(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		ctx, db := t.Context(), open(t, address)
		_, _, edit := fill(t, db, "docs")
		must(t, db.Snapshot(ctx, func(q store.Queries) error {
			before, err1 := q.Edits(ctx, "docs")
			edit.ID = "e2"
			err2 := db.SaveEdits(ctx, []store.Edit{edit})
			after, err3 := q.Edits(ctx, "docs")
			if len(after) != len(before) {
				t.Errorf("it saw %d edits, and then %d", len(before), len(after))
			}
			return errors.Join(err1, err2, err3)
		}))
	})
}

func TestManyMayMigrateAtOnce(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		var all sync.WaitGroup
		for range 6 {
			all.Go(func() {
				db, err := store.Open(t.Context(), address, 1)
				if err != nil {
					t.Error(err)
					return
				}
				db.Close()
			})
		}
		all.Wait()
	})
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		open(t, address)
		conn, schema := raw(t, address)
		_, err := conn.Exec(`UPDATE ` + schema + `goose_db_version SET version_id = 999 WHERE version_id > 0`)
		must(t, err)
		if _, err := store.Open(t.Context(), address, 1); err == nil || !strings.Contains(err.Error(), "upgrade afterword") {
			t.Errorf("got %v", err)
		}
		var versions int
		must(t, conn.QueryRow(`SELECT COUNT(*) FROM `+schema+`goose_db_version WHERE version_id NOT IN (0, 999)`).Scan(&versions))
		if versions != 0 {
			t.Error("a migration ran")
		}
	})
}

func TestPostgresKeepsToItsSchema(t *testing.T) {
	address := pgtest.URL(t)
	conn, _ := raw(t, address)
	_, err := conn.Exec(`CREATE TABLE sites (mine TEXT)`)
	must(t, err)
	fill(t, open(t, address), "docs")
	var tables string
	must(t, conn.QueryRow(`SELECT string_agg(tablename, ' ') FROM pg_tables WHERE schemaname = 'public'`).Scan(&tables))
	if tables != "sites" {
		t.Errorf("the public schema has %s", tables)
	}
}

func TestOneSessionASite(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		first, second := open(t, address), open(t, address)
		held, err := first.Lock(t.Context(), "docs")
		must(t, err)

		other, err := second.Lock(t.Context(), "blog")
		must(t, err)
		other.Close()
		for site, want := range map[string]bool{"docs": true, "blog": false} {
			if got, err := second.Locked(t.Context(), site); got != want || err != nil {
				t.Errorf("%s is locked: %t, %v", site, got, err)
			}
		}
		brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := second.Lock(brief, "docs"); err == nil {
			t.Fatal("two sessions hold one site")
		}

		held.Close()
		next, err := second.Lock(t.Context(), "docs")
		must(t, err)
		next.Close()
	})
}

// patiently bounds a wait that only a fault would make long.
func patiently(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func TestASessionThatWasCutShortFreesItsSite(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		session, err := open(t, address).Lock(t.Context(), "docs")
		must(t, err)
		over, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := session.Site(over, "docs"); err == nil {
			t.Error("it read")
		}
		session.Close()
		next, err := open(t, address).Lock(patiently(t), "docs")
		must(t, err)
		next.Close()
	})
}

func TestThoseThatWaitForASiteStarveNoQuery(t *testing.T) {
	db, ctx := open(t, pgtest.URL(t)), patiently(t)
	var callers sync.WaitGroup
	for range 40 {
		callers.Go(func() {
			session, err := db.Lock(ctx, "docs")
			if err == nil {
				defer session.Close()
				_, err = db.Sites(ctx)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
}

func TestADeletedFileIsNotWrittenTo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "afterword.db")
	db := open(t, path)
	must(t, os.Remove(path))
	if _, err := db.Lock(t.Context(), "docs"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestASessionThatLostItsLockCannotWrite(t *testing.T) {
	server := pgtest.NewServer(t)
	session, err := open(t, server.URL(t)).Lock(t.Context(), "docs")
	must(t, err)
	defer session.Close()
	server.Crash(t)
	server.Recover(t)
	if err := session.SaveSite(t.Context(), store.Site{Name: "docs"}, store.Progress{}); err == nil {
		t.Error("it wrote")
	}
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		ctx := t.Context()
		session, err := open(t, address).Lock(ctx, "docs")
		must(t, err)
		defer session.Close()
		failure := errors.New("midway")
		err = session.Transact(ctx, func(q store.Queries) error {
			return errors.Join(q.SaveSite(ctx, store.Site{Name: "docs"}, store.Progress{}), failure)
		})
		if sites, _ := session.Sites(ctx); !errors.Is(err, failure) || len(sites) > 0 {
			t.Errorf("got %v, with %v stored", err, sites)
		}
	})
}

func TestOddPathsAndBadURLs(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "a?b#c%41.db")
	open(t, path)
	if found, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*.db")); len(found) != 1 || found[0] != path {
		t.Errorf("made %v", found)
	}
	for _, address := range []string{"postgres://u:hunter2@127.0.0.1:x/db", "mysql://u:hunter2@127.0.0.1/db", "postgres://u:hunter2@/db?host=" + t.TempDir()} {
		if _, err := store.Open(t.Context(), address, 1); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestSitesComeInOneOrderWhateverTheCollation(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		db := open(t, address)
		if beneath, schema := raw(t, address); store.IsPostgres(address) {
			_, err := beneath.ExecContext(t.Context(), `ALTER TABLE `+schema+`sites ALTER name TYPE TEXT COLLATE "en-x-icu"`)
			must(t, err)
		}
		for _, name := range []string{"acme", "Zeta"} {
			must(t, db.SaveSite(t.Context(), store.Site{Name: name}, store.Progress{}))
		}
		if sites, err := db.Sites(t.Context()); err != nil || sites[0].Name != "Zeta" {
			t.Errorf("got %+v, %v", sites, err)
		}
	})
}
