//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"afterword/internal/testing/sitetest"
)

var firstRelease = flag.String("first-release", "", "a `binary` built from commit 9797f94, to write testdata/format1 with")

// TestRecordFormat1 is how testdata/format1 was made. It needs the sqlite3 and pg_dump programs.
func TestRecordFormat1(t *testing.T) {
	if *firstRelease == "" {
		t.Skip("give -first-release to write the fixtures again")
	}
	defer func(current string) { binary = current }(binary)
	binary = *firstRelease
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		s := newFormat1Site(t, address)
		s.liveUntilLastPass()
		must(t, os.WriteFile(filepath.Join(format1Dir, s.engine()+".sql"), []byte(s.dump()), 0o666))
		if s.engine() != "sqlite" {
			return
		}
		replies := s.commandReplies()
		s.run("check", "--send")
		for _, post := range s.received() {
			body := decode[webhookBody](t, post.body)
			if name := body.goldenName(); replies[name] == "" {
				replies[name] = post.body
			}
		}
		s.moveOn()
		replies["edits-later"] = s.run("run", "--json", "--now", sitetest.Date(format1Later))
		maps.Copy(replies, s.apiReplies())
		for name, reply := range replies {
			var text bytes.Buffer
			must(t, json.Indent(&text, []byte(strings.TrimSpace(reply)+"\n"), "", " "))
			must(t, os.WriteFile(filepath.Join(format1Dir, name+".json"), text.Bytes(), 0o666))
		}
	})
}

// liveUntilLastPass runs the site's passes. The last one finds the webhook down, and an export that has lost its early days.
func (s *format1Site) liveUntilLastPass() {
	pass := func(day, exportedFrom int) outcome {
		s.commitUntil(day)
		s.export("traffic.csv", exportedFrom, day-1)
		return s.try("run", "--now", sitetest.Date(day))
	}
	pass(59, 0)
	s.propose("regression", "intros", "t-1", 64)
	pass(92, 0)
	s.hookDown.Store(true)
	wantText(s.t, pass(format1LastPass, 90).stderr, "503")
	s.hookDown.Store(false)
	s.propose("proposed", "intros", "t-2", format1LastPass)
}

func (s *format1Site) propose(edit, skill, thread string, day int) {
	i := slices.IndexFunc(format1Edits, func(e format1Edit) bool { return e.name == edit })
	s.repo.Write(format1Edits[i].files())
	s.write("change.patch", s.repo.Git("diff"))
	s.repo.Git("checkout", "--quiet", ".")
	s.run("propose", "--skill", skill, "--thread", thread, "--patch", "change.patch", "--now", sitetest.Date(day))
}

// notSQL matches the comments, blank lines and psql commands of a dump.
var notSQL = regexp.MustCompile(`(?m)^(--.*|\\.*|)\n`)

func (s *format1Site) dump() string {
	cmd, header := exec.Command("sqlite3", s.database, ".dump"), "PRAGMA journal_mode=WAL;\n"
	if s.engine() == "postgres" {
		cmd, header = exec.Command("pg_dump", "--no-owner", "--inserts", s.database), ""
	}
	text, err := cmd.Output()
	must(s.t, err)
	pairs := s.placeholders()
	slices.Reverse(pairs)
	dump := strings.NewReplacer(pairs...).Replace(notSQL.ReplaceAllString(string(text), ""))
	wantText(s.t, dump, "{{origin}}", "{{following}}")
	return header + dump
}
