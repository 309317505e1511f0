package gitwatch

import "afterword/internal/model"

// Bytes that a commit and a change take in memory besides their text. A history is
// held whole, so its size is charged to the reader's budget as it grows.
const (
	commitSize   = 500
	changeSize   = 600
	sideFileSize = 50 // a file that a merged commit touched
	stringSize   = 16
)

func sizeOfDocument(d *model.Document) int {
	r := &d.Route
	size := len(r.Slug) + len(r.ID) + len(r.URL) + len(r.Permalink) + len(r.Title) + len(r.Date) + len(r.Categories)
	for _, reference := range d.Includes {
		size += stringSize + len(reference)
	}
	return size
}

func sizeOfHistory(commits []model.Commit) (size int) {
	for i := range commits {
		c := &commits[i]
		size += commitSize + len(c.Author) + len(c.Message)
		for j := range c.Merged {
			size += commitSize + len(c.Merged[j].Message)
		}
		for j := range c.Changes {
			size += changeSize + len(c.Changes[j].Path) + sizeOfDocument(&c.Changes[j].Document)
		}
	}
	return size
}
