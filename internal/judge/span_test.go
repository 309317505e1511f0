package judge

import (
	"slices"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/sim"
)

func TestWhichDaysCount(t *testing.T) {
	const page = 3
	revert := func(r *repo, day model.Day) change {
		commit := r.last(page).Commit
		c := r.change(day, page).small(1)
		c.Change.Reverts = []string{commit}
		return c
	}
	published := func(day model.Day) func(*repo) {
		return func(r *repo) { r.last(page).Change.Arrived = noon(day) }
	}
	for name, c := range map[string]struct {
		before, after func(r *repo)
		reason        model.Reason
		words         string
		from, through model.Day // of a measured page, from the landing
	}{
		"nothing else":             {from: -120, through: 14},
		"a typo fix":               {after: func(r *repo) { r.change(landing+2, page).small(2) }, from: -120, through: 14},
		"a change ten days before": {before: func(r *repo) { r.change(landing-10, page) }, from: -120, through: 14},
		"a change ten days after":  {after: func(r *repo) { r.change(landing+10, page) }, from: -120, through: 14},
		"a change the same day":    {before: func(r *repo) { r.change(landing, page) }, reason: model.ChangedAgain, words: "cannot be told apart"},
		"overwritten": {after: func(r *repo) {
			c := r.change(landing+3, page).Change
			c.Diff.Body, c.Document.Words = 95, 100
		}, reason: model.ChangedAgain, words: "whole text"},
		"a change every day": {after: func(r *repo) {
			for day := landing + 1; day <= r.End(); day++ {
				r.change(day, page)
			}
		}, reason: model.ChangedAgain, words: "on every day"},
		"published 7 days before": {before: published(landing - 7), from: -7, through: 14},
		"published 6 days before": {before: published(landing - 6), reason: model.NoBaseline, words: "6 days"},
		"a mixed commit":          {after: func(r *repo) { r.last(page).Change.Claim.Mixed = true }, reason: model.ChangedAgain, words: "someone else's"},
		"a revert":                {after: func(r *repo) { revert(r, landing+3) }, reason: model.Reverted, words: "reverted the edit"},
		"a later revert":          {after: func(r *repo) { revert(r, landing+10) }, from: -120, through: 9},
		"a revert of it and a later change": {after: func(r *repo) {
			edit := r.last(page).Commit
			r.change(landing+1, page).small(1)
			c := revert(r, landing+3).Change
			c.Reverts = append(c.Reverts, edit)
		}, reason: model.Reverted},
		"a revert of an included file": {after: func(r *repo) { revert(r, landing+3).Indirect = true }, from: -120, through: 14},
		"a revert by the skill": {after: func(r *repo) {
			id := r.last(page).Change.Edit
			revert(r, landing).Change.Edit = id
		}, reason: model.Reverted},
		"removed later":       {after: func(r *repo) { r.change(landing+4, page).small(0).moveTo("") }, reason: model.ChangedAgain, words: "removed the page"},
		"removed by the edit": {after: func(r *repo) { r.last(page).moveTo("") }, reason: model.NoPages, words: "removed the page"},
		"new":                 {before: func(r *repo) { r.pages[page].Events = nil }, after: func(r *repo) { r.last(page).moveTo("/new") }, reason: model.NoBaseline, words: "is new"},
		"a draft":             {before: func(r *repo) { r.last(page).moveTo("") }, reason: model.NoPages, words: "no published page"},
		"wrongly mapped":      {before: func(r *repo) { r.last(page).moveTo("/wrong") }, reason: model.NoPages, words: "never shows /wrong"},
	} {
		t.Run(name, func(t *testing.T) {
			r := calmRepo()
			if c.before != nil {
				c.before(r)
			}
			e := r.edit("skill", landing, page)
			if c.after != nil {
				c.after(r)
			}
			j := r.judge(e)
			if c.reason != "" {
				expect(t, j.Verdict, model.CannotTell, c.reason, c.words)
				return
			}
			expect(t, j.Verdict, model.NoChange, "")
			want := model.Comparison{Before: r.Tally(page, landing+c.from, landing-1), After: r.Tally(page, landing+1, landing+c.through)}
			if got := j.Evidence.Pages[0]; got.From != landing+c.from || got.Through != landing+c.through || got.Comparison != want {
				t.Errorf("got %+v, want days %d to %d with %+v", got, c.from, c.through, want)
			}
		})
	}
}

