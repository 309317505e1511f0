package setup

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"afterword/gitwatch"
	"afterword/internal/config"
	"afterword/internal/site"
)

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
func NewDraft(ctx context.Context, sites site.Loader, settings config.Site, dir string) (Draft, error) {
	if hasCredentials(settings.Git.Repo) {
		return Draft{}, errors.New("the URL's credentials would be written to the config: leave them out, and set `token: ${NAME}` in it afterwards")
	}
	settings.Problem = nil // the only one that flags can have is a missing --traffic, which is not read here
	u, err := sites.Begin(ctx, settings, site.Options{})
	if err == nil {
		err = follow(ctx, sites, u, settings)
	}
	if err != nil {
		return Draft{}, err
	}
	repo := settings.Git.Repo
	if settings.Checkout() != "" {
		repo = relative(dir, repo)
	}
	return Draft{
		Name: settings.Name, Repo: repo, Branch: settings.Git.Branch, Traffic: relative(dir, cmp.Or(settings.Traffic.File, filepath.Join(dir, "traffic.csv"))),
		Host: settings.Traffic.Host, DateOrder: string(settings.Traffic.DateOrder), Columns: settings.Traffic.Columns.ByName(),
		Root: settings.Pages.Root, Prefix: settings.Pages.Prefix, Layout: u.Progress.Layout.String(), DetectedRoot: u.Progress.Layout.Root(),
		Pages: len(published(u.Site)), Skills: len(u.Catalog), Labelled: labelled(u.Site), Bots: bots(u.Site),
	}, nil
}

// hasCredentials reports whether a repository's URL holds a secret. Over HTTP, the user's name may be a token.
func hasCredentials(repo string) bool {
	address, err := url.Parse(repo)
	if err != nil || address.User == nil {
		return false
	}
	_, hasPassword := address.User.Password()
	return hasPassword || strings.HasPrefix(address.Scheme, "http")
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

// bots suggests a rule for each bot that has materially changed a page, in a change that nothing else claims.
func bots(s *site.Site) (rules []gitwatch.Rule) {
	authors := map[string]string{}
	for _, c := range s.Commits {
		if name, _, _ := strings.Cut(c.Author, " <"); strings.HasSuffix(name, "[bot]") && !gitwatch.IsChoreBot(c.Author) {
			authors[c.Hash] = name
		}
	}
	changes := map[string]int{}
	for _, page := range s.Pages {
		for _, event := range page.Events {
			if name := authors[event.Commit]; name != "" && event.Material && event.Change.Claim.Skill == "" {
				changes[name]++
			}
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(changes), func(a, b string) int { return cmp.Or(changes[b]-changes[a], cmp.Compare(a, b)) }) {
		rules = append(rules, gitwatch.Rule{Author: name, Skill: strings.TrimSuffix(name, "[bot]")})
	}
	return rules
}
