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

func only(e Entry) Site { return Site{Name: "docs", Edits: []Entry{e}} }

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
	for _, part := range parts {
		if strings.Contains(body, part) {
			t.Errorf("the page has %q", part)
		}
	}
}

func TestScorecard(t *testing.T) {
	page := write(t, sample(0))
	wantAll(t, page,
		"5 points better (95% range 3 to 7, from 21,480 visits)",
		"Edits: 5 improved, 3 no change, 6 cannot tell, 1 waiting; 14 pooled.", "15 landed (1 reverted), 2 open",
		"Docs shortener", "This skill makes pages worse.", "meant only to audit",
		"Its 2 edits had 61 visits",
		"<span>10 better</span>", `x1="65%" x2="87%"`, `cx="76%"`, // 3, 7.4 and 5.2 on an axis of ±10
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

func TestMeasuredEdit(t *testing.T) {
	wantAll(t, write(t, only(entry(2, model.Improved, -9, 3.2))),
		"9 points better (95% range 6 to 12, from 1,840 visits)", "rewrote 6 titles five weeks ago",
		`<path class="edited" d="M`, ">landed</text>", "<rect", "After it: 5",
		"<code>/guide/install</code>", "of 2,770", "of 557", "74 untouched pages", "28 days, shaded",
	)
}

func TestDoubtsShowWithoutOpeningTheEdit(t *testing.T) {
	e := entry(2, model.Improved, -9, 3)
	e.Edit.VisitsChange, e.Edit.Reverted, e.Edit.Audit = -40, true, true
	wantAll(t, write(t, only(e)), "6 pages · lost visits · reverted · audit skill")
}

func TestAPossibleWinSaysSo(t *testing.T) {
	e := entry(2, model.Improved, -4, 3.5)
	e.Edit.Confidence = 0.559
	wantAll(t, write(t, only(e)), `"badge">possibly improved<`, "55% likely to be real")
}

func TestOtherPeopleHaveARow(t *testing.T) {
	s := sample(0)
	s.Scores[0].Others = &model.Yardstick{Outcome: model.Worsened, Edits: 12, PooledEffect: &model.PooledEffect{Effect: 3, Low: 1, High: 5}}
	s.Scores = s.Scores[:1]
	page := write(t, s)
	wantAll(t, page, "Other people&#39;s changes", "12 days", "-3.0 points on average")
	wantNone(t, page, "This skill makes pages worse.")
}

func TestWideNoChangeIsNotCalledNoChange(t *testing.T) {
	wantAll(t, write(t, only(entry(2, model.NoChange, -2, 7))), `"badge">inconclusive<`, "from 5 points worse to 9 points better", "<b>1</b> inconclusive")
	wantAll(t, write(t, only(entry(2, model.NoChange, -1, 3))), `"badge">no change<`)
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
			wantAll(t, page, fell.Edit.Explanation, "9,120 before the landing", "up to the landing", "of 2,770")
			wantNone(t, page, `class="range`, "%</b>", "After it")
		})
	}
}

func TestWaitingEditSaysWhenItIsNextLookedAt(t *testing.T) {
	page := write(t, only(entry(0, model.Waiting, 0, 0)))
	wantAll(t, page, "Next look<dd>8 Jun 2026")
	wantNone(t, page, "1,840", "of 557")
}

func TestNewestFirst(t *testing.T) {
	s := sample(6)
	want := write(t, s)
	if strings.Index(want, s.Edits[0].Edit.ID) > strings.Index(want, s.Edits[5].Edit.ID) {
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

func TestLongListsAreCut(t *testing.T) {
	e := entry(2, model.Improved, -9, 3)
	e.Evidence.Pages = slices.Repeat(e.Evidence.Pages, 100)
	e.Edit.LeftOut = slices.Repeat([]model.LeftOut{{Page: "/new", Reason: model.NoBaseline}}, 20)
	page := write(t, only(e))
	wantAll(t, page, "and 592 more pages", "<code>/new</code> no baseline", "and 12 more")
	wantNone(t, page, "<code>/guide/troubleshooting") // the quietest
}

func TestLittleToShow(t *testing.T) {
	wantAll(t, write(t), "no sites yet")
	wantAll(t, write(t, Site{Name: "docs"}), "No edits yet")
	bare := Entry{Edit: model.Edit{ID: "a1", Landed: now, Verdict: model.Verdict{Outcome: model.Waiting, Pages: []string{"/new"}}}}
	page := write(t, only(bare))
	wantAll(t, page, "No skill", "1 Jun 2026 · 1 page<", "<code>/new</code>")
	wantNone(t, page, "<figure", "<table")
}

func TestUsersTextStaysText(t *testing.T) {
	page := write(t, awkward(), sample(1))
	wantAll(t, page, "<code>/&lt;script&gt;alert(1)&lt;/script&gt;</code>", `lang="ru"`, "пунктов лучше", `href="#site-2"`)
	for _, part := range []string{"<script", "<img", "\x1b", "\u202e", "ZgotmplZ"} {
		if strings.Contains(page, part) {
			t.Errorf("the page has %q", part)
		}
	}
}

func TestThousandEditsStaySmall(t *testing.T) {
	if size := len(write(t, sample(1000))); size > 3_000_000 {
		t.Errorf("the page takes %d bytes", size)
	}
}

func TestWriteFails(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "report.html"))
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	if err := Write(file, nil, now); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v, want the writer's error", err)
	}
}

func BenchmarkThousandEdits(b *testing.B) {
	sites := []Site{sample(1000)}
	for b.Loop() {
		if err := Write(io.Discard, sites, now); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(len(write(b, sites...))), "bytes")
}