func TestTouchUpsDoNotDiluteAnEdit(t *testing.T) {
	r := calmRepo()
	e := r.edit("skill", landing, 0, 1, 7, 8)
	r.last(0).small(2)
	r.last(1).small(2)
	r.Plant([]int{7, 8}, landing+1, -10)
	v := r.judge(e).Verdict
	if expect(t, v, model.Improved, ""); len(v.LeftOut) != 2 || v.LeftOut[0].Reason != model.TouchUp {
		t.Errorf("got %+v", v)
	}
	near(t, "the effect", v.Effect, -10, 3)
	r.last(7).small(2)
	r.last(8).small(2)
	if v := r.judge(e).Verdict; v.LeftOut != nil || !v.Outcome.Measured() {
		t.Errorf("an edit of touch-ups alone: %+v", v)
	}
}

func TestControls(t *testing.T) {
	r := calmRepo()
	r.last(10).Original = r.Pages[3] // a translation
	r.change(landing-5, 11)
	r.change(landing+5, 12)
	r.change(landing+5, 13).small(3)
	r.change(landing-50, 14).moveTo("")
	r.pages[15].Events = nil // in the traffic, but not the repository's
	e := r.edit("skill", landing, 3)
	if got := r.judge(e).Evidence.Controls; got != 30-4 {
		t.Errorf("%d controls, want all but the edited page and three others", got)
	}

	r = calmRepo()
	expect(t, r.judge(r.edit("skill", landing, r.All()[4:]...)).Verdict, model.CannotTell, model.NoControl, "Only 4 pages", "5 are needed")
	r = calmRepo()
	e = r.edit("skill", landing, r.All()[:24]...)
	expect(t, r.judge(e).Verdict, model.NoChange, "")
	r.Alter(r.All()[24:], r.Start, r.End(), func(sim.Cell) sim.Cell { return r.Crowd(0.15, 0.5) })
	expect(t, must(r.site(defaults, later).Edit(t.Context(), e)).Verdict, model.CannotTell, model.NoControl, "0% of the site's visits", "fewer of the busy pages")
}

