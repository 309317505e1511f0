package model

// An Event is a type of news that holds no measurement. Only a generic webhook that asks for it gets it.
type Event string

// The events, spelt as the webhook's types.
const (
	EventLanded  Event = "edit.landed"
	EventRefused Event = "edit.refused"
	EventExpired Event = "proposal.expired"
)

// Events are all of the events.
var Events = []Event{EventLanded, EventRefused, EventExpired}

// About returns the subject of the event's news about an edit or a proposal.
func (e Event) About(id string) string { return id + ":" + string(e) }
