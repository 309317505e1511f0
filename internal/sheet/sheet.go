// Package sheet writes lists for other tools to show: CSV for a spreadsheet, and
// Markdown for a job summary or a wiki. In both, users' text stays text.
package sheet

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
)

// A Sheet is one list in two forms: every figure as the JSON has it, and a short table for people.
type Sheet struct {
	data, summary func() [][]string // each starts with its headings
}

// A column gives one cell, ready to write, for each item.
type column[T any] struct {
	heading string
	cell    func(T) string
}

func newSheet[T any](items []T, data, summary []column[T]) Sheet {
	return Sheet{func() [][]string { return rows(items, data) }, func() [][]string { return rows(items, summary) }}
}

func rows[T any](items []T, columns []column[T]) [][]string {
	table := make([][]string, 1+len(items))
	for _, c := range columns {
		table[0] = append(table[0], c.heading)
		for i, item := range items {
			table[1+i] = append(table[1+i], c.cell(item))
		}
	}
	return table
}

// WriteCSV writes every figure, unrounded, under the names that the JSON gives them.
func (s Sheet) WriteCSV(out io.Writer) error { return csv.NewWriter(out).WriteAll(s.data()) }

// WriteMarkdown writes a table in GitHub's Markdown, without the columns that are empty in every row.
func (s Sheet) WriteMarkdown(out io.Writer) error {
	table := s.summary()
	var text strings.Builder
	var shown []int
	for i := range table[0] {
		if len(table) == 1 || slices.ContainsFunc(table[1:], func(row []string) bool { return row[i] != "" }) {
			shown = append(shown, i)
		}
	}
	for n, row := range table {
		for _, i := range shown {
			text.WriteString("| " + row[i] + " ")
		}
		text.WriteString("|\n")
		if n == 0 {
			text.WriteString(strings.Repeat("|---", len(shown)) + "|\n")
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}

// formula matches where a spreadsheet would start one: at the start of a cell or,
// since in many countries it splits a CSV file at semicolons, after one of those.
var formula = regexp.MustCompile(`(^|;)([\s\pZ"]*[-=+@－＝＋＠])`)

// inert readies users' text for CSV. An apostrophe is the spreadsheets' own mark for text.
func inert(s string) string { return formula.ReplaceAllString(model.OneLine(s), "$1'$2") }

var (
	backticks = regexp.MustCompile("`+")
	pipe      = regexp.MustCompile(`(\\*)\|`)
)

// code readies users' text for Markdown, as a code span, in which nothing is markup, a link or a mention.
func code(s string) string {
	if s = strings.TrimSpace(model.OneLine(s)); s == "" {
		return ""
	}
	fence := "`"
	for _, run := range backticks.FindAllString(s, -1) {
		fence = max(fence, run+"`")
	}
	if fence != "`" {
		s = " " + s + " "
	}
	// A pipe ends its cell even in a code span, unless an odd number of backslashes goes before it.
	return fence + pipe.ReplaceAllString(s, `$1$1\|`) + fence
}

// link makes a label a link, if there is a URL. Net/url has encoded all that could end one within angle brackets.
func link(label, url string) string {
	if url == "" {
		return label
	}
	return "[" + label + "](<" + url + ">)"
}

func number(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// figure returns a column that is empty for the items which lack the figures F.
func figure[T, F any](heading string, figures func(T) *F, cell func(F) string) column[T] {
	return column[T]{heading, func(item T) string {
		if f := figures(item); f != nil {
			return cell(*f)
		}
		return ""
	}}
}

// unlessZero leaves a cell empty where the JSON leaves its field out.
func unlessZero[T comparable](value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprint(value)
}

// A language words the table for people. The data keeps its codes.
type language string

func (l language) say(p message.Phrase) string { return p.In(string(l)) }

func (l language) heading(name string) string { return l.say(message.Say("sheet."+name, nil)) }

func (l language) verdict(r message.Result) string {
	if r.Measured() {
		return l.say(r.Headline())
	}
	return l.say(r.Headline()) + ": " + l.say(r.Detail())
}