func TestAMovedPageKeepsItsHistory(t *testing.T) {
	r := calmRepo()
	want := model.Comparison{Before: r.Tally(3, r.Start, landing-1), After: r.Tally(3, landing+1, landing+14)}
	old := r.Pages[3]
	r.change(landing-20, 3).small(0).moveTo("/moved")
	e := r.edit("skill", landing, 3)

	// Old links still bring a visit a day, until a new page takes the old URL.
	r.Pages, r.Cells = append(r.Pages, "/moved"), append(r.Cells, slices.Clone(r.Cells[3]))
	r.silence([]int{30}, r.Start, landing-21)
	r.Alter([]int{3}, landing-20, landing+4, func(sim.Cell) sim.Cell { return sim.Cell{Visits: 1} })
	want.Before.Visits, want.After.Visits = want.Before.Visits+20, want.After.Visits+4
	r.pages = append(r.pages, model.Page{})
	r.change(landing+5, 30).moveTo(old)

	j := r.judge(e)
	expect(t, j.Verdict, model.NoChange, "")
	if got := j.Evidence.Pages[0]; got.Page != "/moved" || got.Comparison != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestPrefixZoneAndDeployDelay(t *testing.T) {
	r := calmRepo()
	r.last(0).moveTo("/")
	r.Pages[0] = ""
	for i := range r.Pages {
		r.Pages[i] = "/en/latest" + r.Pages[i]
	}
	settings := defaults
	settings.Prefix, settings.Zone, settings.DeployDelay = "/en/latest", time.FixedZone("east", 9*3600), 4*time.Hour
	e := r.edit("skill", landing, 0) // at 21:00 there, and deployed after midnight
	e.Landed = e.Landed.Add(settings.DeployDelay)
	r.change(landing+10, 0).moveTo("")
	j := must(r.site(settings, later).Edit(t.Context(), e))
	expect(t, j.Verdict, model.NoChange, "")
	if p := j.Evidence.Pages[0]; j.Evidence.Landing != landing+1 || p.Page != "/en/latest" || p.Through != landing+10 {
		t.Errorf("got %+v", j.Evidence)
	}
}

func TestCommitsAndUnlabelledEdits(t *testing.T) {
	r := calmRepo()
	e := r.edit("", landing, 3, 4)
	r.last(4).small(2).Commit = r.last(3).Commit
	r.Plant([]int{3, 4}, landing+1, 8)
	s := r.site(defaults, later)
	if v := must(s.Edit(t.Context(), e)).Verdict; !slices.Equal(v.Pages, r.Pages[3:4]) {
		t.Errorf("an edit without a skill has only its material changes, got %v", v.Pages)
	}
	v := must(s.Commit(t.Context(), r.last(3).Commit, noon(landing), 28)).Verdict
	if expect(t, v, model.Worsened, ""); len(v.Pages) != 2 || v.WindowDays != 28 {
		t.Errorf("got %+v", v)
	}
	expect(t, must(s.Commit(t.Context(), "unknown", noon(landing), 0)).Verdict, model.CannotTell, model.NoPages)
}

func TestChangeKind(t *testing.T) {
	title, description := model.Diff{Title: true, Words: 6}, model.Diff{Description: true, Words: 20}
	for _, c := range []struct {
		diffs [2]model.Diff
		want  model.ChangeKind
	}{
		{[2]model.Diff{title, title}, model.KindTitle},
		{[2]model.Diff{description, description}, model.KindDescription},
		{[2]model.Diff{title, description}, model.KindContent},
		{[2]model.Diff{title, {Title: true, Words: 9, Body: 3}}, model.KindContent},
	} {
		r := calmRepoOf(6, 10)
		e := r.edit("skill", landing, 0, 1)
		r.last(0).Change.Diff, r.last(1).Change.Diff = c.diffs[0], c.diffs[1]
		if got := must(r.site(defaults, landing).Edit(t.Context(), e)).Verdict.ChangeKind; got != c.want {
			t.Errorf("%+v: got %q, want %q", c.diffs, got, c.want)
		}
	}
}

func TestNextPagesAreFreeOnTheDayOfTheVerdict(t *testing.T) {
	r := calmRepo()
	for _, page := range []int{0, 1, 2, 9, 10} {
		r.Plant([]int{page}, r.Start, 90-r.Tally(page, r.Start, r.End()).Percent())
	}
	e := r.edit("skill", landing, six...)
	r.Plant(six, landing+1, -10)
	r.change(landing+16, 0).moveTo("")
	r.edit("other", landing+16, 1)
	r.edit("other", landing-40, 2)
	r.change(landing+15, 9).small(0).moveTo("/renamed")
	r.edit("other", landing+17, 10) // on the day itself, which a pass may not yet have seen
	next := r.judge(e).Verdict.NextPages
	if len(next) != 3 || !slices.Contains(next, "/renamed") || !slices.Contains(next, r.Pages[10]) || slices.Contains(r.Pages[:3], next[2]) {
		t.Errorf("recommended %v", next)
	}
}

func TestNextPages(t *testing.T) {
	r := calmRepo()
	for _, page := range []int{0, 1, 2} {
		r.Plant([]int{page}, r.Start, 85-r.Tally(page, r.Start, r.End()).Percent())
	}
	r.edit("skill", landing-100, 0)
	r.edit("other", landing-100, 1)
	e := r.edit("skill", landing, six...)
	if next := r.judge(e).Verdict.NextPages; next != nil {
		t.Errorf("recommended %v without a win", next)
	}
	r.Plant(six, landing+1, -10)
	if next := r.judge(e).Verdict.NextPages; len(next) != 3 || !slices.Equal(next[:2], r.Pages[1:3]) || slices.Contains(next, r.Pages[0]) {
		t.Errorf("recommended %s, want the busy bad pages that the skill has not had", strings.Join(next, ", "))
	}
	r.Alter(six, landing+1, r.End(), func(c sim.Cell) sim.Cell { return sim.Cell{Visits: c.Visits / 2, Bounces: c.Bounces / 2} })
	v := r.judge(e).Verdict
	expect(t, v, model.Improved, "")
	near(t, "the change in visits", v.VisitsChange, -50, 3)
	if v.NextPages != nil {
		t.Errorf("recommended %v although the pages lost half their visits", v.NextPages)
	}
}
