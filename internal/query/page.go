package query

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"time"

	"afterword/internal/store"
)

// batchSize is the fewest rows that are read at once, so that a small page with a filter takes few queries.
const batchSize = 100

// A Page asks for part of a list. The zero Page is all of it.
type Page struct {
	Cursor string // what the page before gave as next; empty for the first
	Limit  int
}

// A cursor is the last item of a page. It names a place in the order, and not a count,
// so items that come or go meanwhile make no other repeat or go missing.
type cursor struct {
	Site string `json:"s"`
	Time int64  `json:"t"`
	ID   string `json:"i"`
}

func (c cursor) String() string {
	text, _ := json.Marshal(c) // it holds nothing that JSON cannot
	return base64.RawURLEncoding.EncodeToString(text)
}

func parseCursor(s string) (c cursor, err error) {
	if s == "" {
		return c, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(s)
	if err != nil || json.Unmarshal(text, &c) != nil || c.ID == "" {
		return c, fmt.Errorf("%w: cursor is not what an earlier page gave as next", ErrBadQuestion)
	}
	return c, nil
}

// A listing says how to find a list's items among a site's stored rows.
type listing[Row, Item any] struct {
	stretch func(store.Site) store.Stretch // that holds all of the site's items
	read    func(site string, s store.Stretch) ([]Row, error)
	key     func(Row) store.Key
	items   func(store.Site, []Row) ([]Item, error) // leaves out the rows that are not wanted
	cursor  func(Item) cursor
}

// page returns items by site and then oldest first, and the cursor of the next page if there is one.
// The sites must be in the order of their names.
func (l listing[Row, Item]) page(sites []store.Site, p Page) (items []Item, next string, err error) {
	after, err := parseCursor(p.Cursor)
	if err != nil {
		return nil, "", err
	}
	for _, site := range sites {
		stretch := l.stretch(site)
		if last := time.Unix(after.Time, 0); site.Name == after.Site && !last.Before(stretch.After.Time) {
			stretch.After = store.Key{Time: last, ID: after.ID}
		}
		if p.Limit > 0 {
			stretch.Limit = max(p.Limit+1, batchSize)
		}
		for more := site.Name >= after.Site; more; {
			rows, err := l.read(site.Name, stretch)
			if err != nil {
				return nil, "", err
			}
			if len(rows) == 0 {
				break
			}
			stretch.After, more = l.key(rows[len(rows)-1]), len(rows) == stretch.Limit
			found, err := l.items(site, rows)
			if err != nil {
				return nil, "", err
			}
			if items = append(items, found...); p.Limit > 0 && len(items) > p.Limit {
				return items[:p.Limit], l.cursor(items[p.Limit-1]).String(), nil
			}
		}
	}
	return items, "", nil
}
