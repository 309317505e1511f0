package export

import (
	"fmt"
	"io"
)

const (
	bufferSize    = 64 << 10
	maxTitleLines = 200    // above the header
	maxTables     = 10_000 // in one text
	maxZipTables  = 10
)

type limits struct {
	rows      int   // in all files
	textBytes int64 // of one file, unpacked
	rowBytes  int
}

var defaultLimits = limits{rows: 20_000_000, textBytes: 4 << 30, rowBytes: 1 << 20}

// A limitReader fails a read that passes a limit, before the CSV reader has gathered it all in memory.
type limitReader struct {
	io.Reader
	limits limits
	total  int64
	inRow  int // set to zero at each row's start
}

func (m *limitReader) Read(p []byte) (int, error) {
	if m.inRow > m.limits.rowBytes {
		return 0, fmt.Errorf("a row passes the limit of %d MB: check that this is a CSV file, and that its quotes are closed", m.limits.rowBytes>>20)
	}
	n, err := m.Reader.Read(p)
	m.inRow += n
	if m.total += int64(n); m.total > m.limits.textBytes {
		return 0, fmt.Errorf("the text passes the limit of %d GB unpacked: export fewer columns, or fewer days a file", m.limits.textBytes>>30)
	}
	return n, err
}
