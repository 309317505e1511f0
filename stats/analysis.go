package stats

import (
	"context"
	"slices"
)

// An Analysis is a study with its model fitted, and with nothing yet read of how the
// edited pages bounced in the window. So a window can be chosen by it without peeking.
type Analysis struct {
	Pages   []Admission // of the study's edited pages
	Planned Estimate    // the error that the result is expected to have; zero if no page was admitted
	Scale   float64     // Kind.Scale, at the edited pages' level

	study            Study
	panel            *panel
	model            *model
	edited, controls []*series
	base             *normal // the controls' equations
	sections         int     // how many the controls have
	siteMove         float64 // as the controls alone show it
	share, growth    float64 // of the edited pages' visits and the controls'
}

// Analyze fits the model to a study.
func Analyze(ctx context.Context, s Study) (*Analysis, error) {
	p := newPanel(s.Metric, s.Edited, slices.Concat(s.HeldOut, s.Controls), s.Landing, History, s.Window)
	p.recent = History - 7*recentWeeks
	a := &Analysis{study: s, panel: p, model: newModel(s.Kind, p.days/7)}
	a.screen()
	if a.arrange(); len(a.edited) == 0 {
		return a, ctx.Err()
	}
	held := a.setAside()
	arms, known, reference := slices.Concat(a.edited, held), slices.Clone(a.controls), a.controls
	for _, s := range arms {
		known = append(known, s.past())
	}
	if len(s.HeldOut) > 0 { // the arms may be most of the site
		reference = known
	}
	if err := a.model.fit(ctx, known, reference, History); err != nil {
		return nil, err
	}
	for i, s := range arms {
		s.dispersion = known[len(a.controls)+i].dispersion
	}
	if s.Kind == Counts {
		a.model.addCountTraits(a.edited, slices.Concat(held, a.controls))
	} else {
		a.model.addRateTraits(slices.Concat(arms, a.controls))
	}
	if a.calibrate(arms); len(s.HeldOut) > 0 {
		a.compareWith(held)
	}
	return a, a.plan(ctx)
}

// Close lets the analysis's memory serve another. Its exported fields stay valid, and its methods do not.
func (a *Analysis) Close() { a.panel.close() }

// screen sets aside the days and pages whose visits are not to be read as the pages' own.
func (a *Analysis) screen() {
	p := a.panel
	defer p.skipLag()
	if p.Kind == Counts {
		a.Pages = p.screenCounts()
		return
	}
	volume := p.volume(p.controls)
	a.Pages, a.share = p.screenEdited(volume, p.screenControls(volume))
	a.growth = p.growth(volume)
}

// arrange makes the series and the terms. An author's changes of one day are one change:
// that holds however commits are grouped into edits, and allows for a campaign of small ones.
func (a *Analysis) arrange() {
	type key struct {
		author string
		day    int32
	}
	m, p := a.model, a.panel
	changes, authors := map[key]*change{}, map[string]*author{}
	changeOf := func(s Step) *change {
		if authors[s.Author] == nil {
			if authors[s.Author] = new(author); len(authors) <= maxStudyAuthors {
				authors[s.Author].term = m.newTerm(square(authorMean))
			}
		}
		k := key{s.Author, s.Day}
		if changes[k] == nil {
			changes[k] = m.newChange(s.Day, authors[s.Author])
		}
		return changes[k]
	}
	link := p.fitLink()
	for _, r := range p.edited {
		s := p.newSeries(r, link, changeOf)
		if a.Pages[r.index].Confounded = !s.straddles(); s.straddles() {
			a.edited = append(a.edited, s)
		}
		for _, k := range s.shocks {
			k.change.nearness = History + 1 - max(k.change.day-History, History-k.change.day)
			if k.at == s.landing { // no day tells it from the edit
				k.change.least = square(sameDayStep)
			}
		}
	}
	for _, r := range p.controls {
		if s := p.newSeries(r, link, changeOf); s.straddles() {
			a.controls = append(a.controls, s)
		}
	}
	a.Scale = p.Kind.Scale(levelOf(a.edited))
	all := slices.Concat(a.edited, a.controls)
	m.share(all, maxStudyChanges)
	m.addOwnTerms(a.edited)
	m.ownSettling = m.newTerm(square(ownSettling * p.Kind.settling()))
	if p.slow() {
		m.slowGain = m.newTerm(square(slowGain))
	}
	if p.Kind == Counts && len(a.study.HeldOut) == 0 {
		m.season, m.volume = m.newTerm(square(ownSeason)), p.logVolume()
	}
	m.effect, m.trend, m.sections = m.newTerm(0), m.newTerm(0), map[string]int{}
	for _, s := range all {
		if _, ok := m.sections[s.section]; !ok && len(m.sections) < maxStudySections {
			m.sections[s.section] = m.newTerm(0)
		}
	}
}

// calibrate reads the controls as placebos, and widens the model of the edited and held-out pages by what they show.
func (a *Analysis) calibrate(arms []*series) {
	m, placebos := a.model, make([]placebo, len(a.controls))
	for i, s := range a.controls {
		placebos[i] = m.placebo(s)
	}
	variance, common, sections := m.sectionVariance(placebos)
	for _, term := range m.sections {
		m.priors[term] = variance
	}
	a.sections = sections
	for _, s := range arms {
		s.dispersion *= inflation(placebos, common, m.placebo(s).variance)
	}
}

// plan sets the planned error, by estimating the effect on edited pages that only follow the site.
func (a *Analysis) plan(ctx context.Context) error {
	m := a.model
	m.priors[m.effect], a.base = flat, newNormal(len(m.priors))
	if err := m.equations(ctx, a.base, a.controls, false); err != nil {
		return err
	}
	if err := m.fitCrawler(a.base); err != nil {
		return err
	}
	masked := make([]*series, len(a.edited))
	for i, s := range a.edited {
		masked[i] = s.masked(m.site)
	}
	c, err := a.compare(ctx, masked)
	if err != nil {
		return err
	}
	a.siteMove = c.site.value
	a.Planned = a.estimate(c)
	a.Planned.Effect = 0
	return nil
}

// Projected returns the error to expect of a longer window, if visits go on as they have and nothing else changes.
func (a *Analysis) Projected(ctx context.Context, window int) (Estimate, error) {
	longer, from, until := *a, len(a.model.weeks), (History+window)/7
	longer.model = a.model.extended(until)
	extend := func(list []*series) []*series {
		list = slices.Clone(list)
		for i, s := range list {
			list[i] = s.extended(History/7, from, until)
		}
		return list
	}
	longer.base = newNormal(len(longer.model.priors))
	if err := longer.model.equations(ctx, longer.base, extend(a.controls), false); err != nil {
		return Estimate{}, err
	}
	c, err := longer.compare(ctx, extend(a.edited))
	if err != nil {
		return Estimate{}, err
	}
	e := longer.estimate(c)
	e.Effect = 0
	return e, nil
}
