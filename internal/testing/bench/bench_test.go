package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/parallel"
	"afterword/internal/testing/pgtest"
	"afterword/internal/wire"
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
		{"pages", ManyPages, sqlite}, {"edits", ManyEdits, sqlite}, {"crowded", Crowded, sqlite},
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

// BenchmarkFleet times a pass over 1,000 distinct small sites: with nothing new, and with a new day and a new commit on each.
func BenchmarkFleet(b *testing.B) {
	binary := build(b)
	for _, c := range []struct {
		name     string
		database database
	}{{"sqlite", sqlite}, {"postgres", postgres}} {
		b.Run(c.name, func(b *testing.B) {
			afterword := program{binary, folder(b), []string{"AFTERWORD_DATABASE=" + c.database(b)}}
			sites := generateFleet(b, afterword.dir, 1000)
			pass := func() []string { return []string{"run", "--now", sites[0].Today.String()} }
			verdicts := func() (final int) {
				out, _ := afterword.run(b, "edits", "--json")
				return len(slices.DeleteFunc(decode[[]wire.Edit](b, out), func(e wire.Edit) bool { return e.Outcome == model.Waiting }))
			}
			afterword.run(b, pass()...)
			b.Run("idle", func(b *testing.B) { afterword.measure(b, pass) })
			b.Run("daily", func(b *testing.B) {
				before := verdicts()
				afterword.measure(b, func() []string {
					must(b, parallel.Each(b.Context(), len(sites), func(i int) error { return sites[i].NextDay() }))
					return pass()
				})
				b.ReportMetric(float64(verdicts()-before)/float64(b.N), "verdicts")
			})
		})
	}
}

func generateFleet(b *testing.B, dir string, n int) []*Site {
	sites := make([]*Site, n)
	var config strings.Builder
	for i := range sites {
		fmt.Fprintf(&config, siteConfig, fmt.Sprint("site", i), fmt.Sprint("site", i))
	}
	writeConfig(b, dir, config.String())
	must(b, parallel.Each(b.Context(), n, func(i int) (err error) {
		shape := Tenant
		shape.Seed = uint64(i)
		sites[i], err = Generate(filepath.Join(dir, fmt.Sprint("site", i)), shape)
		return err
	}))
	return sites
}
