package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"afterword/internal/document"
	"afterword/internal/model"
)

// MaxPatch is the size of the largest patch, in bytes.
const MaxPatch = 16 << 20

// ErrPatchTooLarge is returned for a patch of over MaxPatch bytes.
var ErrPatchTooLarge = fmt.Errorf("the patch is over %d MiB; propose it in parts, without images or built files", MaxPatch>>20)

// A filePatch is what a proposal does to one file.
type filePatch struct {
	path, oldPath    string // they differ in a move, and may in a plain diff
	created, deleted bool
	baseBlob         string // abbreviated; empty unless git wrote the patch
	hunks            [][]gitdiff.Line
}

// Files checks a unified diff, and lists its files by their names after it and before it.
func Files(patch string) (names, oldNames []string, err error) {
	files, err := parsePatch(patch)
	for _, f := range files {
		names, oldNames = append(names, f.path), append(oldNames, f.oldPath)
	}
	return names, oldNames, err
}

// Text returns a patch as valid UTF-8, with plain line ends.
// PowerShell writes UTF-16.
func Text(patch string) (string, error) {
	if len(patch) > MaxPatch {
		return "", ErrPatchTooLarge
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), patch)
	if err != nil {
		return "", fmt.Errorf("reading the patch: %w", err)
	}
	return model.Storable(strings.TrimSuffix(document.UnixLineEnds(text), "\n") + "\n"), nil
}

// parsePatch returns each file once, though a series of commits may change it often.
func parsePatch(patch string) ([]*filePatch, error) {
	text, err := Text(patch)
	if err != nil {
		return nil, err
	}
	parsed, _, err := gitdiff.Parse(strings.NewReader(text))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the patch is malformed (%.200s); make it again with `git diff`",
			model.OneLine(strings.TrimPrefix(err.Error(), "gitdiff: ")))
	case len(parsed) == 0 && strings.Contains(text, "\x1b["):
		return nil, errors.New("the patch holds colour codes; make it again with `git diff --no-color`")
	case len(parsed) == 0:
		return nil, errors.New("the patch changes no file; give a unified diff, as from `git diff` or `diff -u`")
	}
	var files []*filePatch
	byPath, originals := map[string]*filePatch{}, originalNames(text)
	for _, p := range parsed {
		name, oldName := cleanName(cmp.Or(p.NewName, p.OldName)), cleanName(cmp.Or(p.OldName, p.NewName))
		f := byPath[oldName]
		if f == nil || p.IsCopy {
			f = &filePatch{oldPath: cmp.Or(originals[name], oldName), created: p.IsNew, baseBlob: p.OldOIDPrefix}
			files = append(files, f)
		}
		f.path, f.deleted, byPath[name] = name, p.IsDelete, f
		for _, fragment := range p.TextFragments {
			f.hunks = append(f.hunks, fragment.Lines)
		}
	}
	return files, nil
}

func cleanName(name string) string { return path.Clean(model.Storable(name)) }

var plainHeader = regexp.MustCompile(`\n--- ([^\t\n]+)\t.*\n\+\+\+ ([^\t\n]+)\t`)

// originalNames maps the second name in each header of `diff -u page.md draft.md`
// to the first, which the parser drops.
func originalNames(text string) map[string]string {
	names := map[string]string{}
	for _, match := range plainHeader.FindAllStringSubmatch("\n"+text, -1) {
		if match[1] != "/dev/null" {
			names[cleanName(match[2])] = cleanName(match[1])
		}
	}
	return names
}

// A block is a run of changed lines, with the unchanged ones just before it.
type block struct{ lead, removed, added string }

func (f *filePatch) blocks() []block {
	var blocks []block
	for _, lines := range f.hunks {
		for len(lines) > 0 {
			var b block
			b.lead, lines = takeLines(lines, gitdiff.OpContext)
			b.removed, lines = takeLines(lines, gitdiff.OpDelete)
			b.added, lines = takeLines(lines, gitdiff.OpAdd)
			if b.removed != "" || b.added != "" {
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

func takeLines(lines []gitdiff.Line, op gitdiff.LineOp) (string, []gitdiff.Line) {
	var text strings.Builder
	for ; len(lines) > 0 && lines[0].Op == op; lines = lines[1:] {
		text.WriteString(lines[0].Line)
	}
	return text.String(), lines
}

// sides returns a hunk's text before and after, with its context.
func sides(hunk []gitdiff.Line) (before, after string) {
	var old, now strings.Builder
	for _, line := range hunk {
		if line.Old() {
			old.WriteString(line.Line)
		}
		if line.New() {
			now.WriteString(line.Line)
		}
	}
	return old.String(), now.String()
}

// maxFuzzy is how many blocks may have lost the lines before them. Each costs a search of the whole file.
const maxFuzzy = 200

// apply makes the patch's changes wherever their lines now stand in text.
func (f *filePatch) apply(text string) (patched string, ok bool) {
	var done strings.Builder
	fuzzy := 0
	for _, b := range f.blocks() {
		head, rest, found := strings.Cut(text, b.lead+b.removed)
		if found {
			head += b.lead
		} else {
			fuzzy++
			if head, rest, found = strings.Cut(text, b.removed); !found || b.removed == "" || fuzzy > maxFuzzy {
				return "", false
			}
		}
		done.WriteString(head + b.added)
		text = rest
	}
	return done.String() + text, true
}
