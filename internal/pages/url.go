package pages

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"afterword/internal/model"
)

// A router applies a Layout to files.
type router struct {
	*budget
	Layout
	rules      *generator
	skip       exclusions       // the generator's
	exclude    exclusions       // the site's
	rewrites   []*regexp.Regexp // nil for one that does not compile
	zone       *time.Location   // nil if the site names none that is known
	matchSteps int              // for all of its rewrites and permalinks, against 64 bytes of a name
}

func newRouter(l Layout, b *budget) *router {
	r := &router{budget: b, Layout: l, rules: generatorNamed(l.Generator)}
	b.spend(10 * lookupSteps * len(l.Exclude))
	r.skip, r.exclude = newExclusions(ignoreGlobs(".", r.rules.skip)), newExclusions(l.Exclude)
	if l.Zone != "" {
		r.zone, _ = time.LoadLocation(l.Zone)
	}
	for _, rewrite := range l.Rewrites {
		b.spend(100 * len(rewrite.From))
		from, _ := regexp.Compile(rewrite.From)
		r.rewrites, r.matchSteps = append(r.rewrites, from), r.matchSteps+lookupSteps*len(rewrite.From)
	}
	for _, pattern := range l.Patterns {
		r.matchSteps += matchSteps(pattern.Glob)
	}
	b.spend(10 * lookupSteps * len(l.Patterns))
	return r
}

// renders reports whether a file has the extension of a page.
func (r *router) renders(file string) bool {
	r.spend(1 + len(r.Extensions))
	ext := path.Ext(file)
	return slices.Contains(r.rules.extensions, ext) || slices.Contains(r.Extensions, ext)
}

// skips reports whether the generator or the site leaves out a file, which is named from its mount.
func (r *router) skips(m Mount, file string) bool {
	return r.skip.match(r.budget, file) || r.exclude.match(r.budget, path.Join(m.Dir, file))
}

func (r *router) spendOnMatching(dir, file string) {
	r.spend(r.matchSteps * (1 + (len(dir)+len(file))/64))
}

// A place is what a file's path alone says about its URL.
type place struct {
	mount    Mount
	file     string // from the mount, rewritten
	name     string // without folder, language or extension
	language string // its part of the URL
	rank     int    // of two files with one URL, the lower is published
	index    bool
}

// place returns nil for a file that cannot be a page. The file is named from its mount.
func (r *router) place(m Mount, file string) *place {
	if !r.renders(file) || r.skips(m, file) {
		return nil
	}
	r.spendOnMatching(m.Dir, file)
	p := &place{mount: m, file: r.rewrite(file), language: m.Language}
	r.holdText(p.file)
	if r.rules.segment != nil { // each space of a name is a hyphen, while Hugo collapses those of a slug or title
		p.file = strings.ReplaceAll(p.file, " ", "-")
	}
	p.name = stem(path.Base(p.file))
	if language, ok := r.Suffixes[strings.TrimPrefix(path.Ext(p.name), ".")]; ok {
		p.name, p.language = stem(p.name), language
	}
	p.rank, p.index = r.indexRank(p)
	return p
}

func (r *router) rewrite(file string) string {
	for i, from := range r.rewrites {
		if from != nil && from.MatchString(file) {
			return strings.TrimPrefix(path.Clean(from.ReplaceAllString(file, r.Rewrites[i].To)), "/")
		}
	}
	return file
}

func (r *router) indexRank(p *place) (rank int, index bool) {
	names, name := r.rules.indexes, p.name
	if r.rules.has(folderIndex) {
		name = strings.ToLower(name)
		names = append(slices.Clip(names), strings.ToLower(path.Base(path.Dir(p.file))))
	}
	if r.rules.has(datedNames) && !r.NeedsFrontMatter { // Jekyll as GitHub Pages runs it
		names = append(slices.Clip(names), "README")
	}
	if i := slices.Index(names, name); i >= 0 {
		return i, true
	}
	return len(names), false
}

// url returns a file's PagePath, or "" if its front matter keeps it unpublished.
func (r *router) url(p *place, front model.Route) string {
	g := r.rules
	switch {
	case g.has(drafts) && front.Draft, g.has(hides) && front.Hidden, g.has(urlLeaves) && front.URL != "",
		!front.FrontMatter && (r.NeedsFrontMatter || g.has(datedNames) && path.Ext(p.file) == ".html"):
		return ""
	case g.has(urlKey) && strings.HasPrefix(front.URL, "/"):
		return pagePath(r.expand(front.URL, p, front))
	case g.has(urlKey) && front.URL != "":
		return pagePath(p.language, r.expand(front.URL, p, front))
	case g.has(permalink) && front.Permalink != "":
		return pagePath(r.expand(front.Permalink, p, front))
	}
	if p.mount.Blog {
		return pagePath(p.language, p.mount.URL, cmp.Or(front.Slug, postSlug(p.file)))
	}
	if pattern := r.pattern(p); pattern != "" {
		return pagePath(p.language, r.expand(pattern, p, front))
	}
	return pagePath(p.language, p.mount.URL, r.slug(p, front))
}

// slug returns the part of the URL below the mount.
func (r *router) slug(p *place, front model.Route) string {
	g, dir := r.rules, r.spell(path.Dir(p.file), front)
	if front.Slug != "" {
		switch {
		case g.slug == slugIsPath, g.slug == slugResolved && front.Slug[0] == '/':
			return front.Slug
		case g.slug == slugResolved:
			return path.Join("/", dir, front.Slug)
		case g.slug == slugIsName && !p.index:
			return path.Join(dir, r.spell(front.Slug, front))
		case g.slug == slugIsName && p.name == "index":
			return path.Join(path.Dir(dir), r.spell(front.Slug, front))
		}
	}
	switch {
	case p.index:
		return dir
	case g.has(ids):
		return path.Join(dir, cmp.Or(front.ID, r.spell(p.name, front)))
	}
	return path.Join(dir, r.spell(p.name, front))
}

// spell writes each name of a path as the generator does in URLs.
func (r *router) spell(names string, front model.Route) string {
	parts := strings.Split(names, "/")
	for i, name := range parts {
		if r.rules.has(numbered) && !r.KeepNumbers && !front.KeepNumbers {
			name = withoutNumber(name)
		}
		if r.rules.segment != nil {
			if name = r.rules.segment(name); !r.KeepCase {
				name = strings.ToLower(name)
			}
		}
		parts[i] = name
	}
	return strings.Join(parts, "/")
}

// In a file's name these are letters like any other, not the start of a query or fragment.
var urlEscaper = strings.NewReplacer("?", "%3F", "#", "%23")

func pagePath(parts ...string) string {
	return model.PagePath(urlEscaper.Replace(path.Join("/", path.Join(parts...))))
}
