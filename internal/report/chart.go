package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"afterword/internal/model"
)

const (
	week = 7
	// The lines are drawn on a grid of this size, which is stretched to fit the screen.
	// The labels are placed in percent outside it, so that they keep their size on a phone.
	gridWidth, gridHeight = 600, 200
)

// A chart is the weekly rates of the edited and the untouched pages.
type chart struct {
	Title             string
	Summary           string // in place of the picture
	Edited, Untouched string // SVG paths
	Levels            []level
	First, Last       string  // dates
	Landing, Window   float64 // where it is, and how wide, in percent
}

// A level is a labelled line across the chart.
type level struct{ Rate, Y float64 }

// A frame maps days and rates to fractions of the chart.
type frame struct {
	first, end model.Day
	low, high  float64
}

func (f frame) x(day model.Day, part float64) float64 {
	return (float64(day-f.first) + part) / float64(f.end-f.first)
}

func (f frame) y(rate float64) float64 { return (f.high - rate) / (f.high - f.low) }

func edited(w model.Week) model.Tally    { return w.Edited }
func untouched(w model.Week) model.Tally { return w.Untouched }

// newChart stops at the landing unless the edit was measured: a line that dips
// would be read as the verdict that was withheld. It returns nil if there is nothing to draw.
func newChart(weeks []model.Week, landing model.Day, v model.Verdict, measured bool) *chart {
	c := &chart{Title: cmp.Or(v.Metric.Name, "Bounce rate") + " by week"}
	if !measured {
		weeks = before(weeks, landing)
		c.Title += ", up to the landing"
	}
	if !slices.ContainsFunc(weeks, func(w model.Week) bool { return w.Edited.Visits > 0 }) {
		return nil
	}
	f := newFrame(weeks, landing)
	c.Edited, c.Untouched = f.path(weeks, edited), f.path(weeks, untouched)
	c.Landing = percent(f.x(landing, 0.5))
	c.First = date(f.first)
	c.Summary = summary(weeks, landing)
	for _, rate := range []float64{f.low, (f.low + f.high) / 2, f.high} {
		c.Levels = append(c.Levels, level{rate, percent(f.y(rate))})
	}
	c.Last = date(f.end - 1)
	if measured {
		c.Window = percent(min(f.x(landing+model.Day(v.WindowDays), 1), 1) - f.x(landing, 0.5))
	}
	return c
}

// before returns the weeks that ended before the landing day.
func before(weeks []model.Week, landing model.Day) []model.Week {
	return slices.DeleteFunc(slices.Clone(weeks), func(w model.Week) bool { return w.Start+week > landing })
}

// newFrame spans at least 20 points, so that noise is not blown up into a cliff.
func newFrame(weeks []model.Week, landing model.Day) frame {
	f := frame{first: min(weeks[0].Start, landing), end: max(weeks[len(weeks)-1].Start+week, landing+1), low: 100}
	for _, w := range weeks {
		for _, t := range []model.Tally{w.Edited, w.Untouched} {
			if t.Visits > 0 {
				f.low, f.high = min(f.low, t.Percent()), max(f.high, t.Percent())
			}
		}
	}
	f.low = min(10*math.Floor(f.low/10), 80)
	f.high = max(10*math.Ceil(f.high/10), f.low+20)
	return f
}

// path draws each week at its middle. A week without visits has no rate, and is a gap.
func (f frame) path(weeks []model.Week, pick func(model.Week) model.Tally) string {
	var d strings.Builder
	joined := false
	for i, w := range weeks {
		t := pick(w)
		if t.Visits == 0 {
			joined = false
			continue
		}
		step := "M%.0f %.0fh0" // a dot, in case no line follows
		if joined && w.Start-weeks[i-1].Start < 2*week {
			step = "L%.0f %.0f"
		}
		fmt.Fprintf(&d, step, gridWidth*f.x(w.Start, week/2.0), gridHeight*f.y(t.Percent()))
		joined = true
	}
	return d.String()
}

// summary says what the lines show, for those who cannot see them.
func summary(weeks []model.Week, landing model.Day) string {
	earlier := before(weeks, landing)
	text := "Before the landing: " + overall(earlier)
	if later := weeks[len(earlier):]; len(later) > 0 {
		text += " After it: " + overall(later)
	}
	return text
}

func overall(weeks []model.Week) string {
	rate := func(pick func(model.Week) model.Tally) string {
		var total model.Tally
		for _, w := range weeks {
			total = total.Add(pick(w))
		}
		if total.Visits == 0 {
			return "no visits"
		}
		return fmt.Sprintf("%.0f%%", total.Percent())
	}
	return fmt.Sprintf("%s on edited pages, %s on untouched.", rate(edited), rate(untouched))
}

func percent(fraction float64) float64 { return math.Round(1000*fraction) / 10 }

func date(d model.Day) string { return d.Start(time.UTC).Format("2 Jan 2006") }
