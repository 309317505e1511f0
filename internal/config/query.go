package config

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"afterword/internal/model"
	"afterword/internal/pgurl"
)

const queryTimeout = time.Minute

// A SitesQuery lists a platform's sites. Each column is a site setting, with
// dots for nesting, such as "pages.prefix"; a null leaves the default.
type SitesQuery struct {
	URL   model.Secret `mapstructure:"url"`
	Query string       `mapstructure:"query"`
	Allow Allow        `mapstructure:"allow"`
}

// AllSites returns the file's sites, then those that the sites query has now.
// If the query fails, the file's sites are returned with its error.
func (c Config) AllSites(ctx context.Context) ([]Site, error) {
	if c.SitesQuery.Query == "" {
		return c.Sites, nil
	}
	rows, err := c.SitesQuery.rows(ctx)
	if err != nil {
		return c.Sites, fmt.Errorf("sites_query: %w", err)
	}
	defaults, err := c.decodeSite(&environment{}, tree{})
	if err != nil {
		return c.Sites, fmt.Errorf("site_defaults: %w", err)
	}
	sites := slices.Clone(c.Sites)
	places := map[string]int{}
	for i, site := range sites {
		places[site.Name] = i
	}
	for _, row := range rows {
		site := c.siteFromRow(row, defaults)
		if i, taken := places[site.Name]; !taken {
			places[site.Name] = len(sites)
			sites = append(sites, site)
		} else if i >= len(c.Sites) { // whichever row won, it could post the other's figures
			sites[i].Problem = errors.New("sites_query: two rows have this name")
		}
	}
	return sites, nil
}

// siteFromRow expands no variable in the row itself: a platform's customers
// write those values, and must not read the worker's environment.
func (c Config) siteFromRow(row tree, defaults Site) Site {
	maps.DeleteFunc(row, func(_ string, value any) bool { return value == nil })
	chosenByJSON := c.checkTrafficColumns(row)
	site, err := c.decodeSite(&environment{}, nest(expandShorthand(row)))
	if err == nil {
		err = cmp.Or(chosenByJSON, checkRow(&site, defaults, c.SitesQuery.Allow))
	}
	if err == nil && site.Problem == nil {
		err = site.finish() // only now, since validating a Postgres URL reads the files that it names
	}
	if err != nil {
		site.Problem = fmt.Errorf("sites_query: %w", err)
	}
	return site
}

// checkTrafficColumns refuses a JSON column that adds to the platform's own traffic source. Keys such as
// plausible.site or host choose whose visits are read from it, so the operator must select each by name.
func (c Config) checkTrafficColumns(row tree) error {
	for column, value := range row {
		key, _, _ := strings.Cut(column, ".")
		if _, isMap := value.(tree); isMap && slices.ContainsFunc(sourceKeys, func(k string) bool { return strings.EqualFold(key, k) && c.siteDefaults[k] != nil }) {
			return fmt.Errorf(`%s: a JSON column may not change the traffic source of site_defaults; select each key as a column, such as "traffic.host"`, column)
		}
	}
	return nil
}

func (q SitesQuery) rows(ctx context.Context) (found []tree, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	conn, err := pgurl.Connect(ctx, q.URL)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	err = pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{AccessMode: pgx.ReadOnly}, func(tx pgx.Tx) error {
		// As JSON, a column of any type arrives as a value that YAML could have given.
		asJSON := "SELECT to_jsonb(site.*) FROM (" + strings.TrimRight(q.Query, "; \t\r\n") + "\n) AS site"
		rows, _ := tx.Query(ctx, asJSON) // CollectRows reports its error
		found, err = pgx.CollectRows(rows, rowToTree)
		return err
	})
	return found, err
}

// rowToTree keeps numbers as they are written, so that a long ID loses no digit.
func rowToTree(row pgx.CollectableRow) (t tree, err error) {
	text, err := pgx.RowTo[string](row)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&t)
	return t, err
}
