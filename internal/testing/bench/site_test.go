package bench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASiteHasItsShapeAndIsAlwaysTheSame(t *testing.T) {
	var logs, files [2]string
	for i := range logs {
		site, err := Generate(t.TempDir(), Small)
		must(t, err)
		must(t, site.NextDay())
		logs[i], err = site.Git(nil, "log", "--format=hash %H%n%B")
		must(t, err)
		file, err := os.ReadFile(filepath.Join(site.Dir, TrafficFile))
		must(t, err)
		files[i] = string(file)
	}
	if logs[0] != logs[1] || files[0] != files[1] {
		t.Error("two sites of one shape differ")
	}
	if commits, edits := strings.Count(logs[0], "hash "), strings.Count(logs[0], "\nSkill: "); commits != Small.Commits+1 || edits != Small.Edits+1 {
		t.Errorf("a day on, %+v has %d commits and %d edits", Small, commits, edits)
	}
	if rows, cells := strings.Count(files[0], "\n")-1, Small.Pages*(Small.Days+1); rows > cells || rows < cells*98/100 {
		t.Errorf("%d rows for %d pages' days", rows, cells)
	}
}
