package jobs_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"afterword/internal/testing/gittest"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

// runAt is run, with each row's page spelt as address has it on the row's date.
func (f *fixture) runAt(day int, address func(date, page string) string) jobs.Result {
	f.t.Helper()
	exported, err := os.ReadFile(f.Export(0, day-1))
	if err != nil {
		f.t.Fatal(err)
	}
	var text strings.Builder
	for line := range strings.Lines(string(exported)) {
		cells := strings.Split(line, ",")
		if strings.HasPrefix(cells[1], "/") {
			cells[1] = address(cells[0], cells[1])
		}
		text.WriteString(strings.Join(cells, ","))
	}
	f.Write("traffic.csv", text.String())
	return f.pass(day, jobs.Options{Deliver: true})
}

func TestAnEditIsMeasuredAcrossANewRouteAndAMovedPrefix(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		route := func(day int, route string) {
			config := fmt.Sprintf("export default {presets: [['classic', {docs: {routeBasePath: %q}}]]}", route)
			f.Repo.At(sitetest.Noon(day)).Commit("Configure", gittest.Files{"docusaurus.config.js": config})
		}
		address := func(date, page string) string {
			switch {
			case date < sitetest.Date(1):
				return "/project" + page
			case date < sitetest.Date(70):
				return "/project/docs" + page
			case date < sitetest.Date(95):
				return "/project/guide" + page
			case date < sitetest.Date(130):
				return "/guide" + page
			}
			return "/v2/learn" + page
		}
		route(1, "docs")
		route(70, "guide")
		f.runAt(89, address)
		f.Edit(90, "Retitle\n\nSkill: titles", -10, 1, 2, 3)
		first := f.runAt(110, address)
		f.want(first, "titles improved")
		f.wantLog("they were under /project/")

		route(130, "learn")
		f.runAt(150, address)
		again := f.pass(150, jobs.Options{Remeasure: true})
		if a, b := first.Edits[0], again.Edits[0]; a.Effect != b.Effect || a.Pages[0] != "/project/guide/page-1" || b.Pages[0] != a.Pages[0] {
			t.Errorf("later moves turned %+v into %+v", a.Verdict, b.Verdict)
		}
		f.wantPosts(1)
	})
}

func TestAPassWarnsWhenTheTrafficStopsMatching(t *testing.T) {
	eachDatabase(t, func(_ *testing.T, f *fixture) {
		f.win()
		result := f.runAt(160, func(date, page string) string {
			if date < sitetest.Date(93) {
				return page
			}
			return page + "-8f3a"
		})
		f.want(result, "titles tracking_changed")
		f.wantLog("stopped matching the pages on " + sitetest.Date(93))
		f.wantPosts(0)
	})
}
