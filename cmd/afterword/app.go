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
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/terminal"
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
