package pages

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/stat/distuv"

	"afterword/internal/model"
)

// trafficOf counts the visits that a function gives for each of so many days, from day 1.
func trafficOf(days int, visits func(day int) map[string]int32) (traffic model.Traffic) {
	index := map[string]int32{}
	for day := 1; day <= days; day++ {
		d := model.TrafficDay{Day: model.Day(day)}
		for page, n := range visits(day) {
			if _, known := index[page]; !known {
				index[page], traffic.Pages = int32(len(traffic.Pages)), append(traffic.Pages, page)
			}
			if n > 0 {
				d.Counts = append(d.Counts, model.Count{Page: index[page], Visits: n})
			}
		}
		traffic.Days = append(traffic.Days, d)
	}
	return traffic
}

func (f files) fit(t testing.TB, s Settings, traffic model.Traffic) Fit {
	t.Helper()
	h, err := detect(t, f.tree(), s)
	if err != nil {
		t.Fatal(err)
	}
	fit, err := h.Fit(t.Context(), trace(t, h, f.history()), traffic)
	if err != nil {
		t.Fatal(err)
	}
	return fit
}

func TestFit(t *testing.T) {
	type visits = map[string]int32
	plain := files{"docs/index.md": "", "docs/guide/a.md": "", "docs/b.md": ""}
	docusaurus := files{"docusaurus.config.js": "x = {baseUrl: '/project/'}", "docs/a.md": ""}
	docsify := files{"docs/index.html": "window.$docsify = {}", "docs/README.md": "", "docs/a.md": ""}
	versions := visits{"/en/latest": 20, "/en/latest/b": 40, "/en/v1": 5, "/en/v1/b": 10, "/en/v1/guide/a": 5, "/other": 20}
	for name, c := range map[string]struct {
		files  files
		set    *string
		visits visits
		prefix string
		share  float64
	}{
		"no prefix":             {plain, nil, visits{"/": 1, "/guide/a": 2, "/gone": 1}, "", 0.75},
		"docs kept in the URL":  {plain, nil, visits{"/docs/guide/a": 1, "/docs/b": 1}, "/docs", 1},
		"versions":              {plain, nil, versions, "/en/latest", 0.6},
		"a busy front page":     {plain, nil, visits{"/": 60, "/pricing": 30, "/docs": 5, "/docs/b": 5}, "/docs", 0.1},
		"a busy page":           {plain, nil, visits{"/docs/b": 9, "/unknown": 1}, "/docs", 0.9},
		"a tie":                 {plain, nil, visits{"/y/b": 1, "/y": 1, "/x/b": 1, "/x": 1}, "/x", 0.5},
		"nothing in common":     {plain, nil, visits{"/x": 1, "/y/z": 3}, "", 0},
		"another letter case":   {plain, nil, visits{"/docs/Guide/A": 1}, "/docs", 1},
		"a set prefix":          {plain, new("https://example.com/en/v1/"), versions, "/en/v1", 0.2},
		"set to none":           {plain, new("/"), versions, "", 0},
		"no traffic yet":        {docusaurus, nil, nil, "/project", 0},
		"a busier sibling":      {docusaurus, nil, visits{"/project/docs/a": 1, "/sibling/docs/a": 9}, "/project", 0.1},
		"set with the route":    {docusaurus, new("/project/docs"), visits{"/project/docs/a": 1}, "/project", 1},
		"the route stood twice": {docusaurus, new("/docs"), visits{"/docs/docs/a": 1}, "/docs", 1},
		"hash routes":           {docsify, nil, visits{"/wiki": 1, "/wiki/#/a": 1}, "/wiki/#", 1},
		"set without the hash":  {docsify, new("/wiki"), visits{"/wiki": 1, "/wiki/#/a": 1}, "/wiki/#", 1},
		"another hash router":   {plain, nil, visits{"/": 1, "/#/b": 1}, "/#", 1},
	} {
		got := c.files.fit(t, Settings{Prefix: c.set}, trafficOf(1, func(int) visits { return c.visits }))
		if got.Prefix != c.prefix || got.Share != c.share || got.Detected != (c.set == nil) {
			t.Errorf("%s: got %+v, want %q with %g", name, got, c.prefix, c.share)
		}
	}
}

