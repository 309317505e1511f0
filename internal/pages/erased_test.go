package pages

import (
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
)

func TestErasedChangesTakeTheirPlaceAndTheAddressOfTheirTime(t *testing.T) {
	change := func(file string, day int) model.Change {
		return model.Change{Path: file, Arrived: model.Day(day).Start(time.UTC)}
	}
	pages := []model.Page{{Events: []model.PageEvent{
		{Commit: "add", Change: new(change("a.md", 2)), URL: "/a"},
		{Commit: "move", Change: new(change("b.md", 5)), URL: "/b"},
	}}}
	Restore(pages, []model.Commit{
		{Hash: "late", Changes: []model.Change{change("b.md", 6), change("other.md", 6)}},
		{Hash: "early", Changes: []model.Change{change("a.md", 1)}},
		{Hash: "between", Changes: []model.Change{change("a.md", 3)}},
	})
	var got []string
	for _, e := range pages[0].Events {
		got = append(got, e.Commit+":"+e.URL)
	}
	if want := "add:/a early:/a between:/a move:/b late:/b"; strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
