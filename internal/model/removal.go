package model

import "time"

// A Removal is a change that a force-push took off the branch. It is remembered because
// readers saw it, and because a branch that was rewound by mistake may come back.
type Removal struct {
	Commit string // the one that held it
	Change Change // without its Document

	LastSeen time.Time // when it was last known to be on the branch; zero if that was another branch, which readers may never have seen
	Noticed  time.Time // when it was first known to be gone
	Returned time.Time // when it came back after a long absence; zero while it is gone
	Undone   bool      // the push left the file different, so readers saw the change go
}

// Missing reports whether readers saw the change, and the branch's history does not hold it.
func (r Removal) Missing() bool { return !r.LastSeen.IsZero() && r.Returned.IsZero() }
