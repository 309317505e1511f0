package local

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"afterword/gitwatch/internal/objects"
	"afterword/gitwatch/internal/proposal"
	"afterword/internal/document"
)

// Unlanded returns, as a patch, what a branch or a commit has changed since it left the published branch.
// For "", that is the checkout, with its uncommitted changes. The patch is empty if no document differs.
func (r *Repo) Unlanded(branch, ref string) (string, error) {
	published, err := r.Published(branch)
	if err != nil {
		return "", err
	}
	tip, err := r.resolve(cmp.Or(ref, string(plumbing.HEAD)))
	if err != nil {
		return "", err
	}
	base, err := r.forkPoint(published.Tip, tip)
	switch {
	case err != nil:
		return "", err
	case ref == "" && r.WorkTree != "":
		return r.changedSince(base)
	}
	return r.between(base, tip)
}

// resolve finds the commit of a local branch, a remote's, any other reference, or a hash. An abbreviated one must be of some reference's commit.
func (r *Repo) resolve(ref string) (plumbing.Hash, error) {
	for _, prefix := range []string{"", "refs/heads/", "refs/remotes/", "refs/remotes/origin/", "refs/"} {
		name := plumbing.ReferenceName(prefix + ref)
		if name != plumbing.HEAD && (!strings.HasPrefix(name.String(), "refs/") || name.Validate() != nil) {
			continue
		}
		if b, err := r.lookup(name); b.exists() || err != nil {
			return b.Tip, err
		}
	}
	if plumbing.IsHash(ref) {
		return plumbing.NewHash(ref), nil
	}
	var found plumbing.Hash
	references, err := r.references().IterReferences()
	if err == nil {
		err = references.ForEach(func(other *plumbing.Reference) error {
			if len(ref) >= 4 && strings.HasPrefix(other.Hash().String(), ref) {
				found = other.Hash()
			}
			return nil
		})
	}
	if err == nil && found.IsZero() {
		err = fmt.Errorf("it has no branch %.100q; fetch it, or give a commit's whole hash", ref)
	}
	return found, err
}

// forkPoint returns the newest of the published branch's first parents that a commit descends from.
func (r *Repo) forkPoint(published, tip plumbing.Hash) (plumbing.Hash, error) {
	var chain []plumbing.Hash
	place := map[plumbing.Hash]int{} // in chain
	for c, err := range r.Objects.FirstParents(published) {
		if err != nil {
			return plumbing.ZeroHash, err
		}
		if place[c.Hash], chain = len(chain), append(chain, c.Hash); c.Hash == tip {
			break
		}
	}
	newest, seen := len(chain), map[plumbing.Hash]bool{}
	for queue := []plumbing.Hash{tip}; len(queue) > 0; queue = queue[1:] {
		if i, ok := place[queue[0]]; ok {
			newest = min(newest, i)
		} else if !seen[queue[0]] {
			c, err := r.Objects.Commit(queue[0])
			if err != nil {
				return plumbing.ZeroHash, err
			}
			seen[c.Hash], queue = true, append(queue, c.ParentHashes...)
		}
	}
	if newest == len(chain) {
		return plumbing.ZeroHash, fmt.Errorf("commit %s shares no history with the published branch", tip)
	}
	return chain[newest], nil
}

// between returns the patch from one commit to another, of documents and the files that they include.
func (r *Repo) between(base, tip plumbing.Hash) (string, error) {
	before, beforeErr := r.Objects.RootTree(base)
	after, afterErr := r.Objects.RootTree(tip)
	if err := cmp.Or(beforeErr, afterErr); err != nil {
		return "", err
	}
	var files []objects.FileDiff
	err := r.Objects.Diff(before, after, func(f objects.FileDiff) error {
		files = append(files, f)
		return r.Objects.Retain(len(f.Path))
	})
	if err == nil && slices.ContainsFunc(files, func(f objects.FileDiff) bool { return !document.Is(f.Path) }) {
		files, err = r.shown(after, files)
	}
	if err == nil {
		files, err = r.Objects.DetectRenames(files)
	}
	if err != nil {
		return "", err
	}
	return joinPatches(files, func(f objects.FileDiff) (text string, err error) {
		content, err := r.Objects.Blob(f.New)
		if err == nil {
			text, err = r.filePatch(f.Origin(), f.Path, f.Old, content)
		}
		return text, skipTooLarge(err)
	})
}

// joinPatches returns one patch of some files, unless it would be too large.
func joinPatches[File any](files []File, diff func(File) (string, error)) (string, error) {
	var patch strings.Builder
	for _, f := range files {
		text, err := diff(f)
		if err != nil {
			return "", err
		}
		if patch.WriteString(text); patch.Len() > proposal.MaxPatch {
			return "", proposal.ErrPatchTooLarge
		}
	}
	return patch.String(), nil
}

// shown keeps those of some files that are documents, or that a document of a tree includes.
func (r *Repo) shown(tree plumbing.Hash, files []objects.FileDiff) ([]objects.FileDiff, error) {
	var documents []string
	var blobs []plumbing.Hash
	err := r.Objects.Diff(plumbing.ZeroHash, tree, func(f objects.FileDiff) error {
		if !document.Is(f.Path) {
			return nil
		}
		documents, blobs = append(documents, f.Path), append(blobs, f.New)
		return r.Objects.Retain(len(f.Path))
	})
	if err != nil {
		return nil, err
	}
	included, err := r.includedBy(documents, func(reader *objects.Reader, i int) ([]byte, error) {
		content, err := reader.Blob(blobs[i])
		return content, skipTooLarge(err)
	})
	return slices.DeleteFunc(files, func(f objects.FileDiff) bool { return !document.Is(f.Path) && !included.Has(f.Path) }), err
}

// includedBy returns what some documents include. It reads them on every core, since they are all of a site's.
func (r *Repo) includedBy(documents []string, read func(reader *objects.Reader, i int) ([]byte, error)) (document.Included, error) {
	var mu sync.Mutex
	included := document.Included{}
	return included, r.Objects.Each(len(documents), func(reader *objects.Reader, i int) error {
		content, err := read(reader, i)
		references := document.Parse(documents[i], content).Document().Includes
		mu.Lock()
		defer mu.Unlock()
		included.Add(documents[i], references)
		return err
	})
}
