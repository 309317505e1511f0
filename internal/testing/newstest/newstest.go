// Package newstest has examples of news, for the tests of its wording and of its delivery.
package newstest

import (
	"math"
	"strings"
	"time"

	"afterword/internal/model"
)

// Landed is when the edit of every example landed.
var Landed = time.Date(2026, time.March, 2, 10, 15, 0, 0, time.UTC)

// Pinger is a page that would ping a channel and break its markup if it were passed on as it is.
const Pinger = "/@channel<!here>*_[x](y)"

// Win is the news of an edit that helped, after any changes to it.
func Win(changes ...func(*model.Edit)) model.News {
	e := &model.Edit{
		ID: "3f9c2a1b00", Site: "docs", Skill: "docs-title-rewriter", Commits: []string{"a1b2c3d4e5f6"}, Landed: Landed,
		Subject: "Rewrite titles as tasks",
		Verdict: model.Verdict{
			Pages: strings.Fields("/a /b /c /d /e /f"), ChangeKind: model.KindTitle, WindowDays: 14, Visits: 1840, VisitsBefore: 9120,
			NextPages: []string{"/guide/auth", "/guide/deploy", "/api/errors"},
		},
	}
	Moved(model.Improved, -9.1, -2.1, 3.2)(e)
	for _, change := range changes {
		change(e)
	}
	return model.News{At: Landed.AddDate(0, 0, 17), Edit: e, CommitURL: "https://git.example/o/r/commit/"}
}

// Moved gives an edit a measurement.
func Moved(o model.Outcome, edited, site, margin float64) func(*model.Edit) {
	return func(e *model.Edit) {
		effect := round(edited - site)
		e.Outcome = o
		e.Measurement = &model.Measurement{
			EditedChange: edited, SiteChange: site, Effect: effect, Low: round(effect - margin), High: round(effect + margin), P: 0.0004,
		}
	}
}

// Pooled is the news of a skill's verdict.
func Pooled(o model.Outcome, effect, margin float64) model.News {
	return model.News{At: Landed, Score: &model.Score{
		Skill: "docs-title-rewriter", Site: "docs", Outcome: o, Pooled: 20, Visits: 5201, Edits: model.OutcomeCounts{CannotTell: 20},
		PooledEffect: &model.PooledEffect{Effect: effect, Low: effect - margin, High: effect + margin, P: 0.002, Level: 98.75},
	}}
}

// An Example is some news, with a name for golden files.
type Example struct {
	Name string
	News model.News
}

// Forms are the messages that every destination is tried with.
func Forms() []Example {
	return []Example{
		{"improved", Win()},
		{"worsened", Win(Moved(model.Worsened, 6.4, -1.2, 4.3))},
		{"no change", Win(Moved(model.NoChange, -3.2, -2.3, 3.1))},
		{"skill improved", Pooled(model.Improved, -4.25, 3)},
		{"corrected", Correcting(Win(Moved(model.NoChange, -3.2, -2.3, 3.1)), Win())},
		{"taken back", Correcting(Win(Refused), Win())},
		{"users' text", Win(func(e *model.Edit) {
			e.Skill, e.Metric.Name = "kit:_all_", "<b>@here</b> rate"
			e.Subject, e.Pages[0] = Pinger, Pinger
			e.NextPages = []string{Pinger, "/a`@all`b&amp;{pages}", "/line\n@everyone\x1b[31m\u202e"}
		})},
	}
}

// Refused takes an edit's measurement away.
func Refused(e *model.Edit) {
	e.Outcome, e.Reason, e.Measurement = model.CannotTell, model.TrackingChanged, nil
}

// Correcting returns news that takes the place of earlier news.
func Correcting(news, earlier model.News) model.News {
	news.Corrects = &earlier.Edit.Verdict
	return news
}

// round keeps binary fractions out of golden files.
func round(x float64) float64 { return math.Round(x*1e6) / 1e6 }
