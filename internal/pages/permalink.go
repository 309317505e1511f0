package pages

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"time"

	"afterword/internal/model"
)

// pattern returns the permalink that the configuration gives a file, if any.
func (r *router) pattern(p *place) string {
	if len(r.Patterns) > 0 {
		r.spendOnMatching(p.mount.URL, p.file)
	}
	for _, pattern := range r.Patterns {
		if pattern.Sections == (p.name == "_index") && matches(pattern.Glob, path.Join(p.mount.URL, p.file)) {
			return pattern.Permalink
		}
	}
	return ""
}

var (
	token     = regexp.MustCompile(`:[a-z_]+(\[[\w:]*\])?`)
	datedName = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)-(.+)`)
)

// expand fills in the tokens of a permalink of Hugo, Jekyll or a blog plugin.
func (r *router) expand(permalink string, p *place, front model.Route) string {
	if !strings.Contains(permalink, ":") {
		return permalink
	}
	values := r.tokens(p, front)
	return token.ReplaceAllStringFunc(permalink, func(t string) string {
		name, slice, _ := strings.Cut(t[1:], "[")
		value, known := values[name]
		r.holdText(value)
		switch {
		case !known:
			return t
		case slice == "1:]":
			_, value, _ = strings.Cut(value, "/")
		case slice == "last]":
			value = path.Base(value)
		case slice == ":last]":
			value = path.Dir(value)
		}
		return value
	})
}

func (r *router) tokens(p *place, front model.Route) map[string]string {
	dir, name, date := path.Dir(p.file), p.name, r.day(front.Date)
	if m := datedName.FindStringSubmatch(name); m != nil && r.rules.has(datedNames) {
		date, name = cmp.Or(date, m[1]), m[2]
	}
	if r.rules.has(bundles) && p.index {
		if name = path.Base(dir); p.name == "index" {
			dir = path.Dir(dir)
		}
	}
	year, rest, _ := strings.Cut(date, "-")
	month, day, _ := strings.Cut(rest, "-")
	values := map[string]string{
		"year": year, "month": month, "day": day,
		"i_month": strings.TrimPrefix(month, "0"), "i_day": strings.TrimPrefix(day, "0"),
	}
	switch {
	case r.rules.has(datedNames):
		values["title"] = keeping("-_.~+@", cmp.Or(front.Slug, name))
		values["slug"] = hyphenated(cmp.Or(front.Slug, name))
		values["name"], values["basename"] = hyphenated(p.name), p.name
		values["path"] = stem(p.file)
		values["collection"] = p.mount.URL
		values["categories"] = strings.ToLower(front.Categories)
		values["output_ext"] = ".html"
	case r.rules.has(bundles):
		sections := r.spell(path.Join(p.mount.URL, dir), front)
		values["sections"] = sections
		values["section"], _, _ = strings.Cut(sections, "/")
		values["title"] = r.spell(front.Title, front)
		values["slug"] = r.spell(cmp.Or(front.Slug, front.Title), front)
		for _, key := range []string{"filename", "contentbasename"} {
			values[key] = r.spell(name, front)
			values["slugor"+key] = r.spell(cmp.Or(front.Slug, name), front)
		}
	default:
		values["slug"] = cmp.Or(front.Slug, githubSlug(cmp.Or(front.Title, name)))
	}
	return values
}

// day returns the date of a time in front matter, moved into the site's zone if it names an offset.
// A Z is no such offset: YAML's decoder gives one to every bare date.
func (r *router) day(written string) string {
	for _, layout := range []string{"2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05 -07:00", "2006-01-02T15:04:05-07:00"} {
		if t, err := time.Parse(layout, written); err == nil && r.zone != nil {
			return t.In(r.zone).Format(time.DateOnly)
		}
	}
	return written[:min(len(written), len(time.DateOnly))]
}

var notAlphanumeric = regexp.MustCompile(`[^\pL\pN\pM]+`)

// hyphenated is Jekyll's default slug: "My_v1.2" gives "my-v1-2".
func hyphenated(name string) string {
	return strings.Trim(notAlphanumeric.ReplaceAllString(strings.ToLower(name), "-"), "-")
}
