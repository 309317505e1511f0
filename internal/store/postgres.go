package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"afterword/internal/model"
	"afterword/internal/pgurl"
)

// Schema is the Postgres schema that holds all of afterword's tables.
const Schema = "afterword"

const (
	// spareConnections serve queries while every session is taken. The job queue has as many again.
	spareConnections = 3
	idleLife         = 5 * time.Minute
	unlockTimeout    = 15 * time.Second
)

// keepAlives end the locks of a machine that has lost power within a minute, rather than two hours.
var keepAlives = map[string]string{"tcp_keepalives_idle": "30", "tcp_keepalives_interval": "10", "tcp_keepalives_count": "3"}

type postgres struct {
	queue *pgxpool.Pool
	name  string
}

func openPostgres(ctx context.Context, address string, sessions int) (*sql.DB, engine, error) {
	config, err := pgurl.Parse(model.Secret(address))
	if err != nil {
		return nil, nil, err
	}
	conn := config.ConnConfig
	name, setUp := fmt.Sprintf("%s:%d/%s", conn.Host, conn.Port, conn.Database), takeSessionSettings(conn.RuntimeParams)
	if err := refuseTransactionPooler(ctx, &conn.Config); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	conn.AfterConnect = setUp
	config.MaxConns, config.MaxConnIdleTime = spareConnections, idleLife
	queue, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, nil, err
	}
	// Sessions do not borrow from that pool: a connection that database/sql
	// gives up on would go back into it, still holding its site's lock.
	pool := stdlib.OpenDB(*conn)
	pool.SetMaxOpenConns(sessions + spareConnections)
	pool.SetMaxIdleConns(sessions + spareConnections)
	pool.SetConnMaxIdleTime(idleLife)
	return pool, postgres{queue, name}, nil
}

// takeSessionSettings removes afterword's settings from a connection's start-up parameters,
// among which a pooler would refuse or drop them. It returns a hook that sets them afterwards.
func takeSessionSettings(params map[string]string) pgconn.AfterConnectFunc {
	query, values := `SELECT set_config('search_path', $1, false)`, [][]byte{[]byte(Schema)}
	delete(params, "search_path")
	for name, value := range keepAlives {
		values = append(values, []byte(cmp.Or(params[name], value)))
		query += fmt.Sprintf(`, set_config('%s', $%d, false)`, name, len(values))
		delete(params, name)
	}
	return func(ctx context.Context, conn *pgconn.PgConn) error {
		return conn.ExecParams(ctx, query, values, nil, nil, nil).Read().Err
	}
}

// Postgres returns connections for the job queue, or nil if the database is SQLite.
func (db *DB) Postgres() *pgxpool.Pool {
	e, _ := db.engine.(postgres)
	return e.queue
}

func (e postgres) String() string       { return e.name }
func (postgres) dialect() goose.Dialect { return goose.DialectPostgres }
func (e postgres) close()               { e.queue.Close() }

// prepare looks before it creates, so that a role which was handed the schema needs no further right.
func (postgres) prepare(ctx context.Context, conn *sql.Conn) error {
	var exists bool
	err := conn.QueryRowContext(ctx, `SELECT to_regnamespace($1) IS NOT NULL`, Schema).Scan(&exists)
	if err == nil && !exists {
		_, err = conn.ExecContext(ctx, `CREATE SCHEMA IF NOT EXISTS `+Schema)
	}
	return err
}

// lockNumber is the advisory lock of the key $1, apart from any of another program in the database.
const lockNumber = `hashtextextended('` + Schema + ` ' || $1, 0)`

func (postgres) lock(ctx context.Context, conn *sql.Conn, key string) (func(), error) {
	if _, err := conn.ExecContext(ctx, `SELECT pg_advisory_lock(`+lockNumber+`)`, key); err != nil {
		return nil, err
	}
	return func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), unlockTimeout)
		defer cancel()
		if _, err := conn.ExecContext(ctx, `SELECT pg_advisory_unlock(`+lockNumber+`)`, key); err != nil {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // closes the connection, which ends the lock
		}
	}, nil
}

func (postgres) locked(ctx context.Context, q Queries, key string) (bool, error) {
	return one(ctx, q, plain[bool], `
		SELECT EXISTS (
			SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database
			WHERE locktype = 'advisory' AND datname = current_database() AND granted
				AND (classid::bigint << 32 | objid::bigint) = `+lockNumber+`)`, key)
}
