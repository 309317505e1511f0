package judge

import (
	"slices"

	"afterword/internal/model"
	"afterword/stats"
)

// daysIn returns the days with traffic in from..through.
func (s *Site) daysIn(from, through model.Day) []dayTotal {
	days := s.daysFrom(from)
	return days[:len(days)-len(s.daysFrom(through+1))]
}

// dueVisits is how many visits must have been due for a silence to be more than chance.
const dueVisits = 20

// covered counts the days in from..through that the source reported on. A silence is
// real on a quiet site, but one in which many visits were due is missing data.
func (s *Site) covered(from, through model.Day, daily float64) int {
	days := s.daysIn(from, through)
	covered, previous := len(days), from-1
	for _, d := range append(slices.Clip(days), dayTotal{day: through + 1}) {
		if silence := int(d.day-previous) - 1; float64(silence)*daily < dueVisits {
			covered += silence
		}
		previous = d.day
	}
	return covered
}

func tally(counts []stats.Count) (t model.Tally) {
	for _, c := range counts {
		t.Visits += int(c.Visits)
		t.Bounces += int(c.Bounces)
	}
	return t
}
