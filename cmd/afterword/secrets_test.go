//go:build unix

package main

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"afterword/internal/store"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/testing/traffictest"
)

// Every planted secret holds the canary. A secret's name follows it, to say which one leaked.
const canary = "c4n4ry"

// leak matches the canary as text, in a binary column, and in base64 at each alignment.
var leak = func() *regexp.Regexp {
	forms := []string{canary, hex.EncodeToString([]byte(canary))}
	for shift := range 3 {
		encoded := base64.StdEncoding.EncodeToString([]byte(("xx" + canary + "-")[2-shift:]))
		forms = append(forms, regexp.QuoteMeta(encoded[2*shift-shift/2:9]))
	}
	return regexp.MustCompile(`(?is).{0,120}(` + strings.Join(forms, "|") + `).{0,60}`)
}()

func wantNoSecret(t *testing.T, where, text string) {
	t.Helper()
	if found := leak.FindString(text); found != "" {
		t.Errorf("a secret is in %s: %q", where, found)
	}
}

// secretSites has a site for each way of reaching a repository or traffic. In it,
// § is the canary, HOST is the failing server, and PG a real Postgres that refuses.
const secretSites = `
site_timeout: 10m
concurrency: 16
api_tokens: [{token: §-api-token-of-some-length}]
sites_query: {url: "postgres://nobody:§-sites@PG/none?sslpassword=§-key", query: SELECT 1}
site_defaults:
  repo: REPO
  skills: ["http://user:§-index@HOST/§-path/index.json?token=§-query", "http://HOST/§-last"]
sites:
  - name: docs
    traffic: {file: traffic.csv}
    notify:
      - {name: slack-hook, slack: {webhook: "http://HOST/services/T0/B0/§-slack"}}
      - {name: slack-bot, slack: {token: xoxb-§-bot, channel: C0123ABCD, api_url: "http://HOST/§-proxy"}}
      - telegram: {token: "123:§-telegram", chat_id: 1, api_url: "http://HOST"}
      - discord: {webhook: "http://HOST/api/webhooks/1/§-discord"}
      - mattermost: {webhook: "http://HOST/hooks/§-mattermost"}
      - webhook: {url: "http://user:§-basic@HOST/§-hook?key=§-key", secret: whsec_SIGNING}
  - {name: repo-password, repo: "http://user:§-password@HOST/r.git", traffic: {file: traffic.csv}}
  - {name: repo-user, repo: "http://§-user@HOST/r.git", traffic: {file: traffic.csv}}
  - {name: repo-token, repo: "http://HOST/r.git", token: §-token, traffic: {file: traffic.csv}}
  - {name: repo-command, repo: "http://HOST/r.git", token_command: [/bin/echo, §-minted], traffic: {file: traffic.csv}}
  - {name: repo-command-fails, repo: "http://HOST/r.git", token_command: [/bin/sh, -c, "echo §-out; echo §-err >&2; exit 1"], traffic: {file: traffic.csv}}
  - {name: repo-command-missing, repo: "http://HOST/r.git", token_command: ["mint --key §-argument"], traffic: {file: traffic.csv}}
  - {name: repo-ssh, repo: "ssh://git:§-ssh@HOST/r.git", ssh_key: §-pasted-key, traffic: {file: traffic.csv}}
  - {name: plausible, traffic: {plausible: {site: docs.example.com, token: §-plausible, url: "http://HOST"}}}
  - {name: matomo, traffic: {matomo: {site: 1, token: §-matomo, url: "http://HOST"}}}
  - {name: posthog, traffic: {posthog: {project: 1, token: §-posthog, url: "http://HOST"}}}
  - {name: ga4, traffic: {ga4: {property: 1, key: GOOGLE, url: "http://HOST"}}}
  - {name: ga4-pasted, traffic: {ga4: {property: 1, key_file: §-pasted-key, url: "http://HOST"}}}
  - {name: umami, traffic: {umami: {website: docs.example.com, url: "postgres://nobody:§-umami@PG/none"}}}
  - {name: postgres, traffic: {postgres: {query: SELECT 1, url: "postgres://nobody@PG/none?password=§-postgres"}}}
`

// echo refuses a request with all that it held, in each field where a service gives its reason.
func echo(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		said := fmt.Sprint("refused ", r.RequestURI, " ", r.Header.Get("Authorization"), " ", user, " ", password, " ", regexp.MustCompile(`token_auth=[^&]*`).FindString(string(body)))
		w.Header().Set("Location", r.RequestURI)
		w.Header().Set("Retry-After", "3600") // which spares the test the readers' retries
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(map[string]any{"ok": false, "result": "error", "error": said, "message": said, "description": said})
	}
}

// garble answers with a line that is not HTTP, and that a client's error will quote.
func garble(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/api/v2/query" || r.URL.Path == "/index.php" { // the traffic readers would retry for 14 seconds
		echo(http.StatusForbidden)(w, r)
	} else if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		fmt.Fprintf(conn, "%s\r\n\r\n", r.RequestURI)
		conn.Close()
	}
}

