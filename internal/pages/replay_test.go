package pages

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

// randomHistory creates, edits, moves and deletes files among so few names that
// they often collide. It also returns one commit that creates the final state.
func randomHistory(seed uint64, commits, names int) (history, atOnce []model.Commit) {
	random := rand.New(rand.NewPCG(seed, 0))
	name := func() string {
		return fmt.Sprintf([]string{"docs/%d.md", "docs/%d/index.md", "docs/%d/README.md", "docs/_%d.md", "x/%d.md"}[random.IntN(5)], random.IntN(names))
	}
	live := map[string]model.Change{}
	for i := range commits {
		commit, used := model.Commit{Hash: fmt.Sprint(i)}, map[string]bool{}
		for range 1 + random.IntN(5) {
			from, to := name(), name()
			if used[from] || used[to] {
				continue
			}
			used[from], used[to] = true, true
			c := model.Change{Path: from, OldBlob: live[from].Blob, Blob: commit.Hash, Document: live[from].Document, Diff: model.Diff{Words: 9, Material: true}}
			switch random.IntN(12) {
			case 0:
				c.Blob, c.Document = "", model.Document{}
			case 1:
				if c.OldBlob != "" && live[to].Blob == "" {
					c.OldPath, c.Path = from, to
				}
			case 2:
				c.Document.Route = model.Route{Draft: random.IntN(2) == 0, Slug: []string{"", "/0"}[random.IntN(2)]}
			case 3:
				c.Document.Includes = []string{"@site/" + to}
			}
			if delete(live, from); c.Blob != "" {
				live[c.Path] = c
			}
			if c.Blob+c.OldBlob != "" {
				commit.Changes = append(commit.Changes, c)
			}
		}
		history = append(history, commit)
	}
	atOnce = []model.Commit{{}}
	for _, path := range slices.Sorted(maps.Keys(live)) {
		atOnce[0].Changes = append(atOnce[0].Changes, model.Change{Path: path, Blob: "blob", Document: live[path].Document})
	}
	return history, atOnce
}

var randomLayout = History{Layout: Layout{Generator: "docusaurus", Dir: ".", Mounts: []Mount{{Dir: "docs"}}}}

func finalURLs(pages []model.Page) []string {
	var urls []string
	for _, page := range pages {
		if url := page.Events[len(page.Events)-1].URL; url != "" {
			urls = append(urls, url)
		}
	}
	slices.Sort(urls)
	return urls
}

func TestAnyHistoryEndsAtThePagesOfItsLastTree(t *testing.T) {
	for seed := range uint64(1000) {
		history, atOnce := randomHistory(seed, 1+int(seed%60), 3)
		pages := trace(t, randomLayout, history)
		if diff := cmp.Diff(finalURLs(trace(t, randomLayout, atOnce)), finalURLs(pages)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		if !slices.EqualFunc(pages, trace(t, randomLayout, history), func(a, b model.Page) bool { return slices.Equal(a.Events, b.Events) }) {
			t.Fatalf("seed %d: a second trace differs", seed)
		}
	}
}

func TestAnyChangesOfLayoutEndAtThePagesOfTheLast(t *testing.T) {
	layouts := []Layout{
		randomLayout.Layout,
		{Generator: "docusaurus", Dir: ".", Mounts: []Mount{{Dir: "docs", URL: "next"}, {Dir: "x"}}},
		{Generator: "docusaurus", Dir: ".", Mounts: []Mount{{Dir: "docs"}, {Dir: "x", URL: "next"}}, Exclude: []string{"docs/1/**", "!docs/1/index.md"}},
		{Generator: "docusaurus", Dir: ".", Mounts: []Mount{{Dir: "docs"}}, Exclude: []string{"!docs/1/index.md", "docs/1/**"}},
		{Generator: "hugo", Dir: ".", Mounts: []Mount{{Dir: "docs"}}},
		{Generator: "mkdocs", Dir: ".", Mounts: []Mount{{Dir: "."}}},
	}
	for seed := range uint64(1000) {
		history, atOnce := randomHistory(seed, 1+int(seed%60), 3)
		random := rand.New(rand.NewPCG(seed, 1))
		h := History{Layout: layouts[random.IntN(len(layouts))]}
		for _, commit := range history[1:] {
			if random.IntN(5) == 0 {
				h.Former = append(h.Former, FormerLayout{Layout: layouts[random.IntN(len(layouts))], Commit: commit.Hash})
			}
		}
		if diff := cmp.Diff(finalURLs(trace(t, History{Layout: h.Layout}, atOnce)), finalURLs(trace(t, h, history))); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func BenchmarkTrace(b *testing.B) {
	history, _ := randomHistory(1, 10_000, 600) // about 30,000 changes to 3,000 files
	for b.Loop() {
		trace(b, randomLayout, history)
	}
}
