package terminal

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"

	"afterword/internal/model"
)

const (
	gutter = 2
	// narrowest is how far a column of free text may be cut before it is of no use.
	narrowest = 12
)

type column struct {
	title    string
	right    bool // for numbers
	shrinks  bool // free text, cut to fit
	path     bool // cut from its start, and less far, since pages differ at their ends
	optional bool // left out if cutting is not enough, the last first
}

func (c column) least() int {
	if c.path {
		return 2 * narrowest
	}
	return narrowest
}

type cell struct {
	text  string
	style style
}

func cells(texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		row[i].text = text
	}
	return row
}

// table writes rows under their titles. A column that is empty in every row is left out.
func (s Screen) table(columns []column, rows [][]cell) {
	widths, titles := make([]int, len(columns)), make([]cell, len(columns))
	for i, c := range columns {
		titles[i] = cell{model.OneLine(c.title), faint}
		for _, row := range rows {
			row[i].text = model.OneLine(row[i].text)
			widths[i] = max(widths[i], uniseg.StringWidth(row[i].text))
		}
		if widths[i] > 0 {
			widths[i] = max(widths[i], uniseg.StringWidth(c.title))
		}
	}
	widths = fit(columns, widths, s.width)
	var out strings.Builder
	for _, row := range append([][]cell{titles}, rows...) {
		var line strings.Builder
		for i, c := range row {
			if widths[i] > 0 {
				line.WriteString(s.pad(c, widths[i], columns[i]) + strings.Repeat(" ", gutter))
			}
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	fmt.Fprint(s.out, out.String())
}

// fit cuts the widest free text first, and drops an optional column if that is not enough.
func fit(columns []column, natural []int, room int) []int {
	widths := append([]int{}, natural...)
	for total(widths) > room {
		widest, last := -1, -1
		for i, c := range columns {
			if c.shrinks && widths[i] > c.least() && (widest < 0 || widths[i] >= widths[widest]) {
				widest = i
			}
			if c.optional && widths[i] > 0 {
				last = i
			}
		}
		switch {
		case widest >= 0:
			widths[widest]--
		case last >= 0:
			natural[last] = 0
			copy(widths, natural)
		default:
			return widths
		}
	}
	return widths
}

func total(widths []int) int {
	sum := -gutter
	for _, w := range widths {
		if w > 0 {
			sum += w + gutter
		}
	}
	return sum
}

func (s Screen) pad(c cell, width int, in column) string {
	text := cut(c.text, width)
	if in.path {
		text = uniseg.ReverseString(cut(uniseg.ReverseString(c.text), width))
	}
	space := strings.Repeat(" ", width-uniseg.StringWidth(text))
	if in.right {
		return space + s.paint(c.style, text)
	}
	return s.paint(c.style, text) + space
}

func cut(text string, width int) string {
	if uniseg.StringWidth(text) <= width {
		return text
	}
	used, characters := 0, uniseg.NewGraphemes(text)
	for characters.Next() && used+characters.Width() < width {
		used += characters.Width()
	}
	end, _ := characters.Positions()
	return text[:end] + "…"
}
