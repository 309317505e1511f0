package jobs_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"afterword/internal/testing/sitetest"
	"afterword/jobs"
)

// Whatever days the passes fall on, and however late the traffic is, they leave what one backfill finds.
func TestAnyRunOfPassesAgreesWithOneBackfill(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
			newDB := func() string { return filepath.Join(t.TempDir(), "afterword.db") }
			f := &fixture{Site: sitetest.New(t), t: t, db: open(t, newDB())}
			f.settings = []string{"all_commits: " + pick("true", "false"), "max_margin: " + pick("2", "3", "8"), "settle: " + pick("0", "2", "9"),
				"deploy_delay: " + pick("0s", "13h", "200h"), "timezone: " + pick("UTC", "Pacific/Auckland")}
			for day := 20; day < 130; day += 1 + random.IntN(12) {
				f.Edit(day, pick("Skill: titles", "Skill: intros", "By hand"), float64(random.IntN(13)-6), random.IntN(6), 6+random.IntN(24))
			}
			exported := 10
			for day := 15; day < 200; day += 1 + random.IntN(16) {
				exported = max(exported, day+10-random.IntN(40))
				f.Export(0, exported)
				passes, db := f.pass(day, jobs.Options{Deliver: true}), f.db
				f.db = open(t, newDB())
				if diff := cmp.Diff(f.pass(day, jobs.Options{}).Edits, passes.Edits); diff != "" {
					t.Fatalf("on day %d, with traffic to day %d and %q:\n%s", day, exported, f.settings, diff)
				}
				f.db = db
			}
		})
	}
}
