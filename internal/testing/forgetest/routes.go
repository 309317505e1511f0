package forgetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
)

// GitHub starts a GitHub Enterprise Server, whose API is github.com's under a prefix.
func GitHub(t testing.TB) *Server {
	s := &Server{Kind: "github"}
	r := routes{Server: s, pageSize: 30}
	r.pull = func(n int, p PullRequest) object {
		o := object{"number": n, "title": p.Title, "body": orNull(p.Description), "state": "open", "merged_at": nil,
			"merge_commit_sha": p.Commits[len(p.Commits)-1], "base": object{"repo": object{"full_name": Repo}}}
		if !p.Open {
			o["state"], o["merged_at"] = "closed", mergedAt(n)
		}
		return o
	}
	r.comment = func(id int, c Comment) object {
		user := object{"id": c.Author, "type": "User"}
		if c.Author == Self {
			user["type"] = "Bot"
		}
		return object{"id": id, "body": c.Body, "user": user}
	}
	const repo = "/repos/" + Repo
	mux := r.mux(repo+"/pulls", repo+"/commits/{sha}/pulls", repo+"/issues/{number}/comments", "PATCH "+repo+"/issues/comments/{id}")
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) { // as for the token of Actions
		refuse(w, http.StatusForbidden, "Resource not accessible by integration")
	})
	s.start(t, "/api/v3", mux)
	return s
}

// GitLab starts a GitLab.
func GitLab(t testing.TB) *Server {
	s := &Server{Kind: "gitlab"}
	r := routes{Server: s, pageSize: 20}
	r.pull = func(n int, p PullRequest) object {
		o := object{"id": 9000 + n, "iid": n, "title": p.Title, "description": orNull(p.Description), "state": "opened",
			"merged_at": nil, "merge_commit_sha": nil, "squash_commit_sha": nil}
		if !p.Open {
			o["state"], o["merged_at"], o["squash_commit_sha"] = "merged", mergedAt(n), p.Commits[len(p.Commits)-1]
		}
		return o
	}
	r.comment = func(id int, c Comment) object {
		return object{"id": id, "body": c.Body, "author": object{"id": c.Author}, "system": false}
	}
	const project = "/projects/acme%2Fdocs"
	const notes = project + "/merge_requests/{number}/notes"
	mux := r.mux(project+"/merge_requests", project+"/repository/commits/{sha}/merge_requests", notes, "PUT "+notes+"/{id}")
	mux.HandleFunc("GET /user", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, object{"id": Self}) })
	s.start(t, "/api/v4", mux)
	return s
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func mergedAt(number int) string { return fmt.Sprintf("%d-01-01T00:00:00Z", 2000+number) }

// routes are the calls that both forges have, with one's own shapes.
type routes struct {
	*Server
	pageSize int
	pull     func(number int, p PullRequest) object
	comment  func(id int, c Comment) object
}

func (s routes) mux(pulls, ofCommit, comments, update string) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+pulls, s.listPulls)
	mux.HandleFunc("GET "+ofCommit, s.listPulls)
	mux.HandleFunc("GET "+pulls+"/{number}", s.getPull)
	mux.HandleFunc("GET "+comments, s.listComments)
	mux.HandleFunc("POST "+comments, s.writeComment)
	mux.HandleFunc(update, s.writeComment)
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusNotFound, "Not Found") })
	return mux
}

func (s routes) listPulls(w http.ResponseWriter, r *http.Request) {
	var found []object
	for i, p := range slices.Backward(s.pulls) {
		if sha := r.PathValue("sha"); sha == "" || slices.Contains(p.Commits, sha) {
			found = append(found, s.pull(i+1, p))
		}
	}
	s.page(w, r, found)
}

func (s routes) getPull(w http.ResponseWriter, r *http.Request) {
	if n := number(r.PathValue("number")); n > 0 && n <= len(s.pulls) {
		answer(w, http.StatusOK, s.pull(n, s.pulls[n-1]))
	} else {
		refuse(w, http.StatusNotFound, "Not Found")
	}
}

func (s routes) listComments(w http.ResponseWriter, r *http.Request) {
	var found []object
	for i, c := range s.comments {
		if c.Number == number(r.PathValue("number")) {
			found = append(found, s.comment(i+1, c))
		}
	}
	s.page(w, r, found)
}

func (s routes) writeComment(w http.ResponseWriter, r *http.Request) {
	var given struct{ Body string }
	if json.NewDecoder(r.Body).Decode(&given) != nil || given.Body == "" {
		refuse(w, http.StatusBadRequest, "body is missing")
		return
	}
	switch id := number(r.PathValue("id")); {
	case r.Method == http.MethodPost:
		c := Comment{number(r.PathValue("number")), Self, given.Body}
		s.comments = append(s.comments, c)
		answer(w, http.StatusCreated, s.comment(len(s.comments), c))
	case id < 1 || id > len(s.comments):
		refuse(w, http.StatusNotFound, "Not Found")
	default:
		s.comments[id-1].Body = given.Body
		answer(w, http.StatusOK, s.comment(id, s.comments[id-1]))
	}
}

func (s routes) page(w http.ResponseWriter, r *http.Request, items []object) {
	size, page := min(cmp.Or(number(r.FormValue("per_page")), s.pageSize), 100), max(number(r.FormValue("page")), 1)
	if page*size < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, s.APIURL, r.URL.EscapedPath(), size, page+1))
	}
	answer(w, http.StatusOK, append([]object{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}
