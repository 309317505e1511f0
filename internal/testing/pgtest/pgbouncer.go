package pgtest

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// PgBouncer starts a real PgBouncer in front of a database, and returns the database's address through it.
// Each setting is a line for its [pgbouncer] section, such as "pool_mode = transaction".
func PgBouncer(t testing.TB, address string, settings ...string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer") // Debian keeps it off a user's PATH
	}
	if err != nil {
		check(t, fmt.Errorf("pgbouncer: %w", errNotInstalled))
	}
	u, err := url.Parse(address)
	check(t, err)
	port, err := freePort()
	check(t, err)
	config := filepath.Join(t.TempDir(), "pgbouncer.ini")
	check(t, os.WriteFile(config, fmt.Appendf(nil, `[databases]
* = host=%s port=%s user=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
%s
`, u.Hostname(), u.Port(), u.User.Username(), port, strings.Join(settings, "\n")), 0o644))

	args := []string{"--quiet", config}
	if os.Geteuid() == 0 { // it refuses to run as root
		args = append(args, "--user=nobody")
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test kills it

	u.Host = fmt.Sprintf("127.0.0.1:%d", port)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", u.Host)
		if err == nil {
			conn.Close()
			return u.String()
		}
		if time.Now().After(deadline) {
			t.Fatalf("pgbouncer did not start: %v", err)
		}
	}
}