// A serving is a prefix's mean visits a day to each page, from one day through another.
type serving struct {
	prefix        string
	from, through int
	visits        float64
}

const servedDays, servedPages = 200, 20

// withPages adds the pages that served counts visits to.
func withPages(config files) files {
	site := files{"mkdocs.yml": ""}
	for name, content := range config {
		site[name] = content
	}
	for page := range servedPages {
		site[fmt.Sprintf("docs/p%d.md", page)] = ""
	}
	return site
}

// served draws visits with quiet weekends.
func served(seed uint64, servings ...serving) model.Traffic {
	random := rand.New(rand.NewPCG(seed, 0))
	return trafficOf(servedDays, func(day int) map[string]int32 {
		visits := map[string]int32{}
		for _, s := range servings {
			if day%7 > 4 {
				s.visits *= 0.6
			}
			for page := 0; page < servedPages && s.from <= day && day <= s.through; page++ {
				visits[fmt.Sprintf("%s/p%d", s.prefix, page)] += int32(distuv.Poisson{Lambda: s.visits, Src: random}.Rand())
			}
		}
		return visits
	})
}

// timeline writes a move as ">" and a replacement as "|", each with its day.
func timeline(f Fit) string {
	var text strings.Builder
	for _, p := range f.Former {
		fmt.Fprintf(&text, "%s/ %s%d ", p.Prefix, map[bool]string{false: ">", true: "|"}[p.Replaced], p.Until)
	}
	return text.String() + f.Prefix + "/"
}

const end = servedDays

var (
	readTheDocs = files{".readthedocs.yaml": ""}
	mike        = "extra: {version: {provider: mike}}"
	workflow    = ".github/workflows/docs.yml"
)

