package main

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/proposal"
	"afterword/internal/wire"
)

func (a *app) proposeCommand() *cobra.Command {
	var p model.Proposal
	var patchFile string
	cmd := &cobra.Command{
		Use:   "propose --skill NAME",
		Short: "Record a skill's patch, to be followed to its commit",
		Long: `Records a patch that has not landed yet. A pass finds the commit that lands it by its changed lines,
through a squash, a rebase or a reviewer's rewording. With no --patch, it takes the work tree's changes.`,
		Example: "  afterword propose --skill docs-title-rewriter\n  git diff main | afterword propose --skill docs-title-rewriter --patch -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			ctx := cmd.Context()
			if err := a.open(ctx, writing); err != nil {
				return err
			}
			site, err := a.proposalSite(ctx)
			if err != nil {
				return err
			}
			p.Site = site.Name
			if p.Patch, err = a.readPatch(ctx, patchFile, site); err != nil {
				return err
			}
			stored, added, err := proposal.Record(ctx, a.runner.Loader, p)
			if err != nil {
				return err
			}
			return a.print(wire.NewProposal(stored), func() {
				verb := "Recorded"
				if !added {
					verb = "Already had"
				}
				a.screen.Say("%s proposal %s on %s: %s, %s.", verb, stored.ID, stored.Site, stored.Skill, english.Count(len(stored.Files), "file"))
				a.screen.Code(stored.Files...)
			})
		},
	}
	set := cmd.Flags()
	set.StringVar(&p.Skill, "skill", "", "the skill's `name`")
	set.StringVar(&patchFile, "patch", "", "a unified diff's `file`, or - for standard input")
	set.StringVar(&p.Thread, "thread", "", "the chat `thread` for the follow-up to reply in")
	require(cmd, "skill")
	return a.withAll(cmd)
}

// proposalSite returns the configured site or, where passes run on flags alone, the one that they would name.
func (a *app) proposalSite(ctx context.Context) (config.Site, error) {
	if len(a.config.Sites) > 0 || a.config.SitesQuery.Query != "" {
		return a.configured(ctx, a.site)
	}
	stored, err := a.runner.DB.Sites(ctx)
	switch {
	case a.site == "" && len(stored) == 1:
		return config.Site{Name: stored[0].Name}, err
	case a.site == "" && len(stored) > 1:
		return config.Site{}, usagef("give --site: the database has %d", len(stored))
	}
	return config.Site{Name: cmp.Or(a.site, config.NameFor("."))}, err
}

func (a *app) readPatch(ctx context.Context, file string, site config.Site) (string, error) {
	source := a.stdin
	switch file {
	case "":
		// A skill may be at work in a checkout other than the site's own, so the one at hand comes first.
		patch, err := gitwatch.WorkTreePatch(ctx, cmp.Or(a.repo, "."))
		if checkout := site.Checkout(); err != nil && checkout != "" {
			return gitwatch.WorkTreePatch(ctx, checkout)
		}
		return patch, err
	case "-":
	default:
		f, err := os.Open(file)
		if err != nil {
			return "", err
		}
		defer f.Close()
		source = f
	}
	patch, err := io.ReadAll(io.LimitReader(source, gitwatch.MaxPatch+1)) // one more, for it to be refused
	return string(patch), err
}
