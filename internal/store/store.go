// Package store keeps all of afterword's state, in SQLite or Postgres.
// Each query is written once for both; only opening and locking differ.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
	"golang.org/x/sync/semaphore"

	"afterword/migrations"
)

// ErrNotFound is wrapped by look-ups that match nothing.
var ErrNotFound = errors.New("not found")

// spareSessions leave room to change the schema, or to forget a site, while every pass is running.
const spareSessions = 2

// A DB is an open, migrated database.
type DB struct {
	Queries
	pool   *sql.DB
	engine engine
	seats  *semaphore.Weighted // one a session
}

// An engine is what SQLite and Postgres do differently.
type engine interface {
	fmt.Stringer // names the database, without secrets
	dialect() goose.Dialect
	// prepare readies a database for its first table. The schema's lock is held.
	prepare(ctx context.Context, conn *sql.Conn) error
	// lock waits until no other process or goroutine holds the key.
	lock(ctx context.Context, conn *sql.Conn, key string) (unlock func(), err error)
	locked(ctx context.Context, q Queries, key string) (bool, error)
	close()
}

// IsPostgres reports whether a database setting is a Postgres URL rather than a file's path.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// IsFile reports whether a database setting is a file's path, rather than a URL or a connection string.
func IsFile(address string) bool {
	return !strings.Contains(address, "://") && !strings.Contains(address, "password=")
}

// Open connects to the database at a path or URL, creating and migrating it as needed.
// It has room for that many passes at once.
func Open(ctx context.Context, address string, passes int) (*DB, error) {
	sessions := passes + spareSessions
	db := DB{seats: semaphore.NewWeighted(int64(sessions))}
	var err error
	if IsPostgres(address) {
		db.pool, db.engine, err = openPostgres(ctx, address, sessions)
	} else {
		db.pool, db.engine, err = openSQLite(address)
	}
	if err != nil {
		return nil, fmt.Errorf("database: %w", err)
	}
	db.Queries = Queries{db.pool}
	if err := db.Exclusively(ctx, db.migrate); err != nil {
		db.Close()
		return nil, fmt.Errorf("database %s: %w", db.engine, err)
	}
	return &db, nil
}

// Close releases the database's connections.
func (db *DB) Close() {
	db.pool.Close()
	db.engine.close()
}

// String names the database, without secrets.
func (db *DB) String() string { return db.engine.String() }

// Exclusively runs change while no other process changes the schema.
func (db *DB) Exclusively(ctx context.Context, change func(context.Context) error) error {
	s, err := db.session(ctx, "schema")
	if err != nil {
		return err
	}
	defer s.Close()
	if err := db.engine.prepare(ctx, s.conn); err != nil {
		return err
	}
	return change(ctx)
}

func (db *DB) migrate(ctx context.Context) error {
	steps, err := goose.NewProvider(db.engine.dialect(), db.pool, migrations.Files)
	if err != nil {
		return err
	}
	have, want, err := steps.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case have > want:
		return fmt.Errorf("a newer afterword wrote it (format %d; this one reads up to %d), so upgrade afterword", have, want)
	case have < want:
		_, err = steps.Up(ctx)
	}
	return err
}
