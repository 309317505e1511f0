// Package scorecard sorts stored edits and proposals by skill, and has each skill scored.
package scorecard

import (
	"cmp"
	"maps"
	"slices"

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
	rate  model.Rate
}

type line struct {
	key
	about     model.Skill
	language  string
	trials    []model.Trial
	proposals model.ProposalCounts
}

// A Site is one site's part of a card.
type Site struct {
	Name      string
	Language  string
	Catalog   model.Catalog
	Edits     []store.Edit     // oldest first
	Proposals []model.Proposal // with their State set
}

// Add puts a site's edits and proposals on the card. Edits with no skill stay off it.
func (c *Card) Add(site Site) {
	c.sites = append(c.sites, site.Name)
	var rate model.Rate // proposals go with the rate that the site uses now
	for _, e := range site.Edits {
		rate = e.Rate
		if e.Skill != "" {
			l := c.line(site, key{e.Skill, rate})
			l.trials = append(l.trials, e.Trial())
		}
	}
	for _, p := range site.Proposals {
		c.line(site, key{p.Skill, rate}).count(p)
	}
}

// Scores returns a score for each skill, by name.
func (c *Card) Scores() []model.Score {
	scores := []model.Score{}
	for _, l := range c.sorted() {
		scores = append(scores, c.describe(l, judge.Score(l.trials)))
	}
	return scores
}

// Findings returns the skills that one of the fixed looks found better or worse.
func (c *Card) Findings() []model.Score {
	var scores []model.Score
	for _, l := range c.sorted() {
		if score, found := judge.Look(l.trials); found {
			scores = append(scores, c.describe(l, score))
		}
	}
	return scores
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
	s.Skill, s.Rate, s.Proposals = l.skill, l.rate, l.proposals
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
