package site

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"afterword/gitwatch"
	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/store"
)

// recentDays is how far back changes count as recent, for the hint that none is an edit.
const recentDays = 90

// HowToGetEdits is the advice for a site whose changes name no skill.
const HowToGetEdits = "To get edits, put a `Skill: NAME` line in commit messages (or, with a forge under notify, in pull requests' descriptions), " +
	"add `attribute` rules, or measure every change with `afterword backfill --all-commits`"

// regroup turns the attributed history into edits.
func (u *Update) regroup(ctx context.Context) error {
	material := materialChanges(u.Pages)
	releaseImmaterial(u.Commits, material)
	withdrawn, err := u.db.WithdrawnEdits(ctx, u.Name)
	if err != nil {
		return err
	}
	stored := slices.Concat(u.Edits, withdrawn)
	grouping := gitwatch.Grouping{
		Site: u.Name, Zone: u.Zone, DeployDelay: u.settings.DeployDelay,
		Proposals: u.history.proposals, Stored: make(map[string]model.Edit, len(stored)),
	}
	for _, e := range stored {
		grouping.Stored[e.ID] = e.Edit
	}
	if days := unlabelledDays(u.settings, u.opts); days != nil {
		grouping.Unlabelled = func(c *model.Change) bool { return material[c] && days.Contains(u.landingDay(c.Arrived)) }
	}
	live := gitwatch.Group(u.Commits, grouping)
	u.noteOwners()
	u.noteProposals(live)
	u.hintAtLabels(material, live)
	u.reconcile(live, stored)
	return nil
}

// materialChanges returns the changes that altered what a reader sees on some page.
// Creating a page is not among them: with no past, it could never be measured.
func materialChanges(pages []model.Page) map[*model.Change]bool {
	material := map[*model.Change]bool{}
	for _, page := range pages {
		for _, event := range page.Events[1:] {
			if event.Material && event.URL != "" {
				material[event.Change] = true
			}
		}
	}
	return material
}

// releaseImmaterial frees the unlabelled changes that became edits only under an earlier, wrong page mapping.
func releaseImmaterial(commits []model.Commit, material map[*model.Change]bool) {
	for _, c := range commits {
		for i := range c.Changes {
			if change := &c.Changes[i]; change.Claim.Skill == "" && !material[change] {
				change.Edit = ""
			}
		}
	}
}

// noteOwners finds the stored commits whose changes have passed to another skill or edit.
func (u *Update) noteOwners() {
	u.changes.History = &store.HistoryUpdate{Commits: u.Commits, Kept: u.history.kept}
	u.inputs.regrouped = map[string]bool{}
	for i, stored := range u.history.owners {
		c := u.Commits[i]
		if slices.Equal(owners(c), stored) {
			continue
		}
		if i < u.history.kept { // the others are written anyway
			u.changes.History.Revised = append(u.changes.History.Revised, i)
		}
		for j, was := range stored {
			u.inputs.history.add(u.landingDay(c.Changes[j].Arrived))
			u.inputs.regrouped[was.edit] = u.inputs.regrouped[was.edit] || was.edit != c.Changes[j].Edit
		}
	}
}

func (u *Update) hintAtLabels(material map[*model.Change]bool, live []model.Edit) {
	since := u.Now.AddDate(0, 0, -recentDays)
	if unlabelledDays(u.settings, u.opts) != nil || slices.ContainsFunc(live, func(e model.Edit) bool { return e.Landed.After(since) }) {
		return
	}
	for change := range material {
		if len(live) == 0 || change.Arrived.After(since) {
			u.Notes = append(u.Notes, "pages have changed, but the changes name no skill. "+HowToGetEdits)
			return
		}
	}
}

// reconcile makes the live edits the site's edits. A stored one keeps its verdict,
// even while it is withdrawn, since a branch that was rewound may come back.
func (u *Update) reconcile(live []model.Edit, stored []store.Edit) {
	unmatched := make(map[string]store.Edit, len(stored))
	for _, e := range stored {
		unmatched[e.ID] = e
	}
	u.Edits = make([]store.Edit, len(live))
	for i, e := range live {
		row, known := unmatched[e.ID]
		delete(unmatched, e.ID)
		if !known {
			row = u.newEdit(e)
		}
		e.Landed, e.Audit, e.Verdict = e.Landed.UTC(), u.Catalog.Find(e.Skill).Audit(), row.Verdict
		u.changed[e.ID] = row.Withdrawn || !reflect.DeepEqual(e, row.Edit)
		u.inputs.regrouped[e.ID] = u.inputs.regrouped[e.ID] || u.changed[e.ID] && row.Outcome == model.Waiting
		row.Edit, row.Withdrawn = e, false
		u.Edits[i] = row
	}
	slices.SortFunc(u.Edits, store.CompareEdits)
	for _, e := range stored {
		if _, gone := unmatched[e.ID]; gone && !e.Withdrawn {
			e.Withdrawn = true
			u.changes.Edits = append(u.changes.Edits, e)
			u.Notes = append(u.Notes, fmt.Sprintf("edit %s is withdrawn: its changes are gone, or belong to another edit", e.ID))
		}
	}
}

// newEdit returns the row that an edit starts with.
func (u *Update) newEdit(e model.Edit) store.Edit {
	row := store.Edit{Due: DueNow}
	row.Verdict = model.Verdict{Pages: []string{}, Outcome: model.Waiting, Reason: model.NotJudged, Metric: u.Progress.Rules.GoalOf(e.Skill),
		Explanation: message.Meaning(model.NotJudged).In(u.Language)}
	switch asked := e.Attribution == model.ByProposal || e.Attribution == model.ByHost; {
	case asked: // someone is waiting for its result, however old
	case u.settingsChanged(), e.Attribution == model.ByAgent && !u.before.Progress.Agents:
		row.HistoryEnds = u.Today()
	case !e.Landed.Before(u.Landing(u.before.Progress.Known)): // its commits are new
	case u.newlyDescribed(e): // an outage of the forge only delays news
		row.HistoryEnds = max(u.Progress.Lookups.Since, u.Today()-newsLife)
	default: // earlier passes saw its commits, and made no edit of them
		row.HistoryEnds = u.Day(u.before.LastPass)
	}
	return row
}
