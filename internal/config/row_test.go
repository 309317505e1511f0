package config

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"afterword/internal/redirect"
	"afterword/internal/testing/gittest"
)

const allowed = `
sites_query:
  url: postgres://platform.example/app
  query: SELECT 1
  allow:
    folders: ["tenants/{name}"]
    hosts: [public.example, "*.chat.example", "db.example:6543"]
    credential_hosts: [own.example, "forge.example/tenants/{name}"]
    programs: [/bin/mint]
`

// The site_defaults that rows are laid over. No test here opens any of these places.
const (
	plain     = `{repo: "https://own.example/docs.git", traffic: all.csv}`
	withToken = `{token: hunter2, ssh_key: platform.key, traffic: all.csv}`
	plausible = `{repo: ., traffic: {plausible: {site: x, token: hunter2}}}`
	matomo    = `{repo: ., traffic: {matomo: {site: 1, token: hunter2, url: "http://internal.example"}}}`
	ga4       = `{repo: ., traffic: {ga4: {property: 1, key_file: google.json}}}`
	postgres  = `{repo: ., traffic: {postgres: {url: "postgres://u:hunter2@platform.example/app", query: SELECT 1}}}`
	votes     = `{repo: ., traffic: all.csv, metrics: [{name: ups, good: higher, count: n, file: votes.csv}]}`
	search    = `{repo: ., traffic: all.csv, search: {search_console: {property: "sc-domain:own.example", key_file: google.json}}}`
	noTraffic = `{repo: .}`
	withForge = `{traffic: all.csv, notify: [{gitea: {token: hunter2, api_url: "https://forge.example/api/v1"}}]}`
)

// rowSite returns the site "b", or the one that the row names, from a row's other columns as JSON.
func rowSite(t *testing.T, dir, defaults, columns string) Site {
	t.Helper()
	c, err := parse([]byte(allowed+"site_defaults: "+defaults), dir)
	if err != nil {
		t.Fatal(err)
	}
	row := tree{"name": "b"}
	if err := json.Unmarshal([]byte("{"+columns+"}"), &row); err != nil {
		t.Fatal(err)
	}
	shared, err := c.decodeSite(&environment{}, tree{})
	if err != nil {
		t.Fatal(err)
	}
	return c.siteFromRow(row, shared)
}

