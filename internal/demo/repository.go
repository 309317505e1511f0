package demo

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"afterword/internal/model"
)

var skillDescriptions = map[string]string{
	"docs-title-rewriter": "Rewrites page titles as the task that a reader came to do.",
	"docs-intro-trimmer":  "Cuts the introduction from the top of a page.",
	"docs-example-adder":  "Adds a worked example to a page.",
}

type page struct {
	name, topic, title string
	paragraphs         []string
}

func newPage(section, topic string) *page {
	return &page{name: section + "/" + topic, topic: topic, title: fmt.Sprintf("Notes on %s (%s)", topic, section), paragraphs: []string{
		fmt.Sprintf("This part of the %s explains what %s is for, and when you will need it.", section, topic),
		fmt.Sprintf("Set %s up once for each project. The defaults suit most teams.", topic),
	}}
}

func (p *page) retitle() { p.title = "How to set up " + p.topic }
func (p *page) trim()    { p.paragraphs = p.paragraphs[1:] }

func (p *page) addExample() {
	p.paragraphs = append(p.paragraphs, fmt.Sprintf("For example, run `acme %s --help` to list the choices.", p.topic))
}

func (p *page) addTo(files map[string]string) {
	files["docs/"+p.name+".md"] = fmt.Sprintf("# %s\n\n%s\n", p.title, strings.Join(p.paragraphs, "\n\n"))
}

func writeRepository(dir string, pages []*page, today model.Day) error {
	repo, err := git.PlainInitWithOptions(dir, &git.PlainInitOptions{InitOptions: git.InitOptions{DefaultBranch: plumbing.Main}})
	if err != nil {
		return err
	}
	files := map[string]string{"mkdocs.yml": "site_name: Simulated docs\n"}
	for name, description := range skillDescriptions {
		files[".agents/skills/"+name+"/SKILL.md"] = fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n", name, description)
	}
	for _, p := range pages {
		p.addTo(files)
	}
	if err := commit(repo, dir, files, "Write the docs", today-historyDays); err != nil {
		return err
	}
	for _, e := range edits {
		clear(files)
		for _, i := range e.pages {
			e.rewrite(pages[i])
			pages[i].addTo(files)
		}
		message := e.subject
		if e.skill != "" {
			message += "\n\nSkill: " + e.skill
		}
		if err := commit(repo, dir, files, message, today-model.Day(e.daysAgo)); err != nil {
			return err
		}
	}
	return nil
}

func commit(repo *git.Repository, dir string, files map[string]string, message string, day model.Day) error {
	for name, text := range files {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return err
		}
	}
	tree, err := repo.Worktree()
	if err != nil {
		return err
	}
	if err := tree.AddWithOptions(&git.AddOptions{All: true}); err != nil {
		return err
	}
	author := &object.Signature{Name: "afterword demo", Email: "demo@example.com", When: day.Start(time.UTC).Add(10 * time.Hour)}
	_, err = tree.Commit(message+"\n", &git.CommitOptions{Author: author})
	return err
}
