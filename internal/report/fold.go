package report

import "afterword/internal/model"

// stale is how many days old the last of the traffic may be before it is no longer just on its way.
const stale = 14

// A side says where an edit lies against the traffic's dates.
type side int

const (
	within side = iota
	later
	earlier
)

// sideOf puts an edit outside the traffic's dates if it has no measurement, and it or its window lies beyond them.
func (s *section) sideOf(v model.Verdict, landing model.Day) side {
	switch days := s.Series[v.Metric].Days; {
	case v.Outcome.Measured():
		return within
	case v.Reason == model.AwaitingTraffic, landing > days.Until && days.Until != 0 && s.Today-days.Until > stale:
		return later
	case landing <= days.Since:
		return earlier
	}
	return within
}

// A fold is the edits that lie on one side of one metric's traffic, with the cure.
type fold struct {
	Heading, Cure string
	Rows          []*editRow
	side          side
}

func (s *section) folds() (folds []fold) {
	for _, side := range []side{later, earlier} {
		index := map[model.Metric]int{}
		for _, row := range s.Rows {
			if row.side != side {
				continue
			}
			if _, ok := index[row.Metric]; !ok {
				index[row.Metric], folds = len(folds), append(folds, fold{side: side})
			}
			f := &folds[index[row.Metric]]
			f.Rows = append(f.Rows, row)
		}
	}
	for i := range folds {
		s.describe(&folds[i])
	}
	return folds
}

func (s *section) describe(f *fold) {
	w, metric := s.words, f.Rows[0].MetricName
	switch days := s.Series[f.Rows[0].Metric].Days; {
	case f.side == earlier:
		f.Heading, f.Cure = w.Count("fold.earlier", len(f.Rows)), w.Say("fold.earlier_cure", "metric", metric, "date", w.date(days.Since))
	case days.Until == 0:
		f.Heading, f.Cure = w.Count("fold.none", len(f.Rows)), w.Say("fold.none_cure", "metric", metric)
	default:
		f.Heading, f.Cure = w.Count("fold.later", len(f.Rows)), w.Say("fold.later_cure", "metric", metric, "date", w.date(days.Until))
	}
}
