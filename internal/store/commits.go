package store

import (
	"cmp"
	"context"

	fastjson "github.com/segmentio/encoding/json"

	"afterword/internal/model"
	"afterword/internal/parallel"
)

// A History is a site's first-parent commits, still encoded. Decoding a long one is
// the slowest part of loading a site, and so can go on while the rest is read.
type History [][]byte

// History returns a site's commits, oldest first.
func (q Queries) History(ctx context.Context, site string) (History, error) {
	return list(ctx, q, plain[[]byte], `SELECT body FROM commits WHERE site = $1 ORDER BY position`, site)
}

// Decode returns the commits, whose texts share the History's memory.
func (h History) Decode(ctx context.Context) ([]model.Commit, error) {
	const batch = 250
	commits := make([]model.Commit, len(h))
	return commits, parallel.Each(ctx, (len(h)+batch-1)/batch, func(n int) error {
		var room []changeRecord // without it, the decoder allocates ten changes for every commit
		for i := n * batch; i < min((n+1)*batch, len(h)); i++ {
			r := commitRecord{Changes: room[:0]}
			_, err := fastjson.Parse(h[i], &r, fastjson.DontCopyString)
			if err := cmp.Or(err, r.check()); err != nil {
				return err
			}
			commits[i], room = r.value(), r.Changes
			clear(room)
		}
		return nil
	})
}

// FindCommits returns the first-parent commits that are, or that merged, a commit
// whose hash starts with prefix. The prefix must be lower-case hexadecimal.
func (q Queries) FindCommits(ctx context.Context, site, prefix string) ([]model.Commit, error) {
	return list(ctx, q, decoded[commitRecord], `
		SELECT body FROM commits
		WHERE site = $1 AND position IN (SELECT position FROM commit_hashes WHERE site = $1 AND hash LIKE $2)
		ORDER BY position`, site, prefix+"%")
}

// SaveCommits brings a site's stored history up to date.
func (q Queries) SaveCommits(ctx context.Context, site string, u HistoryUpdate) error {
	commits, kept := u.Commits, u.Kept
	if _, err := q.exec(ctx, `DELETE FROM commits WHERE site = $1 AND position >= $2`, site, kept); err != nil {
		return err
	}
	err := execEach(ctx, q, `UPDATE commits SET body = $3 WHERE site = $1 AND position = $2`, u.Revised,
		func(_, position int) []any { return []any{site, position, asJSON{newCommitRecord(commits[position])}} })
	if err != nil {
		return err
	}
	type name struct {
		position int
		hash     string
	}
	var names []name
	err = execEach(ctx, q, `INSERT INTO commits (site, position, body) VALUES ($1, $2, $3)`, commits[kept:],
		func(i int, c model.Commit) []any {
			for _, hash := range c.Hashes() {
				names = append(names, name{kept + i, hash})
			}
			return []any{site, kept + i, asJSON{newCommitRecord(c)}}
		})
	if err != nil {
		return err
	}
	return execEach(ctx, q, `INSERT INTO commit_hashes (site, position, hash) VALUES ($1, $2, $3)`, names,
		func(_ int, n name) []any { return []any{site, n.position, n.hash} })
}
