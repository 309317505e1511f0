package gitwatch

import (
	"regexp"
	"slices"
	"strings"

	"afterword/internal/model"
)

// revertReach is how many changes back in a file's history a revert is looked for.
const revertReach = 200

var (
	revertedHash = regexp.MustCompile(`This reverts commit ([0-9a-f]{7,40})`)
	// The subjects that git and the hosts write, and that of Conventional Commits.
	revertSubject = regexp.MustCompile(`^(?:(?:Revert|Reapply) "(.+)"|[Rr]evert(?:\(.*?\))?: "?(.+?)"?$)`)
	requestNumber = regexp.MustCompile(` \([#!]\d+\)$`)
)

// markReverts sets Reverts in the changes of commits[from:].
func (r *Repo) markReverts(commits []model.Commit, from int) error {
	var commit *model.Commit
	var own revertTargets
	for _, s := range steps(commits)[countChanges(commits[:from]):] {
		if s.commit != commit {
			commit, own = s.commit, revertTargets{}.with(s.commit.Message)
		}
		targets := own
		for _, side := range s.sides {
			targets = targets.with(side.Message)
		}
		for _, earlier := range s.findReverted(targets) {
			s.Reverts = append(s.Reverts, earlier.commit.Hash)
		}
		if err := r.objects.Retain(hashSize * len(s.Reverts)); err != nil {
			return err
		}
	}
	return nil
}

// findReverted returns the file's earlier changes that s takes back, newest first.
// This is the only place that decides what a revert is.
func (s *step) findReverted(targets revertTargets) (reverted []*step) {
	undone := s.findEarlier(s.undoes)
	restoring := undone != nil && s.Blob == undone.OldBlob // which also takes back all since, except mere moves
	for earlier := range s.earlier {
		if restoring && earlier.Blob != earlier.OldBlob || targets.haveHash(earlier) {
			reverted = append(reverted, earlier)
		}
		restoring = restoring && earlier != undone
	}
	if len(reverted) > 0 {
		return reverted
	}
	if undone == nil { // subjects repeat, so they come last; they are needed where a squash has changed the hash
		undone = s.findEarlier(targets.haveSubject)
	}
	if undone == nil {
		return nil
	}
	return []*step{undone}
}

// earlier yields the file's changes before s that a revert can reach, newest first.
func (s *step) earlier(yield func(*step) bool) {
	for earlier, n := s.previous, 0; earlier != nil && n < revertReach; earlier, n = earlier.previous, n+1 {
		if !yield(earlier) {
			return
		}
	}
}

func (s *step) findEarlier(match func(*step) bool) *step {
	for earlier := range s.earlier {
		if match(earlier) {
			return earlier
		}
	}
	return nil
}

// undoes reports whether s takes back earlier's lines, or restores the file as it
// was before them. Deleting a page is not a revert of its creation.
func (s *step) undoes(earlier *step) bool {
	if s.Blob == "" || s.Blob == s.OldBlob || earlier.Blob == earlier.OldBlob {
		return false
	}
	return s.Blob == earlier.OldBlob || digestOf(s.Change) == -digestOf(earlier.Change)
}

// revertTargets are the commits that messages say they revert.
type revertTargets struct{ hashes, subjects []string }

// with adds the targets of another message, unless there are already more than could be found.
func (t revertTargets) with(message string) revertTargets {
	if len(t.hashes)+len(t.subjects) > revertReach {
		return t
	}
	for _, match := range revertedHash.FindAllStringSubmatch(message, revertReach) {
		t.hashes = append(slices.Clip(t.hashes), match[1])
	}
	if quoted := quotedSubject(message); quoted != "" {
		t.subjects = append(slices.Clip(t.subjects), quoted)
	}
	return t
}

func (t revertTargets) haveHash(s *step) bool {
	return slices.ContainsFunc(t.hashes, func(prefix string) bool {
		return s.madeBy(func(hash, _ string) bool { return strings.HasPrefix(hash, prefix) })
	})
}

func (t revertTargets) haveSubject(s *step) bool {
	return len(t.subjects) > 0 && s.madeBy(func(_, message string) bool { return slices.Contains(t.subjects, bareSubject(message)) })
}

// madeBy reports whether s's commit fits, or one of its side commits does.
func (s *step) madeBy(fits func(hash, message string) bool) bool {
	return fits(s.commit.Hash, s.commit.Message) ||
		slices.ContainsFunc(s.sides, func(side *model.MergedCommit) bool { return fits(side.Hash, side.Message) })
}

// quotedSubject returns the subject that a revert's own subject quotes, or "".
func quotedSubject(message string) string {
	if !strings.HasPrefix(message, "Re") && !strings.HasPrefix(message, "revert") { // spares the pattern
		return ""
	}
	match := revertSubject.FindStringSubmatch(bareSubject(message))
	if match == nil {
		return ""
	}
	return bareSubject(match[1] + match[2])
}

// bareSubject returns a subject without the number that a squash adds.
func bareSubject(message string) string {
	return requestNumber.ReplaceAllString(model.Subject(message), "")
}
