package store

import (
	"slices"
	"strings"
	"time"

	"afterword/internal/model"
)

type commitRecord struct {
	header
	Hash    string         `json:"hash"`
	Author  string         `json:"author"`
	Message string         `json:"message"`
	Time    time.Time      `json:"time"`
	Merged  []mergedRecord `json:"merged,omitempty"`
	Changes []changeRecord `json:"changes,omitempty"`
	ReadBy  int            `json:"read_by"`
}

func newCommitRecord(c model.Commit) commitRecord {
	return commitRecord{
		header: current, Hash: c.Hash, Author: c.Author, Message: c.Message, Time: c.Time, ReadBy: c.ReadBy,
		Merged:  convert(c.Merged, func(m model.MergedCommit) mergedRecord { return mergedRecord(m) }),
		Changes: convert(c.Changes, newChangeRecord),
	}
}

func (r commitRecord) value() model.Commit {
	return model.Commit{
		Hash: r.Hash, Author: r.Author, Message: r.Message, Time: r.Time, ReadBy: r.ReadBy,
		Merged:  convert(r.Merged, func(m mergedRecord) model.MergedCommit { return model.MergedCommit(m) }),
		Changes: convert(r.Changes, changeRecord.value),
	}
}

type mergedRecord struct {
	Hash     string   `json:"hash"`
	Author   string   `json:"author"`
	Message  string   `json:"message"`
	Paths    []string `json:"paths,omitempty"`
	Material []string `json:"material,omitempty"`
}

type changeRecord struct {
	Path     string         `json:"path"`
	OldPath  string         `json:"old_path,omitempty"`
	OldBlob  string         `json:"old_blob,omitempty"`
	Blob     string         `json:"blob,omitempty"`
	Digest   string         `json:"digest,omitempty"`
	Arrived  time.Time      `json:"arrived"`
	Diff     diffRecord     `json:"diff,omitzero"`
	Document documentRecord `json:"document,omitzero"`
	Reverts  string         `json:"reverts,omitempty"` // hashes, with spaces between
	Claim    claimRecord    `json:"claim,omitzero"`
	Edit     string         `json:"edit,omitempty"`
}

func newChangeRecord(c model.Change) changeRecord {
	return changeRecord{
		Path: c.Path, OldPath: c.OldPath, OldBlob: c.OldBlob, Blob: c.Blob, Digest: c.Digest, Arrived: c.Arrived,
		Diff: diffRecord(c.Diff), Reverts: strings.Join(c.Reverts, " "), Claim: claimRecord(c.Claim), Edit: c.Edit,
		Document: documentRecord{c.Document.Words, c.Document.Includes, routeRecord(c.Document.Route)},
	}
}

func (r changeRecord) value() model.Change {
	return model.Change{
		Path: r.Path, OldPath: r.OldPath, OldBlob: r.OldBlob, Blob: r.Blob, Digest: r.Digest, Arrived: r.Arrived,
		Diff: model.Diff(r.Diff), Reverts: slices.Collect(strings.FieldsSeq(r.Reverts)), Claim: model.Claim(r.Claim), Edit: r.Edit,
		Document: model.Document{Words: r.Document.Words, Includes: r.Document.Includes, Route: model.Route(r.Document.Route)},
	}
}

type diffRecord struct {
	Words       int  `json:"words,omitempty"`
	Body        int  `json:"body,omitempty"`
	Title       bool `json:"title,omitempty"`
	Description bool `json:"description,omitempty"`
	Material    bool `json:"material,omitempty"`
}

type documentRecord struct {
	Words    int         `json:"words,omitempty"`
	Includes []string    `json:"includes,omitempty"`
	Route    routeRecord `json:"route,omitzero"`
}

type routeRecord struct {
	FrontMatter bool   `json:"front_matter,omitempty"`
	Slug        string `json:"slug,omitempty"`
	ID          string `json:"id,omitempty"`
	URL         string `json:"url,omitempty"`
	Permalink   string `json:"permalink,omitempty"`
	Title       string `json:"title,omitempty"`
	Date        string `json:"date,omitempty"`
	Categories  string `json:"categories,omitempty"`
	Draft       bool   `json:"draft,omitempty"`
	Hidden      bool   `json:"hidden,omitempty"`
	HidesBelow  bool   `json:"hides_below,omitempty"`
	KeepNumbers bool   `json:"keep_numbers,omitempty"`
}

type claimRecord struct {
	Skill    string            `json:"skill,omitempty"`
	By       model.Attribution `json:"by,omitempty"`
	Proposal string            `json:"proposal,omitempty"`
	Thread   string            `json:"thread,omitempty"`
	Mixed    bool              `json:"mixed,omitempty"`
}
