// Package english writes counts for logs, errors and other text about running afterword, which is not translated.
package english

import (
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var printer = message.NewPrinter(language.English)

// Number groups a number's thousands, as in "1,840".
func Number(n int) string { return printer.Sprint(n) }

// Count returns a number with its regular noun, as in "1 page" or "1,840 visits".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}
