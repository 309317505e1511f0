package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"afterword/internal/config"
	"afterword/internal/testing/pgtest"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

func load(t *testing.T, text string) (config.Config, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "afterword.yaml")
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return config.Load(file)
}

func mustLoad(t *testing.T, text string) config.Config {
	t.Helper()
	c, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func site(more string) string {
	return "sites:\n  - {name: docs, repo: ., traffic: {file: t.csv}, " + more + "}\n"
}

func TestDefaults(t *testing.T) {
	c := mustLoad(t, site(""))
	s := c.Sites[0]
	got := fmt.Sprint(c.Schedule, " ", s.Zone, " ", s.Language, s.Settle, s.MaxMargin, s.MinVisits, s.DeployDelay, s.NotifyOn)
	if want := "17 6 * * * UTC en2 8 100 0s [improved worsened no_change]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if string(c.Database) != filepath.Join(s.Dir, "afterword.db") || s.Checkout() != s.Dir {
		t.Errorf("paths do not start from the file's folder: %s, %s", string(c.Database), s.Checkout())
	}
}

func TestEachSiteGetsItsOwnCopyOfTheDefaults(t *testing.T) {
	c := mustLoad(t, `
site_defaults: {repo: ., deploy_delay: 2h, pages: {root: docs}, traffic: {file: t.csv}, notify_on: [worsened]}
sites:
  - {name: First, pages: {prefix: /v1}, settle: 0}
  - {name: second}
`)
	first, second := c.Sites[0], c.Sites[1]
	if first.Name != "First" || first.Pages.Root != "docs" || *first.Pages.Prefix != "/v1" || first.Settle != 0 {
		t.Errorf("first: %+v", first)
	}
	if second.Pages.Prefix != nil || second.Settle != 2 || second.DeployDelay != 2*time.Hour || len(second.NotifyOn) != 1 {
		t.Errorf("second: %+v", second)
	}
}

func TestShortForms(t *testing.T) {
	s := mustLoad(t, "sites: [{name: 2026, repo: ., traffic: t.csv, all_commits: Yes, notify_on: improved, settle: '3'}]").Sites[0]
	if s.Name != "2026" || s.Traffic.File != "t.csv" || !s.AllCommits || len(s.NotifyOn) != 1 || s.Settle != 3 {
		t.Errorf("got %+v", s)
	}
}

func TestEnvironment(t *testing.T) {
	t.Setenv("TOKEN", "a: {b} #c")
	t.Setenv("AFTERWORD_SCHEDULE", "CRON_TZ=Europe/Berlin 0 9 * * *")
	c := mustLoad(t, `
schedule: "${OVERRIDDEN}"
sites:
  - {name: a, repo: ., traffic: {file: t.csv}, token: "${TOKEN}", attribute: [{message: '^\$docs$', skill: s}]}
  - {name: b, repo: ., traffic: {file: t.csv}, notify: [{slack: {webhook: "${NOT_SET}"}}]}
`)
	if a := c.Sites[0]; a.Git.Token != "a: {b} #c" || a.Attribute[0].Message != `^\$docs$` || a.Problem != nil || !strings.HasPrefix(c.Schedule, "CRON_TZ") {
		t.Errorf("got %+v on %s", a, c.Schedule)
	}
	if problem := c.Sites[1].Problem; problem == nil || !strings.Contains(problem.Error(), "NOT_SET") {
		t.Errorf("an unset variable gave %v", problem)
	}
}

