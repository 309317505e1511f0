package judge

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/sim"
)

func TestHistories(t *testing.T) {
	r := newRepo(sim.New(sim.Options{Seed: 1, Pages: 3, Daily: 300, Days: 30}))
	published := r.last(0).Commit
	r.change(r.Start+5, 0).small(1)
	e := r.edit("titles", r.Start+10, 0)
	edited := r.last(0).Commit
	r.change(r.Start+29, 1).moveTo("/moved")
	r.change(r.Start+29, 2).moveTo("")

	all := r.site(Settings{}, r.Start+30).Histories()
	byURL := map[string]model.PageHistory{}
	for _, h := range all {
		byURL[h.URLs[0]] = h
	}
	want := model.PageHistory{
		URLs: r.Pages[:1], File: r.last(0).Change.Path, Published: true, Start: r.Start + 2, // 30 days hold four whole weeks
		Changes: []model.PageChange{{Day: r.Start - 100, Commit: published}, {Day: r.Start + 10, Commit: edited, Edit: e.ID}},
	}
	for day := want.Start; day < r.Start+30; day += 7 {
		want.Weeks = append(want.Weeks, r.Tally(0, day, day+6))
	}
	if diff := cmp.Diff(want, byURL[r.Pages[0]]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if moved := byURL[r.Pages[1]]; !moved.Published || !cmp.Equal(moved.URLs, []string{r.Pages[1], "/moved"}) {
		t.Errorf("the page that moved is %+v", moved)
	}
	if byURL[r.Pages[2]].Published {
		t.Error("the page that was removed is published")
	}
}
