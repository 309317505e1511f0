package judge

import (
	"context"
	"slices"

	"afterword/internal/model"
)

// Preview says what would follow from an edit that is the site's last change, and has only just landed.
func (o *Outlook) Preview(ctx context.Context, edit, skill string) (p model.Preview, err error) {
	t := o.newTrial(o.byEdit[edit])
	t.owns = func(e *event) bool { return e.Change.Edit == edit }
	t.skill, p.Skill = skill, skill
	for _, touched := range t.touched {
		url, _ := t.ownChange(touched)
		p.Pages = append(p.Pages, url)
		for i := range touched.events {
			if other := &touched.events[i]; !t.owns(other) && o.open(other) && o.blurs(t, touched, other) {
				p.Disturbs = append(p.Disturbs, other.Change.Edit)
			}
		}
		for _, h := range o.holdOuts {
			own := h.first != nil && t.owns(h.first)
			if !slices.Contains(h.held, touched) || !own && !o.holds(h) {
				continue
			}
			if p.HeldOut = append(p.HeldOut, url); h.first != nil && !own && t.sizeOn(touched).material {
				p.Disturbs = append(p.Disturbs, h.first.Change.Edit)
			}
		}
	}
	for _, list := range []*[]string{&p.Pages, &p.Disturbs, &p.HeldOut} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	// An edit with no skill is only its material changes. One that has none is asked about as a skill's.
	material := slices.DeleteFunc(slices.Clone(t.touched), func(p *page) bool { return !t.sizeOn(p).material })
	if skill == "" && len(material) > 0 {
		t.touched = material
	}
	p.Forecast, err = o.forecast(ctx, t)
	return p, err
}

// blurs reports whether a trial's change to a page would be a rival to an earlier edit's, by that edit's own rule.
func (o *Outlook) blurs(t *trial, p *page, earlier *event) bool {
	theirs := trial{Site: o.Site, landing: earlier.day, horizon: o.landing, skill: earlier.Change.Claim.Skill}
	theirs.owns = func(e *event) bool { return e.Change.Edit == earlier.Change.Edit }
	return slices.ContainsFunc(theirs.rivals(p), t.owns)
}

// PlannedBy returns the skill whose hold-out awaits a change to all of an edit's pages, or nothing if none does.
func (o *Outlook) PlannedBy(edit string) string {
	for _, h := range o.holdOuts {
		if h.first == nil && h.Awaits(o.now) && len(without(h.toEdit, o.byEdit[edit])) == 0 {
			return h.Skill
		}
	}
	return ""
}
