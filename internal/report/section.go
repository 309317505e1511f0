package report

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"afterword/internal/message"
	"afterword/internal/model"
)

// A section is a site as the templates show it.
type section struct {
	Site
	report    Report
	words     *words
	pages     map[string]*page    // by every URL that each has had
	histories []model.PageHistory // by any one metric
	holders   map[string]int      // of each URL, as an index into those

	Index  string // from 1; it names the section in addresses
	Answer answer

	ScoreRows []scoreRow
	ScoreAxis axis

	Rows     []*editRow // all of the edits, newest first
	Within   []*editRow // those within the traffic's dates
	Folds    []fold     // the others
	EditAxis axis

	Tallies         []tally
	Skills, Metrics []option
	Data            data
}

// An option is a choice of a filter.
type option struct{ Value, Label string }

// data is what the scripts draw from.
type data struct {
	Charts  map[string]*chart `json:"charts"` // by edit
	Pages   []*page           `json:"pages"`
	Commits map[string]commit `json:"commits"` // of the pages' changes, by short hash
}

func newSection(r Report, index int, w *words) *section {
	s := &section{Site: r.Sites[index], report: r, words: w, Index: strconv.Itoa(index + 1)}
	s.Language = w.language
	s.Data = data{Charts: map[string]*chart{}, Commits: map[string]commit{}}
	s.addPages()
	s.addEdits()
	s.addScores()
	s.Answer = s.answer()
	return s
}

func (s *section) addEdits() {
	var spans []*span
	skills, metrics := map[string]string{}, map[string]string{}
	counts := map[string]int{}
	for _, entry := range slices.SortedFunc(slices.Values(s.Edits), newestFirst) {
		row := s.newEditRow(entry)
		s.Rows, spans = append(s.Rows, row), append(spans, row.Range)
		skills[row.SkillKey], metrics[row.Metric.String()] = row.SkillName, row.MetricName
		counts[row.Badge.Class]++
	}
	s.Within = slices.DeleteFunc(slices.Clone(s.Rows), func(row *editRow) bool { return row.side != within })
	s.Folds, s.EditAxis = s.folds(), s.fit(spans)
	s.Tallies, s.Skills, s.Metrics = s.tallies(counts), options(skills), options(metrics)
}

func newestFirst(a, b Entry) int {
	return cmp.Or(b.Edit.Landed.Compare(a.Edit.Landed), cmp.Compare(a.Edit.ID, b.Edit.ID))
}

func options(labels map[string]string) (all []option) {
	for _, value := range slices.Sorted(maps.Keys(labels)) {
		all = append(all, option{value, labels[value]})
	}
	return all
}

// Filter returns the address that lists the section's edits whose field has a value.
func (s *section) Filter(field, value string) string {
	return "#site=" + s.Index + "&" + field + "=" + url.QueryEscape(value)
}

// Shown returns the notice of how many edits a filter lets through. The script fills in its {shown}.
func (s *section) Shown() string {
	return s.words.say("report.filter.shown", args{"shown": message.Verbatim("{shown}"), "all": message.Number(len(s.Rows))})
}