var prefixCases = map[string]struct {
	config   files
	servings []serving
	want     string
}{
	"a move":              {nil, []serving{{"/docs", 1, 149, 20}, {"", 150, end, 20}}, "/docs/ >150 /"},
	"two":                 {nil, []serving{{"/docs", 1, 59, 20}, {"/v2", 60, 64, 20}, {"", 65, end, 20}}, "/docs/ >60 /v2/ >65 /"},
	"there and back":      {nil, []serving{{"/a", 1, 59, 20}, {"/b", 60, 99, 20}, {"/a", 100, end, 20}}, "/a/ >60 /b/ >100 /a/"},
	"an early move":       {nil, []serving{{"/a", 1, 3, 20}, {"/b", 4, end, 20}}, "/a/ >4 /b/"},
	"stragglers":          {nil, []serving{{"/a", 1, 59, 20}, {"/a", 60, end, 1}, {"/b", 60, end, 19}}, "/a/ >60 /b/"},
	"both for a while":    {nil, []serving{{"/a", 1, 59, 10}, {"/a", 1, 89, 10}, {"/b", 60, end, 10}, {"/b", 90, end, 10}}, "/a/ >60 /b/"},
	"into a version":      {nil, []serving{{"", 1, 59, 20}, {"/v2", 60, end, 20}, {"", 60, end, 0.5}}, "/ >60 /v2/"},
	"into a language":     {nil, []serving{{"", 1, 59, 20}, {"/de", 60, end, 20}}, "/ >60 /de/"},
	"to a hash router":    {nil, []serving{{"", 1, 59, 20}, {"/#", 60, end, 20}}, "/ >60 /#/"},
	"out of a version":    {nil, []serving{{"/v2", 1, 89, 20}, {"/docs", 60, end, 20}}, "/v2/ >90 /docs/"},
	"a busy translation":  {nil, []serving{{"", 1, end, 20}, {"/fr", 60, end, 120}}, "/"},
	"a new translation":   {nil, []serving{{"", 1, end, 20}, {"/fr", 60, end, 15}}, "/"},
	"a new archive":       {nil, []serving{{"/docs", 1, end, 20}, {"/docs/1.0", 60, end, 60}, {"/old", 90, end, 20}}, "/docs/"},
	"a sibling":           {nil, []serving{{"/a", 1, end, 20}, {"/b", 1, end, 15}, {"/b", 60, end, 15}}, "/a/"},
	"a gap, by a sibling": {nil, []serving{{"/a", 1, 59, 20}, {"/a", 63, end, 20}, {"/b", 1, end, 15}}, "/a/"},
	"a quiet site's lull": {nil, []serving{{"/a/dev", 1, 59, 0.5}, {"/a/dev", 61, end, 0.5}, {"/a/v1", 1, end, 5}, {"/a/v2", 60, 60, 2}}, "/a/dev/"},
	"to a busier copy":    {nil, []serving{{"/a", 1, 59, 5}, {"/b", 1, end, 4}, {"/b", 30, end, 10}, {"/b", 60, end, 20}}, "/a/ |60 /b/"},
	"a gap in the count":  {nil, []serving{{"/a", 1, 59, 20}, {"/a", 70, end, 20}, {"/b", 1, end, 3}}, "/a/"},

	"stable is busier":      {readTheDocs, []serving{{"/en/stable", 1, end, 60}, {"/en/latest", 1, end, 2}, {"/en/v1.2", 1, end, 9}}, "/en/latest/"},
	"with no marker":        {nil, []serving{{"/en/stable", 1, end, 60}, {"/en/latest", 1, end, 2}}, "/en/latest/"},
	"nobody reads latest":   {readTheDocs, []serving{{"/en/v1.2", 1, end, 60}}, "/en/latest/"},
	"nobody leaves stable":  {nil, []serving{{"/stable", 1, end, 60}}, "/latest/"},
	"a workshop's version":  {nil, []serving{{"/en/latest", 1, end, 5}, {"/en/aws20", 60, 90, 200}}, "/en/latest/"},
	"an alias of any name":  {nil, []serving{{"/x/dev", 1, end, 20}, {"/x/spring", 60, end, 30}}, "/x/dev/"},
	"main beside latest":    {readTheDocs, []serving{{"/en/main", 1, end, 9}, {"/en/latest", 1, end, 5}}, "/en/latest/"},
	"latest is hidden":      {readTheDocs, []serving{{"/en/stable", 1, end, 60}, {"/en/nightly", 1, end, 5}}, "/en/nightly/"},
	"dev beside latest":     {nil, []serving{{"/x/latest", 1, end, 60}, {"/x/dev", 1, end, 2}, {"/x/2.1", 1, end, 9}}, "/x/dev/"},
	"dev comes later":       {nil, []serving{{"/latest", 1, end, 60}, {"/dev", 60, end, 30}}, "/latest/ |60 /dev/"},
	"a stray visit to dev":  {nil, []serving{{"", 1, end, 60}, {"/dev", 1, end, 0.01}}, "/"},
	"the highest number":    {nil, []serving{{"/v1.9", 1, end, 60}, {"/v1.10", 1, end, 9}}, "/v1.10/"},
	"all the versions move": {nil, []serving{{"/stable", 1, 59, 60}, {"/dev", 1, 59, 6}, {"/x/stable", 60, end, 60}, {"/x/dev", 60, end, 6}}, "/dev/ >60 /x/dev/"},
	"mike, by its workflow": {
		files{"mkdocs.yml": mike, workflow: "on: push\njobs: {a: {steps: [{run: mike deploy --push 2.0 edge }]}}"},
		[]serving{{"/latest", 1, end, 60}}, "/edge/"},
	"mike, only at releases": {
		files{"mkdocs.yml": mike, workflow: "on: {push: {tags: [v*]}}\njobs: {a: {steps: [{run: mike deploy $TAG latest}]}}"},
		[]serving{{"/latest", 1, end, 60}}, "/dev/"},
	"mike, at every push": {
		files{"mkdocs.yml": mike, workflow: "on: [push, release]\njobs: {a: {steps: [{run: mike deploy -b main 2.0 latest && git push origin main}]}}"},
		[]serving{{"/latest", 1, end, 60}, {"/1.0", 1, end, 60}}, "/latest/"},
}