// rowCases gives, for a row, part of the reason why it is refused, or "" if it is allowed.
var rowCases = []struct{ defaults, columns, refusal string }{
	{plain, `"branch": "live", "traffic.host": "b.example"`, ""},
	{plain, `"url": "https://other.example/docs", "report_url": "https://other.example/report.html"`, ""},
	{plain, `"report_url": "https://u:hunter2@other.example/report.html"`, "report_url: want"},
	{plain, `"report_url": "https://other.example/#top"`, "report_url: want"},
	{plain, `"url": "file:///srv/a"`, "url: want"},
	{plain, `"repo": "tenants/b/docs"`, ""},
	{plain, `"repo": "tenants/a/docs"`, "repo: that path"},
	{plain, `"repo": "tenants/b/../a"`, "repo: that path"},
	{plain, `"repo": "tenants/bb"`, "repo: that path"},
	{plain, `"Repo": "file:///srv/a"`, "repo: that path"},
	{plain, `"repo": "~/docs"`, "repo: that path"},
	{plain, `"name": "..", "repo": "tenants/a"`, "repo: that path"},
	{plain, `"name": "b/../a", "repo": "tenants/a"`, "repo: that path"},
	{plain, `"repo": "https://PUBLIC.example:443/x.git", "token": "its-own"`, ""},
	{plain, `"repo": "https://public.example:8443/x.git"`, "allow.hosts"},
	{plain, `"repo": "https://public.example@other.example/x.git"`, "allow.hosts"},
	{plain, `"repo": "https://public.example.other.example/x.git"`, "allow.hosts"},
	{plain, `"repo": "git://other.example/x.git"`, "allow.hosts"},
	{plain, `"repo": "git@public.example:x.git"`, "credential_hosts"}, // the SSH agent
	{plain, `"repo": "git@public.example:x.git", "ssh_key": "tenants/b/key"`, ""},
	{plain, `"ssh_key": "tenants/a/key"`, "ssh_key: that path"},
	{plain, `"token_command": ["/bin/mint", "b"]`, ""},
	{plain, `"token_command": ["/bin/other"]`, "allow.programs"},
	{plain, `"token_command": "/bin/other"`, "allow.programs"},
	{plain, `"token_command": ["/bin/mint", "b"], "repo": "https://public.example/x.git"`, "credential_hosts"},

	{withToken, `"repo": "https://own.example/x.git"`, ""},
	{withToken, `"repo": "https://forge.example/tenants/b.git"`, ""},
	{withToken, `"repo": "git@forge.example:tenants/b/docs.git"`, ""},
	{withToken, `"repo": "https://public.example/x.git", "token": ""`, ""},
	{withToken, `"repo": "https://public.example/x.git"`, "credential_hosts"},
	{withToken, `"repo": "ssh://git@public.example/x.git"`, "credential_hosts"},
	{withToken, `"repo": "http://own.example/x.git"`, "only over HTTPS"},
	{withToken, `"repo": "https://forge.example/tenants/a.git"`, "credential_hosts"},
	{withToken, `"repo": "https://forge.example/tenants/b/../a.git"`, "its path"},
	{withToken, `"repo": "https://forge.example/tenants/b/%2e%2e/a.git"`, "its path"},
	{withToken, `"repo": "https://forge.example/tenants/b/%252e%252e/a.git"`, "its path"},
	{withToken, `"name": "a.git", "repo": "https://forge.example/tenants/a.git"`, "credential_hosts"},

	{plain, `"skills": ["catalog", "https://public.example/index.json"]`, ""},
	{plain, `"skills": ["/srv/a/skills"]`, "skills: that path"},
	{plain, `"ſkills": "https://other.example/index.json"`, "skills: this URL"}, // the decoder folds ſ to s

	{plain, `"traffic": "tenants/b/t.csv"`, ""},
	{plain, `"traffic.file": "tenants/b/*.csv"`, ""},
	{plain, `"traffic": "tenants/a/t.csv"`, "traffic.file: that path"},
	{plain, `"traffic.file": "tenants/*/../b/t.csv"`, "traffic.file: that path"},
	{plain, `"name": "{a,b}", "traffic.file": "tenants/{a,b}/t.csv"`, "traffic.file: that path"},
	{plain, `"traffic": {"host": "a.example"}`, "JSON column"},
	{noTraffic, `"traffic": {"File": "tenants/a/t.csv"}`, "traffic.file: that path"},
	{noTraffic, `"traffic": {"plausible": {"site": "b", "token": "its-own", "url": "http://public.example"}}`, ""},
	{plausible, `"traffic.plausible.site": "b.example", "traffic.plausible.url": "https://own.example"`, ""},
	{plausible, `"traffic.plausible": {"site": "a.example"}`, "JSON column"},
	{plausible, `"traffic.plausible.url": "https://public.example"`, "credential_hosts"},
	{matomo, `"traffic.matomo.site": "2"`, ""},
	{matomo, `"traffic.matomo.url": "http://own.example"`, "only over HTTPS"},
	{`{repo: ., traffic: {posthog: {project: 1, token: hunter2}}}`, `"traffic.posthog.url": "https://public.example"`, "credential_hosts"},
	{ga4, `"traffic.ga4.url": "https://public.example"`, "credential_hosts"},
	{ga4, `"traffic.ga4.key_file": "tenants/a/google.json"`, "key_file: that path"},
	{ga4, `"traffic.ga4.key_file": "", "traffic.ga4.key": "{\"token_uri\": \"https://other.example\"}"`, "token_uri"},
	{postgres, `"traffic.postgres.query": "SELECT 2"`, "its own SQL"},
	{postgres, `"traffic.postgres.url": "postgres://u:p@db.example:6543/b?sslmode=require", "traffic.postgres.query": "SELECT 2"`, ""},
	{postgres, `"traffic.postgres.url": "postgres://u:p@db.example/b"`, "allow.hosts"},
	{postgres, `"traffic.postgres.url": "postgres://u@db.example:6543/b"`, "password of its own"},
	{postgres, `"traffic.postgres.url": "postgres://u:p@db.example:6543/b?host=other.example"`, "only the parameters"},
	{postgres, `"traffic.postgres.url": "postgres://u:p@other.example,x.chat.example/b"`, "one host"},
	{postgres, `"traffic.postgres.url": "postgresx://u:p@public.example/b?sslmode=disable"`, "one host"},
	{postgres, `"traffic.postgres.url": "host=other.example"`, "one host"},
	{noTraffic, `"traffic.umami.website": "b", "traffic.umami.url": "postgres://u:p@db.example:6543/b?sslkey=platform.key"`, "only the parameters"},

	{plain, `"search": "tenants/b/clicks.csv"`, ""},
	{plain, `"search.file": "tenants/a/clicks.csv"`, "search.file: that path"},
	{search, `"search.search_console.property": "sc-domain:b.example"`, ""},
	{search, `"search": {"search_console": {"property": "sc-domain:a.example"}}`, "JSON column"},
	{search, `"search.search_console.url": "https://public.example"`, "credential_hosts"},
	{search, `"search.search_console.key_file": "tenants/a/google.json"`, "key_file: that path"},
	{search, `"search.search_console.key_file": "", "search.search_console.key": "{\"token_uri\": \"https://other.example\"}"`, "token_uri"},
	{votes, `"branch": "live"`, ""},
	{votes, `"metrics": [{"name": "ups", "good": "higher", "count": "n", "file": "votes.csv", "host": "a.example"}]`, "metrics[ups].file: that path"},
	{plain, `"metrics": [{"name": "ups", "good": "higher", "count": "n", "file": "tenants/a/votes.csv"}]`, "metrics[ups].file: that path"},
	{plain, `"metrics": [{"name": "ups", "good": "higher", "count": "n", "postgres": {"url": "postgres://u:p@other.example/b", "query": "SELECT 2"}}]`, "allow.hosts"},

	{plain, `"notify": [{"slack": {"webhook": "https://hooks.chat.example/x"}}, {"telegram": {"token": "1:its-own", "chat_id": "1"}}]`, ""},
	{plain, `"notify": [{"slack": {"webhook": "https://otherchat.example/hunter2"}}]`, "notify[0]"},
	{plain, `"notify": [{"slack": {"token": "t", "channel": "c", "api_url": "https://other.example"}}]`, "allow.hosts"},
	{plain, `"notify": [{"telegram": {"token": "1:t", "chat_id": "1", "api_url": "https://other.example"}}]`, "allow.hosts"},
	{plain, `"notify": [{"discord": {"webhook": "https://other.example"}}]`, "allow.hosts"},
	{plain, `"notify": [{"mattermost": {"webhook": "https://other.example"}}]`, "allow.hosts"},
	{plain, `"notify.webhook.url": "https://other.example"`, "allow.hosts"},

	{plain, `"notify": [{"github": {"repo": "b/docs", "token": "its-own"}}]`, ""},
	{plain, `"notify": [{"gitea": {"repo": "b/docs", "token": "its-own", "api_url": "https://public.example/api/v1"}}]`, ""},
	{plain, `"notify": [{"github": {"repo": "b/docs", "token": "t", "api_url": "https://other.example"}}]`, "allow.hosts"},
	{plain, `"notify": [{"gitlab": {"repo": "b/docs", "token": "t", "api_url": "https://other.example"}}]`, "allow.hosts"},
	{plain, `"notify": [{"gitea": {"repo": "b/docs", "token": "t", "api_url": "https://other.example"}}]`, "allow.hosts"},
	{plain, `"notify": [{"github": {"repo": "b/../../user", "token": "its-own"}}]`, "github.repo is not a name"},
	{withForge, `"repo": "https://forge.example/tenants/b.git"`, ""},
	{withForge, `"repo": "https://forge.example/tenants/a.git"`, "notify[0]: the platform's credential"},
	{withForge, `"repo": "https://public.example/tenants/b.git"`, "notify[0]"},
	{withForge, `"repo": "https://forge.example/tenants/b.git", "notify.gitea.repo": "tenants/a"`, "notify[0]"},
}

