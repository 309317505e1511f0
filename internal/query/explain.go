package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/wire"
)

// A Detail is one edit or commit, with all that a sceptic would ask for.
type Detail struct {
	model.Edit
	DisplayName string
	Description string
	// Stored is false where the verdict was worked out for this question alone.
	Stored bool
	// Exploratory marks a window that the asker chose. Trying windows until one
	// shows an effect manufactures findings, so it is no verdict to act on.
	Exploratory bool
	Text        string // the message, for a measurement
	Evidence    model.Evidence
	FollowUps   []model.FollowUp
	OtherEdits  []string // that the same commit is part of

	Zone  *time.Location
	Links model.Links
}

// Public returns the detail's public form.
func (d Detail) Public() wire.Detail {
	return wire.Detail{
		ListedEdit: Listed{Edit: d.Edit, DisplayName: d.DisplayName, Description: d.Description, Links: d.Links}.Public(),
		Stored:     d.Stored, Exploratory: d.Exploratory, Text: d.Text,
		Evidence: wire.NewEvidence(d.Evidence), FollowUps: wire.List(d.FollowUps, wire.NewFollowUp), OtherEdits: d.OtherEdits,
	}
}

// A match is what a reference names on one site: a commit, its edits, or both.
type match struct {
	row     store.Site
	commit  *model.Commit
	edits   []store.Edit
	current *site.Site // set if the commit is newer than the last pass
}

// Explain finds an edit by its ID, or any commit by its hash, whole or abbreviated, on the named
// sites or, given nil, on all. A window of 0 is the usual rule.
func (s Service) Explain(ctx context.Context, sites []string, ref string, window int) (Detail, error) {
	ref, err := model.ParseHash(ref)
	if err == nil && window != 0 {
		err = judge.CheckWindow(window)
	}
	if err != nil {
		return Detail{}, fmt.Errorf("%w: %w", ErrBadQuestion, err)
	}
	matches, err := s.findStored(ctx, sites, ref)
	if err == nil && len(matches) == 0 && len(sites) <= 1 {
		matches, err = s.findUnstored(ctx, sites, ref)
	}
	switch {
	case err != nil:
		return Detail{}, err
	case len(matches) == 0:
		return Detail{}, fmt.Errorf("%s: %w among the edits, or the commits of the published branch", ref, store.ErrNotFound)
	case len(matches) > 1:
		return Detail{}, fmt.Errorf("%w: %s matches %d edits or commits; give more digits, or the site", ErrBadQuestion, ref, len(matches))
	}
	return s.detail(ctx, matches[0], window)
}

func (s Service) findStored(ctx context.Context, sites []string, ref string) (matches []match, err error) {
	rows, err := s.rows(ctx, sites)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		edits, err := s.DB.FindEdits(ctx, row.Name, ref)
		if err != nil {
			return nil, err
		}
		for _, e := range edits {
			matches = append(matches, match{row: row, edits: []store.Edit{e}})
		}
		commits, err := s.DB.FindCommits(ctx, row.Name, ref)
		if err != nil {
			return nil, err
		}
		for _, c := range commits {
			m := match{row: row, commit: &c}
			for _, id := range editIDs(c) {
				if edits, err = s.DB.FindEdits(ctx, row.Name, id); err != nil {
					return nil, err
				}
				m.edits = append(m.edits, edits...)
			}
			matches = append(matches, m)
		}
	}
	return matches, nil
}

// editIDs returns the edits that a commit is part of, those of skills first.
func editIDs(c model.Commit) (ids []string) {
	for _, change := range c.Changes {
		switch {
		case change.Edit == "" || slices.Contains(ids, change.Edit):
		case change.Claim.Skill == "":
			ids = append(ids, change.Edit)
		default:
			ids = slices.Insert(ids, 0, change.Edit)
		}
	}
	return ids
}

