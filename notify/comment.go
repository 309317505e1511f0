package notify

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"afterword/internal/message"
	"afterword/internal/model"
)

// ErrNoPullRequest is a forge's answer to news that has no place on any pull request. It is no failure.
var ErrNoPullRequest = errors.New("there is no pull request to comment on")

const (
	// maxCommits is how many of an edit's commits are looked up. Only a day of direct commits has more.
	maxCommits = 50
	// maxPages is how many pages of a pull request's comments are read.
	maxPages = 100
)

// trackerKey matches the words that forges link to an issue with no sign in front, such as GH-12.
var trackerKey = regexp.MustCompile(`[\pL\pN-]*[A-Za-z][A-Za-z\d]*-\d+\b[\pL\pN-]*`)

// A forge acts on nothing in a code span: no mention, reference or quick action.
var forgeMarkup = markup{limit: 60000, write: func(s message.Span) string {
	if s.Style == message.Plain || s.Style == message.Bold {
		s.Text = trackerKey.ReplaceAllStringFunc(s.Text, backticks)
		s.Text = strings.ReplaceAll(s.Text, "\n", "\n\n") // GitLab joins single lines
	}
	return markdown(s)
}}

type comment struct {
	ID     int64   `json:"id"`
	Body   string  `json:"body"`
	User   account `json:"user"`
	Author account `json:"author"` // GitLab's name for User
}

type account struct {
	ID   int64  `json:"id"`
	Type string `json:"type"`
}

// send gives each pull request of an edit one comment about it. The comment starts with a hidden
// marker, by which a correction finds it, and so does an attempt that follows a lost reply.
func (f *Forge) send(ctx context.Context, out outgoing) (string, error) {
	if out.edit == nil {
		return "", ErrNoPullRequest
	}
	c := f.Client(out.now)
	numbers, err := c.pullRequestsOf(ctx, *out.edit)
	if err != nil {
		return "", err
	}
	marker := "<!-- afterword " + out.edit.ID + " -->"
	body := marker + "\n\n" + forgeMarkup.render(out.message) + "\n\n" + backticks("afterword show "+out.edit.ID)
	result := ErrNoPullRequest
	for _, number := range numbers {
		old, err := c.findComment(ctx, number, marker)
		if err != nil {
			return "", err
		}
		if old.ID == 0 && out.unconfirmed {
			continue
		}
		if result = c.putComment(ctx, number, old, body); result != nil {
			break
		}
	}
	return "", result
}

// pullRequestsOf may find several: a proposal can land in parts, and not every squash names its number.
func (c *ForgeClient) pullRequestsOf(ctx context.Context, e model.Edit) (numbers []int, err error) {
	for _, hash := range e.Commits[:min(len(e.Commits), maxCommits)] {
		p, err := c.PullRequestOf(ctx, Commit{hash, e.SubjectOf(hash), e.PullRequest})
		if err != nil {
			return nil, err
		}
		if p.Number != 0 && !slices.Contains(numbers, p.Number) {
			numbers = append(numbers, p.Number)
		}
	}
	return numbers, nil
}

// putComment gives a comment a new text or, given a blank one, adds one.
func (c *ForgeClient) putComment(ctx context.Context, number int, old comment, body string) error {
	if old.Body == body {
		return nil
	}
	method, path := http.MethodPost, fmt.Sprintf(c.api.comments, number)
	if old.ID != 0 {
		method, path = c.api.update, fmt.Sprintf(c.api.comment, number, old.ID)
	}
	payload, err := json.Marshal(map[string]string{"body": body})
	if err != nil {
		return permanent(err.Error())
	}
	_, err = c.call(ctx, method, c.api.repoPath(c.Repo)+path, payload, new(comment))
	return err
}

// findComment returns a blank comment if none of ours starts with marker.
func (c *ForgeClient) findComment(ctx context.Context, number int, marker string) (comment, error) {
	for page := 1; page <= maxPages; page++ {
		var comments []comment
		if _, err := c.get(ctx, fmt.Sprintf(c.api.comments+"?%s&page=%d", number, c.api.pageSize, page), &comments); err != nil {
			return comment{}, err
		}
		more := strings.Contains(c.last.Get("Link"), `rel="next"`) || c.last.Get("X-Next-Page") != ""
		for _, found := range comments {
			if !strings.HasPrefix(found.Body, marker) {
				continue
			}
			if ours, err := c.isOurs(ctx, cmp.Or(found.User, found.Author)); ours || err != nil {
				return found, err
			}
		}
		if !more {
			return comment{}, nil
		}
	}
	return comment{}, permanent(fmt.Sprintf("pull request %d has over %d pages of comments", number, maxPages))
}

// isOurs reports whether an account is the token's. Anyone can paste a marker into a comment of their own.
func (c *ForgeClient) isOurs(ctx context.Context, author account) (bool, error) {
	var self account
	status, err := c.call(ctx, http.MethodGet, "/user", nil, &self)
	if status == http.StatusForbidden && isPermanent(err) {
		return c.api.mayBeSelf == nil || c.api.mayBeSelf(author), nil
	}
	return self.ID == author.ID, err
}
