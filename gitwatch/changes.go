package gitwatch

import (
	"slices"

	"github.com/go-git/go-git/v5/plumbing/object"

	"afterword/gitwatch/internal/objects"
	"afterword/internal/document"
	"afterword/internal/model"
)

const (
	// maxDocuments is how many documents one commit may change. The largest docs sites have about a third as many.
	maxDocuments = 100_000
	// maxOthers is how many of a commit's other files are kept. A commit with more is
	// compared again if they are needed, since code can outweigh documents a thousandfold.
	maxOthers = 16
	// maxSampleFiles is how many files are kept of a skill's commit that changed no document, so that it still makes an edit.
	maxSampleFiles = 5
)

// listFiles compares a commit with its first parent.
func (c *newCommit) listFiles(r *objects.Reader) error {
	return r.Diff(c.parentTree, c.TreeHash, func(f objects.FileDiff) error {
		switch {
		case document.Is(f.Path):
			return keepFile(r, &c.documents, f)
		case len(c.others) == maxOthers:
			c.moreOthers = true
			return nil
		}
		c.others = append(c.others, f)
		return r.Retain(len(f.Path))
	})
}

// keepFile adds a file that will become a change to its commit's list.
func keepFile(r *objects.Reader, files *[]objects.FileDiff, f objects.FileDiff) error {
	if len(*files) == maxDocuments {
		return r.Refuse("a commit changes over %d documents", maxDocuments)
	}
	*files = append(*files, f)
	return r.Retain(changeSize + len(f.Path))
}

// findChanges fills in each new commit's changes. Documents come first, since they
// say which other files matter.
func (r *Repo) findChanges(known []model.Commit, fresh []newCommit) error {
	files := make([][]objects.FileDiff, len(fresh))
	err := r.objects.Each(len(fresh), func(reader *objects.Reader, i int) (err error) {
		files[i], err = reader.DetectRenames(fresh[i].documents)
		fresh[i].documents = nil
		return err
	})
	if err != nil {
		return err
	}
	if err := r.addChanges(fresh, files); err != nil {
		return err
	}
	included := document.Included{}
	for i := range known {
		addIncluded(included, known[i].Changes)
	}
	for i := range fresh {
		addIncluded(included, fresh[i].changes)
		if files[i], err = fresh[i].otherFiles(r.objects, included); err != nil {
			return err
		}
	}
	return r.addChanges(fresh, files)
}

func addIncluded(included document.Included, changes []model.Change) {
	for i := range changes {
		included.Add(changes[i].Path, changes[i].Document.Includes)
	}
}

// otherFiles returns the files that are worth a Change without being documents.
func (c *newCommit) otherFiles(r *objects.Reader, included document.Included) (files []objects.FileDiff, err error) {
	visit := func(f objects.FileDiff) error {
		if !included.Has(f.Path) {
			return nil
		}
		return keepFile(r, &files, f)
	}
	if c.moreOthers && len(included) > 0 {
		err = r.Diff(c.parentTree, c.TreeHash, visit)
	} else {
		for i := 0; i < len(c.others) && err == nil; i++ {
			err = visit(c.others[i])
		}
	}
	if err != nil {
		return nil, err
	}
	if len(files) == 0 && len(c.changes) == 0 && (hasSkillLine(c.Commit) || slices.ContainsFunc(c.sides, hasSkillLine)) {
		files = c.others[:min(len(c.others), maxSampleFiles)]
		return files, r.Retain(len(files) * changeSize)
	}
	return objects.DetectExactRenames(files), nil
}

func hasSkillLine(c *object.Commit) bool { return len(skillLines(c.Message)) > 0 }

// addChanges reads files[i], and adds their changes to fresh[i]. It goes file by
// file rather than commit by commit: one change's older version is the newer
// version of the change before, so each is parsed once and few are held.
func (r *Repo) addChanges(fresh []newCommit, files [][]objects.FileDiff) error {
	type task struct {
		file   *objects.FileDiff
		change *model.Change
	}
	var byFile [][]task
	index := map[string]int{} // into byFile, by the file's latest path
	for i := range fresh {
		start := len(fresh[i].changes)
		fresh[i].changes = append(fresh[i].changes, make([]model.Change, len(files[i]))...)
		for j := range files[i] {
			file := &files[i][j]
			at, ok := index[file.Origin()]
			if !ok {
				at, byFile = len(byFile), append(byFile, nil)
			}
			index[file.Path] = at
			byFile[at] = append(byFile[at], task{file, &fresh[i].changes[start+j]})
		}
	}
	return r.objects.Each(len(byFile), func(reader *objects.Reader, i int) (err error) {
		differ := fileDiffer{objects: reader}
		for _, t := range slices.Backward(byFile[i]) {
			if *t.change, err = differ.change(*t.file); err != nil {
				return err
			}
			if err := reader.Retain(sizeOfDocument(&t.change.Document)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Bytes that a commit and a change take in memory besides their text. A history is
// held whole, so its size is charged to the reader's budget as it grows.
const (
	commitSize   = 500
	changeSize   = 600
	sideFileSize = 50 // a file that a merged commit touched
	stringSize   = 16
	hashSize     = stringSize + 40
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
			size += changeSize + len(c.Changes[j].Path) + hashSize*len(c.Changes[j].Reverts) + sizeOfDocument(&c.Changes[j].Document)
		}
	}
	return size
}
