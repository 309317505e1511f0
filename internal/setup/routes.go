package setup

// A Route is a way for a skill to have its edits followed.
type Route struct {
	Advice string
	Lines  []string // for the skill's instructions
}

// Routes returns the ways that work for a site, given the workflow that runs its passes, if it has one.
func Routes(workflow *Workflow) []Route {
	routes := []Route{{
		"For a skill's edits to be followed, add this to its instructions:",
		[]string{"End each commit message, and the pull request's description, with this line: Skill: <this skill's name>"},
	}, {
		Advice: "A squash may drop the commits' messages. With a github, gitlab or gitea destination under `notify`, the description is read too.",
	}}
	if workflow != nil {
		return append(routes, Route{Advice: workflow.File + " runs the passes, and has no API to receive proposals."})
	}
	return append(routes, Route{
		"If the passes will run on this machine, or in a worker that `api_url` names, a skill can also propose its patch. That does not work if they run in CI.",
		[]string{"If someone else commits, first run: afterword propose --skill <this skill's name>"},
	})
}
