package pages

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A versionKind ranks a site's versions by how surely each shows what is on the branch.
type versionKind int

const (
	archived versionKind = iota // an old copy, or a preview of another branch
	release                     // a number; the highest may follow the branch
	stable                      // changes only at a release
	current                     // "latest", or no version at all
	development
	configured // as Layout.Version says
	ownBranch  // named after the branch
)

const latestVersion = "latest"

var (
	developmentVersion = regexp.MustCompile(`^(?:dev|devel|develop|development|devdocs|main|master|trunk|head|tip|next|nightly|edge|unstable)$`)
	versionNumber      = regexp.MustCompile(`^(?:v|version-|release-)?\d+(?:[.-](?:\d+|x))*(?:[.-]?(?:a|b|rc|alpha|beta|dev|post)\.?\d*)?$`)
	otherCopy          = regexp.MustCompile(`^(?:old|legacy|archive|previous|staging|preview|beta|canary|pr-\d+)$`)
	// On Read the Docs, a version is named after any branch or tag, as in /en/workshop.
	languageAndVersion = regexp.MustCompile(`^(.*/` + languageCode + `)/([^/#]+)$`)
	digits             = regexp.MustCompile(`\d+`)
)

// A version is the folder of a prefix that names one, such as "stable" in "/en/stable".
type version struct {
	name          string // empty if there is none
	before, after string // the rest of the prefix
	kind          versionKind
}

// sibling returns the prefix of another version of the same site.
func (v version) sibling(name string) string { return v.before + "/" + name + v.after }

// isSibling reports whether a prefix differs from the version's own in that folder alone.
func (v version) isSibling(prefix string) bool {
	name, under := strings.CutPrefix(prefix, v.before+"/")
	name, over := strings.CutSuffix(name, v.after)
	return v.name != "" && under && over && !strings.Contains(name, "/")
}

// versionIn finds the last folder of a prefix that names a version.
func versionIn(prefix, branch string) version {
	for end := len(prefix); end > 0; {
		start := max(strings.LastIndexByte(prefix[:end], '/'), 0)
		name := prefix[start+1 : end]
		if kind, ok := kindOfVersion(name, branch); ok {
			return version{name, prefix[:start], prefix[end:], kind}
		}
		end = start
	}
	if m := languageAndVersion.FindStringSubmatch(prefix); m != nil {
		return version{name: m[2], before: m[1], kind: archived}
	}
	return version{before: prefix, kind: current}
}

// kindOfVersion takes the branch as gitwatch names it, such as "origin/release/2.x".
func kindOfVersion(name, branch string) (versionKind, bool) {
	_, withoutRemote, _ := strings.Cut(branch, "/")
	isBranch := func(b string) bool { return strings.EqualFold(name, strings.ReplaceAll(b, "/", "-")) }
	switch {
	case developmentVersion.MatchString(name): // Read the Docs publishes the default branch as "latest", whatever its name
		return development, true
	case isBranch(branch) || isBranch(withoutRemote):
		return ownBranch, true
	case name == latestVersion || name == "current":
		return current, true
	case name == "stable" || name == "release" || name == "lts":
		return stable, true
	case versionNumber.MatchString(name):
		return release, true
	}
	return archived, otherCopy.MatchString(name)
}

// compareVersions orders two versions by how surely each shows the branch, given the one that the configuration names.
func compareVersions(a, b version, named string) int {
	kind := func(v version) versionKind {
		if named != "" && v.name == named {
			return max(v.kind, configured)
		}
		return v.kind
	}
	if order := cmp.Compare(kind(a), kind(b)); order != 0 || a.kind != release {
		return order
	}
	return slices.Compare(numbersIn(a.name), numbersIn(b.name))
}

func numbersIn(name string) (numbers []int) {
	for _, text := range digits.FindAllString(name, -1) {
		n, _ := strconv.Atoi(text) // one that overflows is the largest
		numbers = append(numbers, n)
	}
	return numbers
}
