package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"time"
)

// Queries reads and writes rows through a DB, a Session or a transaction.
type Queries struct {
	db interface {
		ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
		PrepareContext(ctx context.Context, query string) (*sql.Stmt, error)
	}
}

// exec runs a statement, and returns the number of rows that it changed.
func (q Queries) exec(ctx context.Context, statement string, args ...any) (int, error) {
	result, err := q.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	return int(n), err
}

// execEach runs a statement once an item, with the arguments that args gives for it.
func execEach[T any](ctx context.Context, q Queries, statement string, items []T, args func(i int, item T) []any) error {
	if len(items) == 0 {
		return nil
	}
	prepared, err := q.db.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	for i, item := range items {
		if _, err := prepared.ExecContext(ctx, args(i, item)...); err != nil {
			return err
		}
	}
	return nil
}

// list scans each of a query's rows into the fields of a new T.
func list[T any](ctx context.Context, q Queries, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := rows.Scan(fields(&item)...); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

// one is list for a query that should have one row.
func one[T any](ctx context.Context, q Queries, fields func(*T) []any, query string, args ...any) (item T, err error) {
	items, err := list(ctx, q, fields, query, args...)
	if err != nil {
		return item, err
	}
	if len(items) == 0 {
		return item, ErrNotFound
	}
	return items[0], nil
}

// plain gives the field of a one-column row.
func plain[T any](item *T) []any { return []any{item} }

// asSeconds keeps a time as Unix seconds, and the zero time as 0.
type asSeconds struct{ time *time.Time }

func (s asSeconds) Value() (driver.Value, error) {
	if s.time.IsZero() {
		return int64(0), nil
	}
	return s.time.Unix(), nil
}

func (s asSeconds) Scan(src any) error {
	seconds, ok := src.(int64)
	if !ok {
		return fmt.Errorf("want Unix seconds, got %T", src)
	}
	if seconds != 0 {
		*s.time = time.Unix(seconds, 0).UTC()
	}
	return nil
}

// fromZone reads a zone's name.
type fromZone struct{ zone **time.Location }

func (z fromZone) Scan(src any) (err error) {
	name, ok := src.(string)
	if !ok {
		return fmt.Errorf("want a zone's name, got %T", src)
	}
	*z.zone, err = time.LoadLocation(name)
	return err
}
