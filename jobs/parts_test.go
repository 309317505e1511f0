package jobs_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/model"
	"afterword/internal/site"
	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

func TestTheTrafficAroundALandingGivesTheVerdictThatAllOfItDoes(t *testing.T) {
	eachDatabase(t, func(t *testing.T, f *fixture) {
		commits := map[int]string{}
		for page, day := range []int{10, 40, 100, 130, 145, 200, 230, 350} {
			commits[day] = f.Edit(day, "Retitle", -10, page)
		}
		f.Export(0, 150)
		f.pass(360, jobs.Options{})
		f.Export(215, sitetest.Days-1) // after a gap, in which some windows end
		f.pass(360, jobs.Options{})
		for day, commit := range commits {
			landed, sites := sitetest.Noon(day), f.runner(360).Loader
			part, err := sites.Stored(t.Context(), "docs", func(st site.State) model.Days { return st.DaysAround(landed) })
			whole, wholeErr := sites.Stored(t.Context(), "docs", site.AllDays)
			if err := errors.Join(err, wholeErr); err != nil {
				t.Fatal(err)
			}
			around, all := part.Judge().By(model.BounceRate), whole.Judge().By(model.BounceRate)
			for _, window := range []int{0, 56} {
				want, wantErr := all.Commit(t.Context(), commit, landed, window)
				got, err := around.Commit(t.Context(), commit, landed, window)
				if err := errors.Join(err, wantErr); err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("day %d, window %d: %s", day, window, diff)
				}
			}
		}
	})
}
