// Package terminal writes results for people: tables that fit the screen, and
// wrapped prose. Everything passes through model.OneLine on its way out, so
// users' text cannot carry escape codes to the terminal.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"afterword/internal/model"
)

const (
	pipeWidth  = 160 // for tables in a file or a pipe
	proseWidth = 100
)

// A style is an ANSI colour or weight.
type style string

const (
	plain  style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// A Screen is where results go.
type Screen struct {
	out      io.Writer
	width    int
	colour   bool
	isTerm   bool
	language string
}

// New returns a screen that fits out, and colours it if it is a terminal and NO_COLOR is unset.
func New(out io.Writer) Screen {
	s := Screen{out: out, width: pipeWidth}
	if file, ok := out.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			s.width, s.isTerm = width, true
			s.colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		}
	}
	return s
}

// IsTerminal reports whether a person is watching.
func (s Screen) IsTerminal() bool { return s.isTerm }

// Coloured reports whether the screen takes colour.
func (s Screen) Coloured() bool { return s.colour }

// Say writes a paragraph.
func (s Screen) Say(format string, args ...any) { s.wrap("", "", fmt.Sprintf(format, args...)) }

// Gap writes an empty line.
func (s Screen) Gap() { fmt.Fprintln(s.out) }

// Code writes indented lines for the reader to copy, which are never wrapped.
func (s Screen) Code(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(s.out, "  "+model.OneLine(line))
	}
}

// Message writes a follow-up as a quotation.
func (s Screen) Message(text string) {
	for line := range strings.Lines(text) {
		s.wrap("> ", "> ", line)
	}
}

func (s Screen) heading(text string) {
	s.Gap()
	fmt.Fprintln(s.out, s.paint(bold, model.OneLine(text)))
}

// field writes a labelled paragraph, or nothing if it has no text.
func (s Screen) field(label, text string) {
	const indent = 14
	if text != "" {
		s.wrap(fmt.Sprintf("%-*s", indent, label), strings.Repeat(" ", indent), text)
	}
}

// wrap breaks text between words, and only on a terminal: elsewhere a paragraph stays one line for grep.
func (s Screen) wrap(first, rest, text string) {
	s.wrapAfter(first, uniseg.StringWidth(first), rest, text)
}

// wrapAfter is wrap for a start that may be coloured, and so needs its width given.
func (s Screen) wrapAfter(first string, width int, rest, text string) {
	var out strings.Builder
	out.WriteString(first)
	space := ""
	for word := range strings.FieldsSeq(model.OneLine(text)) {
		if s.isTerm && width > len(rest) && width+len(space)+uniseg.StringWidth(word) > min(s.width, proseWidth) {
			out.WriteString("\n" + rest)
			width, space = len(rest), ""
		}
		out.WriteString(space + word)
		width, space = width+len(space)+uniseg.StringWidth(word), " "
	}
	fmt.Fprintln(s.out, out.String())
}

func (s Screen) paint(with style, text string) string {
	if !s.colour || with == plain {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}
