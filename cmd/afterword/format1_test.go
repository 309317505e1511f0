//go:build unix

package main

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"afterword/internal/store"
	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
)

// This file rebuilds the site behind testdata/format1, whose databases were written by
// the first release. Its commits and counts must never change, so it uses no simulator.

const (
	format1Dir = "testdata/format1"

	format1Pages    = 36  // the last has hardly any visits
	format1LastPass = 101 // the day on which the databases were dumped
	format1Later    = 125 // a day by which every window has closed
)

// A format1Edit is a commit that retitles pages and moves their bounce rate.
type format1Edit struct {
	name    string
	day     int
	message string
	points  int
	pages   []int
}

var format1Edits = []format1Edit{
	{"refused", 35, "Tidy a quiet page\n\nSkill: tidy", 0, []int{format1Pages - 1}},
	{"win", 60, "Retitle the basics\n\nSkill: titles", -10, []int{0, 1}},
	{"win 2", 61, "Retitle page 2\n\nSkill: titles", -10, []int{2}},
	{"win 3", 62, "Retitle page 3\n\nSkill: titles", -11, []int{3}},
	{"win 4", 63, "Retitle page 4\n\nSkill: titles", -9, []int{4}},
	{"win 5", 64, "Retitle page 5\n\nSkill: titles", -10, []int{5}},
	{"regression", 65, "Reword two pages", 10, []int{6, 7}}, // proposed the day before
	{"no change", 66, "Tidy two pages\n\nSkill: tidy", 0, []int{8, 9}},
	{"lumped", 67, "Summarise page 10 (#41)\n\nSkill: summaries", -9, []int{10}},
	{"lumped 2", 67, "Summarise page 11 (#42)\n\nSkill: summaries", 12, []int{11}},
	{"win 6", 69, "Retitle page 17\n\nSkill: titles", -10, []int{17}},
	{"win 7", 70, "Retitle page 18\n\nSkill: titles", -10, []int{18}},
	{"win 8", 71, "Retitle page 19\n\nSkill: titles", -10, []int{19}},
	{"win 9", 72, "Retitle page 20\n\nSkill: titles", -10, []int{20}},
	{"win 10", 73, "Retitle page 21\n\nSkill: titles", -10, []int{21}}, // the tenth gives the skill a verdict of its own
	{"pending", 82, "Add examples\n\nSkill: examples", -10, []int{12, 13}},
	{"waiting", 95, "Add steps\n\nSkill: steps", -10, []int{14, 15}},
	{"proposed", 103, "Reword page 16", -10, []int{16}}, // proposed on the day of the last pass
}

func (e format1Edit) files() gittest.Files {
	files := gittest.Files{}
	for _, page := range e.pages {
		files[fmt.Sprintf("docs/page-%d.md", page)] = format1Page(page, fmt.Sprintf("How to get going with part %d in a minute", page))
	}
	return files
}

func format1Page(page int, title string) string {
	return fmt.Sprintf("# %s\n\nPage %d tells a reader what to do, and then why it is worth doing.\n", title, page)
}

// A format1Site is that site's repository, traffic file, config and webhook.
type format1Site struct {
	shell
	repo     *gittest.Repo
	commits  map[string]string // by the name of their edit
	database string
	hookDown atomic.Bool

	mu    sync.Mutex
	posts []rawPost
}

type rawPost struct{ id, body string }

// newFormat1Site returns the site with its pages written and no edit made.
func newFormat1Site(t *testing.T, database string) *format1Site {
	s := &format1Site{shell: newShell(t, t.TempDir()).with("AFTERWORD_DATABASE=" + database),
		repo: gittest.New(t), commits: map[string]string{}, database: database}
	files := gittest.Files{".agents/skills/titles/SKILL.md": "---\nname: titles\ndescription: Rewrites titles.\n---\n"}
	for page := range format1Pages {
		files[fmt.Sprintf("docs/page-%d.md", page)] = format1Page(page, fmt.Sprintf("Topic %d", page))
	}
	s.repo.At(sitetest.Noon(0)).Commit("Write the docs", files)
	s.write("afterword.yaml", fmt.Sprintf(`
api_tokens: [{token: %s}]
sites:
  - {name: docs, repo: %q, traffic: traffic.csv, notify: [{webhook: {url: %q}}]}
`, apiToken, s.repo.Dir, listen(t, http.HandlerFunc(s.receive))))
	return s
}

func (s *format1Site) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the sender was killed
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.posts = append(s.posts, rawPost{r.Header.Get("webhook-id"), string(body)})
	if s.hookDown.Load() {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}

func (s *format1Site) received() []rawPost {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.posts)
}

func (s *format1Site) write(name, text string) {
	must(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o666))
}

// commitUntil makes the commits from before a day that have not been made yet.
func (s *format1Site) commitUntil(day int) {
	for _, e := range format1Edits {
		if e.day < day && s.commits[e.name] == "" {
			s.commits[e.name] = s.repo.At(sitetest.Noon(e.day)).Commit(e.message, e.files())
		}
	}
}

