package store

import (
	"time"

	"afterword/internal/model"
)

type newsRecord struct {
	header
	At        time.Time       `json:"at"`
	Language  string          `json:"language"`
	Edit      *editRecord     `json:"edit,omitempty"`
	Score     *scoreRecord    `json:"score,omitempty"`
	CommitURL string          `json:"commit_url,omitempty"`
	Corrects  *verdictRecord  `json:"corrects,omitempty"`
	Links     linksRecord     `json:"links,omitzero"`
	Event     model.Event     `json:"event,omitempty"`
	Proposal  *proposalRecord `json:"proposal,omitempty"`
	Retracted bool            `json:"retracted,omitempty"`
}

type linksRecord struct {
	Site   string `json:"site,omitempty"`
	Report string `json:"report,omitempty"`
}

func newNewsRecord(n model.News) newsRecord {
	return newsRecord{
		current, n.At, n.Language, optional(n.Edit, newEditRecord), optional(n.Score, newScoreRecord), n.CommitURL, optional(n.Corrects, newVerdictRecord),
		linksRecord(n.Links), n.Event, optional(n.Proposal, newProposalRecord), n.Retracted,
	}
}

func (r newsRecord) value() model.News {
	return model.News{
		At: r.At, Language: r.Language, CommitURL: r.CommitURL, Links: model.Links(r.Links), Event: r.Event, Proposal: optional(r.Proposal, proposalRecord.value),
		Edit: optional(r.Edit, editRecord.value), Score: optional(r.Score, scoreRecord.value), Corrects: optional(r.Corrects, verdictRecord.verdict), Retracted: r.Retracted,
	}
}

// optional returns an item in another form, or nil if it is nil.
func optional[From, To any](item *From, to func(From) To) *To {
	if item == nil {
		return nil
	}
	return new(to(*item))
}

type scoreRecord struct {
	Skill       string        `json:"skill"`
	Site        string        `json:"site,omitempty"`
	DisplayName string        `json:"display_name,omitempty"`
	Description string        `json:"description,omitempty"`
	Audit       bool          `json:"audit,omitempty"`
	Metric      metricRecord  `json:"rate,omitzero"`
	Outcome     model.Outcome `json:"verdict"`
	Reason      model.Reason  `json:"reason,omitempty"`
	Explanation string        `json:"explanation,omitempty"`
	Pooled      int           `json:"pooled_edits"`
	Visits      int           `json:"visits"`
	pooledEffectRecord
	Negligible float64              `json:"negligible,omitempty"`
	Edits      outcomeCountsRecord  `json:"edits"`
	Proposals  proposalCountsRecord `json:"proposals"`
}

func newScoreRecord(s model.Score) scoreRecord {
	r := scoreRecord{
		Skill: s.Skill, Site: s.Site, DisplayName: s.DisplayName, Description: s.Description, Audit: s.Audit, Metric: metricRecord(s.Metric),
		Outcome: s.Outcome, Reason: s.Reason, Explanation: s.Explanation, Pooled: s.Pooled, Visits: s.Visits, Negligible: s.Negligible,
		Edits: outcomeCountsRecord(s.Edits), Proposals: proposalCountsRecord(s.Proposals),
	}
	if s.PooledEffect != nil {
		r.pooledEffectRecord = pooledEffectRecord(*s.PooledEffect)
	}
	return r
}

func (r scoreRecord) value() model.Score {
	s := model.Score{
		Skill: r.Skill, Site: r.Site, DisplayName: r.DisplayName, Description: r.Description, Audit: r.Audit, Metric: model.Metric(r.Metric),
		Outcome: r.Outcome, Reason: r.Reason, Explanation: r.Explanation, Pooled: r.Pooled, Visits: r.Visits, Negligible: r.Negligible,
		Edits: model.OutcomeCounts(r.Edits), Proposals: model.ProposalCounts(r.Proposals),
	}
	if r.Outcome.Measured() {
		s.PooledEffect = new(model.PooledEffect(r.pooledEffectRecord))
	}
	return s
}

type pooledEffectRecord struct {
	Effect float64 `json:"effect"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
	P      float64 `json:"p"`
	Level  float64 `json:"level"`
}

type outcomeCountsRecord struct {
	Improved   int `json:"improved"`
	Worsened   int `json:"worsened"`
	NoChange   int `json:"no_change"`
	CannotTell int `json:"cannot_tell"`
	Waiting    int `json:"waiting"`

	PossiblyImproved int `json:"possibly_improved,omitempty"`
	PossiblyWorsened int `json:"possibly_worsened,omitempty"`
	Inconclusive     int `json:"inconclusive,omitempty"`
}

type proposalCountsRecord struct {
	Open     int `json:"open"`
	Landed   int `json:"landed"`
	Reverted int `json:"reverted"`
	Expired  int `json:"expired"`
}