func TestARowNamesOnlyWhatIsAllowed(t *testing.T) {
	for _, c := range rowCases {
		err := rowSite(t, t.TempDir(), c.defaults, c.columns).Problem
		if got := fmt.Sprint(err); (err == nil) != (c.refusal == "") || !strings.Contains(got, c.refusal) || strings.Contains(got, "hunter2") {
			t.Errorf("%s\ngot %v, want %q", c.columns, err, c.refusal)
		}
	}
}

// A new setting that names a place, a program or SQL needs a rule in row.go, and a refused row above.
func TestEverySettingThatNamesAPlaceHasARule(t *testing.T) {
	risky := regexp.MustCompile(`(^|_)(repo|url|webhook|file|key|command|query|skills)$`)
	var visit func(parent string, typ reflect.Type)
	visit = func(parent string, typ reflect.Type) {
		for field := range typ.Fields() {
			key, inner := field.Tag.Get("mapstructure"), field.Type
			for inner.Kind() == reflect.Pointer || inner.Kind() == reflect.Slice {
				inner = inner.Elem()
			}
			switch {
			case key == "" || key == "-":
			case inner.Kind() == reflect.Struct:
				visit(strings.TrimPrefix(key, ",squash"), inner)
			case risky.MatchString(key) && !hasRefusedRow(parent, key):
				t.Errorf("no row is refused for %s.%s", parent, key)
			}
		}
	}
	visit("", reflect.TypeFor[Site]())
}