// export writes the days from..through to a traffic file. A page's day is the same in every export.
func (s *format1Site) export(name string, from, through int) {
	var text strings.Builder
	text.WriteString("date,page,visits,bounces\n")
	for day := from; day <= through; day++ {
		for page := range format1Pages {
			visits, bounces := format1Counts(day, page)
			fmt.Fprintf(&text, "%s,/page-%d,%d,%d\n", sitetest.Date(day), page, visits, bounces)
		}
	}
	s.write(name, text.String())
}

func format1Counts(day, page int) (visits, bounces uint64) {
	random, percent := rand.NewPCG(uint64(day), uint64(page)), 40+page%7*3
	for _, e := range format1Edits {
		if day > e.day && slices.Contains(e.pages, page) {
			percent += e.points
		}
	}
	if visits = 280 + random.Uint64()%40; page == format1Pages-1 {
		visits = 1
	}
	for range visits {
		if random.Uint64()%100 < uint64(percent) {
			bounces++
		}
	}
	return visits, bounces
}

// placeholders pairs the names that stand in a dump with the two stored digests of the repository's
// path, as the first release computed them. With them filled in, the repository has not moved.
func (s *format1Site) placeholders() []string {
	digest := func(format string, arg string) string {
		return fmt.Sprintf("%.5x", sha256.Sum256(fmt.Appendf(nil, format, arg)))
	}
	origin := digest(`[%q,"main"]`, s.repo.Dir)
	following := digest(`[%q,{"Root":"","Prefix":null,"Exclude":null,"Generator":""},null,null,0,null]`, origin)
	return []string{"{{origin}}", origin, "{{following}}", following}
}

func (s *format1Site) engine() string {
	if store.IsPostgres(s.database) {
		return "postgres"
	}
	return "sqlite"
}

// connect opens the site's database as it is, with no migration.
func (s *format1Site) connect() *sql.DB {
	driver := map[string]string{"postgres": "pgx", "sqlite": "sqlite"}[s.engine()]
	db, err := sql.Open(driver, s.database)
	must(s.t, err)
	db.SetMaxOpenConns(1)
	s.t.Cleanup(func() { db.Close() })
	return db
}

func (s *format1Site) exec(statements string) {
	s.t.Helper()
	db := s.connect()
	defer db.Close()
	_, err := db.ExecContext(s.t.Context(), statements)
	must(s.t, err)
}

// restoreFormat1 returns the site as the first release left it, after its last pass.
func restoreFormat1(t *testing.T, database string) *format1Site {
	s := newFormat1Site(t, database)
	s.commitUntil(format1LastPass)
	s.export("traffic.csv", 90, format1LastPass-1)
	s.exec(strings.NewReplacer(s.placeholders()...).Replace(format1File(t, s.engine()+".sql")))
	return s
}

func format1File(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(format1Dir, name))
	must(t, err)
	return string(text)
}

// commandReplies returns the JSON of each command that only reads, by the name of its golden file.
func (s *format1Site) commandReplies() map[string]string {
	s.export("whole.csv", 0, format1LastPass-1)
	replies := map[string]string{"followups": s.run("followups", "--json")}
	for name, line := range map[string]string{
		"edits":        "edits",
		"skills":       "skills",
		"proposals":    "proposals",
		"show-list":    "show",
		"show-win":     "show " + s.commits["win"],
		"show-lumped":  "show " + s.commits["lumped 2"],
		"show-refused": "show " + s.commits["refused"],
		"show-waiting": "show " + s.commits["waiting"],
		"show-window":  "show --window 28 " + s.commits["win"],
		"measure":      "measure --traffic whole.csv --page /page-0 --page /page-1 --landed " + sitetest.Date(60),
	} {
		replies[name] = s.run(append(strings.Fields(line), "--json", "--now", sitetest.Date(format1LastPass))...)
	}
	return replies
}

// apiReplies starts a worker, and returns its replies once it has made a pass.
func (s *format1Site) apiReplies() map[string]string {
	worker := s.start("worker")
	defer worker.stop()
	worker.await(1, "pass done", "docs")
	replies := map[string]string{}
	for _, call := range [][3]string{
		{"api-impact", "/v1/impact?sha=" + s.commits["regression"]},
		{"api-impact-list", "/v1/impact"},
		{"api-skills", "/v1/skills?skill=titles"},
		{"api-error", "/v1/skills?site=other"},
		{"api-proposals", "/v1/proposals", `{"skill": "tidy", "thread": "t-3", "patch": "--- a/docs/page-30.md\n+++ b/docs/page-30.md\n@@ -1 +1 @@\n-# Topic 30\n+# All about it\n"}`},
		{"api-edits", "/v1/edits", `{"skill": "tidy", "thread": "t-4", "sha": "abcdef12"}`},
		{"healthz", "/healthz"},
	} {
		_, replies[call[0]] = worker.call(call[1], call[2])
	}
	return replies
}

// moveOn lands the open proposal, and replaces the export with one that starts after the last pass.
func (s *format1Site) moveOn() {
	s.commitUntil(format1Later)
	s.export("traffic.csv", format1LastPass, format1Later-1)
}
