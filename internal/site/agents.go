package site

import (
	"afterword/gitwatch"
	"afterword/internal/model"
)

// attributeAgents gives known AI agents their changes to pages. The rest of what they commit is code, and makes no edit.
// A change that has been measured under no skill stays where it is, since that verdict is final.
func (u *Update) attributeAgents() {
	measured := map[string]bool{}
	for _, e := range u.Edits {
		measured[e.ID] = e.Skill == "" && e.Outcome.Measured()
	}
	open := map[*model.Change]bool{}
	for _, page := range u.Pages {
		for _, event := range page.Events {
			if event.Change != nil && !measured[event.Change.Edit] {
				open[event.Change] = true
			}
		}
	}
	u.Progress.Agents = u.settings.Agents
	gitwatch.AttributeAgents(u.Commits, func(c *model.Change) bool { return u.settings.Agents && open[c] })
}
