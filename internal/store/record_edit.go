package store

import (
	"time"

	"afterword/internal/model"
)

type editRecord struct {
	header
	ID          string            `json:"id"`
	Site        string            `json:"site"`
	Skill       string            `json:"skill"`
	Commits     []string          `json:"commits"`
	Subjects    []string          `json:"subjects,omitempty"`
	Landed      time.Time         `json:"landed"`
	Subject     string            `json:"subject,omitempty"`
	PullRequest int               `json:"pull_request,omitempty"`
	Proposal    string            `json:"proposal,omitempty"`
	Attribution model.Attribution `json:"attribution,omitempty"`
	Thread      string            `json:"thread,omitempty"`
	Reverted    bool              `json:"reverted,omitempty"`
	Undone      undoneRecord      `json:"undone,omitzero"`
	Audit       bool              `json:"audit,omitempty"`
	verdictRecord
}

func newEditRecord(e model.Edit) editRecord {
	return editRecord{
		current, e.ID, e.Site, e.Skill, e.Commits, e.Subjects, e.Landed, e.Subject, e.PullRequest, e.Proposal,
		e.Attribution, e.Thread, e.Reverted, undoneRecord(e.Undone), e.Audit, newVerdictRecord(e.Verdict),
	}
}

func (r editRecord) value() model.Edit {
	if r.Version == 0 && r.Method == 0 && r.Reason == model.WindowOpen { // format 1 had no reason for this
		r.Reason = model.NotJudged
	}
	return model.Edit{
		ID: r.ID, Site: r.Site, Skill: r.Skill, Commits: r.Commits, Subjects: r.Subjects, Landed: r.Landed, Subject: r.Subject,
		PullRequest: r.PullRequest, Proposal: r.Proposal, Attribution: r.Attribution, Thread: r.Thread, Reverted: r.Reverted, Audit: r.Audit,
		Undone: model.Undone(r.Undone), Verdict: r.verdict(),
	}
}

type undoneRecord struct {
	Files int `json:"files"`
	Of    int `json:"of"`
}

type verdictRecord struct {
	Pages        []string      `json:"pages"`
	Outcome      model.Outcome `json:"verdict"`
	Reason       model.Reason  `json:"reason,omitempty"`
	Explanation  string        `json:"explanation,omitempty"`
	NextLook     model.Day     `json:"next_look,omitzero"`
	WindowDays   int           `json:"window_days,omitempty"`
	Visits       int           `json:"visits"`
	VisitsBefore int           `json:"visits_before"`
	measurementRecord
	Negligible float64 `json:"negligible,omitempty"`

	designRecord
	ChangeKind      model.ChangeKind `json:"change_kind,omitempty"`
	NextPages       []string         `json:"next_pages,omitempty"`
	LeftOut         []leftOutRecord  `json:"left_out,omitempty"`
	MeasuredCommits []string         `json:"measured_commits,omitempty"`
	Metric          metricRecord     `json:"rate,omitzero"`
	Method          int              `json:"method,omitempty"`
	Others          []verdictRecord  `json:"others,omitempty"`
	StandsOut       bool             `json:"stands_out,omitempty"`
	Digest          string           `json:"digest,omitempty"`
}

func newVerdictRecord(v model.Verdict) verdictRecord {
	r := verdictRecord{
		Pages: v.Pages, Outcome: v.Outcome, Reason: v.Reason, Explanation: v.Explanation, NextLook: v.NextLook,
		WindowDays: v.WindowDays, Visits: v.Visits, VisitsBefore: v.VisitsBefore, Negligible: v.Negligible,
		ChangeKind: v.ChangeKind, NextPages: v.NextPages, MeasuredCommits: v.MeasuredCommits, Metric: metricRecord(v.Metric), Method: v.Method, Digest: v.Digest,
		Others: convert(v.Others, newVerdictRecord), StandsOut: v.StandsOut, designRecord: designRecord(v.Design),
		LeftOut: convert(v.LeftOut, func(l model.LeftOut) leftOutRecord { return leftOutRecord(l) }),
	}
	if v.Measurement != nil {
		r.measurementRecord = measurementRecord(*v.Measurement)
	}
	return r
}

func (r verdictRecord) verdict() model.Verdict {
	v := model.Verdict{
		Pages: r.Pages, Outcome: r.Outcome, Reason: r.Reason, Explanation: r.Explanation, NextLook: r.NextLook,
		WindowDays: r.WindowDays, Visits: r.Visits, VisitsBefore: r.VisitsBefore, Negligible: r.Negligible,
		ChangeKind: r.ChangeKind, NextPages: r.NextPages, MeasuredCommits: r.MeasuredCommits, Metric: model.Metric(r.Metric), Method: r.Method, Digest: r.Digest,
		Others: convert(r.Others, verdictRecord.verdict), StandsOut: r.StandsOut, Design: model.Design(r.designRecord),
		LeftOut: convert(r.LeftOut, func(l leftOutRecord) model.LeftOut { return model.LeftOut(l) }),
	}
	if r.Outcome.Measured() {
		v.Measurement = new(model.Measurement(r.measurementRecord))
	}
	return v
}

type measurementRecord struct {
	EditedChange float64 `json:"edited_change,omitempty"`
	SiteChange   float64 `json:"site_change,omitempty"`
	Effect       float64 `json:"effect,omitempty"`
	Low          float64 `json:"low,omitempty"`
	High         float64 `json:"high,omitempty"`
	P            float64 `json:"p,omitempty"`
	VisitsChange float64 `json:"visits_change,omitempty"`
	Confidence   float64 `json:"confidence,omitempty"`
}

type designRecord struct {
	Plan       string `json:"plan,omitempty"`
	Randomised bool   `json:"randomised,omitempty"`
	Deviation  string `json:"plan_deviation,omitempty"`
}

type leftOutRecord struct {
	Page        string       `json:"page"`
	Reason      model.Reason `json:"reason"`
	Explanation string       `json:"explanation"`
}

type metricRecord struct {
	Name           string `json:"name,omitempty"`
	HigherIsBetter bool   `json:"higher_is_better,omitempty"`
	Count          bool   `json:"count,omitempty"`
	Of             string `json:"of,omitempty"`
}
