//go:build unix

package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/testing/sitetest"
)

// These tests open databases that the first release wrote, and hold today's JSON to what it printed.
// They decode into types of their own, so that a change to the program's types cannot move the contract.

// A releasedEdit is the part of an edit that never changes once its verdict is final.
type releasedEdit struct {
	ID, Site, Skill, Landed, Attribution, Thread, Verdict string

	Commits, Pages       []string
	Visits, Method       int
	Effect, Low, High, P float64
	WindowDays           int      `json:"window_days"`
	VisitsBefore         int      `json:"visits_before"`
	EditedChange         float64  `json:"edited_change"`
	SiteChange           float64  `json:"site_change"`
	VisitsChange         float64  `json:"visits_change"`
	ChangeKind           string   `json:"change_kind"`
	NextPages            []string `json:"next_pages"`
}

func (e releasedEdit) open() bool { return e.Verdict == "waiting" || e.Verdict == "cannot_tell" }

type releasedFollowUp struct {
	ID, Subject, Destination, State, Sent string
	Attempts                              int
}

type releasedProposal struct {
	ID, Skill, Thread, Recorded, State string
	Files                              []string
}

type webhookBody struct {
	Type, Timestamp string
	Data            releasedEdit
}

func (b webhookBody) goldenName() string {
	return strings.TrimSuffix("webhook-"+b.Type+"-"+b.Data.Skill, "-")
}

func golden[T any](t *testing.T, name string) T {
	t.Helper()
	return decode[T](t, format1File(t, name+".json"))
}

func wantEqual[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func eachFormat1(t *testing.T, test func(t *testing.T, s *format1Site)) {
	t.Parallel()
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		t.Parallel()
		test(t, restoreFormat1(t, address))
	})
}

func TestUpgradeLosesAndRepeatsNothing(t *testing.T) {
	eachFormat1(t, func(t *testing.T, s *format1Site) {
		s.wantAsReleased()

		// A pass that finds nothing new sends the pending follow-up, and no other.
		s.run("run", "--now", sitetest.Date(format1LastPass))
		posts := s.received()
		if len(posts) != 1 || posts[0].id != pendingFollowUp(t).ID {
			t.Fatalf("want one post, %s; got %v", pendingFollowUp(t).ID, posts)
		}
		wantEqual(t, "the pending follow-up", golden[webhookBody](t, "webhook-edit.measured-examples"), decode[webhookBody](t, posts[0].body))

		s.moveOn()
		s.wantCarriedOn()
		if posts := s.received(); len(posts) != 3 {
			t.Errorf("want each of three follow-ups once; got %v", posts)
		}
	})
}

func pendingFollowUp(t *testing.T) releasedFollowUp {
	all := golden[[]releasedFollowUp](t, "followups")
	return all[slices.IndexFunc(all, func(f releasedFollowUp) bool { return f.State == "pending" })]
}

// wantAsReleased checks that, before any pass, the database says what the first release said of it.
func (s *format1Site) wantAsReleased() {
	t, now := s.t, "--now="+sitetest.Date(format1LastPass)
	wantEqual(t, "edits", golden[[]releasedEdit](t, "edits"), runJSON[[]releasedEdit](s.shell, "edits", now))
	wantEqual(t, "follow-ups", golden[[]releasedFollowUp](t, "followups"), runJSON[[]releasedFollowUp](s.shell, "followups"))
	wantEqual(t, "proposals", golden[[]releasedProposal](t, "proposals"), runJSON[[]releasedProposal](s.shell, "proposals", now))
}

// wantCarriedOn runs two later passes, and checks all that they should have kept, judged and posted.
func (s *format1Site) wantCarriedOn() {
	t := s.t
	s.run("run", "--now", sitetest.Date(format1Later))
	edits := runJSON[[]releasedEdit](s.shell, "run", "--now", sitetest.Date(format1Later+1))
	before, later := golden[[]releasedEdit](t, "edits"), golden[[]releasedEdit](t, "edits-later")
	if len(edits) != len(later) {
		t.Fatalf("want %d edits; got %+v", len(later), edits)
	}
	for i, got := range edits {
		if i < len(before) && !before[i].open() {
			wantEqual(t, "a final verdict", before[i], got)
			continue
		}
		// The method may have changed since, but not what it is given: the export now starts after these edits' baselines.
		want := later[i]
		if got.Verdict != want.Verdict || got.Skill != want.Skill || got.Thread != want.Thread || got.Attribution != want.Attribution ||
			!slices.Equal(got.Commits, want.Commits) || !want.open() && got.VisitsBefore < want.VisitsBefore/2 {
			t.Errorf("want an edit like %+v; got %+v", want, got)
		}
	}
	wantEqual(t, "the lumped edit", golden[releasedEdit](t, "show-lumped"), runJSON[releasedEdit](s.shell, "show", s.commits["lumped 2"]))
	for _, p := range runJSON[[]releasedProposal](s.shell, "proposals") {
		if p.State != "landed" {
			t.Errorf("a proposal did not find its commit: %+v", p)
		}
	}

	posted := map[string]string{} // commits, by webhook-id
	for _, post := range s.received() {
		posted[post.id] = strings.Join(decode[webhookBody](t, post.body).Data.Commits, " ")
	}
	wantEqual(t, "the pending follow-up's commit", s.commits["pending"], posted[pendingFollowUp(t).ID])
	wantEqual(t, "the commits posted", slices.Sorted(slices.Values([]string{s.commits["pending"], s.commits["waiting"], s.commits["proposed"]})),
		slices.Sorted(maps.Values(posted)))
	followUps := runJSON[[]releasedFollowUp](s.shell, "followups")
	for _, f := range golden[[]releasedFollowUp](t, "followups") {
		if f.State == "sent" && !slices.Contains(followUps, f) {
			t.Errorf("the record of %+v is lost", f)
		}
	}
}

