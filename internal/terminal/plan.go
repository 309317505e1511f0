package terminal

import (
	"math"
	"strings"
	"time"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/wire"
)

// Plan writes which pages to edit, and what their verdict would be worth.
func (s Screen) Plan(p wire.Plan) {
	if len(p.Edit) == 0 {
		s.paragraph("", message.Verbatim(p.Explanation))
	} else {
		s.paragraph("", planHeading(p))
		s.Gap()
		s.plannedPages(p)
		s.Gap()
		s.wrap("", "", s.forecast(p.Forecast, message.Verbatim(p.Explanation)))
	}
	if p.Measurable && !p.Enough {
		s.tell("plan.not_enough", args{"effect": amount(p.Model(), p.Effect)})
	}
	for _, page := range p.Skipped {
		s.tell("plan.page_skipped", args{"page": message.Verbatim(page.Page), "why": message.Verbatim(page.Why)})
	}
	if p.ID != "" {
		s.tell("plan.land_by", args{"date": message.Verbatim(p.LandBy.Format(time.DateOnly)), "plan": message.Verbatim(p.ID)})
	}
}

// PlanCancelled writes that a plan's pages are free again.
func (s Screen) PlanCancelled(id, site string) {
	s.tell("plan.cancelled", args{"plan": message.Verbatim(id), "site": message.Verbatim(site)})
}

func planHeading(p wire.Plan) message.Phrase {
	plan, site, skill, pages := message.Verbatim(p.ID), message.Verbatim(p.Site), message.Verbatim(p.Skill), message.Count("count.pages", len(p.Edit))
	switch {
	case p.Repeat:
		return message.Say("plan.repeat", args{"plan": plan, "site": site, "skill": skill, "pages": pages})
	case p.ID != "":
		return message.Say("plan.stored", args{"plan": plan, "site": site, "skill": skill, "pages": pages})
	}
	return message.Say("plan.edit", args{"site": site, "skill": skill, "pages": pages})
}

func (s Screen) plannedPages(p wire.Plan) {
	rows := make([][]cell, len(p.Edit))
	for i, c := range p.Recent[:len(p.Edit)] {
		var rate, heldOut string
		if c.Rate != nil {
			rate = s.percent(*c.Rate)
		}
		if i < len(p.HoldOut) {
			heldOut = p.HoldOut[i]
		}
		rows[i] = cells(c.Page, s.number(c.Visits), rate, heldOut)
	}
	s.table([]column{
		{title: s.say("plan.column.edit", nil)},
		{title: strings.ToUpper(s.say("plan.column.recent", args{"counted": message.Counted(p.Model())})), right: true},
		{title: strings.ToUpper(s.text(message.Metric(p.Model()))), right: true, optional: true},
		{title: s.say("plan.column.held_out", nil)},
	}, rows)
}

// forecast says how precise a verdict would be or else, in the words of why, that there would be none.
func (s Screen) forecast(f wire.Forecast, why message.Phrase) string {
	if f.Reason == model.AwaitingTraffic {
		return f.Explanation
	}
	m := f.Model()
	then := message.Say("forecast.refused", args{"reason": message.Reason(f.Reason, m), "why": why})
	if f.Measurable {
		then = message.Say("forecast.margin", args{
			"metric": message.Metric(m), "margin": amount(m, f.Margin), "effect": amount(m, f.SmallestEffect),
			"date": message.Date(f.VerdictOn), "days": message.Count("count.days", f.WindowDays),
		})
	}
	text := s.say("forecast.lead", args{"date": message.Date(f.TrafficThrough), "then": then})
	if f.Measurable && f.Randomised {
		text += " " + s.say("forecast.randomised", nil)
	}
	return text
}

// amount says a size in a metric's unit, with no more digits than a forecast is good for.
func amount(m model.Metric, size float64) message.Phrase {
	switch {
	case size < 1:
		return message.Amount(m, math.Round(100*size)/100)
	case m.Count:
		return message.Amount(m, math.Round(size))
	}
	return message.Amount(m, tenths(size))
}
