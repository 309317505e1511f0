package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
)

const (
	// listed is how many pages or commits a list shows until it is opened.
	listed = 8
	// noSkill stands for edits without a skill in the filter. No skill can have this name.
	noSkill = "(none)"
)

// An editRow is an edit as the templates show it.
type editRow struct {
	model.Edit
	Title, SkillName, MetricName string
	SkillKey                     string
	Day                          model.Day
	Badge                        badge
	Doubts                       []string // reasons not to act on its verdict
	Finding                      string   // its effect, or the reason why it has none
	Why                          string   // why it has no verdict, or no clear one
	side                         side

	// These are set only for a successful measurement.
	Forecast string
	Story    message.Message
	Range    *span

	Chart   bool
	Counts  counts
	Skipped few[skipped]
	Changes few[commit]
	Request link   // its pull request
	Design  string // how its plan, if it had one, bears on its verdict
	Guards  []guard
	Show    string // the command that explains it
}

// A few is a list whose end is folded away.
type few[T any] struct{ First, Rest []T }

func firstFew[T any](all []T) few[T] {
	n := min(len(all), listed)
	return few[T]{all[:n], all[n:]}
}

// skipped is a page that the measurement left out.
type skipped struct {
	Page pageLink
	Why  string
}

// A guard is the edit's verdict by a metric other than its goal.
type guard struct {
	Name, Finding string
	Harmed        bool
	Chance        bool // it looks like a change, and one of so many metrics easily would
}

func (s *section) newEditRow(entry Entry) *editRow {
	e, w := entry.Edit, s.words
	result := message.OfVerdict(e.Verdict)
	measured := result.Measured()
	row := &editRow{
		Edit: e, SkillName: cmp.Or(entry.SkillName, e.Skill, w.label("report.edit.no_skill")), SkillKey: cmp.Or(e.Skill, noSkill),
		MetricName: w.metric(e.Metric),
		Day:        cmp.Or(entry.Evidence.Landing, model.DayOf(e.Landed, e.Landed.Location())),
		Badge:      w.badge(result),
		Finding:    w.text(result.Detail()), Why: w.text(result.Explanation()),
		Design: w.text(message.Design(e.Design)),
		Show:   strings.Join(append([]string{"afterword show", e.ID}, s.report.ShowFlags...), " "),
	}
	if row.side = s.sideOf(e.Verdict, row.Day); row.side != within {
		row.Badge, entry.Evidence = w.badgeOf(outside), model.Evidence{}
	}
	if measured {
		row.Story = message.Compose(model.News{At: s.report.Now, Language: s.Language, Edit: &e, CommitURL: s.CommitURL})
		row.Range = newSpan(e.Effect, e.Low, e.High, e.Metric)
	}
	if c := s.editChart(entry.Evidence, e.Verdict, measured); c != nil {
		s.Data.Charts[e.ID], row.Chart, row.Forecast = c, true, s.describeForecast(c.Forecast, e.Verdict)
	}
	row.Doubts, row.Guards = s.doubts(e), s.guards(e.Others)
	row.Counts, row.Skipped = s.newCounts(entry.Evidence, e.Verdict, measured), s.skipped(e.Verdict)
	s.addCommits(row)
	return row
}

// addCommits titles a row by its first commit that touched a measured page.
func (s *section) addCommits(row *editRow) {
	commits := make([]commit, len(row.Commits))
	for i, hash := range row.Commits {
		commits[i] = s.commit(hash, row.SubjectOf(hash))
		if row.MeasuredCommits == nil || slices.Contains(row.MeasuredCommits, hash) {
			row.Title = cmp.Or(row.Title, commits[i].Subject)
		}
	}
	row.Title, row.Changes = cmp.Or(row.Title, row.Subject, s.words.label("report.edit.untitled")), firstFew(commits)
	if n := row.PullRequest; n != 0 {
		row.Request = link{"#" + strconv.Itoa(n), pullRequestURL(s.CommitURL, n)}
	}
}

func (s *section) doubts(e model.Edit) (doubts []string) {
	add := func(id string, applies bool) {
		if applies {
			doubts = append(doubts, s.words.label("report.doubt."+id))
		}
	}
	if message.LostSample(e.Verdict) {
		doubts = append(doubts, s.words.say("report.doubt.lost", args{"counted": message.Counted(e.Metric)}))
	}
	add("harmed", e.Harmed())
	add("reverted", e.Reverted)
	add("audit", e.Audit)
	return doubts
}

func (s *section) guards(others []model.Verdict) (guards []guard) {
	for _, v := range others {
		guards = append(guards, guard{
			Name: s.words.metric(v.Metric), Finding: s.words.text(message.OfVerdict(v).Detail()),
			Harmed: v.StandsOut && v.Outcome == model.Worsened,
			Chance: !v.StandsOut && (v.Outcome == model.Improved || v.Outcome == model.Worsened),
		})
	}
	return guards
}

func (s *section) skipped(v model.Verdict) few[skipped] {
	all := make([]skipped, len(v.LeftOut))
	for i, p := range v.LeftOut {
		all[i] = skipped{s.pageLink(p.Page), cmp.Or(p.Explanation, s.words.text(message.Reason(p.Reason, v.Metric)))}
	}
	return firstFew(all)
}
