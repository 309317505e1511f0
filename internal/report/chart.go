package report

import (
	"math"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

const (
	week     = 7
	gap      = -1 // in the place of a value that is not known
	minDrawn = 20 // the fewest visits that are worth a chart
)

// A chart is a metric's values over equal periods, as chart.js takes them.
type chart struct {
	Title     string    `json:"title"`
	Count     bool      `json:"count,omitempty"` // otherwise the values are rates, in percent
	Start     model.Day `json:"start"`
	Step      int       `json:"step"`              // in days
	Landing   model.Day `json:"landing,omitempty"` // no period holds that day
	Values    []float64 `json:"values"`
	Wholes    []int     `json:"wholes,omitempty"`    // what each rate is a share of
	Untouched []float64 `json:"untouched,omitempty"` // a count's are scaled to the edited pages' level
	Forecast  *forecast `json:"forecast,omitempty"`
}

// A forecast is the edited pages' average over the window, as it was and as it would have been
// without the edit. The two differ by the effect, and the effect's range gives the forecast's.
type forecast struct {
	Through model.Day `json:"through"`
	Actual  float64   `json:"actual"`
	Value   float64   `json:"value"`
	Low     float64   `json:"low"`
	High    float64   `json:"high"`
}

// add appends one period.
func (c *chart) add(t model.Tally) {
	c.Values = append(c.Values, c.value(t))
	if !c.Count {
		c.Wholes = append(c.Wholes, t.Visits)
	}
}

func (c *chart) value(t model.Tally) float64 {
	switch {
	case c.Count:
		return float64(t.Visits)
	case t.Visits == 0:
		return gap
	}
	return tenths(t.Percent())
}

// day returns the first day of a period.
func (c *chart) day(period int) model.Day {
	day := c.Start + model.Day(period*c.Step)
	if c.Start <= c.Landing && c.Landing <= day {
		day++
	}
	return day
}

// editChart stops at the landing unless the edit was measured: a line that dips
// would be read as the verdict that was withheld. It returns nil if there is nothing to draw.
func (s *section) editChart(ev model.Evidence, v model.Verdict, measured bool) *chart {
	drawn, title := comparableDays(ev, v), "report.chart.weekly"
	if !measured {
		drawn.Until, title = min(drawn.Until, ev.Landing-1), "report.chart.until_landing"
	}
	weeks := slices.DeleteFunc(slices.Clone(ev.Weeks), func(w model.Week) bool { return w.Start < drawn.Since || w.Start+week-1 > drawn.Until })
	if sum(weeks, 0, math.MaxInt32).Edited.Visits < minDrawn {
		return nil
	}
	c := &chart{Title: s.words.say(title, args{"metric": message.Verbatim(s.words.metric(v.Metric))}), Count: v.Metric.Count, Start: weeks[0].Start, Step: week, Landing: ev.Landing}
	for _, w := range weeks {
		for c.day(len(c.Values)) < w.Start { // a week that the source has nothing for
			c.add(model.Tally{})
			c.Values[len(c.Values)-1], c.Untouched = gap, append(c.Untouched, gap)
		}
		c.add(w.Edited)
		c.Untouched = append(c.Untouched, c.value(w.Untouched))
	}
	before := sum(weeks, 0, ev.Landing)
	switch {
	case before.Untouched.Visits == 0:
		c.Untouched = nil
	case c.Count:
		scale(c.Untouched, float64(before.Edited.Visits)/float64(before.Untouched.Visits))
	}
	if measured {
		c.Forecast = newForecast(weeks, ev.Landing, v)
	}
	return c
}

// comparableDays returns the days over which an edit's weeks can be compared. A count falls when a
// week is cut short or a page drops out of the sum, which a rate does not.
func comparableDays(ev model.Evidence, v model.Verdict) model.Days {
	days := model.Days{Until: math.MaxInt32}
	if !v.Metric.Count {
		return days
	}
	counted := v.CountedPages()
	for _, p := range ev.Pages {
		if _, ok := slices.BinarySearch(counted, p.Page); ok {
			days.Since, days.Until = max(days.Since, p.From), min(days.Until, p.Through)
		}
	}
	return days
}

func scale(values []float64, by float64) {
	for i, v := range values {
		if v != gap {
			values[i] = math.Round(v * by)
		}
	}
}

// A total is the sum of some weeks.
type total struct {
	Edited, Untouched model.Tally
	Weeks             int
}

// sum adds the weeks that start in from..through.
func sum(weeks []model.Week, from, through model.Day) (t total) {
	for _, w := range weeks {
		if from <= w.Start && w.Start <= through {
			t = total{t.Edited.Add(w.Edited), t.Untouched.Add(w.Untouched), t.Weeks + 1}
		}
	}
	return t
}

// newForecast takes the effect back out of what happened. It returns nil if no week of the window is drawn.
func newForecast(weeks []model.Week, landing model.Day, v model.Verdict) *forecast {
	f := &forecast{Through: landing + model.Day(v.WindowDays)}
	window := sum(weeks, landing+1, f.Through)
	if window.Edited.Visits == 0 {
		return nil
	}
	f.Actual = tenths(window.Edited.Percent())
	without := func(effect float64) float64 { return tenths(min(max(f.Actual-effect, 0), 100)) }
	if v.Metric.Count {
		f.Actual = tenths(float64(window.Edited.Visits) / float64(window.Weeks))
		without = func(effect float64) float64 { return tenths(f.Actual / max(1+effect/100, 0.01)) }
	}
	f.Value, f.Low, f.High = without(v.Effect), without(v.High), without(v.Low)
	return f
}

func (s *section) describeForecast(f *forecast, v model.Verdict) string {
	if f == nil {
		return ""
	}
	m := v.Metric
	return s.words.say("report.chart.forecast_"+m.Unit(), args{
		"days":   message.Count("report.chart.days", v.WindowDays),
		"actual": level(m, f.Actual), "forecast": level(m, f.Value), "low": level(m, f.Low), "high": level(m, f.High),
	})
}

// level says a value of a metric: a rate in percent, or a count.
func level(m model.Metric, value float64) message.Phrase {
	if m.Count {
		return message.Number(math.Round(value))
	}
	return message.Say("percent", args{"n": message.Number(value)})
}
