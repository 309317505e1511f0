// Package demo writes a small simulated site: a real repository, files of traffic
// and search clicks, and a config. It plants effects in the traffic, and leaves the verdicts to the pass.
package demo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/sim"
)

const (
	historyDays = 180
	dailyVisits = 6000
	searchLag   = 4 // days until the search engine shows a new title
	// seed fixes the traffic, so that the demo reads the same for everyone.
	seed = 1
)

var (
	sections = []string{"guide", "api", "recipes", "reference"}
	topics   = []string{"install", "auth", "deploy", "errors", "webhooks", "billing", "search", "logging", "testing", "caching", "limits", "upgrade"}
)

// An edit is something that a skill or a person did, and what it truly did to the bounce rate.
type edit struct {
	skill, subject string
	daysAgo        int
	pages          []int // by rank in traffic
	rewrite        func(*page)
	points         float64
}

// quiet are the pages that hardly anyone enters on. Their edits count only on the scorecard.
var quiet = []int{44, 45, 46, 47}

// The search skill's edit is judged by clicks, and truly brings this share more.
const searchSkill, searchGain = "docs-search-titler", 0.35

var searchPages = []int{22, 23, 24, 25, 26, 27, 28, 29, 30, 31}

var edits = []edit{
	{"docs-title-rewriter", "Retitle the upgrade guide", 96, quiet[:1], (*page).retitle, -7},
	{"docs-title-rewriter", "Retitle the upgrade API", 89, quiet[1:2], (*page).retitle, -7},
	{"docs-title-rewriter", "Retitle the upgrade recipe", 82, quiet[2:3], (*page).retitle, -7},
	{"docs-title-rewriter", "Retitle the upgrade reference", 75, quiet[3:], (*page).retitle, -7},
	{"", "Add examples that readers asked for", 70, []int{0, 19, 41}, (*page).addExample, 0},
	{"", "Shorten three pages", 61, []int{20, 32, 33}, (*page).trim, 0},
	{searchSkill, "Put readers' search terms in the titles", 56, searchPages, (*page).retitle, 0},
	{"docs-example-adder", "Add examples to the busiest guides", 52, []int{1, 3, 6, 9, 12}, (*page).addExample, 0},
	{"docs-intro-trimmer", "Trim the introductions", 38, []int{4, 10, 13, 16}, (*page).trim, +8},
	{"", "Add two more examples", 27, []int{5, 21}, (*page).addExample, 0},
	{"docs-title-rewriter", "Rewrite titles as tasks", 18, []int{2, 5, 8, 11, 14, 17}, (*page).retitle, -7},
	{"docs-title-rewriter", "Rewrite more titles as tasks", 5, []int{7, 15, 18}, (*page).retitle, -7},
}

const configText = `# A simulated site, written by ` + "`afterword demo`" + `.
sites:
  - name: demo
    repo: site
    traffic: {file: traffic.csv}
    search: {file: search.csv}
    goals:
      - {skill: ` + searchSkill + `, metric: clicks}
`

// Write puts the site in dir, which must be empty or new, and returns its config file.
// The site's history ends yesterday.
func Write(dir string, now time.Time) (configFile string, err error) {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return "", fmt.Errorf("%s is not empty: name a new folder, or none", dir)
	}
	today := model.DayOf(now, time.UTC)
	var pages []*page
	for _, topic := range topics {
		for _, section := range sections {
			pages = append(pages, newPage(section, topic))
		}
	}
	if err := writeRepository(filepath.Join(dir, "site"), pages, today); err != nil {
		return "", err
	}
	if err := writeTraffic(dir, pages, today); err != nil {
		return "", err
	}
	configFile = filepath.Join(dir, config.DefaultFile)
	return configFile, os.WriteFile(configFile, []byte(configText), 0o666)
}

func writeTraffic(dir string, pages []*page, today model.Day) error {
	site := sim.New(sim.Options{Seed: seed, Pages: len(pages), Daily: dailyVisits, Days: historyDays, VisitDrift: 0.1})
	site.Start = today - historyDays
	for i, p := range pages {
		site.Pages[i] = "/" + p.name
	}
	site.Alter(quiet, site.Start, site.End(), func(sim.Cell) sim.Cell { return site.Crowd(1, 0.6) })
	search := site.Search(seed)
	for _, e := range edits {
		site.Plant(e.pages, today-model.Day(e.daysAgo)+1, e.points)
		if e.skill == searchSkill {
			search.AddClicks(e.pages, today-model.Day(e.daysAgo)+searchLag, searchGain)
		}
	}
	return errors.Join(
		writeCounts(filepath.Join(dir, "traffic.csv"), site, "visits", "bounces"),
		writeCounts(filepath.Join(dir, "search.csv"), search, "impressions", "clicks"))
}

func writeCounts(file string, site *sim.Site, whole, part string) error {
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	return errors.Join(site.WriteColumns(f, whole, part), f.Close())
}
