package jobs_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/traffictest"
	"afterword/internal/traffic"
	"afterword/jobs"
)

// useWarehouse makes a Postgres table the site's source, and returns a switch that breaks and mends it.
func (f *fixture) useWarehouse() (setBroken func(bool)) {
	address, counts := pgtest.URL(f.t), f.Traffic.Traffic()
	var rows []string
	for _, day := range counts.Days {
		for _, c := range day.Counts {
			rows = append(rows, fmt.Sprintf("('%s', '%s', %d, %d)", day.Day, counts.Pages[c.Page], c.Visits, c.Bounces))
		}
	}
	traffictest.Exec(f.t, address, `CREATE TABLE visits (day date, page text, n int, bounces int); INSERT INTO visits VALUES `+strings.Join(rows, ","))
	f.settings = []string{fmt.Sprintf(`traffic: {postgres: {url: %q, query: "SELECT * FROM visits WHERE day >= $2 AND day < $3"}}`, address)}
	return func(broken bool) {
		sql := `ALTER TABLE moved RENAME TO visits`
		if broken {
			sql = `ALTER TABLE visits RENAME TO moved`
		}
		traffictest.Exec(f.t, address, sql)
	}
}

func (f *fixture) outage(day int, opts jobs.Options) jobs.Result {
	f.t.Helper()
	result, err := f.try(day, opts)
	if !errors.Is(err, traffic.ErrUnavailable) {
		f.t.Fatalf("day %d: %v", day, err)
	}
	return result
}

func TestAnOutageLeavesEditsWaitingAndVerdictsAlone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(50, "Skill: intros", 10, 4, 5, 6)
		f.Edit(90, "Skill: titles", -10, 1, 2, 3)
		setBroken, scheduled := f.useWarehouse(), jobs.Options{Deliver: true}
		f.pass(89, scheduled)
		f.want(f.pass(106, scheduled), "intros worsened", "titles window_open") // its last days have yet to settle

		setBroken(true)
		for _, day := range []int{110, 200} {
			f.want(f.outage(day, scheduled), "intros worsened", "titles awaiting_traffic")
		}
		f.want(f.outage(200, jobs.Options{Remeasure: true}), "intros worsened", "titles awaiting_traffic")
		f.wantPosts(0)

		setBroken(false)
		recovered := f.pass(200, scheduled)
		f.want(recovered, "intros worsened", "titles improved")
		f.wantPosts(1)
		if diff := cmp.Diff(recovered.Edits, f.pass(200, jobs.Options{Remeasure: true}).Edits); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAFirstPassDuringAnOutageMakesNoHistoryIntoNews(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.Edit(60, "Skill: titles", -10, 1, 2, 3)
		setBroken, scheduled := f.useWarehouse(), jobs.Options{Deliver: true}
		setBroken(true)
		f.want(f.outage(110, scheduled), "titles awaiting_traffic")
		setBroken(false)
		f.want(f.pass(110, scheduled), "titles improved")
		f.wantPosts(0)
	})
}

func TestAVerdictThatLostPagesIsNotSentUntilItIsJudgedAgain(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Plant(90, -15, 1, 2)
		f.Edit(90, "Skill: titles", 0, 1, 2, 3)
		setBroken, scheduled := f.useWarehouse(), jobs.Options{Deliver: true}
		f.pass(89, scheduled)
		f.want(f.pass(110, jobs.Options{}), "titles improved")
		f.propose(111, model.Proposal{Skill: "other", Patch: f.Repo.Git("diff", "HEAD~1", "--", "docs/page-1.md", "docs/page-2.md") + "\n"})
		setBroken(true)
		f.outage(112, scheduled)
		f.wantPosts(0)

		setBroken(false)
		f.pass(113, scheduled)
		var winners []string
		for _, post := range f.Hook.Posts() {
			if post.Data.Outcome == model.Improved {
				winners = append(winners, post.Data.Skill)
			}
		}
		if fmt.Sprint(winners) != "[other]" {
			t.Errorf("the win went to %v", winners)
		}
	})
}

func TestAnOutageLeavesASkillsScoreAlone(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		f.Edit(50, "Skill: intros", 10, 4, 5, 6)
		f.Edit(60, "Skill: titles", -10, 1, 2, 3)
		setBroken := f.useWarehouse()
		f.pass(100, jobs.Options{})
		setBroken(true)
		f.settings = append(f.settings, "branch: without-titles")
		f.Repo.Git("branch", "without-titles", "HEAD~")
		f.want(f.outage(101, jobs.Options{}), "intros worsened")
		estimates, err := f.db.Estimates(t.Context(), "docs")
		if err != nil || !slices.ContainsFunc(estimates.Skills, func(e model.SkillEstimate) bool { return e.Skill == "intros" }) {
			t.Errorf("the skill was fitted again with no traffic: %+v, %v", estimates, err)
		}
	})
}