func TestMistakesAreNamedAndSecretsAreNot(t *testing.T) {
	for text, want := range map[string]string{
		"databse: x.db":                         `unknown setting "databse"`,
		"schedule: CRON_TZ=UTC":                 "schedule: want a cron line",
		"schedule: 0 0 30 2 *":                  "schedule: that day never",
		"schedule: daily":                       "schedule:",
		"site_defaults: {setle: 1}":             `site_defaults: unknown setting "setle"`,
		"sites:\n\t- name: x":                   "line 2",
		"sites: [{name: x}]":                    "repo",
		"api_tokens: [{token: hunter2}]":        "api_tokens[0].token",
		"sites_query: {url: 'postgres://x'}":    "sites_query",
		site("max_margn: 3"):                    `sites[0] (docs): unknown setting "max_margn"`,
		site("pages: {prefx: /a}"):              `"pages.prefx"`,
		site("deploy_delay: 30"):                "deploy_delay: want a duration",
		site("settle: 1.5"):                     "settle: want a whole number",
		site("branch: 1.10"):                    "branch: want it in quotes",
		site("pages: docs"):                     "pages: want keys and values, such as {root: …}",
		site("token: ${TOKEN}"):                 "needs quotes",
		"name: docs\nrepo: .":                   "the list `sites`",
		site("settle: soon"):                    "settle",
		site("max_margin: 0"):                   "max_margin",
		site("timezone: Mars/Base"):             "timezone",
		site("language: fr"):                    "language",
		site("notify_on: [waiting]"):            "notify_on",
		site("attribute: [{message: '('}]"):     "attribute[0]",
		site("notify: [{slak: {webhook: x}}]"):  "slak",
		site("notify: [{slack: 'hunter2'}]"):    "slack",
		site("notify: ['https://x/hunter2']"):   "notify[0]",
		site("token: [hunter2]"):                "token",
		site("") + site("")[len("sites:\n"):]:   "an earlier site",
		site("notify: [" + slack + slack + "]"): "give each a name",
	} {
		_, err := load(t, text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "afterword.yaml") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}

const slack = "{slack: {webhook: 'https://hooks.example.com/hunter2'}},"

func TestSitesQuery(t *testing.T) {
	t.Setenv("PRIVATE", "hunter2")
	c := mustLoad(t, fmt.Sprintf(`
site_defaults: {repo: ., traffic: {file: t.csv}, token: "${PRIVATE}"}
sites: [{name: own}]
sites_query:
  url: %q
  allow: {hosts: [example.com]}
  query: >
    SELECT * FROM (VALUES
      ('a', '$' || '{PRIVATE}', '/v1', 3, 5.5, '[{"discord": {"webhook": "https://example.com/x"}}]'::jsonb),
      ('b', NULL, NULL, NULL, NULL, NULL),
      ('bad', NULL, NULL, -1, NULL, NULL),
      ('own', 'stolen', NULL, NULL, NULL, NULL),
      ('twin', NULL, NULL, NULL, NULL, NULL), ('twin', NULL, NULL, NULL, NULL, NULL)
    ) AS t (name, branch, "pages.prefix", settle, max_margin, notify)
`, pgtest.URL(t)))
	sites, err := c.AllSites(t.Context())
	if err != nil || len(sites) != 5 {
		t.Fatalf("got %d sites, %v", len(sites), err)
	}
	own, a, b, bad, twin := sites[0], sites[1], sites[2], sites[3], sites[4]
	if a.Git.Branch != "${PRIVATE}" || a.Git.Token != "hunter2" || *a.Pages.Prefix != "/v1" || a.MaxMargin != 5.5 || a.Notify[0].Label() != "discord" {
		t.Errorf("a: %+v", a)
	}
	if own.Git.Branch != "" || b.Problem != nil || b.Settle != 2 || bad.Problem == nil || twin.Problem == nil {
		t.Errorf("own: %+v\nb: %+v\nbad: %v\ntwin: %v", own, b, bad.Problem, twin.Problem)
	}

	c.SitesQuery.Query = "SELECT current_setting('transaction_read_only') AS name"
	if sites, err := c.AllSites(t.Context()); err != nil || sites[1].Name != "on" {
		t.Errorf("the query could write: %v", err)
	}
	c.SitesQuery.Query = "SELECT * FROM no_such_table"
	if sites, err := c.AllSites(t.Context()); err == nil || len(sites) != 1 {
		t.Errorf("a failed query gave %d sites, %v", len(sites), err)
	}
}

func TestNameFor(t *testing.T) {
	for repo, want := range map[string]string{
		"/srv/docs/": "docs", "/srv/docs/.git": "docs", "/srv/docs.git": "docs",
		"https://u:hunter2@example.com/acme/docs.git": "docs", "git@example.com:acme/docs.git": "docs",
	} {
		if got := config.NameFor(repo); got != want {
			t.Errorf("%s: got %s, want %s", repo, got, want)
		}
	}
}

func TestASitesOwnTrafficIsNeverReplacedByTheDefault(t *testing.T) {
	c := mustLoad(t, "site_defaults: {repo: ., traffic: {file: others.csv, host: a.example}}\nsites: [{name: docs, traffic: own.csv}]")
	if got := c.Sites[0].Traffic; got.File != "own.csv" || got.Host != "a.example" {
		t.Errorf("got %+v", got)
	}
	c = mustLoad(t, "site_defaults: {repo: ., traffic: all.csv}\nsites: [{name: docs, traffic: {host: a.example}}]")
	if got := c.Sites[0].Traffic; got.File != "all.csv" || got.Host != "a.example" {
		t.Errorf("got %+v", got)
	}
	if _, err := load(t, "site_defaults: {pages: {root: docs}}\n"+site("pages: guide")); err == nil || !strings.Contains(err.Error(), "pages") {
		t.Errorf("a value that is no map gave way to the default: %v", err)
	}
}

func TestATokenWithABlankListOfSitesIsRefused(t *testing.T) {
	_, err := load(t, "api_tokens:\n  - token: sixteen-characters\n    sites:\n      # - acme\n")
	if err == nil || !strings.Contains(err.Error(), "api_tokens[0]") {
		t.Errorf("got %v", err)
	}
}

func TestABlankFloorKeepsItsDefault(t *testing.T) {
	s := mustLoad(t, "site_defaults: {pages: {root: docs}}\n"+site("settle: , min_visits: , Pages: ")).Sites[0]
	if s.Settle != config.DefaultSettle || s.MinVisits != config.DefaultMinVisits || s.Pages.Root != "docs" {
		t.Errorf("settle %d, min_visits %d, root %q", s.Settle, s.MinVisits, s.Pages.Root)
	}
}
