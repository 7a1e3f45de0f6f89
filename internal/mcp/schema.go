package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// schemaOf describes a type in the plain form that every client takes: no list of types, which Gemini's models refuse, and no
// ban on other properties, so that a later release may add some. Where a result may be null, it names no type.
func schemaOf[T any](isResult bool) *jsonschema.Schema {
	schema, err := jsonschema.ForType(reflect.TypeFor[T](), nil)
	if err != nil {
		panic(err) // The types are ours and fixed.
	}
	var loosen func(*jsonschema.Schema)
	loosen = func(s *jsonschema.Schema) {
		if s == nil {
			return
		}
		if len(s.Types) > 0 && !isResult {
			s.Type = s.Types[len(s.Types)-1] // The other is null.
		} else if len(s.Types) > 0 { // It must say something: an empty schema is written as true, which clients refuse too.
			s.Description = strings.TrimSpace(s.Description + " (" + strings.Join(s.Types, " or ") + ")")
		}
		s.Types, s.AdditionalProperties = nil, nil
		if s.Properties["state"] != nil && s.Properties["endColumn"] != nil {
			s.Required = []string{"state", "quote"} // An anchor that is not placed has no position.
		}
		loosen(s.Items)
		for _, property := range s.Properties {
			loosen(property)
		}
	}
	loosen(schema)
	return schema
}

// clientsOwn is an argument that Gemini CLI adds to every call.
const clientsOwn = "wait_for_previous"

// checkArguments does what the plain schemas cannot. It takes null for "not given", and refuses an argument that a tool does
// not have: a misspelt dryRun must not edit files.
func (s *server) checkArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		var arguments map[string]json.RawMessage
		call, isCall := req.(*sdk.CallToolRequest)
		if !isCall || s.arguments[call.Params.Name] == nil || json.Unmarshal(call.Params.Arguments, &arguments) != nil {
			return next(ctx, method, req)
		}
		known := s.arguments[call.Params.Name].Properties
		maps.DeleteFunc(arguments, func(name string, value json.RawMessage) bool { return name == clientsOwn || string(value) == "null" })
		for _, name := range slices.Sorted(maps.Keys(arguments)) {
			if known[name] == nil {
				refusal := &sdk.CallToolResult{}
				refusal.SetError(fmt.Errorf("%s has no argument %q; it takes [%s]", call.Params.Name, name, strings.Join(slices.Sorted(maps.Keys(known)), ", ")))
				return refusal, nil
			}
		}
		if arguments != nil {
			call.Params.Arguments, _ = json.Marshal(arguments) // It has just been decoded.
		}
		return next(ctx, method, req)
	}
}
