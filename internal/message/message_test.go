package message

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"afterword/internal/model"
	"afterword/internal/testing/golden"
	"afterword/internal/testing/newstest"
)

func variations() []newstest.Example {
	lost := func(e *model.Edit) { e.VisitsChange = -31.4 }
	commits := func(e *model.Edit) { e.Commits = strings.Fields("a1b2c3d0 b2c3d4e0 c3d4e5f0 d4e5f6a0 e5f6a7b0") }
	leftOut := func(n int) func(*model.Edit) {
		return func(e *model.Edit) {
			for _, page := range e.Pages[:n] {
				e.LeftOut = append(e.LeftOut, model.LeftOut{Page: page})
			}
		}
	}
	retracted := newstest.Pooled(model.Improved, -4, 2)
	retracted.Retracted = true
	return []newstest.Example{
		{Name: "a possible win", News: newstest.Win(func(e *model.Edit) { e.Confidence = 0.62 })},
		{Name: "inconclusive", News: newstest.Win(newstest.Moved(model.NoChange, -2.4, 0.2, 6.6))},
		{Name: "nothing moved", News: newstest.Win(newstest.Moved(model.NoChange, 0.2, -0.1, 2))},
		{Name: "only the site moved", News: newstest.Win(newstest.Moved(model.Improved, 0.3, 5.4, 3))},
		{Name: "both rose", News: newstest.Win(newstest.Moved(model.Worsened, 9, 1, 3))},
		{Name: "barely a win", News: newstest.Win(newstest.Moved(model.Improved, -6, -1, 4.97))},
		{Name: "under a point", News: newstest.Win(newstest.Moved(model.Improved, -1.52, -1.09, 0.3))},
		{Name: "one page", News: newstest.Win(func(e *model.Edit) { e.Pages, e.ChangeKind, e.NextPages = e.Pages[:1], model.KindContent, nil })},
		{Name: "descriptions", News: newstest.Win(func(e *model.Edit) { e.Pages, e.ChangeKind = e.Pages[:2], model.KindDescription })},
		{Name: "two pages left out", News: newstest.Win(leftOut(2))},
		{Name: "five pages left out", News: newstest.Win(leftOut(5))},
		{Name: "no skill", News: newstest.Win(func(e *model.Edit) { e.Skill, e.Subject = "", "Retitle the guides" })},
		{Name: "audit skill", News: newstest.Win(func(e *model.Edit) { e.Audit = true })},
		{Name: "reverted since", News: newstest.Win(func(e *model.Edit) { e.Reverted = true })},
		{Name: "higher is better", News: newstest.Win(newstest.Moved(model.Improved, 5.2, 1.1, 2), func(e *model.Edit) {
			e.Metric = model.Metric{Name: "sign-up rate", HigherIsBetter: true}
		})},
		{Name: "several commits", News: newstest.Win(commits)},
		{Name: "several commits to review", News: newstest.Win(newstest.Moved(model.Worsened, 6, 0, 4), commits)},
		{Name: "only one commit touched a measured page", News: newstest.Win(commits, leftOut(5), func(e *model.Edit) {
			e.Subjects, e.MeasuredCommits = strings.Fields("First Second Third Fourth Fifth"), e.Commits[3:4]
		})},
		{Name: "a pull request", News: newstest.Win(func(e *model.Edit) { e.PullRequest = 1204 })},
		{Name: "restored", News: newstest.Correcting(newstest.Win(), newstest.Win(newstest.Refused))},
		{Name: "a win that lost visits", News: newstest.Win(lost)},
		{Name: "a regression that lost visits", News: newstest.Win(newstest.Moved(model.Worsened, 6, 0, 4), lost)},
		{Name: "randomised", News: newstest.Win(func(e *model.Edit) { e.Design = model.Design{Plan: "77aa00bb11", Randomised: true} })},
		{Name: "a plan that was not followed", News: newstest.Win(func(e *model.Edit) { e.Design = model.Design{Plan: "77aa00bb11", Deviation: "—"} })},
		{Name: "a count", News: newstest.Win(func(e *model.Edit) {
			e.Metric, e.Measurement = model.Clicks, &model.Measurement{EditedChange: 56, SiteChange: 20, Effect: 30, Low: 21, High: 40}
		})},
		{Name: "skill taken back", News: retracted},
		{Name: "skill worsened", News: newstest.Pooled(model.Worsened, 3.1, 2.2)},
		{Name: "skill with no change", News: newstest.Pooled(model.NoChange, 0.4, 2.2)},
	}
}

