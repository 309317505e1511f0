package judge

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"afterword/internal/model"
	"afterword/internal/parallel"
	"afterword/stats"
)

// looks are the counts of edits at which a skill's verdict may be announced. They share stats.Alpha.
var looks = []int{10, 20, 40, 80}

// maxScoreDays is how far back from the last window a score reaches. It bounds a fit, which has a term for each week.
const maxScoreDays = 5 * 365

// Counts reports whether an edit's verdict lets it count towards its skill's score: it is
// final, and nothing but thin traffic or other changes stood in the way of a measurement.
func Counts(e model.Edit) bool {
	return e.Skill != "" && (e.Outcome.Measured() || thinOrCrowded(e.Reason))
}

func thinOrCrowded(r model.Reason) bool {
	return r == model.TooFewVisits || r == model.TooNoisy || r == model.ChangedAgain
}

// A scoredEdit is an edit that counts, with the material changes of it that do.
type scoredEdit struct {
	*model.Edit
	landing, end model.Day
	events       []*event
}

// Skills estimates the mean step of each skill's material changes, and of other people's over the same
// days, from one fit. It adds each fixed look that a skill's edits have reached, up to the first that
// found an effect. Those that are among the known ones, and still of the same edits, are not fitted again.
// Only the days up to the end of the edits' last window are read, so later ones alter nothing.
func (s *Site) Skills(ctx context.Context, edits []model.Edit, known []model.SkillEstimate) ([]model.SkillEstimate, error) {
	scored := s.scoredEdits(edits)
	estimates := randomisedEstimates(scored)
	if scored = slices.DeleteFunc(scored, func(e scoredEdit) bool { return e.Randomised }); len(scored) == 0 {
		return estimates, nil
	}
	bySkill := groupBySkill(scored)
	skills := slices.Sorted(maps.Keys(bySkill))
	fitted := make([][]model.SkillEstimate, 1+len(skills))
	err := parallel.Each(ctx, len(fitted), func(i int) (err error) {
		if i == 0 {
			fitted[i], err = s.estimate(ctx, scored, true)
		} else {
			fitted[i], err = s.takeLooks(ctx, bySkill[skills[i-1]], known)
		}
		return err
	})
	return append(estimates, slices.Concat(fitted...)...), err
}

func (s *Site) takeLooks(ctx context.Context, edits []scoredEdit, known []model.SkillEstimate) (taken []model.SkillEstimate, err error) {
	for _, n := range looks {
		if n > len(edits) {
			break
		}
		basis := basisOf(edits[:n])
		look := slices.DeleteFunc(slices.Clone(known), func(e model.SkillEstimate) bool { return e.Look != n || e.Basis != basis })
		if len(look) == 0 {
			if look, err = s.estimate(ctx, edits[:n], false); err != nil {
				return nil, err
			}
		}
		for _, e := range look {
			e.Look, e.Basis = n, basis
			taken = append(taken, e)
		}
		if len(look) > 0 && Look(look[0]).Found() {
			break
		}
	}
	return taken, nil
}

// basisOf names some edits with their verdicts' counts, which a correction to their traffic or history alters.
func basisOf(edits []scoredEdit) string {
	var parts []string
	for _, e := range edits {
		parts = append(parts, e.Basis())
	}
	return model.NewID(parts...)
}

// scoredEdits returns the edits that count and changed a page materially, in the order in which their windows ended.
// One that was refused at once has no window. It takes the shortest, and counts once another edit's has ended as late.
func (s *Site) scoredEdits(edits []model.Edit) (scored []scoredEdit) {
	var closed model.Day
	for i := range edits {
		if e := &edits[i]; Counts(*e) && e.Metric == s.settings.Metric {
			landing := model.DayOf(e.Landed, s.settings.Zone)
			if events := s.scoredEvents(e); len(events) > 0 {
				scored = append(scored, scoredEdit{e, landing, landing + model.Day(cmp.Or(e.WindowDays, windows[0])), events})
				if e.WindowDays > 0 {
					closed = max(closed, landing+model.Day(e.WindowDays))
				}
			}
		}
	}
	scored = slices.DeleteFunc(scored, func(e scoredEdit) bool { return e.end > closed })
	slices.SortFunc(scored, func(a, b scoredEdit) int { return cmp.Or(cmp.Compare(a.end, b.end), cmp.Compare(a.ID, b.ID)) })
	bySkill := groupBySkill(scored)
	if len(bySkill) > stats.MaxAuthors { // keep the busiest
		ranked := slices.SortedFunc(maps.Keys(bySkill), func(a, b string) int { return cmp.Or(len(bySkill[b])-len(bySkill[a]), cmp.Compare(a, b)) })
		for _, skill := range ranked[stats.MaxAuthors:] {
			delete(bySkill, skill)
		}
	}
	return slices.DeleteFunc(scored, func(e scoredEdit) bool { return bySkill[e.Skill] == nil })
}

