package setup

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"

	"afterword/gitwatch"
	"afterword/internal/config"
)

// SkillLines are what a skill's instructions need, for its edits to be followed.
var SkillLines = []string{
	"When you commit, end the message with this line: Skill: <this skill's name>",
	"If someone else commits, first run: afterword propose --skill <this skill's name>",
}

//go:embed afterword.yaml.tmpl
var configText string

var configTemplate = template.Must(template.New("config").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(configText))

// A Draft is a config made from what a repository shows.
type Draft struct {
	Name, Repo, Branch, Traffic, Root string
	Host, DateOrder                   string
	Columns                           map[string]string
	Prefix                            *string
	Layout                            string // as detected
	DetectedRoot                      string
	Pages, Skills, Labelled           int
	Bots                              []gitwatch.Rule // that have changed pages, the busiest first
}

// NewDraft inspects a site that flags describe, for a config file in dir.
func NewDraft(ctx context.Context, site config.Site, dir, scratch string, now time.Time) (Draft, error) {
	if address, err := url.Parse(site.Git.Repo); err == nil && address.User != nil && strings.HasPrefix(address.Scheme, "http") {
		return Draft{}, fmt.Errorf("the URL's credentials would be written to the config: leave them out, and set `token: ${NAME}` in it afterwards")
	}
	in, err := inspect(ctx, site, scratch, now)
	if err != nil {
		return Draft{}, err
	}
	repo := site.Git.Repo
	if site.Checkout() != "" {
		repo = relative(dir, repo)
	}
	return Draft{
		Name: site.Name, Repo: repo, Branch: site.Git.Branch, Traffic: relative(dir, cmp.Or(site.Traffic.File, filepath.Join(dir, "traffic.csv"))),
		Host: site.Traffic.Host, DateOrder: string(site.Traffic.DateOrder), Columns: site.Traffic.Columns.ByName(),
		Root: site.Pages.Root, Prefix: site.Pages.Prefix, Layout: in.layout.String(), DetectedRoot: in.layout.Root(),
		Pages: len(in.published()), Skills: len(in.catalog), Labelled: in.labelled(), Bots: in.bots(),
	}, nil
}

// Text returns the draft as a commented config file.
func (d Draft) Text() ([]byte, error) {
	var text bytes.Buffer
	err := configTemplate.Execute(&text, d)
	return text.Bytes(), err
}

// relative respells a path from the working folder so that it starts from dir. An absolute one stays so.
func relative(dir, path string) string {
	from, _ := filepath.Abs(dir) // on failure, Rel fails too
	to, _ := filepath.Abs(path)
	if rel, err := filepath.Rel(from, to); err == nil && !filepath.IsAbs(path) {
		return filepath.ToSlash(rel)
	}
	return path
}

// bots suggests a rule for each bot that has materially changed a page.
func (in inspection) bots() (rules []gitwatch.Rule) {
	authors := map[string]string{}
	for _, c := range in.commits {
		if name, _, _ := strings.Cut(c.Author, " <"); strings.HasSuffix(name, "[bot]") {
			authors[c.Hash] = name
		}
	}
	changes := map[string]int{}
	for _, page := range in.pages {
		for _, event := range page.Events {
			if name := authors[event.Commit]; name != "" && event.Material {
				changes[name]++
			}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(changes), func(a, b string) int { return cmp.Or(changes[b]-changes[a], cmp.Compare(a, b)) }) {
		rules = append(rules, gitwatch.Rule{Author: name, Skill: strings.TrimSuffix(name, "[bot]")})
	}
	return rules
}
