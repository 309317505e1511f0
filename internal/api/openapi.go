package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"afterword/internal/model"
	"afterword/internal/wire"
)

// describe returns the OpenAPI description of the routes. It is in version 3.0, which more generators read than 3.1.
func describe(version string) ([]byte, error) {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[model.Day](), reflect.TypeFor[dateSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[model.Outcome](), reflect.TypeFor[outcomeSchema]())
	schemas.RegisterTypeAlias(reflect.TypeFor[model.ProposalState](), reflect.TypeFor[stateSchema]())
	description := huma.OpenAPI{
		OpenAPI:  "3.1.0",
		Info:     &huma.Info{Title: "afterword", Version: version, Description: "What AI skills' docs edits did. Replies may gain fields, but never lose one."},
		Security: []map[string][]string{{"token": {}}},
		Components: &huma.Components{
			Schemas:         schemas,
			SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
		},
	}
	for _, r := range routes {
		description.AddOperation(r.describe(schemas))
	}
	for name, schema := range schemas.Map() {
		if err := refine(schema, schemas.TypeFromRef("#/components/schemas/"+name)); err != nil {
			return nil, err
		}
	}
	return description.Downgrade()
}

func (r route) describe(schemas huma.Registry) *huma.Operation {
	content := func(t reflect.Type) map[string]*huma.MediaType {
		return map[string]*huma.MediaType{"application/json": {Schema: schemas.Schema(t, true, "")}}
	}
	operation := &huma.Operation{Method: r.method, Path: r.path, OperationID: r.name, Summary: r.summary, Responses: map[string]*huma.Response{
		"200":     {Description: "The answer.", Content: content(r.reply)},
		"default": {Description: "An error. With 429 or 503, try again after Retry-After.", Content: content(reflect.TypeFor[errorReply]())},
	}}
	if r.method == http.MethodPost {
		operation.RequestBody = &huma.RequestBody{Required: true, Content: content(r.request)}
		return operation
	}
	for _, field := range reflect.VisibleFields(r.request) {
		if field.Anonymous {
			continue
		}
		parameter := &huma.Param{Name: jsonName(field), In: "query", Description: field.Tag.Get("jsonschema"), Schema: schemas.Schema(field.Type, true, "")}
		if strings.Contains(r.path, "{"+parameter.Name+"}") {
			parameter.In, parameter.Required = "path", true
		}
		operation.Parameters = append(operation.Parameters, parameter)
	}
	return operation
}

// refine adds what the library cannot tell from a struct's type. A field is required only if
// even the zero value has it, which those of an embedded pointer, such as a measurement's, do not.
func refine(schema *huma.Schema, t reflect.Type) error {
	zero, err := json.Marshal(reflect.New(t).Interface())
	if err != nil {
		return err
	}
	var always map[string]json.RawMessage
	if err := json.Unmarshal(zero, &always); err != nil {
		return err
	}
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return always[name] == nil })
	schema.AdditionalProperties = nil // so that a client takes the fields that are added later
	for _, field := range reflect.VisibleFields(t) {
		property := schema.Properties[jsonName(field)]
		if property == nil {
			continue
		}
		property.Description = cmp.Or(field.Tag.Get("jsonschema"), property.Description) // the tag that MCP reads
		if strings.Contains(field.Tag.Get("json"), ",omit") {
			property.Nullable = false // an empty list is left out instead
		}
	}
	return nil
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// These stand in for the types whose JSON is narrower than a string.
type (
	dateSchema    string
	outcomeSchema string
	stateSchema   string
)

func (dateSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "date"}
}
func (outcomeSchema) Schema(huma.Registry) *huma.Schema { return enum(model.Outcomes) }
func (stateSchema) Schema(huma.Registry) *huma.Schema   { return enum(model.ProposalStates) }

func enum[T ~string](values []T) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Enum: wire.List(values, func(v T) any { return string(v) })}
}
