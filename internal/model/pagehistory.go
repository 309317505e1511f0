package model

// A PageHistory is one page's changes and its counts by one metric, at all the URLs that it has had.
type PageHistory struct {
	URLs      []string // the latest last
	File      string   // its latest
	Published bool     // at present
	Changes   []PageChange
	Start     Day     // of the first week
	Weeks     []Tally // consecutive, from its first visit to the last day of the traffic
}

// A PageChange is a change that is material, or is part of an edit.
type PageChange struct {
	Day    Day // on which readers first met it
	Commit string
	Edit   string // its ID, if any
}
