package export

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// A table reads the rows below a text's header.
type table struct {
	text      text
	columns   Columns
	file      io.Closer
	input     *limitReader
	rows      *rowReader
	separator rune
	layout    layout

	firstLine string

	// What prescans have settled, for the whole text.
	order       DateOrder
	thousands   bool    // 1.234 and 1,234 are over a thousand
	scale       float64 // of rates without a sign: 1 or 100
	provisional bool    // a prescan reached the end, so more rows could change its answer

	line         int  // of the last row
	afterComment bool // no row has been used since a line that starts with #
	inOtherTable bool // within a table of something else
}

func openTable(text text, columns Columns, l limits) (*table, error) {
	file, err := text.open()
	if err != nil {
		return nil, err
	}
	t := &table{text: text, columns: columns, file: file}
	t.input = &limitReader{Reader: transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limits: l}
	lines, err := splitLines(t.input)
	if err == nil {
		err = t.findHeader(lines)
	}
	if err != nil {
		t.close()
		return nil, explain(err)
	}
	return t, nil
}

func (t *table) close() { _ = t.file.Close() } // it was only read

// splitLines buffers a text so that its lines end in \n, as those of Excel's "Macintosh CSV" do not.
func splitLines(r io.Reader) (*bufio.Reader, error) {
	lines := bufio.NewReaderSize(r, bufferSize)
	head, err := lines.Peek(bufferSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.ContainsRune(head, '\n') {
		return lines, nil
	}
	return bufio.NewReader(transform.NewReader(lines, runes.Map(func(c rune) rune {
		if c == '\r' {
			return '\n'
		}
		return c
	}))), nil
}

// findHeader reads past titles to the first line that, at some separator, names all that is needed.
func (t *table) findHeader(lines *bufio.Reader) error {
	var closest nearMiss
	for n := 1; n <= maxTitleLines; n++ {
		line, err := lines.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if t.firstLine == "" {
			t.firstLine = strings.TrimSpace(line)
		}
		for _, separator := range ",;\t|" {
			cells, _ := newCSV(strings.NewReader(line), separator).Read() // a title need not be CSV
			l := recognise(cells, t.firstLine, t.columns)
			if l.isComplete() {
				t.layout, t.line, t.separator = l, n, separator
				t.rows = &rowReader{csv: newCSV(lines, separator), input: t.input, headerLine: n, line: n}
				return t.at(l.checkRepeats())
			}
			if separator == closest.separator && len(cells) > 1 && !isComment(cells) {
				closest.noteRow(cells)
			}
			closest.consider(l, n, separator)
		}
		if err != nil {
			break
		}
	}
	if closest.line == 0 {
		return errors.New("found no header: the file should be UTF-8 CSV that starts with a line such as date,page,visits,bounces")
	}
	t.line = closest.line
	return t.at(closest.advice())
}

// at puts the last row's line before an error, if there is one.
func (t *table) at(err error) error {
	if err == nil {
		return nil
	}
	return atLine(t.line, err)
}

// prescan shows the rows from the top until see returns false, to settle how a cell is to be read.
// It ignores errors, which the reading proper will meet in their turn.
func (t *table) prescan(see func(row []string) (more bool)) {
	again, err := openTable(t.text, t.columns, t.input.limits)
	if err != nil {
		return
	}
	defer again.close()
	for range t.input.limits.rows {
		row, err := again.rows.next()
		t.provisional = t.provisional || err != nil
		if err != nil || len(row) >= t.layout.needed && !see(row) {
			return
		}
	}
}
