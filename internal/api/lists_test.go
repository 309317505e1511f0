package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"afterword/internal/model"
	"afterword/internal/store"
	"afterword/internal/testing/pgtest"
	"afterword/internal/testing/sitetest"
	"afterword/internal/wire"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

type page struct {
	Edits     []wire.ListedEdit
	Proposals []wire.Proposal
	Next      *string
}

func get[Reply any](p platform, token, target string) (reply Reply) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.call(token, "GET "+target, "", http.StatusOK)), &reply); err != nil {
		p.t.Fatal(err)
	}
	return reply
}

// walk returns the IDs on every page of a list, and calls between after each.
func (p platform) walk(token, target string, between func()) (ids []string) {
	p.t.Helper()
	for cursor := new(""); cursor != nil; between() {
		got := get[page](p, token, target+"&cursor="+*cursor)
		for _, e := range got.Edits {
			ids = append(ids, e.ID)
		}
		for _, proposal := range got.Proposals {
			ids = append(ids, proposal.ID)
		}
		cursor = got.Next
	}
	return ids
}

// save stores edits on a site whose days start nine hours before UTC's.
func (p platform) save(site string, edits ...store.Edit) {
	tokyo, err := time.LoadLocation("Asia/Tokyo")
	if err == nil {
		err = p.service.DB.Save(p.t.Context(), store.Update{Site: store.Site{Name: site, Zone: tokyo, Language: "en"}, Edits: edits})
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

// manyEdits returns edits in their order, three to each second that has any. Each subject names what the filters seek.
func manyEdits(site string, n int) []store.Edit {
	edits := make([]store.Edit, n)
	for i := range edits {
		edits[i].Edit = model.Edit{
			ID: fmt.Sprintf("%x%08x", site[0], i), Site: site, Skill: fmt.Sprint("skill-", i%11), Thread: fmt.Sprintf(`<T%d> "100%%_!"`, i%150),
			Landed: sitetest.Noon(0).Add(time.Duration(i/3) * 5 * time.Hour), Subject: "skill-1 worsened /page-1",
			Verdict: model.Verdict{Pages: []string{fmt.Sprint("/page-", i%13)}, Outcome: model.Outcomes[i%5]},
		}
	}
	return edits
}

func TestFiltersAndPagesGiveEachEditOnce(t *testing.T) {
	sitetest.EachDatabase(t, func(t *testing.T, address string) {
		p := newPlatformAt(t, address)
		blog, docs := manyEdits("blog", 120), manyEdits("docs", 330)
		p.save("blog", blog...)
		p.save("docs", docs...)
		// In Tokyo, 3 January starts at 15:00 UTC on the 2nd.
		from, to := sitetest.Noon(1).Add(3*time.Hour), sitetest.Noon(3).Add(3*time.Hour)
		for filter, wanted := range map[string]func(store.Edit) bool{
			"":                                  func(store.Edit) bool { return true },
			"site=docs":                         func(e store.Edit) bool { return e.Site == "docs" },
			"skill=/Skill-1":                    func(e store.Edit) bool { return e.Skill == "skill-1" },
			"page=https://example.com/page-1/":  func(e store.Edit) bool { return e.Pages[0] == "/page-1" },
			"verdict=worsened":                  func(e store.Edit) bool { return e.Outcome == model.Worsened },
			"since=2026-01-03&until=2026-01-04": func(e store.Edit) bool { return !e.Landed.Before(from) && e.Landed.Before(to) },
			"verdict=improved,worsened&verdict=no_change": func(e store.Edit) bool { return e.Outcome.Measured() },
			"thread=" + url.QueryEscape(docs[7].Thread):   func(e store.Edit) bool { return e.Thread == docs[7].Thread },
		} {
			var want []string
			for _, e := range slices.Concat(blog, docs) {
				if wanted(e) {
					want = append(want, e.ID)
				}
			}
			for _, limit := range []int{7, len(want), 1000} {
				if got := p.walk(admin, fmt.Sprintf("/v1/edits?limit=%d&%s", limit, filter), func() {}); !slices.Equal(got, want) || len(want) == 0 {
					t.Errorf("%q by %d: got %v, want %v", filter, limit, got, want)
				}
			}
		}

		// Edits that go from earlier pages, even the one that a cursor names, shift nothing.
		seen := 0
		got := p.walk(docsOnly, "/v1/edits?limit=10", func() {
			seen += 10
			docs[seen-1].Withdrawn = true
			p.save("docs", docs[seen-1])
		})
		if want := wire.List(docs, func(e store.Edit) string { return e.ID }); !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	})
}

func TestAProposalLeadsToItsResult(t *testing.T) {
	p := newPlatform(t)
	var landed, open wire.Proposal
	for sha, into := range map[string]*wire.Proposal{p.commit: &landed, "abcdef": &open} {
		body := p.call(docsOnly, "POST /v1/edits", fmt.Sprintf(`{"skill": "titles", "thread": "T-%s", "sha": %[1]q}`, sha), http.StatusOK)
		if err := json.Unmarshal([]byte(body), into); err != nil {
			t.Fatal(err)
		}
	}
	p.pass()
	found := get[struct {
		wire.Proposal
		Edits []wire.Edit
	}](p, docsOnly, "/v1/proposals/"+landed.ID)
	if found.State != model.ProposalLanded || len(found.Edits) != 1 || found.Edits[0].Outcome != model.Improved {
		t.Fatalf("got %+v", found)
	}
	id := found.Edits[0].ID
	if detail := get[wire.Detail](p, admin, "/v1/edits/"+id); detail.Effect != found.Edits[0].Effect || len(detail.Evidence.Pages) != 3 {
		t.Errorf("got %+v", detail)
	}
	for target, want := range map[string][]string{
		"/v1/edits?thread=" + landed.Thread:     {id},
		"/v1/proposals?thread=" + landed.Thread: {landed.ID},
		"/v1/proposals?state=open":              {open.ID},
		"/v1/proposals?limit=1":                 {min(landed.ID, open.ID), max(landed.ID, open.ID)},
		"/v1/proposals?skill=intros":            nil,
	} {
		if got := p.walk(docsOnly, target, func() {}); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", target, got, want)
		}
	}

	cursor := *get[page](p, docsOnly, "/v1/proposals?limit=1").Next
	var said string
	for _, target := range []string{"/v1/edits?", "/v1/proposals?", "/v1/proposals?cursor=" + cursor, "/v1/edits/" + id + "?", "/v1/proposals/" + landed.ID + "?"} {
		status := http.StatusOK
		if strings.Count(target, "/") > 2 {
			status = http.StatusNotFound
		}
		said += p.call(blogOnly, "GET "+target, "", status) + p.call(blogOnly, "GET "+target+"&site=docs", "", http.StatusForbidden) +
			p.call(noSites, "GET "+target, "", http.StatusForbidden) + p.call("", "GET "+target, "", http.StatusUnauthorized)
	}
	if strings.Contains(said, "titles") {
		t.Error(said)
	}
}

func TestBadListsAreNamed(t *testing.T) {
	p := newPlatform(t)
	for target, word := range map[string]string{
		"edits?since=March": "since", "edits?since=2026-03-02&until=2026-03-01": "until", "edits?verdict=won": "won", "edits?limit=1001": "limit",
		"edits?limit=ten": "limit", "edits?cursor=7": "cursor", "edits?skill=%25": "skill", "proposals?state=lost": "lost", "edits/%25": "hash",
	} {
		if body := p.call(admin, "GET /v1/"+target, "", http.StatusBadRequest); !strings.HasPrefix(body, `{"error":`) || !strings.Contains(body, word) {
			t.Errorf("%s: %s", target, body)
		}
	}
	p.call(admin, "GET /v1/edits?site=shop", "", http.StatusNotFound)
}

// Whatever a call really answers must be just what the description says, with no field left undescribed.
func TestTheDescriptionFitsTheReplies(t *testing.T) {
	p := newPlatform(t)
	p.Edit(125, "Skill: intros", 0, 8) // it has no measurement yet
	p.call(docsOnly, "POST /v1/edits", `{"skill": "titles", "sha": "`+p.commit+`"}`, http.StatusOK)
	p.pass()
	description := get[struct {
		Paths map[string]struct {
			Get struct {
				Responses map[string]struct {
					Content map[string]struct{ Schema schema }
				}
			}
		}
		Components struct{ Schemas map[string]schema }
	}](p, "", "/v1/openapi.json")
	edit := get[page](p, admin, "/v1/edits").Edits[0]
	for _, call := range [][2]string{
		{"/v1/edits"}, {"/v1/proposals"}, {"/v1/skills"}, {"/v1/impact", "?site=docs"}, {"/v1/impact", "?sha=" + p.commit},
		{"/v1/edits/{id}", edit.ID}, {"/v1/proposals/{id}", edit.Proposal},
	} {
		target := strings.TrimSuffix(call[0], "{id}") + call[1]
		described := description.Paths[call[0]].Get.Responses["200"].Content["application/json"].Schema
		described.check(t, description.Components.Schemas, target, get[any](p, admin, target))
	}
}

type schema struct {
	Ref        string `json:"$ref"`
	Type       string
	Nullable   bool
	Required   []string
	Items      *schema
	Properties map[string]schema
}

func (s schema) check(t *testing.T, named map[string]schema, at string, value any) {
	if s.Ref != "" {
		s = named[strings.TrimPrefix(s.Ref, "#/components/schemas/")]
	}
	var fits bool
	switch value := value.(type) {
	case nil:
		fits = s.Nullable
	case string:
		fits = s.Type == "string"
	case bool:
		fits = s.Type == "boolean"
	case float64:
		fits = s.Type == "number" || s.Type == "integer" && value == float64(int(value))
	case []any:
		fits = s.Type == "array"
		for i := 0; fits && i < len(value); i++ {
			s.Items.check(t, named, at+"[]", value[i])
		}
	case map[string]any:
		fits = s.Type == "object" && !slices.ContainsFunc(s.Required, func(name string) bool { _, has := value[name]; return !has })
		for name, field := range value {
			s.Properties[name].check(t, named, at+"."+name, field)
		}
	}
	if !fits {
		t.Errorf("%s is %v, but is described as %q, requiring %v", at, value, s.Type, s.Required)
	}
}
