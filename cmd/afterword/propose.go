package main

import (
	"cmp"
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"afterword/gitwatch"
	"afterword/internal/api"
	"afterword/internal/config"
	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/wire"
)

func (a *app) proposeCommand() *cobra.Command {
	var p model.Proposal
	var patchFile string
	cmd := &cobra.Command{
		Use:   "propose --skill NAME",
		Short: "Record a skill's patch, to be followed to its commit",
		Long: `Records a patch that has not landed yet. A pass finds the commit that lands it by its changed lines,
through a squash, a rebase or a reviewer's rewording. With no --patch, it takes the work tree's changes.
It goes to the worker that --api or api_url names, or else into the database, unless no pass would read that.`,
		Example: "  afterword propose --skill docs-title-rewriter\n  git diff main | afterword propose --skill docs-title-rewriter --patch -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			receipt, err := a.propose(cmd.Context(), p, patchFile)
			if err != nil {
				return err
			}
			if receipt.Warning != "" {
				a.log.Warn().Msg(receipt.Warning)
			}
			answer := struct {
				wire.Proposal
				Preview *wire.Preview `json:"preview,omitempty"`
			}{receipt.Proposal, receipt.Preview}
			return a.print(answer, func() {
				verb := "Recorded"
				if receipt.Repeat {
					verb = "Already had"
				}
				a.screen.Say("%s proposal %s on %s: %s, %s.", verb, receipt.ID, receipt.Site, receipt.Skill, english.Count(len(receipt.Files), "file"))
				a.screen.Code(receipt.Files...)
				if receipt.Preview != nil {
					a.screenFor(cmd.Context(), receipt.Site).Preview(*receipt.Preview)
				}
			})
		},
	}
	set := cmd.Flags()
	set.StringVar(&p.Skill, "skill", "", "the skill's `name`")
	set.StringVar(&patchFile, "patch", "", "a unified diff's `file`, or - for standard input")
	set.StringVar(&p.Thread, "thread", "", "the chat `thread` for the follow-up to reply in")
	require(cmd, "skill")
	return a.withAPI(a.withAll(cmd))
}

func (a *app) propose(ctx context.Context, p model.Proposal, patchFile string) (receipt api.Receipt, err error) {
	if a.config, err = a.loadConfig(); err != nil {
		return receipt, err
	}
	p.Site = a.site
	record, site, err := a.proposalRoute(ctx)
	if err != nil {
		return receipt, err
	}
	if p.Patch, err = a.readPatch(ctx, patchFile, site); err != nil {
		return receipt, err
	}
	return record(ctx, p)
}

// proposalRoute says where a proposal goes, and gives its site's settings as far as they are known here.
func (a *app) proposalRoute(ctx context.Context) (api.Recorder, config.Site, error) {
	worker, err := a.worker()
	if worker != nil || err != nil {
		site, _ := config.FindSite(a.config.Sites, a.site) // the worker may have sites that this machine has not
		return a.sendTo(worker), site, err
	}
	if err := a.openDatabase(ctx, reading); err != nil { // so that a refusal leaves no database behind
		return nil, config.Site{}, err
	}
	site, _, err := a.admit(ctx, a.site, aProposal)
	if err == nil && isMissing(a.databaseAddress()) {
		err = a.openDatabase(ctx, writing)
	}
	return a.recordHere, site, err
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
