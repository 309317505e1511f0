// Package proposal records what a skill says that it changed, for the next pass to find.
package proposal

import (
	"context"
	"errors"
	"fmt"

	"afterword/gitwatch"
	"afterword/internal/model"
	"afterword/internal/site"
)

const maxThreadLength = 1000

// ErrInvalid is wrapped when a proposal itself is at fault.
var ErrInvalid = errors.New("cannot record the proposal")

// Record stores a skill's patch, or a commit that a platform made for it, for
// the next pass to find. A repeat is stored once, and added is then false.
// It does not wait for the site's lock, so that a skill is never held up by a pass.
func Record(ctx context.Context, sites site.Loader, p model.Proposal) (stored model.Proposal, added bool, err error) {
	if p, err = check(p); err != nil {
		return stored, false, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	row, err := sites.DB.Site(ctx, p.Site)
	if err != nil {
		return stored, false, err
	}
	if p.Recorded, err = sites.WritingTime(row); err != nil {
		return stored, false, err
	}
	p.ID = model.NewID(p.Site, p.Skill, p.Commit, p.Patch)
	stored, added, err = sites.DB.AddProposal(ctx, p)
	return stored.At(p.Recorded), added, err
}

func check(p model.Proposal) (_ model.Proposal, err error) {
	if p.Skill, err = gitwatch.SkillName(p.Skill); err != nil {
		return p, err
	}
	if len(p.Thread) > maxThreadLength || p.Thread != model.OneLine(p.Thread) {
		return p, fmt.Errorf("a thread is one line of at most %d bytes", maxThreadLength)
	}
	if p.Commit != "" {
		p.Commit, err = model.ParseHash(p.Commit)
	} else {
		p.Files, p.OldFiles, err = gitwatch.PatchFiles(p.Patch)
	}
	return p, err
}
