package judge

import (
	"math/rand/v2"
	"testing"

	"afterword/internal/model"
	"afterword/stats"
)

func TestWeeksAreTheSameByEitherSum(t *testing.T) {
	const landing, last = 200, 330
	rng := rand.New(rand.NewPCG(1, 0))
	site, end := &Site{}, model.Day(landing+28)
	var spans []*span
	var want weekTallies
	for i := range 40 {
		p := &page{index: i}
		for day := range int32(last) {
			if rng.IntN(3) > 0 {
				p.counts = append(p.counts, stats.Count{Day: day, Visits: 5 + rng.Int32N(9), Bounces: rng.Int32N(5)})
			}
		}
		if site.pages = append(site.pages, p); i%5 == 0 {
			continue
		}
		s := &span{page: p, from: max(landing-Lookback, model.Day(rng.IntN(70))), through: landing + model.Day(7+rng.IntN(50))}
		spans = append(spans, s)
		for week := range (Lookback + 28) / 7 {
			start := landing - Lookback + model.Day(7*week)
			if start >= landing {
				start++
			}
			want[week] = want[week].Add(tally(s.within(start, start+6)))
		}
	}
	for name, matched := range map[string][]stats.Count{"page by page": nil, "from the site's sum": dailySum(site.pages, model.Days{Until: last})} {
		site.matched = matched
		if got := (&trial{Site: site, landing: landing}).weeksOf(spans, end); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
