package gitwatch

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
	"github.com/go-git/go-git/v5/plumbing"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
	"afterword/internal/model"
)

// A parsedFile is one version of a file.
type parsedFile struct {
	path     string
	hash     plumbing.Hash
	blob     string // hash as text, which the changes to and from this version share
	text     *document.Text
	lines    digest
	tooLarge bool
}

// A fileDiffer compares versions of files. It keeps the last one that it parsed.
type fileDiffer struct {
	objects *objects.Reader
	last    parsedFile
}

func (d *fileDiffer) read(path string, h plumbing.Hash) (parsedFile, error) {
	if d.last.path == path && d.last.hash == h {
		return d.last, nil
	}
	content, err := d.objects.Blob(h)
	if errors.Is(err, objects.ErrLeftOut) && isProse(path) { // a copy of a partial clone has lost its filter's record
		return parsedFile{}, fmt.Errorf("repository %s lacks a version of %q; clone it from its URL, without --filter", d.objects.GitDir(), path)
	}
	tooLarge := errors.Is(err, objects.ErrTooLarge)
	if tooLarge {
		content = []byte{}
	} else if err != nil {
		return parsedFile{}, err
	}
	d.last = parsedFile{path, h, formatHash(h), document.Parse(path, content), sumLines(content), tooLarge}
	return d.last, nil
}

// isProse reports whether a file is of a kind that people write by hand, and so is never large.
func isProse(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst"}, path.Ext(file))
}

// change compares a file's two versions.
func (d *fileDiffer) change(f objects.FileDiff) (model.Change, error) {
	after, err := d.read(f.Path, f.New)
	if err != nil {
		return model.Change{}, err
	}
	before, err := d.read(f.Origin(), f.Old)
	if err != nil {
		return model.Change{}, err
	}
	c := model.Change{
		Path: f.Path, OldPath: f.OldPath, OldBlob: before.blob, Blob: after.blob,
		Diff: document.Compare(before.text, after.text), Document: after.text.Document(),
	}
	lines := after.lines - before.lines
	if before.tooLarge || after.tooLarge { // unread, so assume that it matters
		c.Diff, lines = model.Diff{Material: f.Old != f.New}, 0
	}
	if lines == 0 { // only order or spacing changed, so only the very same versions are alike
		lines = digest(xxhash.Sum64(f.New[:]) - xxhash.Sum64(f.Old[:]))
	}
	c.Digest = lines.String()
	if f.Link { // a link shows another file, as an include does
		target, err := d.objects.Blob(f.New)
		c.Document.Includes = []string{model.Storable(string(target))}
		return c, err
	}
	return c, nil
}

// formatHash gives the empty string for the zero hash, which stands for no object.
func formatHash(h plumbing.Hash) string {
	if h.IsZero() {
		return ""
	}
	return h.String()
}

// A digest is the sum of the hashes of a change's added lines, less those of its
// removed ones. So it survives a rebase, a revert has its negative, and a squash
// has the sum of its parts.
type digest uint64

func sumLines(content []byte) (sum digest) {
	for line := range bytes.Lines(content) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			sum += digest(xxhash.Sum64(line))
		}
	}
	return sum
}

func (d digest) String() string { return strconv.FormatUint(uint64(d), 16) }

func digestOf(c *model.Change) digest {
	d, _ := strconv.ParseUint(c.Digest, 16, 64) // written by String
	return digest(d)
}
