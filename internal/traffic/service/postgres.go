package service

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"afterword/internal/fault"
	"afterword/internal/model"
	"afterword/internal/pgurl"
	"afterword/internal/traffic/tally"
)

// Postgres is read with the user's own query.
type Postgres struct {
	URL model.Secret `mapstructure:"url"`
	// Query returns day, page, visits, bounces and perhaps host. It may use $1, the site's name;
	// $2 and $3, the first instant wanted and the first not wanted; and $4, the name of the zone.
	Query string `mapstructure:"query"`
	// Whole and Part, if set, name the columns that stand for visits and bounces, after day and page.
	Whole, Part string `mapstructure:"-"`
}

// Validate implements Service.
func (p *Postgres) Validate() error {
	if strings.TrimSpace(p.Query) == "" {
		return errors.New("query is missing: give one that returns day, page, visits and bounces")
	}
	return checkDatabaseURL(p.URL)
}

// Series changes with the database, the query's words and the columns taken, since those define what is counted.
func (p *Postgres) Series() string {
	words := strings.Fields(p.Query + " " + strings.ToLower(p.Whole+" "+p.Part))
	address, schema := fromPrisma(p.URL)
	if config, err := pgurl.Parse(address); err == nil {
		words = append(words, config.ConnConfig.Host, config.ConnConfig.Database)
		words = append(words, strings.Fields(schema)...)
	}
	return fmt.Sprintf("query %.6x", sha256.Sum256([]byte(strings.Join(words, " "))))
}

// Open implements Service.
func (p *Postgres) Open(ctx context.Context, s Site) (Reader, error) {
	d, err := openDatabase(ctx, p.URL, s.Zone)
	if err != nil {
		return nil, err
	}
	return &queryReader{database: d, Postgres: p, site: s.Name}, nil
}

type queryReader struct {
	*database
	*Postgres
	site string // its $1
}

// Read declares the parameters' types, which lets a query leave any of them unused.
func (q *queryReader) Read(ctx context.Context, days Span, t *tally.Tally) error {
	midnight := func(day model.Day) []byte { return day.Start(q.zone).UTC().AppendFormat(nil, time.RFC3339) }
	params := [][]byte{[]byte(q.site), midnight(days.First), midnight(days.Last + 1), []byte(q.zone.String())}
	types := []uint32{pgtype.TextOID, pgtype.TimestamptzOID, pgtype.TimestamptzOID, pgtype.TextOID}
	result := q.conn.PgConn().ExecParams(ctx, q.Query, params, types, nil, nil)
	for rows := 0; result.NextRow(); rows++ {
		if rows == maxRows {
			return fmt.Errorf("the query returns over %d rows: group them by day and page", maxRows)
		}
		r, err := q.scan(result.FieldDescriptions(), result.Values())
		if err == nil {
			err = r.add(days, t)
		}
		if err != nil {
			return err
		}
	}
	_, err := result.Close()
	return fault.WithoutAddress(err)
}

// scan puts the named columns in their places, and reads the row.
func (q *queryReader) scan(columns []pgconn.FieldDescription, values [][]byte) (row, error) {
	if q.Whole == "" {
		return scanRow(values)
	}
	arranged := slices.Clone(values[:min(len(values), 2)])
	for _, name := range []string{q.Whole, q.Part} {
		i := slices.IndexFunc(columns, func(c pgconn.FieldDescription) bool { return strings.EqualFold(c.Name, name) })
		if i < 2 {
			return row{}, fmt.Errorf("the query must return day and page, and after them a column called %q", name)
		}
		arranged = append(arranged, values[i])
	}
	return scanRow(arranged)
}

// scanRow reads a row in Postgres's text format, so that any type of date or number will do.
func scanRow(values [][]byte) (r row, err error) {
	const want = "the query must return day, page, visits, bounces and perhaps host, in that order"
	if len(values) != 4 && len(values) != 5 {
		return r, fmt.Errorf("%s, but it returns %d columns", want, len(values))
	}
	r.date, _, _ = strings.Cut(string(values[0]), " ")
	r.page = string(values[1])
	if len(values) == 5 {
		r.host = string(values[4])
	}
	for i, count := range []*int64{&r.visits, &r.bounces} {
		text := cmp.Or(string(values[2+i]), "0") // a sum of no rows is NULL
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || n != math.Trunc(n) || math.IsInf(n, 0) {
			return r, fmt.Errorf("%s, but %.40q in column %d is not a count", want, text, 3+i)
		}
		*count = int64(n)
	}
	return r, nil
}
