// Package gitwatch turns a repository's history into edits.
//
// [Open] finds the published branch, and [Repo.Advance] reads its first-parent
// commits that are not yet known. [Repo.Match] and [Attribute] say which skill
// made each change, and [Group] gathers the changes into edits. The caller
// keeps the [History] between passes; the package keeps only mirrors of URLs.
//
// It never runs a git program, and never writes to a local repository. Its parts are
// packages under internal: objects reads commits, trees and blobs within a budget, local
// reads a checkout, mirror fetches a URL, and proposal finds where a patch landed.
package gitwatch
