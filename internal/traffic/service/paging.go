package service

import (
	"errors"
	"fmt"

	"afterword/internal/model"
)

// maxRows bounds one query, or all the pages of one request.
const maxRows = 20_000_000

// allPages calls fetch at rising offsets, until it has had as many rows as the service says there are.
func allPages(fetch func(offset int) (rows, total int, err error)) error {
	for offset, expected := 0, 0; ; {
		rows, total, err := fetch(offset)
		switch {
		case err != nil:
			return err
		case total > maxRows:
			return fmt.Errorf("the reply has %d rows, over the limit of %d", total, maxRows)
		case offset > 0 && total != expected:
			return errors.New("the figures changed between two pages of the reply")
		case offset+rows == total:
			return nil
		case rows == 0 || offset+rows > total:
			return fmt.Errorf("the reply has %d rows, but says that there are %d", offset+rows, total)
		}
		offset, expected = offset+rows, total
	}
}

// A tooLong is the failure of a request that may succeed if it asks for fewer days.
type tooLong struct{ error }

// halving reads n days at a time, and halves any piece for which read fails with a tooLong.
// So read must add nothing to its tally unless it succeeds.
func halving(days Span, n model.Day, read func(Span) error) error {
	for piece := range days.pieces(n) {
		err := read(piece)
		if _, ok := errors.AsType[tooLong](err); ok && piece.First < piece.Last {
			err = halving(piece, (piece.Last-piece.First)/2+1, read)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
