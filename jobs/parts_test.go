package jobs_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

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
			survey, err := f.runner(360).Stored(t.Context(), "docs")
			if err != nil {
				t.Fatal(err)
			}
			landed := sitetest.Noon(day)
			around, err := survey.JudgeAround(t.Context(), landed)
			all, allErr := survey.Judge(t.Context())
			if err := errors.Join(err, allErr); err != nil {
				t.Fatal(err)
			}
			for _, window := range []int{0, 56} {
				if diff := cmp.Diff(all.Commit(commit, landed, window), around.Commit(commit, landed, window)); diff != "" {
					t.Errorf("day %d, window %d: %s", day, window, diff)
				}
			}
		}
	})
}
