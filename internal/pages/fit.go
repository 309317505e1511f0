package pages

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"afterword/internal/model"
)

// A Fit is the prefixes under which a site has served its pages, and how well they explain its recent traffic.
// Its JSON form is stored.
type Fit struct {
	Prefix   string               `json:"prefix"` // empty, or like "/en/latest"
	Former   []model.FormerPrefix `json:"former,omitempty"`
	Detected bool                 `json:"detected"` // not taken from the settings

	Share         float64 `json:"share"`                    // of recent visits, those to the repository's pages
	OtherVersions float64 `json:"other_versions,omitempty"` // and those to versions of them that the branch does not publish
	Drop          *Drop   `json:"drop,omitempty"`
	// Unmatched is the busiest of the recent paths that are no page, if the fit is poor.
	Unmatched []string `json:"unmatched,omitempty"`
}

// A Drop is a fall in the share of visits that match the pages, which lasts to the end of the traffic.
type Drop struct {
	Since model.Day `json:"since"`
	From  float64   `json:"from"`
	To    float64   `json:"to"`
}

const (
	// poorShare is the share of visits under which a mapping is probably wrong.
	poorShare = 0.2
	// hashPrefix ends the prefix of a site whose pages are hash routes.
	hashPrefix = "/#"
	// What fitting may cost for each count and each path of the traffic.
	countSteps, pathSteps = 50, 1000
)

// Fit finds the site's prefix on each day of its traffic, unless one is set.
func (h History) Fit(ctx context.Context, pages []model.Page, traffic model.Traffic) (fit Fit, err error) {
	steps := pathSteps * len(traffic.Pages)
	for _, day := range traffic.Days {
		steps += countSteps * len(day.Counts)
	}
	const advice = "its traffic has the pages under too many prefixes; leave out the addresses that are not the site's"
	err = withBudget(ctx, steps, advice, func(b *budget) error {
		m := newMatcher(b, pages, traffic, h.Branch)
		fit.Prefix, fit.Former = h.track(m)
		if fit.Detected = h.Prefix == nil; !fit.Detected {
			fit.override(h.setPrefix(m))
		}
		b.hold(len(fit.Former) * len(pages) * eventBytes) // the judge gives each page an event for each move
		fit.measure(m)
		return nil
	})
	return fit, err
}

// setPrefix allows for a prefix that repeats the generator's own route, as people write /docs
// for a Docusaurus site whose URLs already start with that, and for one that leaves out a hash router's "#".
func (l Layout) setPrefix(m *matcher) string {
	spellings := []string{*l.Prefix, *l.Prefix + hashPrefix}
	if len(l.Mounts) > 0 && l.Mounts[0].URL != "" {
		route, _, _ := strings.Cut(l.Mounts[0].URL, "/")
		spellings = append(spellings, strings.TrimSuffix(*l.Prefix, "/"+route))
	}
	paths := map[string]int{}
	for _, matches := range m.matches {
		for _, match := range matches {
			paths[match.prefix.prefix]++
		}
	}
	return slices.MaxFunc(spellings, func(a, b string) int { return paths[a] - paths[b] })
}

// override keeps, of the prefixes that were found, only those from which the site moved to the set one.
func (f *Fit) override(prefix string) {
	if i := slices.IndexFunc(f.Former, func(p model.FormerPrefix) bool { return p.Prefix == prefix }); i >= 0 {
		f.Former = f.Former[:i]
	} else if f.Prefix != prefix {
		f.Former = nil
	}
	for i, p := range slices.Backward(f.Former) {
		if p.Replaced {
			f.Former = f.Former[i+1:]
			break
		}
	}
	f.Prefix = prefix
}

// Poor reports whether so few recent visits reach the pages that the mapping is in doubt.
func (f Fit) Poor() bool { return f.Share == 0 || f.Share+f.OtherVersions < poorShare || f.Drop != nil }

// String says for people where the pages were found in the traffic.
func (f Fit) String() string {
	text := "under the prefix " + f.Prefix
	if f.Prefix == "" {
		text = "with no prefix"
	}
	if f.Detected {
		text += " (the best fit; pages.prefix overrides it)"
	}
	text += fmt.Sprintf(", the pages get %.0f%% of the visits", 100*f.Share)
	if f.OtherVersions >= 0.005 {
		text += fmt.Sprintf(", and %.0f%% go to versions that the branch does not publish", 100*f.OtherVersions)
	}
	if n := len(f.Former); n > 0 {
		text += fmt.Sprintf("; until %s they were under %s/", f.Former[n-1].Until, f.Former[n-1].Prefix)
	}
	if d := f.Drop; d != nil {
		text += fmt.Sprintf("; the traffic stopped matching the pages on %s, when their share fell from %.0f%% to %.0f%%", d.Since, 100*d.From, 100*d.To)
	}
	return model.OneLine(text)
}

// Advice says what to do about a poor fit.
func (f Fit) Advice() string {
	advice := "Set pages.root and pages.prefix so that they agree"
	if f.Share == 0 && f.OtherVersions > 0 {
		advice = "If the branch is published as that version at every push, set pages.prefix to it"
	}
	if len(f.Unmatched) > 0 {
		return model.OneLine(fmt.Sprintf("Visits enter on %s. %s", strings.Join(f.Unmatched, ", "), advice))
	}
	return advice
}