func TestText(t *testing.T) {
	for _, language := range Languages() {
		var all strings.Builder
		for _, e := range append(newstest.Forms(), variations()...) {
			e.News.Language = language
			fmt.Fprintf(&all, "# %s\n%s\n\n", e.Name, Text(e.News))
			if f := Finding(e.News); e.News.Corrects == nil && f == "" || !strings.Contains(Text(e.News), f) {
				t.Errorf("%s: the finding %q is not part of the message", e.Name, f)
			}
		}
		golden.Check(t, "text_"+language, all.String())
	}
}

func TestOnlyMeasurementsHaveWords(t *testing.T) {
	for _, n := range []model.News{
		{},
		newstest.Win(func(e *model.Edit) { e.Outcome = model.CannotTell }),
		newstest.Win(func(e *model.Edit) { e.Outcome = model.Waiting }),
		newstest.Win(func(e *model.Edit) { e.Measurement = nil }),
		newstest.Pooled(model.CannotTell, -4, 1),
	} {
		if got := Text(n) + Finding(n); got != "" {
			t.Errorf("got %q, want nothing", got)
		}
	}
}

func TestAnEventIsNotForChat(t *testing.T) {
	if got := Text(model.News{Event: "edit.landed", Edit: newstest.Win().Edit}); got != "" {
		t.Errorf("got %q", got)
	}
}

// Destinations pass on every span but Code as it is.
func TestUsersTextIsOnlyInCodeSpans(t *testing.T) {
	n := newstest.Win(func(e *model.Edit) {
		e.Skill, e.Subject, e.Pages[0], e.NextPages[0] = newstest.Pinger, newstest.Pinger, newstest.Pinger, newstest.Pinger
		e.Metric, e.VisitsChange = model.Metric{Name: newstest.Pinger, Of: newstest.Pinger}, -40
	})
	n.CommitURL, n.Links.Report = "https://git.example"+newstest.Pinger, "https://docs.example"+newstest.Pinger
	for _, span := range slices.Concat(Compose(n), Digest([]model.News{n}), Test(newstest.Pinger, "en")) {
		if span.Style != Code && strings.Contains(span.Text+span.URL, "@channel") {
			t.Errorf("got %+v", span)
		}
	}
}

func TestPlurals(t *testing.T) {
	for n, want := range map[float64]string{
		1: "1 point, 1 пункт", 2: "2 points, 2 пункта", 5: "5 points, 5 пунктов", 11: "11 points, 11 пунктов",
		12: "12 points, 12 пунктов", 21: "21 points, 21 пункт", 24: "24 points, 24 пункта", 111: "111 points, 111 пунктов",
		0.4: "0.4 points, 0,4 пункта", 1.5: "1.5 points, 1,5 пункта", 1001: "1,001 points, 1\u00a0001 пункт",
	} {
		if got := join(", ", wordsIn("en").amount(n, model.BounceRate), wordsIn("ru").amount(n, model.BounceRate)).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAgo(t *testing.T) {
	for days, want := range map[int]string{
		0: "on 2026-03-02", 1: "1 day ago", 13: "13 days ago", 14: "two weeks ago", 20: "two weeks ago", 21: "three weeks ago",
		69: "nine weeks ago", 70: "2 months ago", 365: "12 months ago", 729: "23 months ago", 730: "2 years ago",
	} {
		if got := wordsIn("en").ago(newstest.Landed, newstest.Landed.AddDate(0, 0, days)).String(); got != want {
			t.Errorf("%d days: got %q, want %q", days, got, want)
		}
	}
}

func TestUnknownLanguageIsEnglish(t *testing.T) {
	for code, want := range map[string]string{"": "2 points", "de": "2 points", "not a code": "2 points", "ru-RU": "2 пункта"} {
		if got := wordsIn(code).amount(2, model.BounceRate).String(); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}

func TestSummary(t *testing.T) {
	var news []model.News
	for range 9 {
		news = append(news, newstest.Win())
	}
	news = append(news, newstest.Win(newstest.Moved(model.Worsened, 6, 0, 4)), newstest.Pooled(model.Improved, -4, 2), newstest.Win(newstest.Moved(model.NoChange, 0, 0, 2)))
	for _, language := range Languages() {
		news[0].Language = language
		golden.Check(t, "summary_"+language, Summary(news).String()+"\n")
	}
}
