package report

import (
	"afterword/internal/message"
	"afterword/internal/model"
)

// staleDays is how old the newest traffic may be before the report asks for newer, rather than waiting for it.
const staleDays = 14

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
	case v.Reason == model.AwaitingTraffic, landing > days.Until && days.Until != 0 && s.Today-days.Until > staleDays:
		return later
	case landing <= days.Since:
		return earlier
	}
	return within
}

// A fold is a collapsed list of the edits that are older, or newer, than one metric's traffic, with what to do about that.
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
	w, metric := s.words, message.Verbatim(f.Rows[0].MetricName)
	switch days := s.Series[f.Rows[0].Metric].Days; {
	case f.side == earlier:
		f.Heading, f.Cure = w.count("report.fold.earlier", len(f.Rows)), w.say("report.fold.earlier_cure", args{"metric": metric, "date": message.Date(days.Since)})
	case days.Until == 0:
		f.Heading, f.Cure = w.count("report.fold.none", len(f.Rows)), w.say("report.fold.none_cure", args{"metric": metric})
	default:
		f.Heading, f.Cure = w.count("report.fold.later", len(f.Rows)), w.say("report.fold.later_cure", args{"metric": metric, "date": message.Date(days.Until)})
	}
}
