package wire

import (
	"time"

	"afterword/internal/model"
)

// An Event is the body of a generic webhook. Its type says which of the data types below it holds.
type Event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      any       `json:"data"`
}

type editData struct {
	Edit
	Corrects  *Verdict `json:"corrects,omitempty"`
	ReportURL string   `json:"report_url,omitempty"`
	Text      string   `json:"text,omitempty"`
}

type scoreData struct {
	Score
	Text string `json:"text"`
}

type digestData struct {
	Site   string     `json:"site"`
	Edits  []editData `json:"edits"`
	Skills []Score    `json:"skills"`
	Text   string     `json:"text"`
}

type testData struct {
	Site string `json:"site"`
	Text string `json:"text"`
}

// NewEvent returns the event for some news, whose message is text.
func NewEvent(n model.News, text string) Event {
	switch {
	case n.Retracted:
		return Event{"skill.retracted", n.At.UTC(), scoreData{NewScore(*n.Score), text}}
	case n.Score != nil:
		return Event{"skill.measured", n.At.UTC(), scoreData{NewScore(*n.Score), text}}
	case n.Proposal != nil:
		return Event{string(n.Event), n.At.UTC(), NewProposal(n.Proposal.At(n.At))}
	case n.Event != "":
		return Event{string(n.Event), n.At.UTC(), newEditData(n, text)}
	case n.Corrects != nil:
		return Event{"edit.corrected", n.At.UTC(), newEditData(n, text)}
	}
	return Event{"edit.measured", n.At.UTC(), newEditData(n, text)}
}

func newEditData(n model.News, text string) editData {
	data := editData{Edit: NewEdit(*n.Edit), ReportURL: n.Links.Edit(n.Edit.ID), Text: text}
	if n.Corrects != nil {
		data.Corrects = new(NewVerdict(*n.Corrects))
	}
	return data
}

// NewDigestEvent returns the event for a digest, whose message is text. Its time is that of its latest news.
func NewDigestEvent(site string, news []model.News, text string) Event {
	var latest time.Time
	data := digestData{site, []editData{}, []Score{}, text}
	for _, n := range news {
		if n.At.After(latest) {
			latest = n.At
		}
		if n.Score != nil {
			data.Skills = append(data.Skills, NewScore(*n.Score))
		} else {
			data.Edits = append(data.Edits, newEditData(n, ""))
		}
	}
	return Event{"digest.created", latest.UTC(), data}
}

// NewTestEvent returns the event for a test message.
func NewTestEvent(site, text string, now time.Time) Event {
	return Event{"destination.tested", now.UTC(), testData{site, text}}
}

// A FollowUp is how far some news has got on its way to one destination.
type FollowUp struct {
	ID          string              `json:"id"`
	Site        string              `json:"site"`
	Subject     string              `json:"subject"`
	Destination string              `json:"destination"`
	Correction  int                 `json:"correction,omitempty"`
	State       model.FollowUpState `json:"state"`
	Attempts    int                 `json:"attempts"`
	NextAttempt time.Time           `json:"next_attempt,omitzero"`
	Sent        time.Time           `json:"sent,omitzero"`
	Error       string              `json:"error,omitempty"`
}

// NewFollowUp returns a follow-up's public form.
func NewFollowUp(f model.FollowUp) FollowUp {
	return FollowUp{f.ID, f.Site, f.Subject, f.Destination, f.Revision, f.State, f.Attempts, f.NextAttempt, f.Sent, f.Error}
}
