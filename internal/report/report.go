// Package report writes what the edits did as one HTML page, which asks the network for nothing.
//
// All of its words are written here, in each site's language. Its scripts only filter the
// edits and draw the charts, so it can be read without them.
// An edit shows an effect, or any rate from after its landing, only if its measurement succeeded.
package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"afterword/internal/message"
	"afterword/internal/model"
	"afterword/internal/pages"
)

// A Report is all that the page shows.
type Report struct {
	Sites     []Site
	Now       time.Time
	ShowFlags []string // that `afterword show` needs to find these edits, quoted for a shell
}

// A Site is one section of the report.
type Site struct {
	Name      string
	Language  string
	Today     model.Day
	CommitURL string // a commit's hash completes it; empty if the host is unknown
	Links     model.Links
	Layout    pages.Layout
	Scores    []model.Score
	Edits     []Entry                 // in any order
	Series    map[model.Metric]Series // for each of the edits' goals
	Subjects  map[string]string       // of commits, by hash
}

// An Entry is an edit with the counts behind its verdict.
type Entry struct {
	Edit      model.Edit
	Evidence  model.Evidence
	SkillName string // for display; empty means Edit.Skill
}

// A Series is a site's counts by one metric. Every series of a site has the same pages, in the same order.
type Series struct {
	Days  model.Days // the first and the last that have counts; zero if none has
	Pages []model.PageHistory
}

//go:embed assets
var assets embed.FS

// asset joins some of the embedded files.
func asset(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err)
		}
		all.Write(text)
	}
	return all.String()
}

// markup is the templates without their indents, which would be repeated for every edit.
var markup = sync.OnceValue(func() string {
	return regexp.MustCompile(`\n\s+`).ReplaceAllString(asset("report.html", "site.html", "edit.html"), "\n")
})

// A frame is what goes around the sections.
type frame struct {
	Language string
	AsOf     string
	Sections []*section
	Styles   template.CSS
	Script   template.JS
	Policy   string // lets the page run that script and no other, and fetch nothing
}

func newFrame(sections []*section, now time.Time) frame {
	script := asset("chart.js", "history.js", "filter.js")
	digest := sha256.Sum256([]byte(script))
	f := frame{
		Language: "en", Sections: sections,
		Styles: template.CSS(asset("report.css", "edit.css")), Script: template.JS(script),
		Policy: "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'",
	}
	if len(sections) > 0 && !slices.ContainsFunc(sections, func(s *section) bool { return s.Language != sections[0].Language }) {
		f.Language = sections[0].Language
	}
	f.AsOf = message.Say("report.as_of", args{"date": message.Date(model.DayOf(now, now.Location()))}).In(f.Language)
	return f
}

// Write writes the report. What is common to its sites is in their language if they share one, and otherwise in English.
func Write(w io.Writer, r Report) error {
	languages := languages{}
	sections := make([]*section, len(r.Sites))
	for i, s := range r.Sites {
		sections[i] = newSection(r, i, languages.get(s.Language))
	}
	f, out := newFrame(sections, r.Now), bufio.NewWriter(w)
	common := languages.get(f.Language).templates
	err := common.ExecuteTemplate(out, "top", f)
	for i := 0; i < len(sections) && err == nil; i++ {
		err = sections[i].words.templates.ExecuteTemplate(out, "site", sections[i])
	}
	if err == nil {
		err = errors.Join(common.ExecuteTemplate(out, "bottom", f), out.Flush())
	}
	if err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}
