package setup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"afterword/internal/config"
	"afterword/internal/english"
	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/notify"
)

const (
	// sampleDays is how much traffic a check asks a service for.
	sampleDays = 28
	// staleDays is how far behind traffic may be before a check remarks on it.
	staleDays = 14
)

// A Finding is the result of trying one part of a site's settings.
type Finding struct {
	Site   string `json:"site"`
	Part   string `json:"part"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"` // what was seen or, on a failure, the cause and its cure
}

// A Checker tries sites' settings against the real repository, source and destinations. It stores nothing.
type Checker struct {
	Sites site.Loader
	Send  bool // post a test message to each destination
}

type checklist struct {
	site     string
	findings []Finding
}

func (l *checklist) add(ok bool, part, format string, args ...any) {
	l.findings = append(l.findings, Finding{l.site, part, ok, fmt.Sprintf(format, args...)})
}

// passed notes a failure if there is one.
func (l *checklist) passed(part string, err error) bool {
	if err != nil {
		l.add(false, part, "%v", err)
	}
	return err == nil
}

// Check tries each part of a site, going on past failures as far as it can.
func (c Checker) Check(ctx context.Context, settings config.Site) []Finding {
	l := checklist{site: settings.Name}
	ctx, err := settings.Confine(ctx)
	if !l.passed("settings", cmp.Or(settings.Problem, err)) {
		return l.findings
	}
	today := model.DayOf(c.Sites.Time(settings.Zone), settings.Zone)
	u, err := c.Sites.Begin(ctx, settings, site.Options{Reread: true, TrafficFrom: today - sampleDays})
	if !l.passed("database", err) {
		return l.findings
	}
	readable := l.passed("repository", follow(ctx, c.Sites, u, settings))
	if readable {
		l.repository(u, settings.AllCommits)
	}
	if l.passed("traffic", u.CollectTraffic(ctx)) && l.sources(u) && readable && l.passed("edits", u.FindEdits(ctx)) {
		l.staleness(ctx, u.Site)
		l.mapping(u.Site)
	}
	c.destinations(ctx, &l, settings)
	return l.findings
}

func (l *checklist) repository(u *site.Update, allCommits bool) {
	layout := u.Progress.Layout
	l.add(true, "repository", "%s on the published branch", english.Count(len(u.Commits), "commit"))
	if n := len(published(u.Site)); n == 0 {
		l.add(false, "pages", "found no pages (%s); set pages.root to the folder that holds them", layout)
	} else {
		l.add(true, "pages", "%s", strings.Join(append([]string{fmt.Sprintf("%s: %d published", layout, n)}, layout.Warnings...), "; "))
	}
	for _, warning := range u.CatalogWarnings {
		l.add(false, "skills", "%s", warning)
	}
	l.add(true, "skills", "%s in the catalog", english.Count(len(u.Catalog), "skill"))
	if n := labelled(u.Site); n > 0 || allCommits {
		l.add(true, "edits", "%s with a skill", english.Count(n, "commit"))
	} else {
		l.add(true, "edits", "no commit names a skill yet. %s", site.HowToGetEdits)
	}
}

// sources reports whether the source of the site's visits gave any.
func (l *checklist) sources(u *site.Update) (hasVisits bool) {
	for _, source := range u.Progress.Sources {
		series, counted := u.Series[source.Key], "count"
		switch {
		case source.Gives(model.Visits):
			counted, hasVisits = "visit", series.Outage == nil && len(series.Read.Days) > 0
		case source.Gives(model.Clicks):
			counted = "impression"
		}
		if l.passed(source.Key, series.Outage) {
			l.series(source.Key, counted, series, u.Today())
		}
	}
	return hasVisits
}

func (l *checklist) series(key, counted string, series site.Series, today model.Day) {
	if len(series.Read.Days) == 0 {
		l.add(false, key, "the source has no %ss in the last %d days; check its site or property, and %s.host", counted, sampleDays, key)
		return
	}
	total, span := 0, series.Read.Span()
	for _, day := range series.Read.Days {
		total += day.Visits()
	}
	notes := []string{fmt.Sprintf("%s from %s to %s", english.Count(total, counted), span.Since, span.Until)}
	if span.Until < today-staleDays {
		notes = append(notes, "edits since then will wait until there is newer traffic")
	}
	l.add(true, key, "%s", strings.Join(append(notes, series.Warnings...), "; "))
}

func (l *checklist) staleness(ctx context.Context, s *site.Site) {
	if err := s.JudgeOverdue(ctx); err != nil {
		l.add(false, "traffic", "%v", err)
	} else if staleness := s.Staleness(s.Edits); staleness != "" {
		l.add(false, "traffic", "%s", staleness)
	}
}

func (l *checklist) mapping(s *site.Site) {
	fit := s.Progress.Fit
	if !fit.Poor() {
		l.add(true, "mapping", "%s", fit)
		return
	}
	urls := published(s)
	l.add(false, "mapping", "%s. The repository has pages such as %s. %s", fit, strings.Join(urls[:min(len(urls), 3)], ", "), fit.Advice())
}

func (c Checker) destinations(ctx context.Context, l *checklist, settings config.Site) {
	if len(settings.Notify) == 0 {
		l.add(true, "chat", "no destination, so follow-ups appear only in the terminal; add some under notify")
	}
	for _, to := range settings.Notify {
		if forge := to.Forge(); forge != nil {
			if err := forge.Check(ctx, c.Sites.Clock()); err != nil {
				l.add(false, "forge", "%s: %v", to.Label(), err)
			} else {
				l.add(true, "forge", "%s: the token can read the pull requests of %s; nothing was posted, so its right to comment is untried", to.Label(), forge.Repo)
			}
		} else if !c.Send {
			l.add(true, "chat", "%s is set up; --send posts a test message", to.Label())
		} else if err := notify.Test(ctx, to, settings.Name, settings.Language, c.Sites.Clock()); err != nil {
			l.add(false, "chat", "%s: %v", to.Label(), err)
		} else {
			l.add(true, "chat", "%s took a test message", to.Label())
		}
	}
}
