// Package export reads traffic files as analytics tools and spreadsheets save them: daily counts
// by entry page, sessions, or raw page views.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

// Options say what a file cannot say for itself.
type Options struct {
	Columns   Columns
	DateOrder DateOrder      // empty: as the file's own dates settle it
	Zone      *time.Location // of the site's days, and of times written without an offset
}

// A Summary tells what Read found.
type Summary struct {
	Format   Format
	Timed    bool // its rows have a time of day
	Warnings []string
	End      Bookmark // zero if the files cannot have one
}

// A reader holds what the files of one Read have in common.
type reader struct {
	Options
	cancelled func() error
	limits    limits
	tally     *tally.Tally
	views     *tally.Views // nil unless the files hold page views
	allDays   dayRows      // that have daily counts

	from, end   Bookmark // where reading began, and where it can go on
	tables      int
	countedDays dayRows // of the last table of counts or sessions

	tool       *tool
	format     Format
	formatFrom string // the first file
	rows       int    // of all kinds, against the limit
	used       int    // rows that gave a count or a view
	anonymous  int    // page views with no id
	notViews   int    // other events, and robots' views
	timed      bool   // some row has a time of day
}

// Read adds files of one format, which may overlap, to a tally. An error names the file and line.
func Read(ctx context.Context, paths []string, o Options, t *tally.Tally) (Summary, error) {
	r := newReader(ctx, o, defaultLimits, t)
	for _, path := range paths {
		if err := r.readFile(path); err != nil {
			return Summary{}, err
		}
	}
	return r.finish(ctx)
}

func newReader(ctx context.Context, o Options, l limits, t *tally.Tally) *reader {
	return &reader{Options: o, cancelled: ctx.Err, limits: l, tally: t, allDays: dayRows{}}
}

// finish turns any page views into visits, now that all of them are known.
func (r *reader) finish(ctx context.Context) (Summary, error) {
	summary := Summary{Format: r.format, Timed: r.timed, End: r.end}
	switch {
	case r.used == 0 && r.anonymous > 0:
		return Summary{}, fmt.Errorf("%s: no page view has a visit or visitor id. %s", r.formatFrom, cmp.Or(r.tool.idHint, "Export them with one"))
	case r.used == 0 && r.notViews > 0:
		return Summary{}, fmt.Errorf(`%s: all %d rows are other events or robots': a page view's event is "pageview", false or blank`, r.formatFrom, r.notViews)
	case r.used == 0:
		return Summary{}, fmt.Errorf("%s: no visits or page views below the header", r.formatFrom)
	case r.views != nil && !r.timed:
		return Summary{}, fmt.Errorf("%s: the page views have no time of day, which is needed to tell visits apart", r.formatFrom)
	case r.anonymous > 0:
		summary.Warnings = []string{fmt.Sprintf("left out the page views that have no visit or visitor id (%d of %d)", r.anonymous, r.anonymous+r.used)}
	}
	if r.tool.mergesHosts {
		r.tally.MergeHosts()
	}
	if err := cmp.Or(r.allDays.checkDaily(), r.countVisits(ctx)); err != nil {
		return Summary{}, fmt.Errorf("%s: %w", r.formatFrom, err)
	}
	return summary, nil
}

// countVisits refuses views that the ids do not join, since every page would then always bounce.
func (r *reader) countVisits(ctx context.Context) error {
	const enough = 500 // visits, to be sure that some reader would have gone on
	if r.views == nil {
		return nil
	}
	var total, bounced int64
	err := r.views.Count(ctx, r.Zone, func(day model.Day, page tally.Page, visits, bounces int64) error {
		total, bounced = total+visits, bounced+bounces
		return r.tally.Add(day, page, visits, bounces)
	})
	if err == nil && total >= enough && bounced == total {
		return fmt.Errorf("none of the %d visits has a second page view. %s", total, cmp.Or(r.tool.idHint,
			"If each row is a session, name the column of its pages as page_count; "+columnsHint))
	}
	return err
}

func (r *reader) readFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	return r.readContent(path, io.NewSectionReader(f, 0, info.Size()))
}

func (r *reader) readContent(name string, content *io.SectionReader) error {
	texts, err := unpack(name, content)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, text := range texts {
		if err := r.readText(text); err != nil {
			return fmt.Errorf("%s: %w", text.name, err)
		}
	}
	return nil
}

func (r *reader) readText(text text) error {
	t, err := openTable(text, r.Columns, r.limits)
	if err != nil {
		return err
	}
	defer t.close()
	t.order = r.DateOrder
	if r.from.Offset > 0 {
		if err := t.skipTo(r.from.Offset); err != nil {
			return err
		}
	}
	rows := startReadAhead(t.rows)
	defer rows.stop()
	for range maxTables {
		if err := r.checkFormat(text.name, &t.layout); err != nil {
			return err
		}
		if more, err := r.readTable(t, rows); err != nil || !more {
			return err
		}
	}
	return t.at(fmt.Errorf("the header comes over %d times: remove the repeats", maxTables))
}

func (r *reader) checkFormat(name string, l *layout) error {
	format := l.formatName()
	if r.format == "" {
		r.tool, r.format, r.formatFrom = l.tool, format, name
	}
	if format != r.format {
		return fmt.Errorf("it holds %s, but %s holds %s: sources differ in what they call a bounce, so name the files of only one", format, r.formatFrom, r.format)
	}
	return nil
}

// readTable reads one export's rows. It reports whether another's header follows in the same file.
func (r *reader) readTable(t *table, rows *readAhead) (more bool, err error) {
	add, end := r.startExport(t)
	for {
		row, line, err := rows.next()
		if errors.Is(err, io.EOF) {
			r.end = r.bookmark(t)
			return false, end()
		}
		if err != nil {
			return false, err
		}
		t.line = line
		if err := r.countRow(); err != nil {
			return false, t.at(err)
		}
		if err = t.checkShape(row); err == nil {
			err = add(row)
		}
		switch {
		case err == nil:
			t.afterComment = false
		case t.takeHeader(row):
			return true, end()
		case !t.isNotData(row):
			return false, t.at(err)
		}
	}
}

func (r *reader) countRow() error {
	if r.rows++; r.rows > r.limits.rows {
		return fmt.Errorf("over the limit of %d rows in all: export daily counts, or remove exports that have been read", r.limits.rows)
	}
	return r.cancelled()
}

// startExport returns the functions that take the table's rows, and that check it once it has ended.
func (r *reader) startExport(t *table) (add func(row []string) error, end func() error) {
	if r.tables++; t.layout.kind != pageViews {
		r.tally.NextExport()
		rows := newCountRows(r, t)
		r.countedDays = rows.days
		return rows.add, rows.end
	}
	if r.views == nil {
		r.views = tally.NewViews()
	}
	r.views.NextExport()
	return newViewRows(r, t).add, func() error { return nil }
}
