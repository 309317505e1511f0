package traffic

import (
	"os"
	"path/filepath"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/pgtest"
)

// march is 2026-03-01.
const march model.Day = 20513

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// save writes a file in dir, and returns its path.
func save(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
