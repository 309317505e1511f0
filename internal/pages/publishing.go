package pages

import (
	"path"
	"regexp"
	"strings"
)

// findVersion notes which version the branch is published as, where the repository says so.
func (s *site) findVersion() {
	for _, name := range []string{".readthedocs.yaml", ".readthedocs.yml", "readthedocs.yaml", "readthedocs.yml"} {
		if s.inputs = append(s.inputs, name, s.path(name)); s.Version == "" && (s.exists(name) || s.stat(name)) {
			s.Version = latestVersion
		}
	}
}

var (
	mikeDeploy = regexp.MustCompile(`\bmike deploy\b[^&|;#\n]*`)
	mikeOption = regexp.MustCompile(`\s(?:-[brtm]|--(?:branch|remote|title|message))\s+(?:"[^"]*"|'[^']*'|\S+)`) // its value is no version
)

// mikeVersion returns the version as which GitHub Actions has mike publish the branch, or "" if that cannot be told.
func (s *site) mikeVersion() string {
	const workflows = ".github/workflows"
	top := &site{detector: s.detector, Layout: Layout{Dir: "."}}
	s.inputs = append(s.inputs, workflows)
	deploys, onPush := false, false
	for _, name := range top.list(workflows) {
		file := path.Join(workflows, name)
		text := top.read(file)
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
		deploys, onPush = true, onPush || !onlyAtReleases(top.config(file).get("on"))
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
