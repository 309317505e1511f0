package wire

import (
	"strconv"
	"time"

	"afterword/internal/model"
)

// A Design says how an edit that had a hold-out is judged.
type Design struct {
	Plan       string `json:"plan,omitempty"`
	Randomised bool   `json:"randomised,omitempty"`
	Deviation  string `json:"plan_deviation,omitempty"`
}

// A Forecast is what the verdict on a change would be worth.
type Forecast struct {
	Metric
	Measurable     bool         `json:"measurable"`
	Margin         float64      `json:"margin,omitempty"`
	SmallestEffect float64      `json:"smallest_effect,omitempty"`
	WindowDays     int          `json:"window_days,omitempty"`
	VerdictOn      model.Day    `json:"verdict_on,omitzero"`
	Reason         model.Reason `json:"reason,omitempty"`
	Explanation    string       `json:"explanation,omitempty"`
	LeftOut        []LeftOut    `json:"left_out,omitempty"`
	TrafficThrough model.Day    `json:"traffic_through,omitzero"`
	Design
}

func newForecast(f model.Forecast) Forecast {
	return Forecast{
		NewMetric(f.Metric), f.Measurable, f.Margin, f.SmallestEffect, f.WindowDays, f.VerdictOn, f.Reason, f.Explanation,
		List(f.LeftOut, func(l model.LeftOut) LeftOut { return LeftOut(l) }), f.TrafficThrough, Design(f.Design),
	}
}

// A Plan says which pages a skill should edit next. Only one with a hold-out is stored, and has an ID.
type Plan struct {
	ID      string   `json:"id,omitempty"`
	Site    string   `json:"site"`
	Skill   string   `json:"skill"`
	Edit    []string `json:"edit"`
	HoldOut []string `json:"hold_out"` // each is the pair of the one of Edit in its place
	Effect  float64  `json:"effect"`
	Enough  bool     `json:"enough"`
	Forecast
	Recent  []RecentCounts `json:"recent"` // of Edit, then of HoldOut
	Skipped []Skipped      `json:"skipped,omitempty"`
	Seed    string         `json:"seed,omitempty"`
	LandBy  time.Time      `json:"land_by,omitzero"`
	Repeat  bool           `json:"repeat,omitempty"`
}

// RecentCounts are a page's last four weeks.
type RecentCounts struct {
	Page   string   `json:"page"`
	Visits int      `json:"visits"`
	Rate   *float64 `json:"rate,omitempty"` // in percent; absent for a count
}

// A Skipped is a page that was asked for, and is not in the plan.
type Skipped struct {
	Page string `json:"page"`
	Why  string `json:"explanation"`
}

// NewPlan returns a plan's public form.
func NewPlan(p model.Plan) Plan {
	url := func(c model.Candidate) string { return c.Page }
	recent := func(c model.Candidate) RecentCounts {
		if p.Metric.Count {
			return RecentCounts{c.Page, c.Visits, nil}
		}
		return RecentCounts{c.Page, c.Visits, new(c.Percent())}
	}
	public := Plan{
		Site: p.Site, Skill: p.Skill, Edit: List(p.Edit, url), HoldOut: List(p.HeldOut, url), Effect: p.Effect, Enough: p.Enough(),
		Forecast: newForecast(p.Forecast), Recent: append(List(p.Edit, recent), List(p.HeldOut, recent)...),
		Skipped: List(p.Skipped, func(s model.Skipped) Skipped { return Skipped(s) }), Repeat: p.Repeat,
	}
	if h := p.HoldOut; h != nil {
		public.ID, public.Seed, public.LandBy = h.ID, strconv.FormatUint(h.Seed, 10), h.Expires
	}
	return public
}

// A Preview is what would follow if a change landed now.
type Preview struct {
	Site  string   `json:"site"`
	Skill string   `json:"skill,omitempty"`
	Pages []string `json:"pages"`
	Forecast
	Disturbs []string `json:"disturbs"`
	HeldOut  []string `json:"held_out"`
}

// NewPreview returns a preview's public form.
func NewPreview(p model.Preview) Preview {
	list := func(items []string) []string { return append([]string{}, items...) }
	return Preview{p.Site, p.Skill, list(p.Pages), newForecast(p.Forecast), list(p.Disturbs), list(p.HeldOut)}
}