func hasRefusedRow(parent, key string) bool {
	for _, c := range rowCases {
		if c.refusal != "" && strings.Contains(c.columns, parent) && strings.Contains(c.columns, key+`":`) {
			return true
		}
	}
	return false
}

func TestMistakesInAllow(t *testing.T) {
	for _, allow := range []string{`hosts: ["https://a.example"]`, `credential_hosts: ["*"]`, `hosts: ["a.*.example"]`, `folders: [""]`} {
		_, err := parse([]byte("sites_query: {url: x, query: y, allow: {"+allow+"}}"), ".")
		if err == nil || !strings.Contains(err.Error(), "sites_query.allow") {
			t.Errorf("%s: got %v", allow, err)
		}
	}
}

func TestARowsPathsMayNotLeadOutOfItsFolder(t *testing.T) {
	platform := gittest.New(t) // the config's folder is a repository too, above every tenant
	platform.Commit("Start", gittest.Files{"tenants/a/t.csv": "", "tenants/b/t.csv": "", "tenants/b/exports/1.csv": "",
		"tenants/b/mixed/1.csv": "", "tenants/b/google.json": `{"token_uri": "https://other.example"}`})
	platform.Git("clone", "--quiet", ".", "tenants/a/repo")
	platform.Git("clone", "--quiet", ".", "tenants/b/repo")
	platform.Git("clone", "--quiet", "--shared", "tenants/a/repo", "tenants/b/borrows")
	platform.Git("-C", "tenants/a/repo", "worktree", "add", "--quiet", "../../b/linked")
	platform.Git("init", "--quiet", "--bare", "tenants/b/hollow")
	for link, target := range map[string]string{
		"latest.csv": "exports/1.csv", "exports/again": ".", "repo/elsewhere": "../../a",
		"theirs": "../a", "mixed/2.csv": "../../a/t.csv", "exports2": "mixed", "hollow/objects/pack/theirs": "../../../../a/repo/.git/objects",
	} {
		if err := os.Symlink(target, filepath.Join(platform.Dir, "tenants/b", link)); err != nil {
			t.Fatal(err)
		}
	}
	for columns, confined := range map[string]bool{
		`"repo": "tenants/b/repo"`:                            true,
		`"traffic": "tenants/b/latest.csv"`:                   true,
		`"traffic": "tenants/b/exports/**/*.csv"`:             true,
		`"traffic": "tenants/b/not-yet.csv"`:                  true,
		`"repo": "tenants/b/exports"`:                         false,
		`"repo": "tenants/b/theirs/repo"`:                     false,
		`"repo": "tenants/b/borrows"`:                         false,
		`"repo": "tenants/b/linked"`:                          false,
		`"repo": "tenants/b/hollow"`:                          false,
		`"traffic": "tenants/b/theirs/t.csv"`:                 false,
		`"traffic": "tenants/b/exports2/*.csv"`:               false,
		`"skills": "` + platform.Dir + `/tenants/b/exports2"`: false,
	} {
		site := rowSite(t, platform.Dir, plain, columns)
		if _, err := site.Confine(t.Context()); site.Problem != nil || (err == nil) != confined {
			t.Errorf("%s: %v, %v", columns, site.Problem, err)
		}
	}
	if _, err := rowSite(t, platform.Dir, ga4, `"traffic.ga4.key_file": "tenants/b/google.json"`).Confine(t.Context()); err == nil {
		t.Error("a key file chose where to sign in")
	}
	sources := rowSite(t, platform.Dir, plain, `"repo": "tenants/b/repo", "skills": "tenants/a"`).SkillSources(nil, "tenants/b/repo")
	if sources.Dir != "" || sources.WorkTree != "" {
		t.Errorf("a relative location would be sought on disk: %+v", sources)
	}
	if sources := rowSite(t, platform.Dir, plain, `"repo": "tenants/b/repo"`).SkillSources(nil, "tenants/b/repo"); sources.WorkTree != "" {
		t.Errorf("links in the checkout would be followed: %+v", sources)
	}
}

