package query

import (
	"errors"
	"fmt"
	"slices"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/store"
)

// maxFilterText is longer than any page's address or any thread.
const maxFilterText = 4000

// An EditFilter narrows a list of edits. A blank field lets every edit through.
type EditFilter struct {
	model.Days                 // of landing, in each site's zone
	Skill      string          // in any spelling that a commit could use
	Page       string          // its path or its whole URL
	Verdicts   []model.Outcome // any of these
	Thread     string
	Proposal   string // its ID
}

// check returns the filter with its texts spelt as they are stored, or says what is wrong with it.
func (f EditFilter) check() (_ EditFilter, err error) {
	if f.Until != 0 && f.Until < f.Since {
		return f, errors.New("until is before since")
	}
	if max(len(f.Page), len(f.Thread)) > maxFilterText {
		return f, fmt.Errorf("a page or a thread has at most %d bytes", maxFilterText)
	}
	for _, verdict := range f.Verdicts {
		if !slices.Contains(model.Outcomes, verdict) {
			return f, fmt.Errorf("the verdict %.50q is not one of %v", verdict, model.Outcomes)
		}
	}
	if f.Page != "" {
		f.Page = model.PagePath(f.Page)
	}
	if f.Skill != "" {
		f.Skill, err = gitwatch.SkillName(f.Skill)
	}
	return f, err
}

// matches checks all but the days, which are the ends of the filter's stretch.
func (f EditFilter) matches(e model.Edit) bool {
	return allows(f.Skill, e.Skill) && allows(f.Thread, e.Thread) &&
		(f.Page == "" || slices.Contains(e.Pages, f.Page)) &&
		(f.Proposal == "" || model.Claim{Proposal: e.Proposal}.Holds(f.Proposal)) &&
		(len(f.Verdicts) == 0 || slices.Contains(f.Verdicts, e.Outcome))
}

// stretch returns the rows among which a site's matching edits are.
func (f EditFilter) stretch(site store.Site) store.Stretch {
	s := store.Stretch{Mentions: []string{f.Skill, f.Page, f.Thread, f.Proposal}}
	if f.Since != 0 {
		s.After.Time = f.Since.Start(site.Zone)
	}
	if f.Until != 0 {
		s.Before = (f.Until + 1).Start(site.Zone)
	}
	if len(f.Verdicts) == 1 && f.Verdicts[0] != model.Waiting { // as at an earlier time, any edit may be waiting
		s.Mentions = append(s.Mentions, string(f.Verdicts[0]))
	}
	return s
}

// A ProposalFilter narrows a list of proposals. A blank field lets every proposal through.
type ProposalFilter struct {
	Skill  string
	Thread string
	State  model.ProposalState
}

// check is as for an EditFilter.
func (f ProposalFilter) check() (ProposalFilter, error) {
	if f.State != "" && !slices.Contains(model.ProposalStates, f.State) {
		return f, fmt.Errorf("the state %.50q is not one of %v", f.State, model.ProposalStates)
	}
	shared, err := EditFilter{Skill: f.Skill, Thread: f.Thread}.check()
	f.Skill = shared.Skill
	return f, err
}

func (f ProposalFilter) matches(p model.Proposal) bool {
	return allows(f.Skill, p.Skill) && allows(f.Thread, p.Thread) && allows(f.State, p.State)
}

func allows[T ~string](wanted, value T) bool { return wanted == "" || wanted == value }
