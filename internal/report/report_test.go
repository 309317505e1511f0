package report

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
)

func only(edits ...Entry) Site {
	s := sample(0)
	s.Scores, s.Edits = nil, edits
	return s
}

func wantAll(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("the page lacks %q", part)
		}
	}
}

func wantNone(t *testing.T, page string, parts ...string) {
	t.Helper()
	_, body, _ := strings.Cut(page, "<main>")
	body, _, _ = strings.Cut(body, "</main>")
	for _, part := range parts {
		if strings.Contains(body, part) {
			t.Errorf("the page has %q", part)
		}
	}
}

func TestScorecard(t *testing.T) {
	page := write(t, sample(0))
	wantAll(t, page,
		"5 points better (95% range 3 to 7)", "See 15 edits", "15 landed (1 reverted), 2 open",
		"Docs shortener", "meant only to audit", "Its 2 edits had 61 visits",
		"<span>10 points better</span>", `x1="65%" x2="87%"`, `cx="76%"`, // 3, 7.4 and 5.2 on an axis of ±10
	)
	if n := strings.Count(page, `class="range`); n != 2 {
		t.Errorf("%d ranges are drawn, want one for each of the 2 skills with a verdict", n)
	}
}

func TestRefusedSkillShowsNoEffect(t *testing.T) {
	s := sample(0)
	s.Scores = s.Scores[:1]
	s.Scores[0].Outcome = model.CannotTell
	wantNone(t, write(t, s), "points better", `class="range`)
}

func TestOtherPeopleHaveARow(t *testing.T) {
	s := sample(0)
	s.Scores[0].Others = &model.Yardstick{Outcome: model.Worsened, Edits: 12, PooledEffect: &model.PooledEffect{Effect: 3, Low: 1, High: 5, Level: 95}}
	s.Scores = s.Scores[:1]
	wantAll(t, write(t, s), "Other people&#39;s changes", "12 days", "3 points worse (95% range 1 to 5)", "Nothing has been shown to hurt.")
}

func TestMeasuredEdit(t *testing.T) {
	wantAll(t, write(t, only(entry(2, model.Improved, -9, 3.2))),
		`"who"><b>Rewrite the guides&#39; titles</b>`, "Bounce rate", "9 points better (95% range 6 to 12)", "rewrote 6 titles five weeks ago",
		"<code>/guide/install</code>", "of 2,770", "of 557", "74 untouched pages", "Over the 28 days after the edit",
	)
}

func TestTitleIsOfACommitThatWasMeasured(t *testing.T) {
	e := entry(2, model.Improved, -9, 3)
	e.Edit.Commits, e.Edit.Subjects, e.Edit.MeasuredCommits = []string{"aaaa", "bbbb"}, []string{"Add a page", "Retitle"}, []string{"bbbb"}
	wantAll(t, write(t, only(e)), `"who"><b>Retitle</b>`, "Add a page")
}

func TestDoubtsShowWithoutOpeningTheEdit(t *testing.T) {
	e := entry(2, model.Improved, -9, 3)
	e.Edit.VisitsChange, e.Edit.Reverted, e.Edit.Audit = -40, true, true
	_, row, _ := strings.Cut(write(t, only(e)), "<summary>")
	row, _, _ = strings.Cut(row, "</summary>")
	wantAll(t, row, "lost visits", "since undone", "should only audit")
}

func TestAFallInACountIsNoDoubtAboutIt(t *testing.T) {
	e := entry(2, model.Worsened, -40, 5)
	e.Edit.Metric, e.Edit.VisitsChange = model.Clicks, -40
	wantNone(t, write(t, only(e)), "lost ")
}

func TestARandomisedEditIsLabelled(t *testing.T) {
	const label = "<strong>randomised test</strong>"
	e := entry(2, model.Improved, -9, 3)
	e.Edit.Design = model.Design{Plan: "77aa00bb11", Randomised: true}
	page := write(t, only(e))
	wantAll(t, page, "Plan<dd>77aa00bb11: a randomised test")
	if n := strings.Count(page, label); n != 2 {
		t.Errorf("%d labels, want one in the answer and one on the edit's row", n)
	}

	e.Edit.Design = model.Design{Plan: "77aa00bb11", Deviation: "The skill changed /held."}
	page = write(t, only(e))
	wantAll(t, page, "was not followed", "The skill changed /held.")
	wantNone(t, page, label)
}

func TestGuards(t *testing.T) {
	e := entry(2, model.Improved, -9, 3)
	e.Edit.Others = []model.Verdict{
		{Metric: model.Clicks, Outcome: model.Worsened, StandsOut: true, Measurement: &model.Measurement{Effect: -20, Low: -30, High: -10}},
		{Metric: model.Visits, Outcome: model.Improved, Measurement: &model.Measurement{Effect: 6, Low: 1, High: 11}},
		{Metric: model.Metric{Name: "thumbs-up rate"}, Outcome: model.CannotTell, Reason: model.TooNoisy},
	}
	wantAll(t, write(t, only(e)), `<dd class="flag">Search clicks: 20% worse (95% range 10% to 30%)<dd>`,
		"Visits: 6% better (95% range 1% to 11%). With several metrics checked, this may be chance.",
		"Thumbs-up rate: too much noise", "another metric got worse")
}

