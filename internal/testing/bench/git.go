package bench

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// writeRepository leaves a checkout that is packed as a fresh clone would be.
func (s *Site) writeRepository() error {
	if err := os.MkdirAll(filepath.Join(s.Dir, RepoDir), 0o777); err != nil {
		return err
	}
	var stream bytes.Buffer
	for c := range s.history() {
		c.export(&stream, "")
	}
	for _, step := range []string{"init --template= --initial-branch=main", "fast-import", "repack -adf", "reset --hard"} {
		if _, err := s.Git(bytes.NewReader(stream.Bytes()), strings.Fields(step)...); err != nil {
			return err
		}
	}
	return nil
}

// push adds a commit to the branch, and checks it out.
func (s *Site) push(c commit) error {
	var stream bytes.Buffer
	c.export(&stream, "from refs/heads/main^0\n")
	if _, err := s.Git(&stream, "fast-import"); err != nil {
		return err
	}
	_, err := s.Git(nil, "reset", "--hard")
	return err
}

// export writes the commit as git fast-import reads it.
func (c commit) export(w io.Writer, parent string) {
	fmt.Fprintf(w, "commit refs/heads/main\ncommitter Writer <writer@example.com> %d +0000\ndata %d\n%s\n%s",
		c.day.Start(time.UTC).Add(12*time.Hour).Unix(), len(c.message), c.message, parent)
	for _, f := range c.files {
		fmt.Fprintf(w, "M 644 inline %s\ndata %d\n%s\n", f.path, len(f.text), f.text)
	}
}

// Git runs git in the checkout, free of the user's settings, and returns what it printed.
func (s *Site) Git(stdin io.Reader, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = filepath.Join(s.Dir, RepoDir), stdin, &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, &stderr)
	}
	return string(out), nil
}