func TestThePrefixFollowsTheSite(t *testing.T) {
	for name, c := range prefixCases {
		for seed := range uint64(3) {
			if got := timeline(withPages(c.config).fit(t, Settings{}, served(seed, c.servings...))); got != c.want {
				t.Errorf("%s, seed %d: got %s, want %s", name, seed, got, c.want)
			}
		}
	}
}

func TestLaterTrafficDoesNotAlterAnEarlierDaysPrefix(t *testing.T) {
	prefixes := []string{"", "/docs", "/fr", "/v1", "/v2", "/docs/dev", "/docs/stable"}
	site := withPages(nil)
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		servings := []serving{{"/docs", 1, 40, 5}}
		for range 5 {
			from := random.IntN(servedDays)
			servings = append(servings, serving{prefixes[random.IntN(len(prefixes))], from, from + random.IntN(100), math.Exp(random.NormFloat64() * 2)})
		}
		traffic, today := served(seed, servings...), model.Day(openingDays+1+random.IntN(servedDays-openingDays))
		want := site.fit(t, Settings{}, traffic)
		if i := slices.IndexFunc(want.Former, func(p model.FormerPrefix) bool { return p.Until >= today }); i >= 0 {
			want.Prefix, want.Former = want.Former[i].Prefix, want.Former[:i]
		}
		if diff := cmp.Diff(timeline(want), timeline(site.fit(t, Settings{}, traffic.Before(today)))); diff != "" {
			t.Errorf("seed %d, on day %d: %s", seed, today, diff)
		}
	}
}

func TestASetPrefixKeepsOnlyTheMovesThatLedToIt(t *testing.T) {
	traffic := served(1, serving{"/a", 1, 59, 20}, serving{"/b", 60, 119, 20}, serving{"/c", 120, end, 20})
	for prefix, want := range map[string]string{"/c": "/a/ >60 /b/ >120 /c/", "/b": "/a/ >60 /b/", "/a": "/a/", "/d": "/d/"} {
		if got := withPages(nil).fit(t, Settings{Prefix: &prefix}, traffic); timeline(got) != want || got.Poor() != (prefix != "/c") {
			t.Errorf("set to %s: got %s (%s), want %s", prefix, timeline(got), got, want)
		}
	}
}

func TestASetPrefixDropsTheCopyThatItReplaced(t *testing.T) {
	traffic := served(1, serving{"/latest", 1, end, 60}, serving{"/dev", 60, end, 30})
	if got := timeline(withPages(nil).fit(t, Settings{Prefix: new("/dev")}, traffic)); got != "/dev/" {
		t.Errorf("got %s", got)
	}
}

func TestTheOpeningDaysAreReadWithTheirOwnConfiguration(t *testing.T) {
	site := withPages(files{"mkdocs.yml": "site_url: https://example.com/b/"})
	h, _ := detect(t, site.tree(), Settings{})
	former := FormerLayout{Layout: h.Layout, Until: time.Unix(0, 0).AddDate(0, 0, 100)}
	former.Base = "/a"
	h.Former = []FormerLayout{former}
	traffic := served(1, serving{"/a", 1, end, 5}, serving{"/b", 1, end, 10})
	if fit, err := h.Fit(t.Context(), trace(t, h, site.history()), traffic); err != nil || timeline(fit) != "/a/" {
		t.Errorf("got %s (%v)", timeline(fit), err)
	}
}

func TestVisitsToPagesFormerURLsAreNoNewPrefix(t *testing.T) {
	var moved []model.Page
	for page := range servedPages {
		moved = append(moved, model.Page{Events: []model.PageEvent{
			{URL: fmt.Sprint("/guide/p", page), Change: &model.Change{}},
			{URL: fmt.Sprint("/p", page), Change: &model.Change{Arrived: time.Unix(0, 0).AddDate(0, 0, 60)}},
		}})
	}
	traffic := served(1, serving{"/guide", 1, 59, 10}, serving{"/guide", 1, end, 10}, serving{"", 60, end, 10})
	if fit, err := (History{}).Fit(t.Context(), moved, traffic); err != nil || timeline(fit) != "/" {
		t.Errorf("got %s (%v)", timeline(fit), err)
	}
}

