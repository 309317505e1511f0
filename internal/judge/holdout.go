package judge

import (
	"context"
	"slices"

	"afterword/internal/message"
	"afterword/internal/model"
)

// A holdOut is a stored draw, with its pages and its edit found in the site's history.
type holdOut struct {
	model.HoldOut
	toEdit, held []*page
	unknown      string // one of its URLs that no page had at the draw, as after a change of the site's settings
	first        *event // the first change of its edit; nil until that lands
}

// findHoldOuts matches the settings' hold-outs to the pages.
func (s *Site) findHoldOuts() {
	s.holdOuts = nil
	for _, stored := range s.settings.HoldOuts {
		h, byURL := &holdOut{HoldOut: stored}, s.pagesAround(model.DayOf(stored.Created.Add(s.settings.DeployDelay), s.settings.Zone))
		add := func(arm *[]*page, url string) {
			if p := byURL[url]; p != nil {
				*arm = append(*arm, p)
			} else {
				h.unknown = url
			}
		}
		for _, pair := range stored.Pairs {
			add(&h.toEdit, pair.Edit)
			add(&h.held, pair.HeldOut)
		}
		h.first = s.editOf(h)
		s.holdOuts = append(s.holdOuts, h)
	}
}

// pagesAround returns the pages by the URLs that they had at either end of a day.
func (s *Site) pagesAround(day model.Day) map[string]*page {
	byURL := make(map[string]*page, len(s.pages))
	for _, end := range []model.Day{day - 1, day} {
		for _, p := range s.pages {
			if url, _ := p.address(end); url != "" {
				byURL[url] = p
			}
		}
	}
	return byURL
}

// editOf finds the skill's first edit since the draw that changed one of a hold-out's
// pages materially, or touched all that it was to edit. A passing touch-up does not use the draw up.
func (s *Site) editOf(h *holdOut) (first *event) {
	for _, p := range slices.Concat(h.toEdit, h.held) {
		for i := range p.events {
			e := &p.events[i]
			c := e.Change
			if c.Claim.Skill != h.Skill || c.Edit == "" || !h.Awaits(c.Arrived) || first != nil && !c.Arrived.Before(first.Change.Arrived) {
				continue
			}
			if e.isStep || len(without(h.toEdit, s.byEdit[c.Edit])) == 0 {
				first = e
			}
		}
	}
	return first
}

// without returns the pages that are not among some others.
func without(pages, others []*page) []*page {
	return slices.DeleteFunc(slices.Clone(pages), func(p *page) bool { return slices.Contains(others, p) })
}

// ownHoldOut returns the hold-out that the trial's edit answers, or nil.
func (t *trial) ownHoldOut() *holdOut {
	for _, h := range t.holdOuts {
		if h.first != nil && t.owns(h.first) {
			return h
		}
	}
	return nil
}

// judgeByPlan judges an edit against its held-out pages or, if the plan was not followed, by the usual rule.
// Which it is depends on the repository alone, never on a result.
func (t *trial) judgeByPlan(ctx context.Context, h *holdOut) (j model.Judgement, err error) {
	deviation := t.deviation(h, t.landing)
	if deviation == "" {
		randomised := *t
		randomised.holdOut = h
		if j, err = randomised.judgeAdmitted(ctx); err != nil {
			return j, err
		}
		// An edit that waits has no window yet, and so no last day to look as far as.
		if deviation = t.deviation(h, t.landing+model.Day(j.Verdict.WindowDays)); deviation == "" || j.Verdict.Outcome == model.Waiting {
			j.Verdict.Design = model.Design{Plan: h.ID, Randomised: true}
			return j, nil
		}
	}
	known := j.Completed
	if j, err = t.judgeAdmitted(ctx); j.Completed != 0 {
		j.Completed = max(j.Completed, known)
	}
	j.Verdict.Design = model.Design{Plan: h.ID, Deviation: deviation}
	return j, err
}

// deviation says how a plan had not been followed by a day, or nothing if it had. Other people's changes
// to its pages are none: they fall on either arm alike, and are steps in the model as always.
func (t *trial) deviation(h *holdOut, through model.Day) string {
	if h.unknown != "" {
		return message.Say("plan.unknown_page", args{"page": message.Verbatim(h.unknown)}).In(t.settings.Language)
	}
	for i, p := range h.held {
		for j := range p.events {
			e := &p.events[j]
			bySkill := e.isStep && e.Change.Claim.Skill == h.Skill && !e.Change.Arrived.Before(h.Created) && e.day <= through
			if bySkill || t.owns(e) {
				return message.Say("plan.changed_held_out", args{"page": message.Verbatim(h.Pairs[i].HeldOut)}).In(t.settings.Language)
			}
		}
	}
	// Whoever skips a page chooses, and then the pages are no longer a random half.
	if skipped := without(h.toEdit, t.touched); len(skipped) > 0 {
		example := h.Pairs[slices.Index(h.toEdit, skipped[0])].Edit
		return message.Say("plan.skipped", args{"some": number(len(skipped)), "all": number(len(h.toEdit)), "page": message.Verbatim(example)}).In(t.settings.Language)
	}
	return ""
}

// admitAsDrawn measures just the pages that were drawn, however little the edit did to some of them.
func (t *trial) admitAsDrawn() {
	for i, p := range t.edited {
		switch {
		case !slices.Contains(t.holdOut.toEdit, p.page):
			t.edited[i].leftOut = refuse(model.NotPlanned, "plan.not_planned", args{"plan": message.Verbatim(t.holdOut.ID)})
		case p.leftOut != nil && p.leftOut.reason == model.TouchUp:
			t.edited[i].leftOut = nil
		}
	}
}

// heldOut reports whether a page is one that the trial is judged against, having been held out.
func (t *trial) heldOut(p *page) bool { return t.holdOut != nil && slices.Contains(t.holdOut.held, p) }

// compared returns the untouched pages that the edited ones are set against.
func (w *window) compared() []*span {
	if w.holdOut == nil {
		return w.untouched
	}
	return slices.DeleteFunc(slices.Clone(w.untouched), func(s *span) bool { return !w.heldOut(s.page) })
}

// noHeldOut refuses a window in which most of the held-out pages are gone or silent.
func (w *window) noHeldOut() *refusal {
	if left := len(w.compared()); 2*left <= len(w.holdOut.held) {
		return refuse(model.NoControl, "plan.few_held_out", args{"some": number(left), "all": number(len(w.holdOut.held))})
	}
	return nil
}
