package gitwatch

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"afterword/gitwatch/internal/lists"
	"afterword/internal/model"
)

// Attribute claims changes for the skills that their commits name, or that a rule
// gives them to. It may be called again over the same commits: claims by rule are
// made afresh, and no other is weakened. described gives, by hash, the [DescribedSkill]
// of a commit's pull request, which counts as a Skill line where the message has none.
func Attribute(ctx context.Context, commits []model.Commit, rules []Rule, catalog []model.Skill, described map[string]string) error {
	a := attributor{catalog: map[string]bool{}, described: described, labels: make(map[string]label, len(commits))}
	for _, skill := range catalog {
		a.catalog[skill.Name] = true
	}
	for _, rule := range rules {
		compiled, err := rule.compile()
		if err != nil {
			return err
		}
		a.rules = append(a.rules, compiled)
	}
	all := steps(commits)
	written := a.removeLaterSkills(all)
	for _, s := range all {
		if err := ctx.Err(); err != nil {
			return err
		}
		for _, name := range written[s.commit] {
			a.catalog[name] = true
		}
		old, claim := s.Claim, a.claim(&s)
		if len(s.sides) == 0 && old.Skill == claim.Skill {
			claim.Mixed = claim.Mixed || old.Mixed // a force-push may have squashed the evidence
		}
		if old.By == model.ByRule || strength(claim.By) >= strength(old.By) {
			setClaim(s.Change, claim)
		}
	}
	return nil
}

// removeLaterSkills takes out of the catalog the skills that the history itself
// creates, and returns those that each commit does. Before that, /name was only a path.
func (a *attributor) removeLaterSkills(all []step) map[*model.Commit][]string {
	written := map[*model.Commit][]string{}
	for _, s := range all {
		if folder, ok := strings.CutSuffix(s.Path, "/SKILL.md"); ok {
			if name := strings.ToLower(path.Base(folder)); a.catalog[name] {
				delete(a.catalog, name)
				written[s.commit] = append(written[s.commit], name)
			}
		}
	}
	return written
}

// A label is what one commit says about who made it.
type label struct {
	skill string
	by    model.Attribution
}

// merge returns the stronger label or, of two equal ones, both skills together.
func (l label) merge(other label) label {
	switch {
	case strength(other.by) > strength(l.by):
		return other
	case other.by == l.by && other.skill != l.skill:
		l.skill = joinSkills(splitNames(l.skill + "+" + other.skill))
	}
	return l
}

// maxSkills bounds the skills that share one change, since each change of a commit holds all their names.
const maxSkills = 8

func joinSkills(names []string) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return strings.Join(names[:min(len(names), maxSkills)], "+")
}

type attributor struct {
	catalog   map[string]bool
	rules     []compiledRule
	described map[string]string
	labels    map[string]label // by commit
}

// claim gives a merged change to its side commits' skills, unless the merge's own label is
// stronger. It is mixed if a side commit of anyone else changed the file materially.
func (a *attributor) claim(s *step) model.Claim {
	own := a.labelFor(s, s.commit.Hash, s.commit.Author, s.commit.Message)
	var sides label
	for _, side := range s.sides {
		sides = sides.merge(a.labelFor(s, side.Hash, side.Author, side.Message))
	}
	best := sides
	if strength(own.by) > strength(sides.by) {
		best = own
	}
	claim := model.Claim{Skill: best.skill, By: best.by}
	for _, side := range s.sides {
		skill := a.labelFor(s, side.Hash, side.Author, side.Message).skill
		if skill == "" { // an unlabelled side commit takes the merge's label
			skill = own.skill
		}
		if best.skill != "" && slices.Contains(side.Material, s.Path) && (skill == "" || joinNames(best.skill, skill) != best.skill) {
			claim.Mixed = true
		}
	}
	return claim
}

var undoWords = regexp.MustCompile(`(?i)\b(revert|undo|roll(ing|ed)? ?back|back(ing|ed)? out|restor)`)

// labelFor returns a commit's label as it bears on the change s. A revert names
// the skill whose work it takes back, and that must not make it the skill's edit.
func (a *attributor) labelFor(s *step, hash, author, message string) label {
	l, ok := a.labels[hash]
	if !ok {
		l = a.label(hash, author, message)
		a.labels[hash] = l
	}
	if l.skill == "" {
		return l
	}
	if len(s.Reverts) == 0 {
		if quotedSubject(message) != "" {
			return label{}
		}
		return l
	}
	var reverted []string
	quotes := false
	for _, undone := range s.undone() {
		earlier := model.Subject(undone.commit.Message)
		quotes = quotes || earlier != model.Subject(message) && strings.Contains(message, earlier)
		reverted = append(reverted, splitNames(joinNames(undone.Claim.Skill, a.labels[undone.commit.Hash].skill))...)
	}
	if l.by == model.BySkillLine && !quotes && !undoWords.MatchString(message) {
		return l // the skill itself chose to go back
	}
	others := lists.Filter(splitNames(l.skill), func(name string) bool { return !slices.Contains(reverted, name) })
	if len(others) == 0 {
		return label{}
	}
	return label{joinNames(others...), l.by}
}

func (a *attributor) label(hash, author, message string) label {
	if skill := cmp.Or(joinSkills(skillLines(message)), a.described[hash]); skill != "" {
		return label{skill, model.BySkillLine}
	}
	if names := mentions(message, a.catalog); len(names) > 0 {
		return label{joinSkills(names), model.ByMention}
	}
	for _, rule := range a.rules {
		if rule.fits(author, message) {
			return label{rule.skill, model.ByRule}
		}
	}
	return label{}
}
