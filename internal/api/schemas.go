package api

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"afterword/internal/model"
	"afterword/internal/wire"
)

// components are the named schemas of the description, one for each struct. They are inferred as the MCP tools' are.
type components struct {
	byName  map[string]*jsonschema.Schema
	scalars map[reflect.Type]*jsonschema.Schema // those that need more than their kind tells
	err     error
}

func newComponents() *components {
	return &components{byName: map[string]*jsonschema.Schema{}, scalars: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[int]():                 {Type: "integer", Format: "int64"},
		reflect.TypeFor[float64]():             {Type: "number", Format: "double"},
		reflect.TypeFor[time.Time]():           {Type: "string", Format: "date-time"},
		reflect.TypeFor[model.Day]():           {Type: "string", Format: "date"},
		reflect.TypeFor[model.Outcome]():       enum(model.Outcomes),
		reflect.TypeFor[model.ProposalState](): enum(model.ProposalStates),
	}}
}

func enum[T ~string](values []T) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Enum: wire.List(values, func(v T) any { return v })}
}

// ref returns a reference to the struct that t is or points to, or a list of references. For any other type it returns nil.
func (c *components) ref(t reflect.Type) *jsonschema.Schema {
	switch {
	case t.Kind() == reflect.Pointer:
		return c.ref(t.Elem())
	case t.Kind() == reflect.Slice && c.ref(t.Elem()) != nil:
		return &jsonschema.Schema{Types: []string{"null", "array"}, Items: c.ref(t.Elem())}
	case t.Kind() != reflect.Struct || c.scalars[t] != nil:
		return nil
	}
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	if _, begun := c.byName[name]; !begun {
		c.byName[name] = nil // a verdict holds others
		c.byName[name] = c.infer(t)
	}
	return &jsonschema.Schema{Ref: "#/components/schemas/" + name}
}

// infer returns a struct's schema, in which other structs are references.
func (c *components) infer(t reflect.Type) *jsonschema.Schema {
	known := maps.Clone(c.scalars)
	for _, field := range reflect.VisibleFields(t) {
		if field.Anonymous {
			continue
		}
		if ref := c.ref(field.Type); ref != nil && field.Type.Kind() == reflect.Pointer {
			known[field.Type.Elem()] = ref
		} else if ref != nil {
			known[field.Type] = ref
		}
	}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: known})
	if err == nil {
		err = refine(schema, t)
	}
	if err != nil {
		c.err = errors.Join(c.err, err)
		return &jsonschema.Schema{}
	}
	return schema
}

// refine fits an inferred schema to OpenAPI 3.0, and to what encoding/json writes. A field is required
// only if even the zero value has it, which those of an embedded pointer, such as a measurement's, do not.
func refine(schema *jsonschema.Schema, t reflect.Type) error {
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
	for name, property := range schema.Properties {
		if len(property.Types) == 2 { // "null" and another, which 3.0 writes with a keyword of its own
			property.Type = property.Types[1]
		}
		if property.Types = nil; string(always[name]) == "null" {
			property.Extra = object{"nullable": true}
		}
	}
	return nil
}
