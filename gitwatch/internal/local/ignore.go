package local

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"afterword/internal/userpath"
)

// ignoredEverywhere returns the patterns that no .gitignore holds: the user's, then the clone's.
// go-git's LoadGlobalPatterns overlooks git's default file, ~/.config/git/ignore.
func (d gitDirs) ignoredEverywhere() []gitignore.Pattern {
	userDir := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), "~/.config") + "/git/"
	userFile := userDir + "ignore"
	for _, file := range []string{userDir + "config", "~/.gitconfig", filepath.Join(d.common, "config")} {
		if cfg, err := readConfig(userpath.Resolve(d.WorkTree, file)); err == nil {
			userFile = cmp.Or(cfg.Section("core").Option("excludesFile"), userFile)
		}
	}
	return append(readIgnored(userpath.Resolve(d.WorkTree, userFile), nil), readIgnored(filepath.Join(d.common, "info", "exclude"), nil)...)
}

// readIgnored returns a file's patterns, which apply below folder.
func readIgnored(file string, folder []string) (patterns []gitignore.Pattern) {
	text, _ := os.ReadFile(file) // usually absent
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folder))
		}
	}
	return patterns
}
