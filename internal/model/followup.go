package model

import "time"

// News is what a follow-up says: one edit's measurement, one skill's pooled verdict, or an event.
// It is fixed when the follow-up is queued, and changes only if its edits do, as by a revert.
type News struct {
	At        time.Time
	Language  string
	Edit      *Edit
	Score     *Score // set instead of Edit
	CommitURL string // a commit's hash completes it; empty if the host is unknown
	Links     Links
	Event     Event     // empty for a measurement or a correction
	Proposal  *Proposal // set instead of Edit, for an event about one
	// Corrects is what a destination was told before, where this news takes its place.
	// Only such news, or an event, may be of an edit that has no measurement.
	Corrects *Verdict
	// Retracted is set where the news takes back its Score, which a destination was told before.
	Retracted bool
}

// IsCorrection reports whether the news amends an earlier message.
func (n News) IsCorrection() bool { return n.Corrects != nil || n.Retracted }

// Subject names what the news is about. A destination hears of each subject once, short of a correction.
func (n News) Subject() string {
	switch {
	case n.Score != nil:
		return SkillSubject(n.Score.Skill)
	case n.Proposal != nil: // one that is recorded afresh can expire again
		return n.Event.About(n.Proposal.ID + ":" + n.Proposal.Recorded.Format(time.DateOnly))
	case n.Event != "":
		return n.Event.About(n.Edit.ID)
	}
	return n.Edit.ID
}

// SkillSubject returns the subject of news about a skill's pooled verdict.
func SkillSubject(skill string) string { return "skill:" + skill }

// A FollowUp is news on its way to one destination.
type FollowUp struct {
	ID          string // the webhook-id
	Site        string
	Subject     string // of its News
	Destination string
	Revision    int    // 0 for the first on its subject, then one more for each correction
	Digest      string // names the digest that it is part of, once that is made
	State       FollowUpState
	Attempts    int
	NextAttempt time.Time
	Sent        time.Time
	Error       string // of the last attempt
	News        News
}

// A FollowUpState says how far a follow-up has got.
type FollowUpState string

// The states of a follow-up.
const (
	Pending FollowUpState = "pending"
	Sent    FollowUpState = "sent"
	Failed  FollowUpState = "failed" // given up on, until a user asks again
)
