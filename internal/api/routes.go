package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/go-viper/mapstructure/v2"

	"afterword/internal/query"
)

// routes are the calls of the JSON API. Both its handlers and its description are made from them.
var routes = []route{
	newRoute("GET /v1/edits", "listEdits", "Lists edits by site, and then oldest first.", caller.listEdits),
	newRoute("GET /v1/edits/{id}", "getEdit", "Gives one edit, with the counts behind its verdict.", caller.getEdit),
	newRoute("POST /v1/edits", "nameEdit", "Names the skill and thread of a commit that the platform made itself.", caller.nameEdit),
	newRoute("GET /v1/proposals", "listProposals", "Lists proposals by site, and then oldest first.", caller.listProposals),
	newRoute("GET /v1/proposals/{id}", "getProposal", "Gives one proposal, with the edits in which it landed.", caller.getProposal),
	newRoute("POST /v1/proposals", "propose", "Records a skill's patch, to be followed to the commit that lands it.", caller.propose),
	newRoute("POST /v1/plans", "plan", "Says which pages a skill should edit next and, with hold_out, stores a randomised test.", caller.plan),
	newRoute("POST /v1/plans/cancel", "cancelPlan", "Frees the pages of a plan whose edit will not land.", caller.cancelPlan),
	newRoute("POST /v1/previews", "preview", "Says whether a patch could be measured, and what it would disturb. It stores nothing.", caller.preview),
	newRoute("GET /v1/impact", "getImpact", "Says what any commit did or, given none, lists those that can be measured.", caller.impact),
	newRoute("GET /v1/skills", "getSkills", "Gives the scorecard.", caller.scorecard),
}

type route struct {
	method, path   string
	name, summary  string
	request, reply reflect.Type
	answer         func(caller, *http.Request) (reply any, err error)
}

// newRoute serves an operation whose request is a POST's body, or else the parameters of the URL.
func newRoute[Request, Reply any](pattern, name, summary string, operation func(caller, context.Context, Request) (Reply, error)) route {
	method, path, _ := strings.Cut(pattern, " ")
	read := readParameters
	if method == http.MethodPost {
		read = readBody
	}
	return route{method, path, name, summary, reflect.TypeFor[Request](), reflect.TypeFor[Reply](), func(c caller, r *http.Request) (any, error) {
		var request Request
		if err := read(r, &request); err != nil {
			return nil, fmt.Errorf("%w: %w", query.ErrBadQuestion, err)
		}
		return operation(c, r.Context(), request)
	}}
}

func readBody(r *http.Request, request any) error {
	body := json.NewDecoder(r.Body)
	body.DisallowUnknownFields()
	return body.Decode(request)
}

// readParameters takes a parameter that is empty as left out, and one that is repeated as a list with commas.
func readParameters(r *http.Request, request any) error {
	parameters := map[string]string{"id": r.PathValue("id")}
	for name, values := range r.URL.Query() {
		if value := strings.Join(values, ","); value != "" && name != "id" {
			parameters[name] = value
		}
	}
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: request, TagName: "json", Squash: true, MatchName: func(given, name string) bool { return given == name },
		DecodeHook: mapstructure.ComposeDecodeHookFunc(mapstructure.TextUnmarshallerHookFunc(), mapstructure.StringToIntHookFunc()),
	})
	if err != nil {
		return err
	}
	err = decoder.Decode(parameters)
	if bad, ok := errors.AsType[*mapstructure.DecodeError](err); ok { // the whole error is several lines
		return fmt.Errorf("%s: %w", bad.Name(), bad.Unwrap())
	}
	return err
}
