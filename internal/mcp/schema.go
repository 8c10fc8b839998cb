package mcp

import (
	"encoding/json"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/google/jsonschema-go/jsonschema"
)

// schemaOf returns the schema of a type, with a single "type" everywhere: Gemini's clients reject a list of them.
// Answers have no nulls, since every pointer among them is left out if it is nil.
func schemaOf[T any]() *jsonschema.Schema {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		panic(err) // the types are naysay's own
	}
	var simplify func(*jsonschema.Schema)
	simplify = func(s *jsonschema.Schema) {
		if s == nil {
			return
		}
		for _, property := range s.Properties {
			simplify(property)
		}
		if types := slices.DeleteFunc(s.Types, func(t string) bool { return t == "null" }); len(types) > 0 {
			s.Type, s.Types = types[0], nil
		}
		simplify(s.Items)
		simplify(s.AdditionalProperties)
	}
	simplify(schema)
	return schema
}

// withoutNulls returns an answer as JSON that fits its schema. A nil list is written as an empty one.
func withoutNulls(answer any) json.RawMessage {
	text, _ := jsonv2.Marshal(answer, jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsonv1.OmitEmptyWithLegacySemantics(true))
	return text
}
