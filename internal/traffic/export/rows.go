package export

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
)

// A rowReader splits the text below a header into rows.
type rowReader struct {
	csv        *csv.Reader
	input      *limitReader
	headerLine int // the CSV reader counts its lines from here
	line       int // of the last row
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	c := csv.NewReader(r)
	c.Comma, c.FieldsPerRecord, c.ReuseRecord = separator, -1, true
	c.TrimLeadingSpace = separator != '\t' // trimming would swallow the tabs around an empty cell
	return c
}

// next returns a row that is good until the next call, or io.EOF.
func (r *rowReader) next() ([]string, error) {
	r.input.inRow = 0
	row, err := r.csv.Read()
	if err == nil {
		line, _ := r.csv.FieldPos(0)
		r.line = r.headerLine + line
		return row, nil
	}
	if errors.Is(err, io.EOF) {
		return nil, err
	}
	if bad, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, atLine(r.headerLine+bad.StartLine, fmt.Errorf("%w: put the cell in quotes, and double those inside it", bad.Err))
	}
	return nil, atLine(r.line+1, explain(err))
}

func explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short: download it again")
	}
	return err
}

func atLine(line int, err error) error { return fmt.Errorf("line %d: %w", line, err) }
