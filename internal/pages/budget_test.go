package pages

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
)

// tangled returns a history in which each of so many pages includes the next few, and then all change at once.
func tangled(pages, includes int) []model.Commit {
	names := make([]string, 2*pages)
	for i := range names {
		names[i] = fmt.Sprintf("/docs/%d.md", i%pages)
	}
	commits := []model.Commit{{Hash: "add"}, {Hash: "edit"}}
	for i := range pages {
		c := model.Change{Path: names[i][1:], Blob: "one", Document: model.Document{Words: 100, Includes: names[i+1 : i+1+includes]}}
		commits[0].Changes = append(commits[0].Changes, c)
		c.OldBlob, c.Blob, c.Diff = "one", "two", model.Diff{Words: 50, Material: true}
		commits[1].Changes = append(commits[1].Changes, c)
	}
	return commits
}

func TestPagesThatAllIncludeOneAnotherAreTraced(t *testing.T) {
	const pages = 150
	for i, page := range trace(t, randomLayout, tangled(pages, pages-1)) {
		if len(page.Events) != 1+pages {
			t.Fatalf("page %d has %d events, want its creation and every page's change", i, len(page.Events))
		}
	}
}

func TestALongChainOfIncludesIsFollowedOnlySoDeep(t *testing.T) {
	if got := len(trace(t, randomLayout, tangled(20_000, 1))[0].Events); got != 2+maxIncludeDepth {
		t.Errorf("%d events, want %d", got, 2+maxIncludeDepth)
	}
}

func TestAHundredVersionsOfALargeSiteAreWithinTheBudget(t *testing.T) {
	const versions, pages = 100, 300
	h, commits := History{Layout: Layout{Generator: "docusaurus", Dir: ".", Mounts: []Mount{{Dir: "docs", URL: "next"}}}}, []model.Commit{{}}
	for v := range versions {
		dir, commit := fmt.Sprint("versioned_docs/version-", v), model.Commit{Hash: fmt.Sprint(v)}
		for page := range pages {
			doc := model.Document{Includes: []string{"./_shared.mdx"}}
			commit.Changes = append(commit.Changes, model.Change{Path: fmt.Sprintf("%s/guide/%d.md", dir, page), Blob: "blob", Document: doc})
		}
		commits, h.Former = append(commits, commit), append(h.Former, FormerLayout{Layout: h.Layout, Commit: commit.Hash})
		h.Mounts = append(slices.Clip(h.Mounts), Mount{Dir: dir, URL: fmt.Sprint(v)})
		h.Exclude = append(slices.Clip(h.Exclude), dir+"/**", "!"+dir+"/**/*.{md,mdx}", dir+"/**/drafts/**")
	}
	if got := len(trace(t, h, commits)); got != versions*pages {
		t.Errorf("%d pages, want %d", got, versions*pages)
	}
}

func TestTooMuchTracingIsRefused(t *testing.T) {
	globs := randomLayout
	for i := range 2000 {
		globs.Exclude = append(globs.Exclude, fmt.Sprint(i, strings.Repeat("{a,b}", 9)))
	}
	for name, c := range map[string]struct {
		history History
		commits []model.Commit
	}{"includes": {randomLayout, tangled(700, 699)}, "patterns": {globs, tangled(100, 0)}} {
		if _, err := c.history.Trace(t.Context(), c.commits); !errors.Is(err, ErrOverBudget) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAConfigurationThatMultipliesIsRefused(t *testing.T) {
	site := files{
		"docusaurus.config.js": "x = {plugins: [" + strings.Repeat("['content-docs', {}],", 2000) + "]}",
		"versions.json":        "[" + strings.Repeat(`"1",`, 2000) + `"2"]`,
		"docs/a.md":            "",
	}
	if _, err := detect(t, site.tree(), Settings{}); !errors.Is(err, ErrOverBudget) {
		t.Errorf("got %v", err)
	}
}

// expiring is a context that is done once it has been asked a few times.
type expiring struct {
	context.Context
	asked int
}

func (e *expiring) Err() error {
	if e.asked++; e.asked > 3 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestWorkStopsAtTheDeadline(t *testing.T) {
	commits, wide := tangled(150, 149), files{}
	for i := range 500 {
		wide[fmt.Sprint(i, "/a.md")] = ""
	}
	traffic := trafficOf(1, func(int) map[string]int32 {
		visits := map[string]int32{}
		for i := range 10_000 {
			visits[fmt.Sprint("/", i, "/docs/1")] = 1
		}
		return visits
	})
	_, traceErr := randomLayout.Trace(&expiring{Context: t.Context()}, commits)
	_, fitErr := randomLayout.Fit(&expiring{Context: t.Context()}, trace(t, randomLayout, commits), traffic)
	_, advanceErr := History{}.Advance(&expiring{Context: t.Context()}, oneTree{wide.tree()}, commits[:1], Settings{})
	for _, err := range []error{traceErr, fitErr, advanceErr} {
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, %v and %v", traceErr, fitErr, advanceErr)
		}
	}
}
