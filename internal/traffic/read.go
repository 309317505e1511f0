// Package traffic reads daily visits and bounces by entry page from a site's analytics, and only
// what is new since the last time. Package export parses files, package service asks APIs and
// databases, and package tally adds up the rows of either.
package traffic

import (
	"cmp"
	"context"
	"errors"
	"time"

	"afterword/internal/model"
	"afterword/internal/traffic/export"
)

// ErrUnavailable is wrapped by the failures of a service, as opposed to bad files and settings.
var ErrUnavailable = errors.New("traffic source unavailable")

// Version is that of the code that turns a source into counts. Raise it with any mend that changes them, and the source is read again.
const Version = 2

// State is what a caller keeps from one Read to the next. It holds no secret.
type State struct {
	Series  string        `json:"series"`            // names the source; two series are never joined
	Zone    string        `json:"zone,omitempty"`    // the source's own time zone, if it tells
	Version int           `json:"version,omitempty"` // of the code that read it
	Format  export.Format `json:"format,omitempty"`  // of its files

	Files      string     `json:"files,omitempty"` // a digest of the files' names, sizes and times, and of the settings
	Checkpoint Checkpoint `json:"checkpoint,omitzero"`
	Fetched    Fetched    `json:"fetched,omitzero"`
}

// Unread returns the state with no memory of what was read, so that the next Read asks for it all again.
func (s State) Unread() State {
	s.Files, s.Checkpoint, s.Fetched = "", Checkpoint{}, Fetched{Host: s.Fetched.Host}
	return s
}

// A Request says what the caller has and wants.
type Request struct {
	Site   string
	Have   State
	Stored model.Traffic // the series that Have names; without it, a file that has grown is parsed from its start
	From   model.Day     // the earliest day wanted from a service; files are read whole
	Now    time.Time
	Zone   *time.Location // the site's configured zone; nil is UTC
	Settle int            // for how many days after its end a day's figures may still change
}

// A Batch is what is new since Request.Have. It is for Merge.
type Batch struct {
	State     State
	Traffic   model.Traffic
	Covered   []model.Days // the days that it speaks for, those without visits among them
	Partial   []model.Day  // those that an export's edge may have cut short
	Timed     bool         // it was made of rows with a time of day
	Rezoned   bool         // and the stored days were counted in another zone; set by the caller
	Recounted bool         // or by older code, which made visits of those rows differently
	Warnings  []string
}

// Unchanged reports whether Read would find nothing new. It opens no file, and asks no service.
func Unchanged(s Settings, r Request) bool {
	if r.Zone = cmp.Or(r.Zone, time.UTC); r.Have.Version != Version {
		return false
	}
	for key, source := range s.services() {
		spans, _ := r.Have.Fetched.plan(r, r.Have.Location(r.Zone))
		return r.Have.Series == s.serviceSeries(key, source) && len(spans) == 0
	}
	files, err := s.listFiles(r.Zone)
	return err == nil && files.digest == r.Have.Files
}

// Read returns what is new at the source, or an error and no data.
func Read(ctx context.Context, s Settings, r Request) (Batch, error) {
	if err := s.Validate(); err != nil {
		return Batch{}, err
	}
	if r.Zone = cmp.Or(r.Zone, time.UTC); Unchanged(s, r) {
		return Batch{State: r.Have}, nil
	}
	for key, source := range s.services() { // there is at most one
		return fetch(ctx, key, source, s, r)
	}
	return readFiles(ctx, s, r)
}