func TestAVersionNamedAfterTheBranchIsItsOwn(t *testing.T) {
	site := withPages(readTheDocs)
	h, _ := detect(t, site.tree(), Settings{})
	h.Branch = "origin/release/2.x"
	traffic := served(1, serving{"/en/latest", 1, end, 20}, serving{"/en/release-2.x", 1, end, 5})
	if fit, err := h.Fit(t.Context(), trace(t, h, site.history()), traffic); err != nil || timeline(fit) != "/en/release-2.x/" {
		t.Errorf("got %s (%v)", timeline(fit), err)
	}
}

func TestAFitSaysWhenTheTrafficStopsMatching(t *testing.T) {
	for name, c := range map[string]struct {
		pages, others int32 // visits to each, in the last ten days
		want          string
	}{
		"new addresses": {0, 30, "stopped matching the pages on " + model.Day(end-9).String()},
		"for most":      {8, 22, "fell from 100% to 27%"},
		"a holiday":     {8, 0, ""},
		"a busy blog":   {30, 90, ""},
	} {
		fit := withPages(nil).fit(t, Settings{}, trafficOf(end, func(day int) map[string]int32 {
			visits := map[string]int32{}
			for page := range servedPages {
				if visits[fmt.Sprint("/p", page)] = 30; day > end-10 {
					visits[fmt.Sprint("/p", page)], visits[fmt.Sprint("/article-", page)] = c.pages, c.others
				}
			}
			return visits
		}))
		if fit.Poor() != (c.want != "") || !strings.Contains(fit.String(), c.want) || fit.Poor() != strings.Contains(fit.Advice(), "/article-") {
			t.Errorf("%s: got %s. %s", name, fit, fit.Advice())
		}
	}
	quiet := withPages(readTheDocs).fit(t, Settings{}, served(1, serving{"/en/stable", 1, end, 60}, serving{"/en/latest", 1, end, 2}))
	unread := withPages(readTheDocs).fit(t, Settings{}, served(1, serving{"/en/stable", 1, end, 60}))
	if quiet.Poor() || !unread.Poor() || !strings.Contains(unread.Advice(), "/en/stable/p") {
		t.Errorf("a quiet version gave %q, and an unread one %q", quiet, unread.Advice())
	}
}

func FuzzPrefix(f *testing.F) {
	f.Add("/en/v1.2rc1", "/docs/#", "origin/release/2.x", "on: {push: {tags: [v*]}}\nrun: mike deploy -b main 2.0 dev")
	f.Add("/pt-br/latest", "/stable", "main", "run: mike deploy 'edge'")
	f.Fuzz(func(t *testing.T, first, second, branch, workflowText string) {
		site := files{"mkdocs.yml": mike, workflow: workflowText, "docs/a.md": "", "docs/b.md": ""}
		h, err := detect(t, site.tree(), Settings{})
		if err != nil {
			t.Fatal(err)
		}
		h.Branch = branch
		fit, err := h.Fit(t.Context(), trace(t, h, site.history()), trafficOf(30, func(day int) map[string]int32 {
			prefix := []string{first, second}[day/16]
			return map[string]int32{model.PagePath(prefix + "/a"): 30, model.PagePath(prefix + "/b"): 30}
		}))
		if err != nil || fit.Share+fit.OtherVersions > 1.001 || fit.Prefix != "" && fit.Prefix[0] != '/' {
			t.Errorf("got %+v, %v", fit, err)
		}
	})
}

func BenchmarkFit(b *testing.B) {
	site, visits := files{"index.md": ""}, map[string]int32{}
	for i := range 100_000 {
		site[fmt.Sprintf("guide/%d.md", i%2000)] = ""
		visits[fmt.Sprintf("/en/v%d/guide/%d", i/4000, i%4000)] = int32(1 + i%7)
	}
	h, _ := detect(b, site.tree(), Settings{})
	pages, traffic := trace(b, h, site.history()), trafficOf(1, func(int) map[string]int32 { return visits })
	for b.Loop() {
		if _, err := h.Fit(b.Context(), pages, traffic); err != nil {
			b.Fatal(err)
		}
	}
}