func groupBySkill(edits []scoredEdit) map[string][]scoredEdit {
	bySkill := map[string][]scoredEdit{}
	for _, e := range edits {
		bySkill[e.Skill] = append(bySkill[e.Skill], e)
	}
	return bySkill
}

// scoredEvents returns an edit's material changes, less those that are partly someone else's,
// and those to pages that were left out for more than being quiet or crowded.
func (s *Site) scoredEvents(edit *model.Edit) (events []*event) {
	excluded := map[string]bool{}
	for _, p := range edit.LeftOut {
		excluded[p.Page] = !thinOrCrowded(p.Reason)
	}
	for _, p := range s.byEdit[edit.ID] {
		for i := range p.events {
			if e := &p.events[i]; e.Change.Edit == edit.ID && e.rewrites() && !e.Change.Claim.Mixed && !excluded[e.url] {
				events = append(events, e)
			}
		}
	}
	return events
}

// rewrites reports whether a change is material, to a page that was published before and after.
func (e *event) rewrites() bool { return e.Material && e.url != "" && e.wasURL != "" }

// estimate fits the model over the days of some edits, which are in the order of their windows' ends.
func (s *Site) estimate(ctx context.Context, edits []scoredEdit, withOthers bool) ([]model.SkillEstimate, error) {
	through := edits[len(edits)-1].end
	edits = slices.DeleteFunc(slices.Clone(edits), func(e scoredEdit) bool { return e.landing < through-maxScoreDays })
	first := slices.MinFunc(edits, func(a, b scoredEdit) int { return cmp.Compare(a.landing, b.landing) }).landing
	days := s.daysIn(first-Lookback, through)
	if len(days) == 0 {
		return nil, nil
	}
	from, counted := days[0].day, map[*event]bool{}
	for _, e := range edits {
		for _, ev := range e.events {
			counted[ev] = true
		}
	}
	byOthers := func(e *event) bool {
		return withOthers && e.Change.Claim.Skill == "" && e.rewrites() && from+minHistory <= e.day && e.day+minAfter <= through
	}
	withSteps := func(p *page) stats.Page {
		page := p.over(from, through)
		for _, e := range p.material {
			if from <= e.day && e.day <= through {
				page.Steps = addStep(page.Steps, scoreStep(e, counted[e] || byOthers(e)))
			}
		}
		page.Steps = p.withStubStep(page.Steps, from, through)
		return page
	}
	var pages []stats.Page
	var others []*page
	visits := make([]int, len(s.pages))
	for _, p := range s.pages {
		counts := p.over(from, through).Counts
		if len(counts) > 0 && slices.ContainsFunc(p.material, func(e *event) bool { return counted[e] }) {
			pages = append(pages, withSteps(p))
		} else if visits[p.index] = tally(counts).Visits; visits[p.index] >= minPageVisits {
			others = append(others, p)
		}
	}
	for _, p := range stats.Sample(busiestFirst(others, func(p *page) int { return visits[p.index] }), stats.MaxControls) {
		pages = append(pages, withSteps(p))
	}
	means, err := stats.Score(ctx, s.metric(usualWait), pages, int32(from), int32(through))
	var estimates []model.SkillEstimate
	bySkill := groupBySkill(edits)
	for _, skill := range slices.Sorted(maps.Keys(means)) {
		m := means[skill]
		estimate := model.SkillEstimate{Skill: skill, Metric: s.settings.Metric, Edits: m.Edits, Effect: points(m.Effect), Variance: points(points(m.Variance)), Scale: m.Scale}
		for _, e := range bySkill[skill] {
			if estimate.Visits += e.Visits; e.WindowDays > 0 || estimate.Last == "" {
				estimate.Last = e.ID
			}
		}
		estimates = append(estimates, estimate)
	}
	return estimates, err
}

// scoreStep returns an event as the scorecard's step. Other people's changes of one day
// are one edit, whether or not all_commits makes edits of them.
func scoreStep(e *event, scored bool) stats.Step {
	step := stats.Step{Day: int32(e.day), Author: e.Change.Claim.Skill, Edit: e.Change.Edit, Scored: scored}
	if step.Author == "" || step.Edit == "" {
		step.Edit = e.day.String()
	}
	return step
}

// over returns a page's counts in from..through, up to its removal if that is how the days end.
func (p *page) over(from, through model.Day) stats.Page {
	born, gone, isLaunch := forever, forever, false
	for _, e := range p.material {
		switch {
		case e.day > through:
		case e.url != "":
			isLaunch = isLaunch || e.day < born && e.isLaunch
			born, gone = min(born, e.day), forever
		case e.wasURL != "":
			gone = e.day
		}
	}
	if from, through = max(from, born), min(through, gone-1); from > through {
		return stats.Page{}
	}
	return stats.Page{From: int32(from), Through: int32(through), New: isLaunch && from == born, Counts: p.between(from, through)}
}
