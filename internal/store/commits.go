package store

import (
	"cmp"
	"context"

	fastjson "github.com/segmentio/encoding/json"
	"golang.org/x/sync/errgroup"

	"afterword/internal/fault"
	"afterword/internal/model"
)

// Decoding a long history is the slowest part of a question about a commit, so every core takes a share.
const commitsPerDecoder = 500

// Commits returns a site's first-parent history, oldest first.
func (q Queries) Commits(ctx context.Context, site string) ([]model.Commit, error) {
	bodies, err := list(ctx, q, plain[[]byte], `SELECT body FROM commits WHERE site = $1 ORDER BY position`, site)
	if err != nil {
		return nil, err
	}
	commits := make([]model.Commit, len(bodies))
	var decoders errgroup.Group
	for from := 0; from < len(bodies); from += commitsPerDecoder {
		until := min(from+commitsPerDecoder, len(bodies))
		decoders.Go(func() error { return decodeCommits(commits[from:until], bodies[from:until]) })
	}
	return commits, decoders.Wait()
}

func decodeCommits(commits []model.Commit, bodies [][]byte) (err error) {
	defer fault.Recover(&err)
	var room []changeRecord // without it, the decoder allocates ten changes for every commit
	for i, body := range bodies {
		r := commitRecord{Changes: room[:0]}
		if err := cmp.Or(fastjson.Unmarshal(body, &r), r.check()); err != nil {
			return err
		}
		commits[i], room = r.value(), r.Changes
		clear(room)
	}
	return nil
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
