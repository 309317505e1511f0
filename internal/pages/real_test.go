package pages_test

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
)

var (
	realRepo = flag.String("repo", "", "a real site's repository")
	realURLs = flag.String("urls", "", "a file of the URLs that it publishes, one to a line")
)

// TestARealSite holds the mapping, with no settings, against a list taken from a build or a sitemap.
func TestARealSite(t *testing.T) {
	if *realRepo == "" {
		t.Skip("needs -repo and -urls")
	}
	list, err := os.ReadFile(*realURLs)
	must(t, err)
	listed, traffic := map[string]bool{}, model.Traffic{Days: []model.TrafficDay{{Day: model.DayOf(time.Now(), time.UTC)}}}
	for line := range strings.Lines(string(list)) {
		listed[model.PagePath(line)] = true
		traffic.Days[0].Counts = append(traffic.Days[0].Counts, model.Count{Page: int32(len(traffic.Pages)), Visits: 1})
		traffic.Pages = append(traffic.Pages, model.PagePath(line))
	}
	layout, _, traced := read(t, *realRepo, detected)
	fit, err := layout.Fit(t.Context(), traced, traffic)
	must(t, err)
	mapped, agree := 0, 0
	for _, page := range traced {
		if last := page.Events[len(page.Events)-1]; last.URL != "" {
			if mapped++; listed[model.WithPrefix(fit.Prefix, last.URL)] {
				agree++
			} else {
				t.Logf("not listed: %s", last.URL)
			}
		}
	}
	t.Logf("%s: %d of %d mapped URLs are among the %d listed", layout, agree, mapped, len(listed))
	if mapped == 0 || 100*agree < 99*mapped {
		t.Error("under 99% agree")
	}
}
