//go:build unix

package main

import (
	"net/url"
	"path/filepath"
	"testing"

	"github.com/jackc/pgx/v5"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
)

func tablesIn(t *testing.T, address, schemas string) []string {
	return column[string](t, address, `SELECT tablename::text FROM pg_tables WHERE schemaname IN (`+schemas+`)`)
}

// warmUp leaves a pooler with several idle connections to its server.
func warmUp(t *testing.T, pooled string) {
	for range 5 {
		conn, err := pgx.Connect(t.Context(), pooled)
		must(t, err)
		defer conn.Close(t.Context())
		if _, err := conn.Exec(t.Context(), `BEGIN`); err == nil { // statement mode refuses it
			defer conn.Exec(t.Context(), `COMMIT`) //nolint:errcheck // the connection is then closed
		}
	}
}

func TestAPoolerThatSharesConnectionsIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string][]string{
		"transaction mode":    {"pool_mode = transaction"},
		"statement mode":      {"pool_mode = statement"},
		"taking turns":        {"pool_mode = transaction", "server_round_robin = 1"},
		"resetting each time": {"pool_mode = transaction", "server_reset_query_always = 1"},
		"ignoring parameters": {"pool_mode = transaction", "ignore_startup_parameters = search_path,tcp_keepalives_idle,tcp_keepalives_interval,tcp_keepalives_count"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			direct := pgtest.URL(t)
			server, err := url.Parse(direct)
			must(t, err)
			pooled, sh := pgtest.PgBouncer(t, direct, settings...), newShell(t, t.TempDir())
			warmUp(t, pooled)
			for _, address := range []string{pooled, pooled + "&default_query_exec_mode=simple_protocol"} {
				o := sh.try("edits", "--db", address)
				if wantText(t, o.stderr, "transaction mode", "direct connection", "port "+server.Port()); o.code != exitFailure {
					t.Errorf("exit %d", o.code)
				}
			}
			if made := tablesIn(t, direct, `'public', 'afterword'`); len(made) > 0 {
				t.Errorf("it made %q", made)
			}
		})
	}
}

func TestLocksHoldThroughAPoolerInSessionMode(t *testing.T) {
	t.Parallel()
	direct := pgtest.URL(t)
	site, sh, _ := winningSite(t)
	sh = sh.with("AFTERWORD_DATABASE=" + pgtest.PgBouncer(t, direct))
	sh.run("run", "--now", sitetest.Date(89))
	slow := newGate()
	site.Hook.Answer(slow.ServeHTTP)
	w := sh.start("worker")
	awaitPosts(t, site.Hook, 1)
	other := sh.start("run")
	eventually(t, "the second pass waits for the lock", func() bool {
		return other.ended.Load() || len(column[int](t, direct,
			`SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'`)) > 0
	})
	slow.open()
	other.wantSuccess()
	w.stop()
	wantSentOnce(t, site, sh)
	if stray := tablesIn(t, direct, `'public'`); len(stray) > 0 {
		t.Errorf("the public schema has %q", stray)
	}
}

func TestAPlatformsOwnDatabaseMayBeBehindAnyPooler(t *testing.T) {
	t.Parallel()
	p := newPlatform(t, filepath.Join(t.TempDir(), "afterword.db"))
	p.sh.with("PLATFORM=" + pgtest.PgBouncer(t, p.address, "pool_mode = transaction")).run("run")
	p.wantPosted(map[string]model.Outcome{"acme": model.Improved, oddName: model.Worsened})
}
