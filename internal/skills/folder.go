package skills

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"afterword/internal/document"
	"afterword/internal/model"
)

const (
	skillFile    = "SKILL.md"
	maxFile      = 4 << 20
	maxInterface = 64 << 10 // YAML's decoder takes quadratic time in the number of keys
	maxDepth     = 3        // of a skill below a location, as in <repository>/skills/<category>/<name>
)

var errMissing = errors.New("no such folder or file; mend the site's skills setting, or leave it out to use the usual folders")

// folder reads the skill that a folder is, or else all those in it.
func (l *loader) folder(r root, dir string, depth int) {
	entries, err := l.readDir(r, dir)
	if err != nil { // most of the usual folders do not exist, and a link may lead to a file
		return
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), skillFile) }); i >= 0 {
		l.skill(r, path.Join(dir, entries[i].Name()), model.Skill{})
		return
	}
	// An index comes first: it overlays each of its skills with the skill's own file.
	for _, e := range entries {
		if e.Name() == "index.json" || e.Name() == "_registry.json" {
			l.index(r, path.Join(dir, e.Name()), depth == 0)
		}
	}
	for _, e := range entries {
		switch name := path.Join(dir, e.Name()); {
		case !e.Type().IsRegular():
			if depth < maxDepth && e.Name() != "node_modules" && e.Name() != ".git" {
				l.folder(r, name, depth+1)
			}
		case path.Base(dir) == "library" && path.Ext(name) == ".md" && e.Name() != "README.md":
			l.skill(r, name, model.Skill{})
		}
	}
}

// skill reads a skill's file and its interface file. What they leave out is taken from listed, an index's entry.
func (l *loader) skill(r root, file string, listed model.Skill) {
	content, err := l.read(r, file)
	if err != nil {
		l.warn(r.show(file), err)
		return
	}
	front, _, err := document.Split(content)
	switch {
	case err != nil:
		l.warn(r.show(file), fmt.Errorf("broken front matter (%w); put quotes around any value that has a colon", err))
	case front == nil && path.Base(file) == skillFile: // Arc OS's skill.md and library files have none
		l.warn(r.show(file), errors.New("no front matter; start the file with name and description between two --- lines"))
	}
	name, ui := strings.TrimSuffix(path.Base(file), ".md"), interfaceFile{}
	if strings.EqualFold(path.Base(file), skillFile) {
		name, ui = path.Base(path.Dir(r.show(file))), l.readInterface(r, path.Dir(file))
	}
	if name = cmp.Or(listed.Name, front.String("name"), name); !l.checkName(r.show(file), name) {
		return
	}
	l.add(model.Skill{
		Name:          name,
		DisplayName:   ui.DisplayName,
		Description:   cmp.Or(ui.Short, front.String("metadata", "short-description"), front.String("description"), listed.Description),
		DescriptionRU: cmp.Or(ui.ShortRU, front.String("metadata", "short-description-ru")),
		Mode:          cmp.Or(front.String("metadata", "mode"), listed.Mode),
	})
}

// checkName reports whether a name is usable, and warns if it is not.
func (l *loader) checkName(file, name string) bool {
	ok := tidy(name) != "" && len([]rune(name)) <= model.MaxSkillName
	if !ok {
		l.warn(file, fmt.Errorf("a skill's name must have 1 to %d characters", model.MaxSkillName))
	}
	return ok
}

// An interfaceFile is what an AstraCode interface file says.
type interfaceFile struct {
	DisplayName string `yaml:"display_name"`
	Short       string `yaml:"short_description"`
	ShortRU     string `yaml:"short_description_ru"`
}

func (l *loader) readInterface(r root, dir string) interfaceFile {
	for _, name := range []string{"astracode.yaml", "openai.yaml"} {
		file := path.Join(dir, "agents", name)
		content, err := l.read(r, file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		ui, broken := parseInterface(content)
		if err = cmp.Or(err, broken); err == nil {
			return ui
		}
		l.warn(r.show(file), err)
	}
	return interfaceFile{}
}

func parseInterface(content []byte) (interfaceFile, error) {
	if len(content) > maxInterface {
		return interfaceFile{}, fmt.Errorf("over the limit of %d kB", maxInterface>>10)
	}
	var file struct{ Interface interfaceFile }
	err := yaml.Unmarshal(content, &file)
	return file.Interface, err
}

func (r root) show(file string) string { return path.Join(r.name, file) }

func readLimited(r io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, maxFile+1))
	if len(content) > maxFile {
		return nil, fmt.Errorf("over the limit of %d MB", maxFile>>20)
	}
	return content, err
}
