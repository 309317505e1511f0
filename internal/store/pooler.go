package store

import (
	"context"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// probeClients is enough for two to meet on one pooler where up to three stand behind one address.
	probeClients = 4
	probeRounds  = 4
)

// refuseTransactionPooler fails if connections to an address share their server processes, as they do
// through PgBouncer in transaction mode. Locks and the search path belong to a server process, so two
// passes would both hold a site's lock, and tables would land in another schema. It changes nothing.
//
// A pooler that reuses its last idle process shows two clients the same one. A pooler that
// takes turns shows one client two. In session mode neither happens.
func refuseTransactionPooler(ctx context.Context, config *pgconn.Config) error {
	clientOf := map[uint32]int{} // by server process
	for client := range probeClients {
		conn, err := pgconn.ConnectConfig(ctx, config)
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		for range probeRounds {
			server, err := askServer(ctx, conn, config)
			if err != nil || server.process == conn.PID() { // a pooler makes up the number that it tells its client
				return err
			}
			if other, seen := clientOf[server.process]; seen && other != client || !seen && len(clientOf) > client {
				return fmt.Errorf("this is a pooler in transaction mode, such as PgBouncer, through which locks do not hold; "+
					"give the direct connection (Postgres itself listens on port %s), or a pooler in session mode", server.port)
			}
			clientOf[server.process] = client
		}
	}
	return nil
}

type serverProcess struct {
	process uint32
	port    string
}

// askServer uses the simple protocol, which leaves no prepared statement behind.
func askServer(ctx context.Context, conn *pgconn.PgConn, config *pgconn.Config) (serverProcess, error) {
	ctx, cancel := context.WithTimeout(ctx, config.ConnectTimeout)
	defer cancel()
	results, err := conn.Exec(ctx, `SELECT pg_backend_pid(), current_setting('port')`).ReadAll()
	if pgconn.Timeout(err) {
		return serverProcess{}, fmt.Errorf("connected, but got no answer; if this is a pooler, its pool is too small: %w", err)
	} else if err != nil {
		return serverProcess{}, err
	}
	row := results[0].Rows[0]
	process, err := strconv.ParseUint(string(row[0]), 10, 32)
	return serverProcess{uint32(process), string(row[1])}, err
}
