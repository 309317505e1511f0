package api

import (
	"cmp"
	"context"
	"slices"

	"afterword/internal/wire"
)

// An agent pays for every character that it reads, so unless it asks for detail it gets so many items of a list.
const (
	briefItems      = 10
	briefCandidates = 20
)

type impactToolRequest struct {
	impactRequest
	Detail bool `json:"detail,omitempty" jsonschema:"Gives every list whole. For an edit of many pages, that is long."`
}

// A briefReply is an impactReply whose long lists may have been cut.
type briefReply struct {
	impactReply
	Omitted map[string]int `json:"omitted,omitempty"` // how many items each list that was cut has lost
}

func (c caller) briefImpact(ctx context.Context, r impactToolRequest) (briefReply, error) {
	whole, err := c.impact(ctx, r.impactRequest)
	if err != nil || r.Detail {
		return briefReply{impactReply: whole}, err
	}
	b := briefReply{whole, map[string]int{}}
	cut(b.Omitted, "measurable", &b.Measurable, briefCandidates)
	if b.Detail == nil {
		return b, nil
	}
	if pages := b.Evidence.Pages; len(pages) > briefItems {
		slices.SortStableFunc(pages, func(a, b wire.PageEvidence) int { return cmp.Compare(b.Weight, a.Weight) })
	}
	cut(b.Omitted, "evidence.pages", &b.Evidence.Pages, briefItems)
	cut(b.Omitted, "pages", &b.Pages, briefItems)
	cut(b.Omitted, "left_out", &b.LeftOut, briefItems)
	cut(b.Omitted, "commits", &b.Commits, briefItems)
	cut(b.Omitted, "subjects", &b.Subjects, briefItems)
	cut(b.Omitted, "measured_commits", &b.MeasuredCommits, briefItems)
	return b, nil
}

func cut[T any](omitted map[string]int, name string, list *[]T, most int) {
	if more := len(*list) - most; more > 0 {
		*list, omitted[name] = (*list)[:most], more
	}
}
