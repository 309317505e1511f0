package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
)

func rated(start model.Day, visits, bounces int) model.Week {
	return model.Week{Start: start, Edited: model.Tally{Visits: visits, Bounces: bounces}, Untouched: model.Tally{Visits: 1000, Bounces: 500}}
}

func TestChartOfARate(t *testing.T) {
	// The second week had no visits to the edited pages, and the source has nothing for the third.
	ev := model.Evidence{Landing: 128, Weeks: []model.Week{rated(100, 100, 60), rated(107, 0, 0), rated(121, 100, 55), rated(129, 100, 40), rated(136, 300, 180)}}
	v := model.Verdict{WindowDays: 14, Measurement: &model.Measurement{Effect: -6, Low: -10, High: -2}}
	want := &chart{
		Title: "Bounce rate by week", Start: 100, Step: 7, Landing: 128,
		Values: []float64{60, gap, gap, 55, 40, 60}, Wholes: []int{100, 0, 0, 100, 100, 300}, Untouched: []float64{50, 50, gap, 50, 50, 50},
		Forecast: &forecast{Through: 142, Actual: 55, Value: 61, Low: 57, High: 65}, // 220 of 400 bounced
	}
	if diff := cmp.Diff(want, sectionOf(Site{}).editChart(ev, v, true)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestChartOfACount(t *testing.T) {
	// The page's days start within the first week and end within the last, so those would seem to dip.
	ev := model.Evidence{
		Landing: 121, Pages: []model.PageEvidence{{Page: "/a", From: 104, Through: 131}},
		Weeks: []model.Week{rated(100, 40, 0), rated(107, 90, 0), rated(114, 110, 0), rated(122, 150, 0), rated(129, 60, 0)},
	}
	v := model.Verdict{Pages: []string{"/a"}, Metric: model.Clicks, WindowDays: 14, Measurement: &model.Measurement{Effect: 50, Low: 25, High: 100}}
	want := &chart{
		Title: "Search clicks by week", Count: true, Start: 107, Step: 7, Landing: 121,
		Values: []float64{90, 110, 150}, Untouched: []float64{100, 100, 100},
		Forecast: &forecast{Through: 135, Actual: 150, Value: 100, Low: 75, High: 120},
	}
	if diff := cmp.Diff(want, sectionOf(Site{}).editChart(ev, v, true)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestACountsTableIsByTheWeek(t *testing.T) {
	ev := model.Evidence{Landing: 128, Controls: 1, Weeks: []model.Week{rated(114, 0, 0), rated(121, 0, 0), rated(129, 0, 0)}, Pages: []model.PageEvidence{
		{Page: "/a", From: 100, Through: 142, Comparison: model.Comparison{Before: model.Tally{Visits: 400}, After: model.Tally{Visits: 300}}},
	}}
	c := sectionOf(Site{}).newCounts(ev, model.Verdict{Pages: []string{"/a"}, Metric: model.Clicks}, true)
	want := [][]cell{{{Count: "100"}, {Count: "150"}}, {{Count: "1,000"}, {Count: "1,000"}}}
	if diff := cmp.Diff(want, [][]cell{c.Pages.First[0].Cells, c.Untouched.Cells}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestWeekThatHoldsTheLandingIsNotDrawnEarly(t *testing.T) {
	ev := model.Evidence{Landing: 6, Weeks: []model.Week{rated(0, 100, 50)}}
	if c := sectionOf(Site{}).editChart(ev, model.Verdict{}, false); c != nil {
		t.Errorf("got %+v, want no chart", c)
	}
}

func TestBetterIsToTheRightAndEachMetricHasItsScale(t *testing.T) {
	bounce, clicks := newSpan(-6, -9, -3, model.BounceRate), newSpan(-60, -100, -30, model.Clicks)
	if got, want := sectionOf(Site{}).fit([]*span{bounce, nil, clicks}), (axis{"worse", "better"}); got != want {
		t.Errorf("the axis is %v, want %v", got, want)
	}
	got := [][3]float64{{bounce.From, bounce.At, bounce.To}, {clicks.From, clicks.At, clicks.To}}
	if diff := cmp.Diff([][3]float64{{65, 80, 95}, {0, 20, 35}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAPageThatMovedIsOnePage(t *testing.T) {
	older, newer := entry(9, model.Improved, -9, 3), entry(2, model.Improved, -9, 3)
	older.Edit.Pages = []string{"/install"}
	s := sectionOf(withHistory(only(older, newer)))
	if diff := cmp.Diff([]string{newer.Edit.ID, older.Edit.ID}, s.pages["/install"].Edits); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got, want := s.pageLink("/install"), (pageLink{"/install", "#site=1&page=%2Fguide%2Finstall", "https://docs.example/guide/install"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASphinxPageIsLinkedAsItIsServed(t *testing.T) {
	s := withHistory(only(entry(2, model.Improved, -9, 3)))
	s.Layout.Generator, s.Layout.HTMLFiles = "sphinx", true
	for file, want := range map[string]string{"guide/install.rst": "/guide/install.html", "guide/install/index.rst": "/guide/install/"} {
		s.Series[model.BounceRate].Pages[0].File = file
		if got := sectionOf(s).pageLink("/guide/install").Live; got != s.Links.Site+want {
			t.Errorf("%s is linked to %s, want %s", file, got, want)
		}
	}
}

func TestARemovedPageHasNoLiveLink(t *testing.T) {
	s := withHistory(only(entry(2, model.Improved, -9, 3)))
	s.Series[model.BounceRate].Pages[0].Published = false
	if live := sectionOf(s).pageLink("/guide/install").Live; live != "" {
		t.Errorf("it links to %s", live)
	}
}

func TestAPagesChartStopsAtAnEditThatWaits(t *testing.T) {
	c := sectionOf(withHistory(only(entry(0, model.Waiting, 0, 0)))).pages["/guide/install"].Charts[0]
	if len(c.Values) != 28 { // of 30 weeks, the edit is in the last but one
		t.Errorf("%d weeks are drawn, want 28", len(c.Values))
	}
}
