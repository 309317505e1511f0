package query

import (
	"context"
	"fmt"
	"slices"

	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/store"
	"afterword/internal/wire"
)

// A Listed edit is one row of a list.
type Listed struct {
	model.Edit
	DisplayName string
	Description string
	Day         model.Day // of its landing, in its site's zone
	Links       model.Links
	Served      map[string]string // by a page's path, its spelling in a link; see [Service.SpellPages]
}

// Public returns the row's public form.
func (l Listed) Public() wire.ListedEdit {
	return wire.ListedEdit{Edit: wire.NewEdit(l.Edit), DisplayName: l.DisplayName, Description: l.Description,
		SiteURL: l.Links.Site, ReportURL: l.Links.Edit(l.ID)}
}

// List readies one site's edits for listing.
func List(edits []model.Edit, site store.Site, catalog model.Catalog) []Listed {
	listed := make([]Listed, len(edits))
	for i, e := range edits {
		skill := catalog.Find(e.Skill)
		listed[i] = Listed{Edit: e, DisplayName: skill.DisplayName, Description: skill.Describe(site.Language), Day: model.DayOf(e.Landed, site.Zone), Links: site.Links}
	}
	return listed
}

// Edits lists the stored edits of the named sites or, given nil, of all: by site, and then oldest first.
// Where more follow the page, next is their cursor.
func (s Service) Edits(ctx context.Context, names []string, filter EditFilter, page Page) (edits []Listed, next string, err error) {
	if filter, err = filter.check(); err != nil {
		return nil, "", fmt.Errorf("%w: %w", ErrBadQuestion, err)
	}
	sites, err := s.rows(ctx, names)
	if err != nil {
		return nil, "", err
	}
	return listing[store.Edit, Listed]{
		stretch: filter.stretch,
		read:    func(site string, st store.Stretch) ([]store.Edit, error) { return s.DB.EditsIn(ctx, site, st) },
		key:     func(e store.Edit) store.Key { return store.Key{Time: e.Landed, ID: e.ID} },
		cursor:  func(e Listed) cursor { return cursor{e.Site, e.Landed.Unix(), e.ID} },
		items: func(site store.Site, rows []store.Edit) ([]Listed, error) {
			var matching []model.Edit
			for _, e := range s.visible(rows, site) {
				if filter.matches(e.Edit) {
					matching = append(matching, e.Edit)
				}
			}
			catalog, err := s.DB.Skills(ctx, site.Name)
			return List(matching, site, catalog), err
		},
	}.page(sites, page)
}

// SpellPages fills in Served, for links that need ".html". That takes a site's whole history, so Edits leaves it out.
func (s Service) SpellPages(ctx context.Context, edits []Listed) error {
	bySite := map[string]map[string]string{}
	for i, e := range edits {
		if _, done := bySite[e.Site]; !done && e.Links.Site != "" {
			stored, err := s.Stored(ctx, e.Site, site.NoDays)
			if err != nil {
				return err
			}
			bySite[e.Site] = stored.Progress.Layout.ServedPaths(stored.Pages, stored.Progress.Fit.Prefix)
		}
		edits[i].Served = bySite[e.Site]
	}
	return nil
}

// Edit returns the stored edit with an ID. Unlike Explain, it never reads a repository.
func (s Service) Edit(ctx context.Context, names []string, id string) (Detail, error) {
	site, edit, err := findByID(ctx, s, names, "edit", id, func(site store.Site, id string) ([]store.Edit, error) {
		edits, err := s.DB.FindEdits(ctx, site.Name, id)
		return slices.DeleteFunc(edits, func(e store.Edit) bool { return e.ID != id }), err
	})
	if err != nil {
		return Detail{}, err
	}
	return s.detail(ctx, match{row: site, edits: []store.Edit{edit}}, 0)
}

// findByID returns the first thing that find gives on any of the named sites. An ID is made from
// its site's name, so no two sites share one.
func findByID[T any](ctx context.Context, s Service, names []string, kind, id string, find func(store.Site, string) ([]T, error)) (_ store.Site, none T, err error) {
	if id, err = model.ParseHash(id); err != nil {
		return store.Site{}, none, fmt.Errorf("%w: %w", ErrBadQuestion, err)
	}
	sites, err := s.rows(ctx, names)
	if err != nil {
		return store.Site{}, none, err
	}
	for _, site := range sites {
		found, err := find(site, id)
		if err != nil {
			return site, none, err
		}
		if len(found) > 0 {
			return site, found[0], nil
		}
	}
	return store.Site{}, none, fmt.Errorf("%s %s: %w", kind, id, store.ErrNotFound)
}