func TestUpgradeKeepsEveryJSONField(t *testing.T) {
	eachFormat1(t, func(t *testing.T, s *format1Site) {
		replies := s.commandReplies()
		wantEqual(t, "a final verdict, shown", golden[releasedEdit](t, "show-win"), decode[releasedEdit](t, replies["show-win"]))
		s.moveOn()
		replies["edits-later"] = s.run("run", "--json", "--now", sitetest.Date(format1Later))
		maps.Copy(replies, s.apiReplies())
		for name, reply := range replies {
			wantFields(t, name, reply)
		}
	})
}

func TestWebhookBodiesKeepEveryField(t *testing.T) {
	t.Parallel()
	s := newFormat1Site(t, "afterword.db")
	s.liveUntilLastPass()
	s.try("check", "--send") // which fails, since the traffic is old
	bodies := map[string]string{}
	for _, post := range slices.Backward(s.received()) {
		bodies[decode[webhookBody](t, post.body).goldenName()] = post.body
	}
	for _, name := range []string{"edit.measured-titles", "edit.measured-intros", "edit.measured-tidy", "skill.measured-titles", "destination.tested"} {
		if body, ok := bodies["webhook-"+name]; !ok {
			t.Errorf("no post like %s", name)
		} else {
			wantFields(t, "webhook-"+name, body)
		}
	}
}

// wantFields checks that a reply has each field of a golden file, with a value of the same JSON type.
func wantFields(t *testing.T, name, reply string) {
	t.Helper()
	want, got := map[string]bool{}, map[string]bool{}
	collectFields(want, "", golden[any](t, name))
	collectFields(got, "", decode[any](t, reply))
	for _, field := range slices.Sorted(maps.Keys(want)) {
		if !got[field] {
			t.Errorf("%s has lost %s", name, field)
		}
	}
}

// collectFields adds each path in a JSON value, with its type, such as "[].pages[] string".
func collectFields(fields map[string]bool, path string, value any) {
	if value == nil {
		return
	}
	fields[fmt.Sprint(path, " ", reflect.TypeOf(value).Kind())] = true
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			collectFields(fields, path+"."+key, item)
		}
	case []any:
		for _, item := range value {
			collectFields(fields, path+"[]", item)
		}
	}
}

// A trigger holds each migration up at its last statement, where it is killed. So are the first passes, at ever later moments.
func TestUpgradeSurvivesKills(t *testing.T) {
	eachFormat1(t, func(t *testing.T, s *format1Site) {
		for _, version := range laterVersions(t) {
			s.killMigration(version)
		}
		s.wantAsReleased()
		s.moveOn()
		for wait, code := 5*time.Millisecond, -1; code < 0; wait += wait / 2 {
			pass := s.start("run", "--now", sitetest.Date(format1Later))
			time.Sleep(wait)
			pass.signal(syscall.SIGKILL)
			code = pass.wait()
		}
		s.wantCarriedOn()
	})
}

// laterVersions returns the migrations that follow format 1.
func laterVersions(t *testing.T) (versions []int) {
	s := restoreFormat1(t, t.TempDir()+"/afterword.db")
	s.run("edits")
	var list string
	must(t, s.connect().QueryRow(`SELECT json_group_array(version_id ORDER BY version_id) FROM goose_db_version WHERE version_id > 1`).Scan(&list))
	return decode[[]int](t, list)
}

// A stall is the SQL that keeps migration %d from being recorded, that sees whether one is held up, and that undoes this.
type stall struct{ begin, seen, end string }

var stalls = map[string]stall{
	"sqlite": {
		begin: `CREATE TRIGGER stall BEFORE INSERT ON goose_db_version WHEN new.version_id = %d BEGIN
			SELECT count(*) FROM (WITH RECURSIVE forever(n) AS (SELECT 1 UNION ALL SELECT n FROM forever) SELECT n FROM forever); END`,
		seen: `BEGIN IMMEDIATE; ROLLBACK`, // fails while another process writes
		end:  `DROP TRIGGER stall`,
	},
	"postgres": {
		begin: `CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(600); RETURN new; END';
			CREATE TRIGGER stall BEFORE INSERT ON afterword.goose_db_version FOR EACH ROW WHEN (new.version_id = %d) EXECUTE FUNCTION stall()`,
		seen: `SELECT 1 / (1 - count(*)) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`,
		end: `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep';
			DROP FUNCTION stall CASCADE`,
	},
}

func (s *format1Site) killMigration(version int) {
	stall, db := stalls[s.engine()], s.connect()
	s.exec(fmt.Sprintf(stall.begin, version))
	p, inARow := s.start("edits"), 0
	eventually(s.t, fmt.Sprintf("migration %d is held up", version), func() bool {
		if p.ended.Load() {
			s.t.Fatalf("migration %d ended by itself", version)
		}
		if _, err := db.Exec(stall.seen); err == nil {
			inARow = -1
		}
		inARow++
		return inARow > 100 // SQLite shows only that it is writing, which the migration before does too
	})
	p.signal(syscall.SIGKILL)
	p.wait()
	s.exec(stall.end)
}