// findUnstored looks in the repository itself, for a commit that no pass has seen.
func (s Service) findUnstored(ctx context.Context, sites []string, ref string) (matches []match, err error) {
	current, err := s.current(ctx, sites, site.Options{})
	if errors.Is(err, config.ErrUnknownSite) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for _, c := range current.Commits {
		if c.Has(ref) {
			m := match{row: current.Site, commit: &c, current: current}
			for _, id := range editIDs(c) {
				m.edits = append(m.edits, current.Edits[slices.IndexFunc(current.Edits, func(e store.Edit) bool { return e.ID == id })])
			}
			matches = append(matches, m)
		}
	}
	return matches, nil
}

func (s Service) detail(ctx context.Context, m match, window int) (d Detail, err error) {
	d.Zone, d.Links = m.row.Zone, m.row.Links
	edits := s.visible(m.edits, m.row)
	if len(edits) > 0 {
		d.Edit = edits[0].Edit
		for _, other := range edits[1:] {
			d.OtherEdits = append(d.OtherEdits, other.ID)
		}
	}
	d.Stored = d.ID != "" && m.current == nil && (window == 0 || window == d.WindowDays && d.Outcome != model.Waiting)
	d.Exploratory = !d.Stored && window != 0
	switch {
	case d.Stored:
		err = s.addStored(ctx, &d)
	case d.ID == "" && m.commit == nil:
		err = fmt.Errorf("that edit is %w: it had not landed yet", store.ErrNotFound)
	default:
		err = s.addFresh(ctx, &d, m, window)
	}
	if err != nil {
		return d, err
	}
	catalog, err := s.DB.Skills(ctx, m.row.Name)
	skill := catalog.Find(d.Skill)
	d.DisplayName, d.Description = skill.DisplayName, skill.Describe(m.row.Language)
	d.Text = message.Text(model.News{At: s.Time(d.Zone), Language: m.row.Language, Edit: &d.Edit, CommitURL: m.row.CommitURL, Links: d.Links})
	return d, err
}

func (s Service) addStored(ctx context.Context, d *Detail) (err error) {
	if d.Evidence, err = s.Evidence(ctx, d.Edit); err != nil {
		return err
	}
	d.FollowUps, err = s.DB.FollowUpsAbout(ctx, d.Site, d.ID)
	return err
}

// addFresh judges an edit over another window, one that no pass has seen, or a commit that is no edit.
func (s Service) addFresh(ctx context.Context, d *Detail, m match, window int) (err error) {
	loaded := m.current
	if loaded == nil {
		loaded, err = s.Stored(ctx, m.row.Name, func(st site.State) model.Days { return st.DaysAround(m.subject(st, *d).Landed) })
		if err != nil {
			return err
		}
	}
	d.Edit = m.subject(loaded.State, *d)
	var j model.Judgement
	if d.ID != "" {
		j, err = loaded.Judge().Edit(ctx, loaded.Goal(d.Edit), d.Edit, window)
	} else {
		j, err = loaded.Judge().Commit(ctx, loaded.Goal(d.Edit), m.commit.Hash, d.Landed, window)
	}
	d.Verdict, d.Evidence = j.Verdict, j.Evidence
	return err
}

// subject returns what a detail is about: its edit or, if it has none, the commit.
func (m match) subject(st site.State, d Detail) model.Edit {
	if d.ID != "" {
		return d.Edit
	}
	return describeCommit(st, *m.commit)
}

// describeCommit returns a commit in the form of an edit, with no ID and no verdict.
func describeCommit(st site.State, c model.Commit) model.Edit {
	e := model.Edit{Site: st.Name, Commits: []string{c.Hash}, Landed: st.Landing(c.Time), Subject: c.Subject()}
	if len(c.Changes) > 0 {
		first := c.Changes[0]
		e.Landed = st.Landing(first.Arrived)
		if !slices.ContainsFunc(c.Changes, func(other model.Change) bool { return other.Claim.Skill != first.Claim.Skill }) {
			e.Skill, e.Attribution = first.Claim.Skill, first.Claim.By
		}
	}
	return e
}
