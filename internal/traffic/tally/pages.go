package tally

import (
	"fmt"
	"strings"

	"afterword/internal/model"
)

const (
	maxAddress      = 2000      // bytes before the query; only probes and spam are longer
	maxAddressBytes = 128 << 20 // of all distinct spellings
	addressOverhead = 100       // what a spelling costs beyond its text, roughly
)

// A Page stands for a path on a host, within one Tally.
type Page int32

const (
	// NoPage takes the visits that viewed no page.
	NoPage Page = iota
	// Folded takes the visits that a source summed into one row, such as "(other)".
	Folded
)

// Other is the location of the Folded page.
const Other = "(other)"

type address struct{ host, path string }

type pages struct {
	list      []address // by Page
	index     map[address]Page
	spellings map[address]Page // as the source wrote them, since PagePath is slow
	bytes     int
}

func newPages() pages {
	return pages{list: make([]address, Folded+1), index: map[address]Page{}, spellings: map[address]Page{}}
}

// Page returns the page at a path or URL. The host may be empty; a URL's own comes first.
func (t *Tally) Page(host, location string) (Page, error) {
	location = pageOnly(location) // or click ids would make every row a new spelling
	if page, ok := t.pages.spellings[address{host, location}]; ok {
		return page, nil
	}
	return t.pages.learn(address{strings.Clone(host), strings.Clone(location)})
}

func (p *pages) learn(spelling address) (Page, error) {
	size := len(spelling.host) + len(spelling.path)
	if size > maxAddress {
		return NoPage, nil
	}
	if p.bytes += size + addressOverhead; p.bytes > maxAddressBytes {
		return 0, fmt.Errorf("the distinct page addresses pass the limit of %d MB: leave out those that are not the site's pages", maxAddressBytes>>20)
	}
	page := p.find(spelling)
	p.spellings[spelling] = page
	return page, nil
}

func (p *pages) find(spelling address) Page {
	location := strings.TrimSpace(spelling.path)
	switch {
	case strings.EqualFold(location, Other):
		return Folded
	case location == "", strings.HasPrefix(location, "(") && strings.HasSuffix(location, ")"): // "(not set)", in any language
		return NoPage
	}
	host, path := splitHost(location)
	if host == "" {
		host = spelling.host
	}
	a := address{hostName(host), model.PagePath(path)}
	page, ok := p.index[a]
	if !ok {
		page = Page(len(p.list))
		p.index[a], p.list = page, append(p.list, a)
	}
	return page
}