func TestWideNoChangeIsNotCalledNoChange(t *testing.T) {
	wantAll(t, write(t, only(entry(2, model.NoChange, -2, 7))), `"badge">inconclusive<`, "from 5 points worse to 9 points better", "<b>1</b> inconclusive")
	wantAll(t, write(t, only(entry(2, model.NoChange, -1, 3))), `"badge">no clear change<`)
}

// How the pages bounced after the landing must make no difference to a waiting edit's row,
// and none to a refused edit's but for the raw counts.
func TestNoEffectWithoutAVerdict(t *testing.T) {
	for _, outcome := range []model.Outcome{model.Waiting, model.CannotTell} {
		t.Run(string(outcome), func(t *testing.T) {
			fell, rose := entry(2, outcome, -30, 0), entry(2, outcome, 30, 0)
			rose.Edit.Measurement = &model.Measurement{Effect: 30, Low: 25, High: 35}
			if outcome == model.CannotTell {
				rose.Evidence.Pages = fell.Evidence.Pages
			}
			page := write(t, only(fell))
			if page != write(t, only(rose)) {
				t.Error("the page depends on the rates after the landing")
			}
			wantAll(t, page, fell.Edit.Explanation, "up to the edit", "of 2,770")
			wantNone(t, page, `class="range`, "%</b>", `"forecast"`)
		})
	}
}

func TestWaitingEditSaysWhenItIsNextLookedAt(t *testing.T) {
	page := write(t, only(entry(0, model.Waiting, 0, 0)))
	wantAll(t, page, "Next look<dd>2026-06-08", "1 edit is still being measured. Come back on 2026-06-08.")
	wantNone(t, page, "1,840", "of 557")
}

func TestNewestFirst(t *testing.T) {
	s := sample(6)
	want := write(t, s)
	if strings.Index(want, `id="edit-`+s.Edits[0].Edit.ID) > strings.Index(want, `id="edit-`+s.Edits[5].Edit.ID) {
		t.Error("the oldest edit comes before the newest")
	}
	slices.Reverse(s.Edits)
	oldest := s.Edits[0].Edit.ID
	if write(t, s) != want {
		t.Error("the page depends on the order of the entries")
	}
	if s.Edits[0].Edit.ID != oldest {
		t.Error("Write reordered the caller's entries")
	}
}

func TestLittleToShow(t *testing.T) {
	wantAll(t, write(t), "no sites yet")
	wantAll(t, write(t, Site{Name: "docs"}), "No edits yet")
	bare := Entry{Edit: model.Edit{ID: "a1", Landed: now, Verdict: model.Verdict{Outcome: model.Waiting, Pages: []string{"/new"}}}}
	page := write(t, Site{Name: "docs", Edits: []Entry{bare}})
	wantAll(t, page, "No skill", "2026-06-01", "1 page<", "<code>/new</code>")
	wantNone(t, page, "<figure", "https:")
}

func TestUsersTextStaysText(t *testing.T) {
	page := write(t, awkward(), withHistory(sample(1)))
	wantAll(t, page, "<code>/&lt;script&gt;alert(1)&lt;/script&gt;</code>", `lang="ru"`, "пунктов лучше", `href="#site-2"`)
	wantNone(t, page, "<script>", "<img", "\x1b", "\u202e", "ZgotmplZ")
}

func TestPullRequestURL(t *testing.T) {
	for commitURL, want := range map[string]string{
		"https://github.com/o/r/commit/":     "https://github.com/o/r/pull/7",
		"https://gitlab.com/o/g/r/-/commit/": "https://gitlab.com/o/g/r/-/merge_requests/7",
		"https://codeberg.org/o/r/commit/":   "https://codeberg.org/o/r/pulls/7",
		"https://bitbucket.org/o/r/commits/": "https://bitbucket.org/o/r/pull-requests/7",
		"https://git.example/o/r/commit/":    "https://git.example/o/r/issues/7",
		"":                                   "",
	} {
		if got := pullRequestURL(commitURL, 7); got != want {
			t.Errorf("%q gives %q, want %q", commitURL, got, want)
		}
	}
}

func TestThousandEditsStaySmall(t *testing.T) {
	if size := len(write(t, sample(1000))); size > 4_000_000 {
		t.Errorf("the page takes %d bytes", size)
	}
}

func TestWriteFails(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "report.html"))
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	if err := Write(file, Report{}); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func BenchmarkThousandEdits(b *testing.B) {
	sites := []Site{sample(1000)}
	for b.Loop() {
		if err := Write(io.Discard, Report{Sites: sites, Now: now}); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(write(b, sites...))), "bytes")
}