func TestARowsSiteFollowsNoRedirectToAnotherHost(t *testing.T) {
	ctx, err := rowSite(t, t.TempDir(), plain, `"branch": "live"`).Confine(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	to := func(url string) *http.Request { return httptest.NewRequestWithContext(ctx, http.MethodGet, url, nil) } // it is never sent
	if redirect.Check(to("https://other.example/"), []*http.Request{to("https://own.example/")}) == nil {
		t.Error("it was followed")
	}
}

// FuzzRow checks that whatever a row holds, the platform's token is in no error, and goes to no repository outside credential_hosts.
func FuzzRow(f *testing.F) {
	f.Add(`"repo": "https://forge.example/tenants/b.git"`)
	f.Add(`"repo": "git@own.example:docs.git", "traffic": {"file": "tenants/b/*.csv"}, "skills": ["https://public.example/s"]`)
	f.Add(`"repo": "https://public.example/b", "token": "", "notify": [{"slack": {"webhook": "https://a.chat.example/x"}}]`)
	f.Fuzz(func(t *testing.T, columns string) {
		if !json.Valid([]byte("{"+columns+"}")) || strings.Contains(strings.ToLower(columns), "name") || strings.Contains(columns, "hunter2") {
			t.Skip()
		}
		site := rowSite(t, "/srv/platform", withToken, columns)
		if site.Problem != nil {
			if strings.Contains(site.Problem.Error(), "hunter2") {
				t.Errorf("the token is in %q", site.Problem)
			}
			return
		}
		e, err := transport.NewEndpoint(site.Git.Repo)
		if err != nil || site.Git.Token != "hunter2" || !strings.HasPrefix(e.Protocol, "http") {
			return
		}
		host := strings.ToLower(e.Host)
		if e.Protocol != "https" || host != "own.example" && (host != "forge.example" || !strings.HasPrefix(path.Clean(e.Path), "/tenants/b")) {
			t.Errorf("the token would go to %s", site.Git.Repo)
		}
	})
}
