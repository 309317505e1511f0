package document

import (
	"strings"

	"afterword/internal/model"
)

const (
	materialShare = 0.05 // of a page's words
	// A few words are over that share of any short page, yet only a touch-up
	// unless they are a large part of it.
	fewWords      = 3
	fewWordsShare = 0.25
)

// Material reports whether changing so many of a page's words is a material change.
func Material(changed, total int) bool {
	if changed <= fewWords {
		return float64(changed) > fewWordsShare*float64(total)
	}
	return float64(changed) > materialShare*float64(total)
}

// Compare measures a change as a reader meets it. Creating or deleting a file is material.
func Compare(before, after *Text) model.Diff {
	total := max(before.doc.Words, after.doc.Words)
	title := differ(before.title, after.title)
	description := differ(before.description, after.description)
	body := differ(before.body, after.body)
	// A heading that repeats the title is not part of the body. So a new title alone moves an
	// unchanged heading into the body or out of it, which must not count as a change there.
	if before.title != after.title && body.words() > 0 {
		if shown := differ(before.shown, after.shown); shown.words() < body.words() {
			body = shown
		}
	}
	return model.Diff{
		Words:       title.words() + description.words() + body.words(),
		Body:        body.reworded(),
		Title:       title.words() > 0,
		Description: description.words() > 0,
		Material: before.exists != after.exists || title.reworded() > 0 || description.reworded() > 0 ||
			Material(body.reworded(), total),
	}
}

// A difference counts the words that one run lacks of another.
type difference struct {
	removed, added int
	typos          int // corrected; not among the others
}

func (d difference) reworded() int { return max(d.removed, d.added) }
func (d difference) words() int    { return d.reworded() + d.typos }

// differ aligns two runs of words on their anchors, and compares what lies between.
func differ(before, after string) difference {
	var d difference
	if before == after {
		return d
	}
	before, after = trimShared(before, after)
	a, b := strings.Fields(before), strings.Fields(after)
	from := anchor{}
	for _, to := range append(anchors(a, b), anchor{len(a), len(b)}) {
		d.gap(a[from.a:to.a], b[from.b:to.b])
		from = anchor{to.a + 1, to.b + 1}
	}
	return d
}

// trimShared drops the whole words that two runs share at either end.
func trimShared(a, b string) (string, string) {
	start := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == ' ' {
			start = i + 1
		}
	}
	a, b = a[start:], b[start:]
	end := 0
	for i := 1; i <= len(a) && i <= len(b) && a[len(a)-i] == b[len(b)-i]; i++ {
		if a[len(a)-i] == ' ' {
			end = i - 1
		}
	}
	return a[:len(a)-end], b[:len(b)-end]
}

// gap counts the difference between two stretches that have no anchor in common.
func (d *difference) gap(a, b []string) {
	for len(a) > 0 && len(b) > 0 && d.same(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && d.same(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	shared := 0
	if len(a) > 0 && len(b) > 0 {
		if strings.Join(a, "") == strings.Join(b, "") { // "set up" for "setup"
			d.typos++
			return
		}
		shared = countShared(a, b)
	}
	d.removed += len(a) - shared
	d.added += len(b) - shared
}

// same reports whether two words are one, and counts it if one is a typo for the other.
func (d *difference) same(a, b string) bool {
	if a == b {
		return true
	}
	if !isTypo(a, b) {
		return false
	}
	d.typos++
	return true
}

func countShared(a, b []string) int {
	left := make(map[string]int, len(a))
	for _, word := range a {
		left[word]++
	}
	shared := 0
	for _, word := range b {
		if left[word] > 0 {
			left[word]--
			shared++
		}
	}
	return shared
}

// isTypo reports whether two words differ by one letter, or by two swapped.
// Numbers, and short words that differ in a letter, are different words.
func isTypo(first, second string) bool {
	if strings.ContainsAny(first, "0123456789") || strings.ContainsAny(second, "0123456789") {
		return false
	}
	a, b := []rune(first), []rune(second)
	long := max(len(a), len(b)) >= 5
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return swapped || long && len(a) <= 1 && len(b) <= 1
}
