package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"afterword/internal/english"
)

func (a *app) resendCommand() *cobra.Command {
	return a.withSites(a.withNow(&cobra.Command{
		Use:   "resend [EDIT]",
		Short: "Try unsent follow-ups again now",
		Long: `Gives failed follow-ups a fresh start, ends any back-off, and sends them. With an edit's ID, or skill:NAME,
it revives only the follow-ups about that. One that was sent is never sent again.`,
		Example: "  afterword resend\n  afterword resend 3f9c2a1b07 --site docs",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if err := a.open(ctx, writing); err != nil {
				return err
			}
			sites, failures := a.sites(ctx)
			sent, unsent := 0, 0
			for _, site := range sites {
				result, err := a.runner.Resend(ctx, site, strings.Join(args, ""))
				if err != nil {
					failures = errors.Join(failures, fmt.Errorf("site %s: %w", site.Name, err))
				}
				sent, unsent = sent+result.Sent, unsent+result.Unsent
			}
			if failures == nil && len(args) > 0 && sent+unsent == 0 {
				return fmt.Errorf("no unsent follow-up is about %s; `afterword followups` lists them", args[0])
			}
			if len(sites) > 0 {
				a.screen.Say("%s sent, %d not sent.", english.Count(sent, "follow-up"), unsent)
			}
			return failures
		},
	}))
}
