package skills

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"afterword/internal/model"
)

// An entry is a skill in a Docsbook index or an Arc OS registry, which have one shape.
type entry struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Mode        string `json:"mode"`
	RawURL      string `json:"raw_url"`
}

func (e entry) skill() model.Skill {
	return model.Skill{Name: e.Name, Description: e.Description, Mode: e.Mode}
}

func parseIndex(content []byte) ([]entry, error) {
	var index struct {
		Version int     `json:"schema_version"`
		Skills  []entry `json:"skills"`
	}
	switch err := json.Unmarshal(bytes.TrimPrefix(content, []byte("\uFEFF")), &index); {
	case err != nil:
		return nil, fmt.Errorf("not an index of skills: %w", err)
	case index.Skills == nil:
		return nil, errors.New(`not an index of skills: it has no "skills" list`)
	case index.Version > 1:
		return nil, fmt.Errorf("schema_version is %d, and only 1 can be read", index.Version)
	}
	return index.Skills, nil
}

// index reads an index file. Unless it is expected to be one, it may be some other program's.
func (l *loader) index(r root, file string, expected bool) {
	content, err := l.read(r, file)
	var entries []entry
	if err == nil {
		entries, err = parseIndex(content)
	}
	if err != nil && expected {
		l.warn(r.show(file), err)
	}
	for _, e := range entries {
		if l.spend(1, 0) != nil {
			return
		}
		if !l.checkName(r.show(file), e.Name) {
			continue
		}
		if own := l.fileOf(e, r, path.Dir(file)); own != "" {
			l.skill(r, own, e.skill())
		}
		l.add(e.skill())
	}
}

// fileOf returns the skill's own file, if that lies beside its index. The folders
// of raw_url follow no rule, so each ending of its path is tried.
func (l *loader) fileOf(e entry, r root, dir string) string {
	var names []string
	parts := strings.Split(e.RawURL, "/")
	for i := max(0, len(parts)-maxDepth-2); i < len(parts)-1; i++ {
		names = append(names, strings.Join(parts[i:], "/"))
	}
	for _, name := range append(names, e.Name+"/"+skillFile, e.Name+"/skill.md", "library/"+e.Name+".md") {
		if _, err := l.stat(r, path.Join(dir, name)); err == nil {
			return path.Join(dir, name)
		}
	}
	return ""
}