func TestNoSecretIsShownOrStored(t *testing.T) {
	t.Parallel()
	failures := []http.HandlerFunc{echo(http.StatusServiceUnavailable), echo(http.StatusBadRequest), echo(http.StatusFound), garble, echo(http.StatusOK)}
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		t.Parallel()
		var failure atomic.Int32
		host := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			failures[failure.Load()](w, r)
		}))
		sh, cache := plantSecrets(t, address, host)
		for i := range failures {
			failure.Store(int32(i))
			for _, args := range [][]string{{"backfill", "--notify"}, {"resend"}, {"check", "--send"}, {"followups", "--json"}} {
				o := sh.try(args...)
				wantNoSecret(t, fmt.Sprint(args, " under failure ", i), o.stdout+o.stderr)
				if args[0] == "resend" && i < len(failures)-1 { // to a generic webhook, the last is a success
					wantText(t, o.stdout, "0 follow-ups sent, 6 not sent")
				}
			}
			wantNoSecret(t, "the database", stored(t, address))
		}

		w := sh.start("worker")
		for _, site := range regexp.MustCompile(`(?m)^  - \{name: ([\w-]+)`).FindAllStringSubmatch(secretSites, -1) {
			w.await(1, "pass failed", site[1])
		}
		wantNoSecret(t, "a reply", w.get("/healthz")+w.get("/metrics")+w.get("/v1/impact?site=repo-token&sha=abcdef"))
		w.stop()
		wantNoSecret(t, "the worker's log", w.log())
		for _, args := range [][]string{{"run"}, {"edits"}, {"skills"}, {"proposals"}, {"followups"}, {"report"}, {"show", "--site", "repo-user"}, {"calibrate", "--site", "matomo"}} {
			o := sh.try(args...)
			wantNoSecret(t, fmt.Sprint(args), o.stdout+o.stderr)
		}
		must(t, os.Remove(filepath.Join(sh.dir, "afterword.yaml")))
		tables := stored(t, address)
		wantText(t, tables, "slack-hook", "HTTP 200")
		wantNoSecret(t, "the database, the mirrors or the report", tables+contents(t, cache)+contents(t, sh.dir))
	})
}

// plantSecrets configures secretSites, and returns a shell for them and the folder of their mirrors.
func plantSecrets(t *testing.T, address, host string) (sh shell, cache string) {
	site, sh, _ := winningSite(t)
	site.Export(50, 110)
	key, err := json.Marshal(strings.Replace(traffictest.GoogleKey(host), "{", `{"private_key_id": "`+canary+`-google",`, 1))
	must(t, err)
	site.Write("afterword.yaml", strings.NewReplacer("§", canary, "HOST", strings.TrimPrefix(host, "http://"), "PG", serverOf(pgtest.URL(t)),
		"REPO", site.Repo.Dir, "GOOGLE", string(key), "SIGNING", base64.StdEncoding.EncodeToString([]byte(canary+"-signing-key-of-32-bytes-x")),
	).Replace(secretSites))
	cache = t.TempDir()
	return sh.with("AFTERWORD_CACHE="+cache, "AFTERWORD_DATABASE="+strings.Replace(address, "test@", "test:"+canary+"-database@", 1)), cache
}

func serverOf(address string) string { return regexp.MustCompile(`[\d.]+:\d+`).FindString(address) }

// stored returns all that a database holds: SQLite's files, or every row in Postgres, River's among them.
func stored(t *testing.T, address string) string {
	if !store.IsPostgres(address) {
		return contents(t, filepath.Dir(address))
	}
	var rows []string
	for _, table := range column[string](t, address, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'afterword'`) {
		rows = append(rows, column[string](t, address, `SELECT t::text FROM afterword.`+table+` t`)...)
	}
	return strings.Join(rows, "\n")
}

// contents returns the names and text of all the files under a folder.
func contents(t *testing.T, dir string) string {
	var all strings.Builder
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		fmt.Fprintln(&all, path, string(text))
		return err
	}))
	return all.String()
}

func TestNoSecretIsQuotedFromABadSetting(t *testing.T) {
	t.Parallel()
	site, sh, _ := winningSite(t)
	host := strings.TrimPrefix(listen(t, echo(http.StatusBadRequest)), "http://")
	plant := strings.NewReplacer("§", canary, "HOST", host, "PG", serverOf(pgtest.URL(t))).Replace
	try := func(setting string) {
		o := sh.try("run")
		if wantNoSecret(t, "the error about "+setting, o.stdout+o.stderr); o.code == 0 {
			t.Errorf("%s was accepted", setting)
		}
	}
	for _, setting := range []string{
		`database: "postgres://nobody:§@PG/none"`,
		`database: "postgres://u:a@§@PG/none"`,
		`database: "postgres://u:§%zz@PG/none"`,
		`database: "mysql://u:§@PG/none"`,
		`database: "host=PG password=§"`,
		`database: [§]`,
		`sites_query: {url: "postgres://u:a@§@PG/none", query: SELECT 1}`,
		`sites_query: "postgres://u:§@PG/none"`,
		`api_tokens: [§]`,
		`api_tokens: [{token: §}]`,
	} {
		site.Config()
		appendConfig(t, site, plant(setting))
		try(setting)
	}
	for _, setting := range []string{
		`repo: "http://u:§%zz@HOST/r.git"`,
		`repo: "ftp://u:§@HOST/r.git"`,
		`repo: "http://HOST/r.git?token=§"`,
		`token: {value: §}`,
		`traffic: "postgres://u:§@PG/none"`,
		`traffic: {umami: {website: a, url: "postgres://u:a@§@PG/none"}}`,
		`traffic: {matomo: {site: 1, url: "http://HOST/?token_auth=§"}}`,
		`traffic: {ga4: {property: 1, key: {private_key: §}, url: "http://HOST"}}`,
		`notify: ["http://HOST/§"]`,
		`notify: [{slack: "http://HOST/§"}]`,
		`notify: [{discord: {webhook: "HOST/§"}}]`,
		`notify: [{webhook: {url: "http://HOST", secret: "§ !"}}]`,
	} {
		site.Config(plant(setting))
		try(setting)
	}
}
