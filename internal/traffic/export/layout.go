package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A layout says what a table's rows are, and which column has which role.
type layout struct {
	*tool
	kind            kind
	header          []string
	keys            []string
	column          [roles]int  // counted from 1; 0 if there is none
	named           [roles]bool // by the user
	needed          int         // cells that a row must have
	outcomeOptional bool
	unmet           []string // named by the user, but not in the header
}

// recognise reads a line as a header. The file's first line may tell whose export it is.
func recognise(header []string, firstLine string, c Columns) layout {
	for len(header) > 0 && isBlank(header[len(header)-1]) {
		header = header[:len(header)-1]
	}
	l := layout{outcomeOptional: c.outcomeOptional}
	for _, h := range header {
		l.header, l.keys = append(l.header, strings.TrimSpace(h)), append(l.keys, key(h))
	}
	l.tool = findTool(firstLine, l.keys)
	l.takeNamed(c)
	l.takeUsual()
	l.kind = l.findKind()
	l.dropUnused()
	return l
}

func (l *layout) takeNamed(c Columns) {
	for r, name := range c.byRole() {
		if name == "" {
			continue
		}
		// The exact spelling comes first, since "Bounces" and "Bounces %" have one key.
		exact := 1 + slices.IndexFunc(l.header, func(h string) bool { return strings.EqualFold(h, name) })
		if l.column[r], l.named[r] = cmp.Or(exact, l.find(key(name))), true; l.column[r] == 0 {
			l.unmet = append(l.unmet, name)
		}
	}
}

// takeUsual gives the other roles their columns by the usual headers, unless that would overrule the user.
func (l *layout) takeUsual() {
	taken := l.column
	for r := range roles {
		switch {
		case l.named[r]:
		case slices.Contains(outcomes, r) && l.names(outcomes...):
		case r == visits && l.names(visit, visitor, pageCount):
		default:
			l.column[r] = l.find(slices.DeleteFunc(slices.Concat(l.prefer[r], headers[r]), func(k string) bool {
				return slices.Contains(l.ignore, k) || slices.Contains(taken[:], l.find(k))
			})...)
		}
	}
}

func (l *layout) findKind() kind {
	hasID := l.has(visit, visitor)
	// Beside the page viewed, an entry page is only a note on the view's session.
	entersOnly := l.isAmong(page, entryPages) && l.find(viewedPages...) == 0
	switch {
	case l.has(visits):
		return dailyCounts
	case l.named[pageCount], hasID && (entersOnly || l.named[page] && l.names(outcomes...)):
		return sessions
	case hasID && !l.names(outcomes...):
		return pageViews
	case l.isAmong(bounces, sessionOutcomes), l.isAmong(pageCount, sessionOutcomes):
		return sessions
	}
	return dailyCounts
}

// dropUnused forgets the columns that the table's kind has no use for, so that rows may lack them.
func (l *layout) dropUnused() {
	switch l.kind {
	case dailyCounts:
		l.column[date] = cmp.Or(l.column[date], l.column[timestamp])
		clear(l.column[pageCount:bot])
		if !l.named[bot] && l.isAmong(bot, []string{"bot"}) { // which may count the robots' visits, and not mark them
			l.column[bot] = 0
		}
	case sessions:
		l.column[date] = cmp.Or(l.column[date], l.column[timestamp])
		clear(l.column[timestamp:bot])
	case pageViews:
		clear(l.column[bounceRate:pageCount])
		l.column[engaged] = 0
		if !l.named[page] && l.isAmong(page, entryPages) && !l.has(outcomes...) {
			l.column[page] = l.find(viewedPages...)
		}
		if !l.named[visitor] && l.has(visit) && l.isAmong(visitor, []string{"distinctid", "userid", "user"}) {
			l.column[visitor] = 0 // it may change in mid-visit, at signing in
		}
	}
	l.needed = slices.Max(l.column[:])
}

// find returns the column of the first key that the header has.
func (l *layout) find(keys ...string) int {
	for _, k := range keys {
		if i := slices.Index(l.keys, k); i >= 0 && k != "" {
			return i + 1
		}
	}
	return 0
}

// has reports whether any of the roles has a column.
func (l *layout) has(roles ...role) bool {
	return slices.ContainsFunc(roles, func(r role) bool { return l.column[r] > 0 })
}

// names reports whether the user named a column for any of the roles.
func (l *layout) names(roles ...role) bool {
	return slices.ContainsFunc(roles, func(r role) bool { return l.named[r] })
}

// isAmong reports whether a role's header has one of the keys.
func (l *layout) isAmong(r role, keys []string) bool {
	return l.has(r) && slices.Contains(keys, l.keys[l.column[r]-1])
}

func (l *layout) name(r role) string { return l.header[l.column[r]-1] }

func (l *layout) cell(row []string, r role) string {
	if i := l.column[r]; i > 0 && i <= len(row) {
		return strings.TrimSpace(row[i-1])
	}
	return ""
}

// formatName is the tool's, or else says what the rows are. Visits without bounces are a
// format of their own, or a glob that has both would show bounces appearing from nowhere.
func (l *layout) formatName() Format {
	name := cmp.Or(l.format, Format(l.kind))
	if l.kind == dailyCounts && !l.has(outcomes...) {
		return name + " without bounces"
	}
	return name
}

// lacks lists the columns that the table's kind needs and has not got.
func (l *layout) lacks() (columns []string) {
	add := func(isLacking bool, column string) {
		if isLacking {
			columns = append(columns, "no "+column+" column")
		}
	}
	add(!l.has(date, timestamp), "date")
	add(!l.has(page), "entry page")
	add(l.kind == dailyCounts && !l.has(visits), "visits or visitor id")
	add(l.has(visits) && !l.has(outcomes...) && !l.outcomeOptional, "bounces")
	add(l.kind == sessions && !l.has(outcomes...), "page count")
	return columns
}

func (l *layout) isComplete() bool { return len(l.unmet) == 0 && len(l.lacks()) == 0 }

// checkRepeats refuses a table of counts that has them twice, as for two segments.
func (l *layout) checkRepeats() error {
	for r, i := range l.column {
		if i == 0 || l.kind != dailyCounts {
			continue
		}
		if slices.Contains(l.header[i:], l.header[i-1]) || !l.named[r] && slices.Contains(l.keys[i:], l.keys[i-1]) {
			return fmt.Errorf("two columns are called %s: keep one, and export with no segments, comparisons or pivot", quote(l.name(role(r))))
		}
	}
	return nil
}
