package document

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// words is a run of lower-case words, each followed by a space. Punctuation
// and white space only separate words, so emphasis, wrapping and list or table
// style leave no trace.
type words []byte

// folded maps each ASCII letter and digit to its lower case, and the rest of ASCII to a space.
var folded = func() (table [utf8.RuneSelf]byte) {
	for c := range table {
		table[c] = ' '
		if r := rune(c); unicode.IsLetter(r) || unicode.IsDigit(r) {
			table[c] = byte(unicode.ToLower(r))
		}
	}
	return table
}()

func (w *words) add(text []byte) {
	out, last := *w, byte(' ')
	for i := 0; i < len(text); {
		if text[i] >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(text[i:])
			if out, i = out.withRune(r), i+size; len(out) > 0 {
				last = out[len(out)-1]
			}
			continue
		}
		// Only two spaces leave no other bit set. One test, unlike two, is seldom mispredicted.
		if c := folded[text[i]]; c|last != ' ' {
			out, last = append(out, c), c
		}
		i++
	}
	*w = out.ended()
}

func (w words) withRune(r rune) words {
	switch {
	case Unspaced(r):
		return append(utf8.AppendRune(w.ended(), r), ' ')
	case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return utf8.AppendRune(w, unicode.ToLower(r))
	default:
		return w.ended()
	}
}

// Unspaced reports whether r is of a script that puts no space between words, and so counts as a word itself.
func Unspaced(r rune) bool {
	const firstThai = 0x0E00 // the lowest of them; testing it spares most text the tables
	return r >= firstThai && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

// ended closes the last word.
func (w words) ended() words {
	if len(w) > 0 && w[len(w)-1] != ' ' {
		return append(w, ' ')
	}
	return w
}

func wordsOf(text string) string {
	var w words
	w.add([]byte(text))
	return string(w)
}

func cutLine(text []byte) (line, rest []byte) {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return text[:i], text[i+1:]
	}
	return text, nil
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// leading counts the times that c stands at the start of text.
func leading(text []byte, c byte) int {
	n := 0
	for n < len(text) && text[n] == c {
		n++
	}
	return n
}

// afterParagraph returns what follows the first blank line.
func afterParagraph(text []byte) []byte {
	for {
		line, rest := cutLine(text)
		if text = rest; isBlank(line) {
			return text
		}
	}
}
