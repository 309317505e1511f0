package export

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"afterword/internal/model"
)

// A text is a file's content, or that of a file in an archive. It can be read more than once.
type text struct {
	name  string
	open  func() (io.ReadCloser, error)
	plain *io.SectionReader // its bytes, unless they are packed
}

var errWorkbook = errors.New("this is a spreadsheet workbook: save the sheet as CSV UTF-8")

// unpack finds the texts in a file, going by its first bytes rather than its name.
func unpack(name string, content *io.SectionReader) ([]text, error) {
	fromStart := func() io.Reader { return io.NewSectionReader(content, 0, content.Size()) }
	magic, err := io.ReadAll(io.LimitReader(fromStart(), 4))
	switch {
	case err != nil:
		return nil, err
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return unzip(name, content)
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return nil, errWorkbook
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return []text{{name: name, open: func() (io.ReadCloser, error) { return gzip.NewReader(fromStart()) }}}, nil
	}
	return []text{{name: name, plain: content, open: func() (io.ReadCloser, error) { return io.NopCloser(fromStart()), nil }}}, nil
}

func unzip(name string, content *io.SectionReader) ([]text, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, fmt.Errorf("%w: download it again", err)
	}
	var wanted, tables []text
	for _, f := range archive.File {
		base := strings.ToLower(path.Base(f.Name))
		t := text{name: name + ": " + model.OneLine(f.Name), open: f.Open}
		switch {
		case f.Name == "xl/workbook.xml" || f.Name == "content.xml":
			return nil, errWorkbook
		case strings.HasPrefix(base, ".") || path.Ext(base) != ".csv" && path.Ext(base) != ".tsv":
		// Plausible's full export, its dashboard's (to be refused with advice), and Umami's.
		case strings.HasPrefix(base, "imported_entry_pages"), base == "entry_pages.csv", strings.HasPrefix(base, "website_event"):
			wanted = append(wanted, t)
		default:
			tables = append(tables, t)
		}
	}
	switch {
	case len(wanted) > maxZipTables:
		return nil, fmt.Errorf("the archive holds over %d exports: unpack it, and name them with a glob", maxZipTables)
	case len(wanted) > 0:
		return wanted, nil
	case len(tables) == 1:
		return tables, nil
	}
	return nil, errors.New("the archive has no imported_entry_pages file (Plausible's full export) and no website_event file (Umami's): unpack it, and name the file that holds the traffic")
}
