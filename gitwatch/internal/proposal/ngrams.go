package proposal

import (
	"iter"
	"strings"
	"unicode"

	"afterword/gitwatch/internal/lists"
	"afterword/internal/document"
)

// An ngram is a token, or two in a row. Changes are compared by the n-grams that
// they add and remove, which line breaks do not affect and a reworded word
// affects only nearby.
type ngram struct{ first, second string }

// ngrams counts n-grams. As a difference between texts, the removed ones are negative.
type ngrams map[ngram]int

// A tokenizer splits a text into tokens.
type tokenizer func(text string) iter.Seq[string]

// tokenizers go from the most forgiving to the most exact. A patch is read by the
// first that sees it change anything.
var tokenizers = []tokenizer{words, strings.FieldsSeq, strings.Lines}

// words yields a text's words in lower case. In scripts without spaces, each character is one.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Nd, unicode.M) }) {
			start := 0
			for i, r := range word {
				if i > 0 && document.Unspaced(r) {
					if !yield(word[start:i]) {
						return
					}
					start = i
				}
			}
			if !yield(word[start:]) {
				return
			}
		}
	}
}

// count adds n for each n-gram of a text.
func (g ngrams) count(tokens iter.Seq[string], n int) {
	previous := ""
	for token := range tokens {
		g.add(ngram{first: token}, n)
		if previous != "" {
			g.add(ngram{previous, token}, n)
		}
		previous = token
	}
}

func (g ngrams) add(key ngram, n int) {
	if g[key] += n; g[key] == 0 {
		delete(g, key)
	}
}

// replace counts the change from one text to another.
func (g ngrams) replace(split tokenizer, before, after string) {
	g.count(split(before), -1)
	g.count(split(after), +1)
}

// changedSpan drops the lines that two texts share at each end, but for the nearest few.
func changedSpan(before, after string) (string, string) {
	const context = 10
	a, b := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	start, end := lists.CommonEnds(a, b)
	start, end = max(0, start-context), max(0, end-context)
	return strings.Join(a[start:len(a)-end], ""), strings.Join(b[start:len(b)-end], "")
}

// An overlap weighs one direction of two changes: what they add, or what they remove.
type overlap struct{ proposed, made, shared float64 }

// recall is the share of the proposal that was made.
func (o overlap) recall() float64 { return share(o.shared, o.proposed) }

func share(part, whole float64) float64 {
	if whole == 0 {
		return 1
	}
	return part / whole
}

// A similarity compares a proposed change with one that was made.
type similarity struct{ added, removed overlap }

// compare weighs an n-gram by its length and, if it is added, by how new it is to
// the file: two entries of a changelog have much in common, but are not the same.
func compare(proposed, made, before ngrams) (s similarity) {
	side := func(key ngram, n int) (*overlap, float64) {
		weight := float64(len(key.first) + len(key.second))
		if n < 0 {
			return &s.removed, -weight
		}
		return &s.added, weight / float64(1+before[key])
	}
	for key, n := range made {
		o, weight := side(key, n)
		o.made += weight * float64(n)
	}
	for key, n := range proposed {
		o, weight := side(key, n)
		o.proposed += weight * float64(n)
		o.shared += max(0, min(weight*float64(n), weight*float64(made[key])))
	}
	return s
}

// recall is the share of the proposal that was made. It is capped by the share of the additions,
// so that a change which removes the same words but writes others does not match.
func (s similarity) recall() float64 {
	whole := share(s.added.shared+s.removed.shared, s.added.proposed+s.removed.proposed)
	return min(s.added.recall(), whole)
}

// precision is the share of what was made that had been proposed.
func (s similarity) precision() float64 {
	return share(s.added.shared+s.removed.shared, s.added.made+s.removed.made)
}

// Shares of a proposal's change to a file.
const (
	nearlyAll  = 0.85 // enough, whatever else the commit does to the file
	reworded   = 0.55 // enough where the commit does little else
	leastPiece = 0.1  // enough to be one of several commits that land it
)

// landed reports whether the change that was made is the proposed one. Among
// other changes, it must have put the same words in place of the same words; a
// proposal that only removes is part of any rewrite, so it must stand alone.
func (s similarity) landed() bool {
	alone := s.precision() >= reworded
	if s.added.proposed == 0 {
		return alone && s.recall() >= nearlyAll
	}
	return alone && s.recall() >= reworded || s.recall() >= nearlyAll && s.removed.recall() >= reworded
}
