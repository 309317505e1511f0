package api_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"afterword/internal/api"
	"afterword/internal/model"
)

func newClient(t *testing.T, worker http.Handler, token model.Secret) *api.Client {
	server := httptest.NewServer(worker)
	t.Cleanup(server.Close)
	client, err := api.NewClient(model.Secret(server.URL+"/v1/"), token)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestAPlanIsMadeOnlyForATokensOwnSite(t *testing.T) {
	p := newPlatform(t)
	p.pass()
	if plan, err := newClient(t, p.mux, docsOnly).Plan(t.Context(), api.PlanRequest{Skill: "intros"}); err != nil || plan.Site != "docs" {
		t.Errorf("got %+v, %v", plan, err)
	}
	for _, call := range []string{"POST /v1/plans", "POST /v1/plans/cancel", "POST /v1/previews"} {
		p.call(blogOnly, call, `{"site": "docs"}`, http.StatusForbidden)
	}
}

func TestAHoldOutThatIsNotAdmittedIsNotStored(t *testing.T) {
	p, refusal := newPlatform(t), errors.New("no pass uses this database")
	p.pass()
	planner := api.LocalPlanner{Service: p.service, Admit: func(context.Context, string) error { return refusal }}
	_, err := planner.Plan(t.Context(), api.PlanRequest{Site: "docs", Skill: "intros", HoldOut: true})
	if stored, _ := p.service.DB.HoldOuts(t.Context(), "docs"); !errors.Is(err, refusal) || len(stored) > 0 {
		t.Errorf("got %v, and stored %v", err, stored)
	}
}

func TestAClientTakesNoOtherServerForAWorker(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		"check the address": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") },
		"HTTP 302":          func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) },
		"HTTP 400: bad header": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, fmt.Sprintf(`{"error": "bad header %s"}`, r.Header.Get("Authorization")), http.StatusBadRequest)
		},
	} {
		_, err := newClient(t, answer, admin).Plan(t.Context(), api.PlanRequest{Skill: "intros"})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), admin) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
