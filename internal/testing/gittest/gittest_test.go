package gittest

import "testing"

func TestSameStepsGiveSameHashes(t *testing.T) {
	build := func() *Repo {
		r := New(t)
		r.Commit("Start", Files{"docs/a.md": "one\n"})
		r.Git("switch", "--quiet", "--create", "side")
		r.Days(1).Commit("Edit", Files{"docs/a.md": "two\n"})
		r.Git("switch", "--quiet", "main")
		r.Days(1).Merge("side", "Merge")
		return r
	}
	first, second := build(), build().Clone("--bare")
	if first.Head() != second.Head() {
		t.Errorf("hashes differ: %s and %s", first.Head(), second.Head())
	}
	const want = "2026-01-03 Merge\n2026-01-01 Start\n"
	if got := second.Git("log", "--first-parent", "--format=%cs %s"); got != want {
		t.Errorf("log = %q, want %q", got, want)
	}
}
