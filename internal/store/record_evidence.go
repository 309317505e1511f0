package store

import "afterword/internal/model"

type evidenceRecord struct {
	header
	Landing     model.Day            `json:"landing,omitzero"`
	Pages       []pageEvidenceRecord `json:"pages,omitempty"`
	MissingDays int                  `json:"missing_days,omitempty"`
	Controls    int                  `json:"controls,omitempty"`
	Untouched   comparisonRecord     `json:"untouched,omitzero"`
	Weeks       []weekRecord         `json:"weeks,omitempty"`
}

func newEvidenceRecord(e model.Evidence) evidenceRecord {
	return evidenceRecord{
		header: current, Landing: e.Landing, MissingDays: e.MissingDays, Controls: e.Controls, Untouched: newComparisonRecord(e.Untouched),
		Pages: convert(e.Pages, func(p model.PageEvidence) pageEvidenceRecord {
			return pageEvidenceRecord{p.Page, p.From, p.Through, newComparisonRecord(p.Comparison), p.Weight, p.Expected, p.Observed}
		}),
		Weeks: convert(e.Weeks, func(w model.Week) weekRecord {
			return weekRecord{w.Start, tallyRecord(w.Edited), tallyRecord(w.Untouched)}
		}),
	}
}

func (r evidenceRecord) value() model.Evidence {
	return model.Evidence{
		Landing: r.Landing, MissingDays: r.MissingDays, Controls: r.Controls, Untouched: r.Untouched.comparison(),
		Pages: convert(r.Pages, func(p pageEvidenceRecord) model.PageEvidence {
			return model.PageEvidence{Page: p.Page, From: p.From, Through: p.Through, Comparison: p.comparison(),
				Weight: p.Weight, Expected: p.Expected, Observed: p.Observed}
		}),
		Weeks: convert(r.Weeks, func(w weekRecord) model.Week {
			return model.Week{Start: w.Start, Edited: model.Tally(w.Edited), Untouched: model.Tally(w.Untouched)}
		}),
	}
}

type pageEvidenceRecord struct {
	Page    string    `json:"page"`
	From    model.Day `json:"from,omitzero"`
	Through model.Day `json:"through,omitzero"`
	comparisonRecord
	Weight   float64 `json:"weight,omitempty"`
	Expected float64 `json:"expected,omitempty"`
	Observed float64 `json:"observed,omitempty"`
}

type comparisonRecord struct {
	Before tallyRecord `json:"before"`
	After  tallyRecord `json:"after"`
}

func newComparisonRecord(c model.Comparison) comparisonRecord {
	return comparisonRecord{tallyRecord(c.Before), tallyRecord(c.After)}
}

func (r comparisonRecord) comparison() model.Comparison {
	return model.Comparison{Before: model.Tally(r.Before), After: model.Tally(r.After)}
}

type weekRecord struct {
	Start     model.Day   `json:"start"`
	Edited    tallyRecord `json:"edited"`
	Untouched tallyRecord `json:"untouched"`
}

type tallyRecord struct {
	Visits  int `json:"visits"`
	Bounces int `json:"bounces"`
}
