package export

import (
	"sync"

	"afterword/internal/fault"
)

// batchBytes is about how much text is passed between the two goroutines at a time.
const batchBytes = 128 << 10

// A batch is a run of rows, and the error that followed them, if any.
type batch struct {
	cells []string
	rows  []batchRow
	err   error
}

type batchRow struct{ end, line int } // end is in cells

// A readAhead splits a table's text into rows on one core, while its caller reads their cells on another.
type readAhead struct {
	filled, free chan *batch
	stopped      chan struct{}
	splitter     sync.WaitGroup

	current     *batch
	row, offset int // the next, in current's rows and cells
}

// startReadAhead takes over a table's rows until stop is called.
func startReadAhead(rows *rowReader) *readAhead {
	const batches = 4
	a := &readAhead{filled: make(chan *batch, batches), free: make(chan *batch, batches), stopped: make(chan struct{}), current: &batch{}}
	for range batches - 1 {
		a.free <- &batch{}
	}
	a.splitter.Go(func() {
		for ended := false; !ended; {
			select {
			case b := <-a.free:
				b.err = b.fill(rows)
				ended = b.err != nil
				a.filled <- b
			case <-a.stopped:
				return
			}
		}
	})
	return a
}

func (b *batch) fill(rows *rowReader) (err error) {
	defer fault.Recover(&err)
	b.cells, b.rows = b.cells[:0], b.rows[:0]
	for end := rows.csv.InputOffset() + batchBytes; rows.csv.InputOffset() < end; {
		row, err := rows.next()
		if err != nil {
			return err
		}
		b.cells = append(b.cells, row...)
		b.rows = append(b.rows, batchRow{len(b.cells), rows.line})
	}
	return nil
}

// next returns a row that is good until the next call, and its line, or else io.EOF.
func (a *readAhead) next() (row []string, line int, err error) {
	for a.row == len(a.current.rows) {
		if a.current.err != nil {
			return nil, 0, a.current.err
		}
		a.free <- a.current
		a.current, a.row, a.offset = <-a.filled, 0, 0
	}
	r := a.current.rows[a.row]
	row = a.current.cells[a.offset:r.end:r.end]
	a.row, a.offset = a.row+1, r.end
	return row, r.line, nil
}

// stop returns once nothing more will be read from the file.
func (a *readAhead) stop() {
	close(a.stopped)
	a.splitter.Wait()
}
