package main

import (
	"regexp"
	"strings"

	"afterword/internal/sheet"
	"afterword/internal/terminal"
	"afterword/internal/wire"
)

// print writes a result as JSON if that was asked for, and otherwise calls text.
func (a *app) print(result any, text func()) error {
	if !a.json {
		text()
		return nil
	}
	return terminal.WriteJSON(a.stdout, result)
}

// printList is print for a list, which says so if it is empty.
func printList[T, Public any](a *app, items []T, public func(T) Public, none string, text func([]T)) error {
	return a.print(wire.List(items, public), func() {
		if len(items) == 0 {
			a.screen.Say("%s", none)
		} else {
			text(items)
		}
	})
}

// printSheet writes a list in the form that --csv or --markdown asked for.
func (a *app) printSheet(s sheet.Sheet) error {
	if a.csv {
		return s.WriteCSV(a.stdout)
	}
	return s.WriteMarkdown(a.stdout)
}

// asItIs is for printList, where the items are in their public form already.
func asItIs[T any](item T) T { return item }

var needsNoQuotes = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

// shellWord quotes some text, if need be, as one word of a command for the reader to copy.
func shellWord(text string) string {
	if needsNoQuotes.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
