package message_test

import (
	"fmt"
	"time"

	"afterword/internal/message"
	"afterword/internal/model"
)

func ExampleText() {
	landed := time.Date(2026, time.March, 2, 10, 15, 0, 0, time.UTC)
	fmt.Println(message.Text(model.News{At: landed.AddDate(0, 0, 17), Edit: &model.Edit{
		Skill: "docs-title-rewriter", Commits: []string{"a1b2c3d4e5f6"}, Landed: landed,
		Verdict: model.Verdict{
			Pages: []string{"/a", "/b", "/c", "/d", "/e", "/f"}, ChangeKind: model.KindTitle,
			Outcome: model.Improved, Visits: 1840, NextPages: []string{"/guide/auth", "/guide/deploy", "/api/errors"},
			Measurement: &model.Measurement{EditedChange: -9.1, SiteChange: -2.1, Effect: -7, Low: -10.2, High: -3.8},
		},
	}}))
	// Output:
	// docs-title-rewriter rewrote 6 titles two weeks ago. Bounce rate on those pages fell 9 points, against 2 on the rest of the site: 7 points better (95% range 4 to 10, from 1,840 visits).
	// Measured on /a, /b, /c and 3 more. Commit a1b2c3d.
	// Next to try it on: /guide/auth, /guide/deploy, /api/errors.
}
