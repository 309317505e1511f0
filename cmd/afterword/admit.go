package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"afterword/internal/config"
	"afterword/internal/setup"
	"afterword/internal/store"
)

// A submission is something that a skill stores for a pass to read.
type submission struct {
	name    string
	instead string // what to do where a CI job runs the passes
}

var (
	aProposal = submission{"proposal", "Put a `Skill: NAME` line in the commit message instead or, " +
		"with a github, gitlab or gitea destination, in the pull request's description"}
	aPlan = submission{"plan", "Plan without --hold-out, or draw it in a step of that job"}
)

// admit finds a submission's site, and fails if the signs are that its passes use another database.
// Where only the future can tell, as before a first pass, it gives a warning.
func (a *app) admit(ctx context.Context, name string, what submission) (site config.Site, warning string, err error) {
	if site, err = a.submissionSite(ctx, name); err != nil {
		return site, "", err
	}
	row, err := a.runner.DB.Site(ctx, site.Name)
	if err != nil {
		return site, "", err
	}
	database, passed := a.databaseAddress(), !row.LastPass.IsZero()
	if !store.IsFile(database) { // a server is the same from everywhere
		return site, "", nil
	}
	if a.database == "" && os.Getenv("AFTERWORD_DATABASE") == "" { // whoever names a database knows which is read
		if err := a.checkPassesRunHere(site, passed, what); err != nil {
			return site, "", fmt.Errorf("no pass would read the %s, so it was not stored: %w. If passes do use %s, name it with --db", what.name, err, database)
		}
	}
	if !passed {
		warning = fmt.Sprintf("no pass over %s has used %s yet, and only one that does will find the %s. "+
			"If a worker runs elsewhere, send it again with --api URL", site.Name, database, what.name)
	}
	return site, warning, nil
}

func (a *app) checkPassesRunHere(site config.Site, passed bool, what submission) error {
	const sendIt = "to reach a worker, give --api URL and set AFTERWORD_API_TOKEN"
	switch workflow := setup.FindWorkflow(".", filepath.Dir(a.configFile), cmp.Or(site.Checkout(), ".")); {
	case workflow != nil && (!passed || workflow.Holds(a.databaseAddress())):
		return fmt.Errorf("%s runs the passes, with a database of its own. %s", workflow.File, what.instead)
	case passed || a.describesSite():
		return nil
	case site.Problem != nil:
		return fmt.Errorf("none has run here, and none can (%w); %s", site.Problem, sendIt)
	case !a.hasSites() && a.site == "":
		return errors.New("none has run here, and there is no " + config.DefaultFile + " in this folder. Give --config or, " + sendIt)
	}
	return nil
}

// submissionSite returns the configured site or, where passes run on flags alone, the one that they would name.
func (a *app) submissionSite(ctx context.Context, name string) (config.Site, error) {
	if a.hasSites() {
		return a.configured(ctx, name)
	}
	stored, err := a.runner.DB.Sites(ctx)
	switch {
	case name == "" && len(stored) == 1:
		return config.Site{Name: stored[0].Name}, err
	case name == "" && len(stored) > 1:
		return config.Site{}, usagef("give --site: the database has %d", len(stored))
	}
	return config.Site{Name: cmp.Or(name, config.NameFor("."))}, err
}
