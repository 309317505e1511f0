package pages

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// readTheDocsFiles returns the paths of Read the Docs' configuration, beside the site's or at the top.
func (s *siteConfig) readTheDocsFiles() (files []string) {
	for _, name := range []string{".readthedocs.yaml", ".readthedocs.yml", "readthedocs.yaml", "readthedocs.yml"} {
		for _, file := range slices.Compact([]string{s.path(name), name}) {
			if s.stat(file) {
				files = append(files, file)
			}
		}
	}
	s.inputs = append(s.inputs, files...)
	return files
}

// workflows returns the paths of the repository's GitHub workflows.
func (s *siteConfig) workflows() (files []string) {
	const dir = ".github/workflows"
	s.inputs = append(s.inputs, dir)
	for _, e := range s.readDir(dir) {
		files = append(files, path.Join(dir, e.Name()))
	}
	return files
}

var (
	mikeDeploy = regexp.MustCompile(`\bmike deploy\b[^&|;#\n]*`)
	mikeOption = regexp.MustCompile(`\s(?:-[brtm]|--(?:branch|remote|title|message))\s+(?:"[^"]*"|'[^']*'|\S+)`) // its value is no version
)

// mikeVersion returns the version as which GitHub Actions has mike publish the branch, or "" if that cannot be told.
func (s *siteConfig) mikeVersion() string {
	deploys, onPush := false, false
	for _, file := range s.workflows() {
		text := s.readPath(file)
		s.spend(parseSteps * len(text))
		commands := mikeDeploy.FindAllString(text, -1)
		if len(commands) == 0 {
			continue
		}
		for word := range strings.FieldsSeq(mikeOption.ReplaceAllString(strings.Join(commands, " "), "")) {
			if word = strings.Trim(word, `"'`); developmentVersion.MatchString(word) {
				return word
			}
		}
		workflow, _ := parseYAML([]byte(text)) // a broken one has no triggers, and so says nothing of releases
		deploys, onPush = true, onPush || !onlyAtReleases(workflow.get("on"))
	}
	if deploys && !onPush {
		return "dev" // no version shows the branch, and this is mike's name for the one that would
	}
	return ""
}

// onlyAtReleases reports whether a workflow's triggers are a release or a tag, and nothing that follows a branch.
func onlyAtReleases(on value) bool {
	triggers := map[string]bool{on.text: true}
	for _, item := range on.items {
		triggers[item.key+item.text] = true
	}
	tags := on.get("push", "tags").exists() && !on.get("push", "branches").exists()
	return (tags || triggers["release"] && !triggers["push"]) && !triggers["schedule"] && !triggers["workflow_call"] && !triggers["workflow_run"]
}
