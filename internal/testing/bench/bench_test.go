package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"afterword/internal/testing/pgtest"
)

const apiToken = "a-token-for-benchmarks"

// siteConfig is a site's entry in the config, for its name and its folder.
const siteConfig = "  - {name: %s, repo: %[2]s/" + RepoDir + ", traffic: {file: %[2]s/" + TrafficFile + "}}\n"

var onlySite = fmt.Sprintf(siteConfig, "docs", ".")

// A database returns the address of a new, empty one.
type database func(*testing.B) string

func sqlite(b *testing.B) string {
	dir, err := os.MkdirTemp(folder(b), "db") //nolint:usetesting // -keep may have to keep it
	must(b, err)
	return filepath.Join(dir, "afterword.db")
}

func postgres(b *testing.B) string { return pgtest.URL(b) }

func writeConfig(b *testing.B, dir, sites string) {
	text := fmt.Sprintf("api_tokens: [{token: %s}]\nlisten: 127.0.0.1:0\nsites:\n%s", apiToken, sites)
	must(b, os.WriteFile(filepath.Join(dir, "afterword.yaml"), []byte(text), 0o666))
}

// BenchmarkSite times every command and call on each size of site, and the peers on the large one.
func BenchmarkSite(b *testing.B) {
	binary := build(b)
	for _, c := range []struct {
		name     string
		shape    Shape
		database database
	}{
		{"small", Small, sqlite}, {"large", Large, sqlite}, {"postgres", Large, postgres},
		{"pages", ManyPages, sqlite}, {"edits", ManyEdits, sqlite},
	} {
		b.Run(c.name, func(b *testing.B) {
			site, err := Generate(folder(b), c.shape)
			must(b, err)
			writeConfig(b, site.Dir, onlySite)
			s := newSubject(b, site, program{binary, site.Dir, []string{"AFTERWORD_DATABASE=" + c.database(b)}})
			if c.name == "large" {
				s.timePeers(b)
			}
			s.timeBackfills(b, c.database)
			b.Run("notify", s.timeDelivery)
			s.timeCommands(b)
			s.timeWrites(b)
			s.timeTools(b)
			s.timeAPI(b) // late, since a worker's passes are dated by the clock
			b.Run("forget", s.timeForget)
		})
	}
}

// BenchmarkIdle times a pass over 1,000 small sites that have nothing new.
func BenchmarkIdle(b *testing.B) {
	afterword := program{path: build(b), dir: folder(b)}
	site, err := Generate(b.TempDir(), Small)
	must(b, err)
	var sites strings.Builder
	for i := range 1000 {
		name := fmt.Sprint("site", i)
		must(b, os.CopyFS(filepath.Join(afterword.dir, name), os.DirFS(site.Dir)))
		fmt.Fprintf(&sites, siteConfig, name, name)
	}
	writeConfig(b, afterword.dir, sites.String())
	for _, c := range []struct {
		name     string
		database database
	}{{"sqlite", sqlite}, {"postgres", postgres}} {
		b.Run(c.name, func(b *testing.B) {
			pass := []string{"run", "--now", site.Today.String(), "--db", c.database(b)}
			afterword.run(b, pass...)
			afterword.repeat(b, pass...)
		})
	}
}
