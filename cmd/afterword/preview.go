package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"afterword/gitwatch"
	"afterword/internal/api"
	"afterword/internal/config"
)

func (a *app) previewCommand() *cobra.Command {
	var r api.PreviewRequest
	var patchFile string
	cmd := &cobra.Command{
		Use:   "preview [REF]",
		Short: "Say whether a change could be measured, and what it would disturb",
		Long: `For a change that has not landed, gives its pages, how precise and how soon its verdict would be, and which measurements
it would blur. The change is a branch or a commit since it left the published branch, or a patch, or else the checkout as it
stands, with its uncommitted changes. Nothing is stored, and nothing of the change is run.`,
		Example: "  afterword preview\n  afterword preview better-titles --markdown\n  git diff main | afterword preview --patch -",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && patchFile != "" {
				return usagef("give a branch or --patch, not both")
			}
			planner, err := a.openPlanner(cmd.Context(), false)
			if err != nil {
				return err
			}
			r.Site = a.siteAsked()
			if r.Patch, err = a.changeToPreview(cmd.Context(), strings.Join(args, ""), patchFile); err != nil {
				return err
			}
			preview, err := planner.Preview(cmd.Context(), r)
			if err != nil {
				return err
			}
			screen := a.screenFor(cmd.Context(), preview.Site)
			if a.markdown {
				return screen.PreviewMarkdown(preview)
			}
			return a.print(preview, func() { screen.Preview(preview) })
		},
	}
	set := cmd.Flags()
	set.StringVar(&r.Skill, "skill", "", "the `name` of the skill that made the change, which decides the metric")
	set.StringVar(&patchFile, "patch", "", "a unified diff's `file`, or - for standard input")
	set.BoolVar(&a.markdown, "markdown", false, "print Markdown, for a pull request")
	a.withAPI(a.withAll(cmd)).MarkFlagsMutuallyExclusive("json", "markdown")
	return cmd
}

func (a *app) changeToPreview(ctx context.Context, ref, patchFile string) (string, error) {
	site, _ := config.FindSite(a.config.Sites, a.site) // a worker may have sites that this machine has not
	if patchFile != "" {
		return a.readPatch(ctx, patchFile, site)
	}
	// A skill may be at work in a checkout other than the site's own, so the one at hand comes first.
	here := "."
	if a.repo != "" {
		here = cmp.Or(site.Checkout(), here)
	}
	patch, err := gitwatch.UnlandedPatch(ctx, here, site.Git.Branch, ref)
	if checkout := site.Checkout(); (err != nil || patch == "") && checkout != "" {
		return gitwatch.UnlandedPatch(ctx, checkout, site.Git.Branch, ref)
	}
	return patch, err
}
