// Afterword follows each AI skill's edit of a docs site to its commit, and
// measures what it did to the edited pages' bounce rate. See README.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata" // for machines that have no zone files

	"github.com/spf13/cobra"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/site"
)

// version is set by a release build.
var version string

// The exit codes. Any verdict is a success.
const (
	exitFailure = 1
	exitUsage   = 2
)

// errReported ends a command whose failures have been written already.
var errReported = errors.New("failed")

// A usageError is a wrong use of the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, clock: time.Now}
	defer a.close()
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		for line := range strings.Lines("afterword: " + err.Error()) {
			fmt.Fprintln(stderr, strings.TrimSpace(model.OneLine(line)))
		}
	}
	if _, ok := errors.AsType[usageError](err); ok || !a.started {
		fmt.Fprintf(stderr, "See `%s --help`.\n", cmd.CommandPath())
		return exitUsage
	}
	if isMisuse(err) {
		return exitUsage
	}
	return exitFailure
}

// isMisuse reports whether an error from below is the fault of the command line.
func isMisuse(err error) bool {
	return errors.Is(err, site.ErrBadTime) || errors.Is(err, config.ErrUnknownSite) || errors.Is(err, query.ErrBadQuestion)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "afterword",
		Short: "Find out whether your AI skills' docs edits helped",
		Long: `afterword follows each skill's edit to the commit that landed it, waits, compares bounce rate
on the edited pages with the untouched ones, and says so in chat where the traffic can carry a verdict.`,
		Example:       "  afterword demo\n  afterword backfill --all-commits --repo . --traffic traffic.csv",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
				return err
			}
			return a.start(cmd)
		},
	}
	root.PersistentFlags().StringVar(&a.logFormat, "log-format", "text", "text or json")
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, c := range commands {
			c.GroupID = title
			root.AddCommand(c)
		}
	}
	group("Set up", a.demoCommand(), a.initCommand(), a.checkCommand(), a.calibrateCommand())
	group("Before an edit", a.planCommand(), a.previewCommand())
	group("Measure", a.runCommand(), a.workerCommand(), a.backfillCommand(), a.measureCommand(), a.proposeCommand())
	group("Look", a.editsCommand(), a.showCommand(), a.skillsCommand(), a.reportCommand(), a.proposalsCommand(), a.followUpsCommand(), a.mcpCommand())
	group("Mend", a.resendCommand(), a.forgetCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
