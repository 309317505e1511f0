// Package scorecard sorts stored edits and proposals by skill, and has each skill scored.
package scorecard

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
)

// A Card gathers the edits and proposals of one site or of many.
type Card struct {
	lines map[key]*line
	sites []string
}

// Effects on two different rates are never pooled.
type key struct {
	skill string
	rate  model.Metric
}

type line struct {
	key
	about     model.Skill
	language  string
	edits     []store.Edit
	estimates []model.SkillEstimate // from all its edits, on each site
	looks     []model.SkillEstimate
	others    []model.SkillEstimate // of other people's changes, on those sites
	proposals model.ProposalCounts
}

// A Site is one site's part of a card.
type Site struct {
	Name      string
	Language  string
	Catalog   model.Catalog
	Edits     []store.Edit // oldest first
	Estimates []model.SkillEstimate
	Proposals []model.Proposal // with their State set
}

// Basis names the verdicts that a site's estimates are made from. Estimates with another basis are out of date.
func Basis(edits []store.Edit) string {
	parts := []string{strconv.Itoa(judge.Method)}
	for _, e := range edits {
		if judge.Counts(e.Edit) {
			parts = append(parts, e.Basis())
		}
	}
	return model.NewID(parts...)
}

// Add puts a site's edits and proposals on the card. Edits with no skill stay off it.
func (c *Card) Add(site Site) {
	c.sites = append(c.sites, site.Name)
	// A skill's proposals go with the goal of its latest edit or, if it has none, of the site's.
	var latest model.Metric
	goals := map[string]model.Metric{}
	for _, e := range site.Edits {
		latest, goals[e.Skill] = e.Metric, e.Metric
		if e.Skill != "" {
			l := c.line(site, key{e.Skill, e.Metric})
			l.edits = append(l.edits, e)
		}
	}
	compared := map[model.SkillEstimate][]*line{} // a skill may have several estimates, but is compared with the others once
	for _, e := range site.Estimates {
		l := c.lines[key{e.Skill, e.Metric}]
		switch {
		case l == nil:
		case e.Look > 0:
			l.looks = append(l.looks, e)
		default:
			l.estimates = append(l.estimates, e)
			for _, other := range site.Estimates {
				if other.Skill == "" && other.Metric == e.Metric && other.Series == e.Series && !slices.Contains(compared[other], l) {
					l.others, compared[other] = append(l.others, other), append(compared[other], l)
				}
			}
		}
	}
	for _, p := range site.Proposals {
		goal, ok := goals[p.Skill]
		if !ok {
			goal = latest
		}
		c.line(site, key{p.Skill, goal}).count(p)
	}
}

// Scores returns a score for each skill, by name.
func (c *Card) Scores() []model.Score {
	scores := []model.Score{}
	for _, l := range c.sorted() {
		edits := make([]model.Edit, len(l.edits))
		for i, e := range l.edits {
			edits[i] = e.Edit
		}
		score := judge.Score(edits, l.estimates, l.language)
		score.Others = judge.Yardstick(l.others)
		scores = append(scores, c.describe(l, score))
	}
	return scores
}

// A Finding is a fixed look that found a skill better or worse.
type Finding struct {
	model.Score
	Last store.Edit // the edit that completed the look
}

// Findings returns each skill's first finding, if it has one.
func (c *Card) Findings() (findings []Finding) {
	for _, l := range c.sorted() {
		for _, look := range l.looks {
			last := slices.IndexFunc(l.edits, func(e store.Edit) bool { return e.ID == look.Last })
			if score := judge.Look(look); score.Found() && last >= 0 {
				findings = append(findings, Finding{c.describe(l, score), l.edits[last]})
				break
			}
		}
	}
	return findings
}

func (c *Card) line(site Site, k key) *line {
	if c.lines == nil {
		c.lines = map[key]*line{}
	}
	if c.lines[k] == nil {
		c.lines[k] = &line{key: k, about: site.Catalog.Find(k.skill), language: site.Language}
	}
	return c.lines[k]
}

func (c *Card) sorted() []*line {
	return slices.SortedFunc(maps.Values(c.lines), func(a, b *line) int {
		return cmp.Or(cmp.Compare(a.skill, b.skill), cmp.Compare(a.rate.Name, b.rate.Name))
	})
}

func (c *Card) describe(l *line, s model.Score) model.Score {
	s.Skill, s.Metric, s.Proposals = l.skill, l.rate, l.proposals
	for _, e := range l.edits {
		s.Edits.Add(e.Verdict)
	}
	s.DisplayName, s.Description, s.Audit = l.about.DisplayName, l.about.Describe(l.language), l.about.Audit()
	if len(c.sites) == 1 {
		s.Site = c.sites[0]
	}
	return s
}

func (l *line) count(p model.Proposal) {
	switch p.State {
	case model.ProposalOpen:
		l.proposals.Open++
	case model.ProposalLanded:
		l.proposals.Landed++
	case model.ProposalExpired:
		l.proposals.Expired++
	}
	if p.Reverted {
		l.proposals.Reverted++
	}
}
