package sim

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"afterword/internal/model"
)

// Traffic returns the site's counts as a source would report them.
func (s *Site) Traffic() model.Traffic {
	traffic := model.Traffic{Pages: slices.Clone(s.Pages)}
	for day := s.Start; day <= s.End(); day++ {
		if counts := s.counts(day); len(counts) > 0 {
			traffic.Days = append(traffic.Days, model.TrafficDay{Day: day, Counts: counts})
		}
	}
	return traffic
}

// WriteCSV writes the site as a plain traffic file.
func (s *Site) WriteCSV(w io.Writer) error { return s.WriteColumns(w, "visits", "bounces") }

// WriteColumns is WriteCSV with other names for the visits and the bounces.
func (s *Site) WriteColumns(w io.Writer, whole, part string) error {
	out := csv.NewWriter(w)
	if err := out.Write([]string{"date", "page", whole, part}); err != nil {
		return err
	}
	for day := s.Start; day <= s.End(); day++ {
		date := day.String()
		for _, c := range s.counts(day) {
			if err := out.Write([]string{date, s.Pages[c.Page], strconv.Itoa(int(c.Visits)), strconv.Itoa(int(c.Bounces))}); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

func (s *Site) counts(day model.Day) []model.Count {
	counts := make([]model.Count, 0, len(s.Cells))
	for page, cells := range s.Cells {
		if c := cells[day-s.Start]; c.Visits > 0 {
			counts = append(counts, model.Count{Page: int32(page), Visits: c.Visits, Bounces: c.Bounces})
		}
	}
	return counts
}
