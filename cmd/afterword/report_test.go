package main

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheReportsShowLineWorksInAShell(t *testing.T) {
	t.Parallel()
	site, sh, commit := winningSite(t)
	settings := filepath.Join(site.Dir, "docs team's.yaml")
	if err := os.Rename(filepath.Join(site.Dir, "afterword.yaml"), settings); err != nil {
		t.Fatal(err)
	}
	where := []string{"--config", settings, "--db", filepath.Join(site.Dir, "other.db")}
	sh.run(append([]string{"backfill"}, where...)...)
	page := sh.run(append([]string{"report", "--out", "-"}, where...)...)
	wantText(t, page, "1 edit helped.", `"title":"Bounce rate by week"`, `"commit":"`+commit[:7])
	if strings.Contains(page, filepath.Dir(site.Dir)) {
		t.Error("the report names a folder of this machine")
	}

	line := html.UnescapeString(captures(`<kbd>(.*?)</kbd>`, page)[0])
	cmd := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(line, "afterword", binary, 1))
	cmd.Dir, cmd.Env = site.Dir, sh.env
	shown, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, shown)
	}
	wantText(t, string(shown), commit[:7], "improved")
}

func TestTheReportsShowLineGivesNothingAway(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct{ from, database, want string }{
		{dir, "postgres://docs:hunter2@db/afterword", `"$DATABASE_URL"`},
		{dir, filepath.Join(dir, "state", "a.db"), "state/a.db"},
		{dir, "../private/a.db", "a.db"},
		{dir, "/home/someone/a.db", "a.db"},
		{"/", "/home/someone/a.db", "a.db"},
	} {
		t.Chdir(c.from)
		a := app{flags: flags{database: c.database}}
		if got := strings.Join(a.showFlags(), " "); got != "--db "+c.want {
			t.Errorf("%s from %s: got %s, want %s", c.database, c.from, got, c.want)
		}
	}
}
