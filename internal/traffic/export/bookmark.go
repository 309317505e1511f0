package export

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"unicode/utf8"

	"afterword/internal/model"
	"afterword/internal/traffic/tally"
)

var errNotAppended = errors.New("the rest of the file cannot be read on its own")

// A Bookmark is the end of a file to which rows of later days can be added
// without changing what the earlier rows mean, or whether they are accepted.
type Bookmark struct {
	Offset int64     `json:"offset"` // in bytes
	Rows   int       `json:"rows"`
	Day    model.Day `json:"day"` // the latest of any row
}

// ReadAfter is Read for what has been added to a file since a bookmark. The caller must know that the
// bytes before it have not changed. After any error, only a Read of the whole file can say what is wrong, if anything.
func ReadAfter(ctx context.Context, path string, b Bookmark, o Options, t *tally.Tally) (Summary, error) {
	r := newReader(ctx, o, defaultLimits, t)
	r.from, r.rows = b, b.Rows
	if err := r.readFile(path); err != nil {
		return Summary{}, err
	}
	if r.end == (Bookmark{}) {
		return Summary{}, errNotAppended
	}
	return r.finish(ctx)
}

// skipTo moves past the rows before an offset. Prescans still see them.
func (t *table) skipTo(offset int64) error {
	if t.text.plain == nil {
		return errNotAppended
	}
	t.input.Reader, t.input.total = io.NewSectionReader(t.text.plain, offset, t.text.plain.Size()-offset), offset
	t.rows.csv = newCSV(t.input, t.separator)
	return nil
}

// bookmark returns the end of a table that has been read, or zero if it cannot have one.
func (r *reader) bookmark(t *table) Bookmark {
	l, days := &t.layout, slices.Sorted(maps.Keys(r.countedDays))
	switch {
	case r.tables > 1, len(days) == 0: // page views have no days yet, since a later view may join any visit
	case t.provisional, t.inOtherTable, t.afterComment, !t.text.endsInPlainLine():
	case l.maxDayRows > 0, r.from.Rows == 0 && r.used <= l.maxRows: // more rows could make it look cut short
	case r.from.Rows > 0 && (days[0] != r.from.Day+1 || days[len(days)-1] != r.from.Day+model.Day(len(days))):
		// An earlier day has grown, or there is a gap, which could make the rows look like weeks.
	default:
		return Bookmark{Offset: t.text.plain.Size(), Rows: r.rows, Day: days[len(days)-1]}
	}
	return Bookmark{}
}

// endsInPlainLine reports whether a text is read byte for byte, with no byte order mark
// or Macintosh line ends to translate, and whether its last line is finished.
func (t text) endsInPlainLine() bool {
	if t.plain == nil {
		return false
	}
	head, last := make([]byte, min(bufferSize, t.plain.Size())), make([]byte, 1)
	_, headErr := t.plain.ReadAt(head, 0)
	_, lastErr := t.plain.ReadAt(last, t.plain.Size()-1)
	return headErr == nil && lastErr == nil && head[0] < utf8.RuneSelf && bytes.ContainsRune(head, '\n') && last[0] == '\n'
}
