package main

import "github.com/spf13/cobra"

func (a *app) showCommand() *cobra.Command {
	var window int
	cmd := &cobra.Command{
		Use:   "show [ID-OR-COMMIT]",
		Short: "Explain one edit or commit, page by page",
		Long: `Shows how an edit was attributed, each page's raw counts, what was left out, and the steps to the effect.
Any commit of the published branch will do; one that is no edit is judged on the spot, and nothing is stored.
With no argument, it lists the newest commits that can be measured.`,
		Example: "  afterword show 3f9c2a1b\n  afterword show a1b2c3d --window 28",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			service, sites, err := a.ask(ctx)
			if err != nil {
				return err
			}
			if len(args) == 0 {
				commits, err := service.Candidates(ctx, sites)
				if err != nil {
					return err
				}
				return printList(a, commits, asItIs, "No commit has changed a published page.", a.screen.Candidates)
			}
			detail, err := service.Explain(ctx, sites, args[0], window)
			if err != nil {
				return err
			}
			return a.print(detail.Public(), func() { a.screen.Detail(detail) })
		},
	}
	cmd.Flags().IntVar(&window, "window", 0, "explore another window, of this many `days`")
	return a.withAll(cmd)
}
