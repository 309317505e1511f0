package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"afterword/internal/config"
	"afterword/internal/model"
	"afterword/internal/query"
	"afterword/internal/sheet"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/terminal"
	"afterword/internal/wire"
	"afterword/jobs"
)

// An app is what the commands share: the streams, the common flags, and what those open.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	clock          func() time.Time
	flags

	started bool // the command line was understood
	screen  terminal.Screen
	log     zerolog.Logger
	config  config.Config
	runner  *jobs.Runner
	closers []func()
}

func (a *app) start(cmd *cobra.Command) error {
	a.screen = terminal.New(a.stdout)
	logs := zerolog.SyncWriter(a.stderr)
	switch a.logFormat {
	case "json":
	case "text":
		console := zerolog.ConsoleWriter{Out: logs, NoColor: !terminal.New(a.stderr).Coloured(), TimeFormat: time.RFC3339}
		console.FormatMessage = func(text any) string { return model.OneLine(fmt.Sprint(text)) }
		if cmd.Name() != "worker" {
			console.PartsExclude = []string{zerolog.TimestampFieldName}
		}
		logs = console
	default:
		return fmt.Errorf("--log-format is text or json, not %q", a.logFormat)
	}
	a.log, a.started = zerolog.New(logs).With().Timestamp().Logger(), true
	return nil
}

func (a *app) close() {
	for _, closer := range slices.Backward(a.closers) {
		closer()
	}
}

// An access is what a command will do with the database.
type access bool

const (
	reading access = false
	writing access = true
)

// open reads the config and opens the database. A command that only reads creates none.
func (a *app) open(ctx context.Context, use access) (err error) {
	if a.config, err = a.loadConfig(); err != nil {
		return err
	}
	return a.openDatabase(ctx, use)
}

func (a *app) databaseAddress() string { return cmp.Or(a.database, string(a.config.Database)) }

func (a *app) openDatabase(ctx context.Context, use access) error {
	address := a.databaseAddress()
	if use == reading && isMissing(address) {
		return a.openEmpty(ctx)
	}
	return a.openAt(ctx, address, a.config.Cache)
}

// isMissing reports whether a database is a file that has yet to be made.
func isMissing(address string) bool {
	_, err := os.Stat(address)
	return store.IsFile(address) && errors.Is(err, fs.ErrNotExist)
}

// openEmpty opens a database and a cache that are removed when the command ends.
func (a *app) openEmpty(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "afterword")
	if err != nil {
		return err
	}
	a.closers = append(a.closers, func() { os.RemoveAll(dir) })
	return a.openAt(ctx, filepath.Join(dir, "empty.db"), dir)
}

func (a *app) openAt(ctx context.Context, address, cache string) error {
	db, err := store.Open(ctx, address, a.config.Concurrency)
	if err != nil {
		return err
	}
	a.closers = append(a.closers, db.Close)
	a.runner = &jobs.Runner{Loader: site.Loader{DB: db, Cache: cache, Clock: a.clock, Now: a.now.Moment}, Log: a.log, Concurrency: a.config.Concurrency}
	return nil
}

// sites returns the configured sites, or the one that --site names.
// If the sites query fails, the file's sites come with its error.
func (a *app) sites(ctx context.Context) ([]config.Site, error) {
	sites, err := a.config.AllSites(ctx)
	switch {
	case len(sites) == 0 && err == nil && a.config.SitesQuery.Query == "":
		return nil, usagef("no site is configured: run `afterword init`, or give --repo and --traffic")
	case a.site == "":
		return sites, err
	}
	site, missing := config.FindSite(sites, a.site)
	if missing != nil {
		return nil, cmp.Or(err, missing)
	}
	return []config.Site{site}, nil
}

// configured finds a site's settings or, given no name, the only site's.
func (a *app) configured(ctx context.Context, name string) (config.Site, error) {
	sites, listing := a.config.AllSites(ctx)
	site, err := config.FindSite(sites, name)
	if listing != nil && (err != nil || name == "") { // a site of the file, asked for by name, needs no query
		return config.Site{}, listing
	}
	return site, err
}

// chosen returns the sites that a question is about, or nil for all that are stored.
func (a *app) chosen(ctx context.Context) ([]string, error) {
	if a.site == "" {
		return nil, nil
	}
	return []string{a.site}, a.service().CheckSite(ctx, a.site)
}

// ask opens the database for a command that only reads, says which sites it is about, and turns the screen to their language.
func (a *app) ask(ctx context.Context) (query.Service, []string, error) {
	if err := a.open(ctx, reading); err != nil {
		return query.Service{}, nil, err
	}
	names, err := a.chosen(ctx)
	if err != nil {
		return query.Service{}, nil, err
	}
	language, err := a.service().Language(ctx, names)
	a.screen = a.screen.In(language)
	return a.service(), names, err
}

func (a *app) service() query.Service {
	return query.Service{Loader: a.runner.Loader, Log: a.log, Configured: a.configured}
}

// print writes a result as JSON if that was asked for, and otherwise calls text.
func (a *app) print(result any, text func()) error {
	if !a.json {
		text()
		return nil
	}
	return terminal.WriteJSON(a.stdout, result)
}

// printList is print for a list, which says so if it is empty.
func printList[T, Public any](a *app, items []T, public func(T) Public, none string, text func([]T)) error {
	return a.print(wire.List(items, public), func() {
		if len(items) == 0 {
			a.screen.Say("%s", none)
		} else {
			text(items)
		}
	})
}

// printSheet writes a list in the form that --csv or --markdown asked for.
func (a *app) printSheet(s sheet.Sheet) error {
	if a.csv {
		return s.WriteCSV(a.stdout)
	}
	return s.WriteMarkdown(a.stdout)
}

// asItIs is for printList, where the items are in their public form already.
func asItIs[T any](item T) T { return item }
