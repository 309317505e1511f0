package service

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"afterword/internal/fault"
	"afterword/internal/model"
	"afterword/internal/pgurl"
)

// A database is an open read-only transaction.
type database struct {
	conn *pgx.Conn
	zone *time.Location
}

func openDatabase(ctx context.Context, address model.Secret, zone *time.Location) (*database, error) {
	address, schema := fromPrisma(address)
	conn, err := pgurl.Connect(ctx, address)
	if err != nil {
		return nil, err
	}
	d := &database{conn: conn, zone: zone}
	// One snapshot serves every range. In the site's zone, a query's casts to date give the site's days.
	if _, err = conn.Exec(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"); err == nil {
		_, err = conn.Exec(ctx, `SELECT set_config('TimeZone', $1, true), set_config('DateStyle', 'ISO', true),
			set_config('statement_timeout', '10min', true)`, zone.String())
	}
	if err == nil && schema != "" {
		_, err = conn.Exec(ctx, "SELECT set_config('search_path', quote_ident($1), true)", schema)
	}
	if err != nil {
		d.Close(ctx)
		return nil, fault.WithoutAddress(err)
	}
	return d, nil
}

func (d *database) Zone() *time.Location { return nil }

// Close ends the transaction with the connection, and so commits nothing.
func (d *database) Close(ctx context.Context) []string {
	_ = d.conn.Close(ctx)
	return nil
}
