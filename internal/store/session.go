package store

import (
	"context"
	"database/sql"
	"sync"
)

// A Session holds one site's lock. Its queries run on the connection that holds
// the lock, so a pass that has lost the lock can no longer write.
type Session struct {
	Queries
	conn    *sql.Conn
	release func()
}

// Lock waits for a site's lock.
func (db *DB) Lock(ctx context.Context, site string) (*Session, error) {
	return db.session(ctx, siteKey(site))
}

// Locked reports whether a session, of any process, holds a site's lock.
func (db *DB) Locked(ctx context.Context, site string) (bool, error) {
	return db.engine.locked(ctx, db.Queries, siteKey(site))
}

func siteKey(site string) string { return "site " + site }

// session first waits for a seat. Otherwise those that wait for a lock could
// take every connection, and leave none for the queries of its holder.
func (db *DB) session(ctx context.Context, key string) (_ *Session, err error) {
	if err := db.seats.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			db.seats.Release(1)
		}
	}()
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	unlock, err := db.engine.lock(ctx, conn, key)
	if err != nil {
		conn.Close()
		return nil, err
	}
	return &Session{Queries{conn}, conn, sync.OnceFunc(func() {
		unlock()
		conn.Close()
		db.seats.Release(1)
	})}, nil
}

// Close releases the lock.
func (s *Session) Close() { s.release() }

// Transact keeps all of write's changes or, if it fails, none.
func (s *Session) Transact(ctx context.Context, write func(Queries) error) error {
	tx, err := s.conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it only matters when an error is already being returned
	if err := write(Queries{tx}); err != nil {
		return err
	}
	return tx.Commit()
}

// Snapshot gives read one consistent view of the database, without waiting for any pass.
func (db *DB) Snapshot(ctx context.Context, read func(Queries) error) error {
	tx, err := db.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return read(Queries{tx})
}
