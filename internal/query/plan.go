package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/judge"
	"afterword/internal/model"
	"afterword/internal/site"
)

// maxPlanPages is the most pages that a plan may be asked about.
const maxPlanPages = 2000

// Plan says which pages a skill should edit next, on the named site or, given no name, the only one.
// A site that is not configured is taken as its last pass left it. A new hold-out is drawn, but not stored.
func (s Service) Plan(ctx context.Context, name string, r judge.PlanRequest) (plan model.Plan, err error) {
	if r.Skill, err = gitwatch.SkillName(r.Skill); err != nil {
		return plan, fmt.Errorf("%w: %w", ErrBadQuestion, err)
	}
	if !(r.Effect >= 0) || math.IsInf(r.Effect, 0) {
		return plan, fmt.Errorf("%w: the effect is a size above 0, in points or percent, whichever way is better", ErrBadQuestion)
	}
	if len(r.Pages) > maxPlanPages {
		return plan, fmt.Errorf("%w: a plan takes at most %d pages", ErrBadQuestion, maxPlanPages)
	}
	var names []string
	if name != "" {
		names = []string{name}
	}
	found, err := s.current(ctx, names, site.Options{})
	if errors.Is(err, config.ErrUnknownSite) {
		found, err = s.storedOrCurrent(ctx, names, site.AllDays)
	}
	if err != nil {
		return plan, err
	}
	r.Seed = rand.Uint64()
	if plan, err = found.Plan(ctx, r); plan.HoldOut != nil && !plan.Repeat {
		// Two draws from one state of the site get one ID, so only the first can be stored.
		h := plan.HoldOut
		h.ID, h.Site = model.NewID(found.Name, "plan", strconv.Itoa(len(found.HoldOuts))), found.Name
		h.Created, h.Expires = found.Now, found.Now.Add(model.HoldOutLife)
	}
	return plan, blameQuestion(err)
}

// Preview says what would follow if a patch landed now. The skill may be empty, and the site's name as for Plan.
func (s Service) Preview(ctx context.Context, name, skill, patch string) (preview model.Preview, err error) {
	if skill != "" {
		if skill, err = gitwatch.SkillName(skill); err != nil {
			return preview, fmt.Errorf("%w: %w", ErrBadQuestion, err)
		}
	}
	settings, err := s.Configured(ctx, name)
	if err != nil {
		return preview, err
	}
	preview, err = s.Loader.Preview(ctx, settings, skill, patch)
	return preview, blameQuestion(err)
}

// blameQuestion marks the errors that the asker can do something about.
func blameQuestion(err error) error {
	if errors.Is(err, judge.ErrTooFewPages) || errors.Is(err, site.ErrBadPatch) {
		return fmt.Errorf("%w: %w", ErrBadQuestion, err)
	}
	return err
}
