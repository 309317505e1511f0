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
	where := []string{"--config", filepath.Base(settings), "--db", "other.db"}
	sh.run(append([]string{"backfill"}, where...)...)
	page := sh.run(append([]string{"report", "--out", "-"}, where...)...)
	wantText(t, page, "1 edit helped.", `"title":"Bounce rate by week"`, `"commit":"`+commit[:7])

	line := html.UnescapeString(captures(`<kbd>(.*?)</kbd>`, page)[0])
	cmd := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(line, "afterword", binary, 1))
	cmd.Dir, cmd.Env = t.TempDir(), sh.env
	shown, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, shown)
	}
	wantText(t, string(shown), commit[:7], "improved")
}

func TestTheReportsShowLineHoldsNoDatabaseURL(t *testing.T) {
	a := app{flags: flags{database: "postgres://docs:hunter2@db/afterword"}}
	if got, want := strings.Join(a.showFlags(), " "), `--db "$DATABASE_URL"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
