package site

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/store"
)

// ErrBadPatch is wrapped when a patch cannot be previewed.
var ErrBadPatch = errors.New("cannot preview the change")

// unlanded names the commit and the edit that a previewed change stands in as.
const unlanded = "preview"

// Plan says which pages a skill should edit next, by its goal.
func (s *Site) Plan(ctx context.Context, r judge.PlanRequest) (model.Plan, error) {
	j := s.Judge()
	outlook, err := j.outlook(r.Skill, j.measuring(ctx))
	if err != nil {
		return model.Plan{}, err
	}
	plan, err := outlook.Plan(ctx, r)
	plan.Site = s.Name
	return plan, err
}

// Preview says what would follow if a skill's patch landed now. With no skill, it is that of the plan that the patch answers, if any.
func (l Loader) Preview(ctx context.Context, settings config.Site, skill, patch string) (model.Preview, error) {
	var changes []model.Change
	s, err := l.current(ctx, settings, Options{}, func(s *Site, repo *gitwatch.Repo) (err error) {
		if changes, err = repo.Apply(s.Commits, patch); err != nil && repo.Err() == nil {
			return fmt.Errorf("%w: %w", ErrBadPatch, err)
		}
		return err
	})
	if err != nil {
		return model.Preview{}, err
	}
	measuring := s.Judge().measuring(ctx) // as things stand without the change
	outlook, err := s.outlookAfter(ctx, changes, skill, measuring)
	if err == nil && skill == "" {
		if skill = outlook.PlannedBy(unlanded); skill != "" {
			outlook, err = s.outlookAfter(ctx, changes, skill, measuring)
		}
	}
	if err != nil {
		return model.Preview{}, err
	}
	preview, err := outlook.Preview(ctx, unlanded, skill)
	preview.Site = s.Name
	return preview, err
}

// outlookAfter looks ahead from a copy of the site on which a skill's changes have just landed.
func (s *Site) outlookAfter(ctx context.Context, changes []model.Change, skill string, measuring func(string) bool) (*judge.Outlook, error) {
	for i := range changes {
		changes[i].Arrived, changes[i].Edit, changes[i].Claim.Skill = s.Now, unlanded, skill
	}
	after := *s
	after.Commits = append(slices.Clip(s.Commits), model.Commit{Hash: unlanded, Time: s.Now, Changes: changes})
	if err := after.trace(ctx); err != nil {
		return nil, err
	}
	return after.Judge().outlook(skill, measuring)
}

func (j *Judge) outlook(skill string, measuring func(string) bool) (*judge.Outlook, error) {
	goal := j.site.Progress.Rules.GoalOf(skill)
	if err := j.site.Outage(goal); err != nil {
		return nil, err
	}
	return j.By(goal).Outlook(j.site.Now, measuring), nil
}

// measuring returns a function that says whether an edit awaits its verdict. It judges
// those that a pass would now, but only once they are asked about. One that fails counts as waiting.
func (j *Judge) measuring(ctx context.Context) func(edit string) bool {
	s, edits := j.site, map[string]store.Edit{}
	for _, e := range s.Edits {
		edits[e.ID] = e
	}
	return func(id string) bool {
		e, ok := edits[id]
		if ok && e.IsDue(s.Today()) && !e.Outcome.Measured() {
			fresh, err := j.By(s.Goal(e.Edit)).Edit(ctx, e.Edit)
			if err != nil {
				return true
			}
			e.Verdict, e.Completed, e.Due = fresh.Verdict, fresh.Completed, NotDue
			edits[id] = e
		}
		return e.Outcome == model.Waiting || e.Completed > s.Today()
	}
}
