package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// An object is a part of the description that is only ever written.
type object = map[string]any

// describe returns the OpenAPI description of the routes. It is in version 3.0, which more generators read than 3.1.
func describe(version string) ([]byte, error) {
	schemas, paths := newComponents(), map[string]object{}
	for _, r := range routes {
		if paths[r.path] == nil {
			paths[r.path] = object{}
		}
		paths[r.path][strings.ToLower(r.method)] = r.describe(schemas)
	}
	if schemas.err != nil {
		return nil, schemas.err
	}
	return json.Marshal(object{
		"openapi":    "3.0.3",
		"info":       object{"title": "afterword", "version": version, "description": "What AI skills' docs edits did. Replies may gain fields, but never lose one."},
		"security":   []object{{"token": []string{}}},
		"paths":      paths,
		"components": object{"schemas": schemas.byName, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	})
}

func (r route) describe(schemas *components) object {
	content := func(t reflect.Type) object { return object{"application/json": object{"schema": schemas.ref(t)}} }
	operation := object{"operationId": r.name, "summary": r.summary, "responses": object{
		"200":     object{"description": "The answer.", "content": content(r.reply)},
		"default": object{"description": "An error. With 429 or 503, try again after Retry-After.", "content": content(reflect.TypeFor[errorReply]())},
	}}
	if r.method == http.MethodPost {
		operation["requestBody"] = object{"required": true, "content": content(r.request)}
	} else {
		operation["parameters"] = r.parameters(schemas.infer(r.request))
	}
	return operation
}

// parameters makes one of each field of a request.
func (r route) parameters(request *jsonschema.Schema) (parameters []object) {
	for _, name := range request.PropertyOrder {
		schema := request.Properties[name]
		parameter := object{"name": name, "in": "query", "description": schema.Description, "schema": schema}
		if strings.Contains(r.path, "{"+name+"}") {
			parameter["in"], parameter["required"] = "path", true
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}
