package sextet

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// validator says what is wrong with a value, or returns "".
type validator func(json.RawMessage) string

const schemaURL = "urn:sextet:output"

var (
	knownDialect = regexp.MustCompile(`^https?://json-schema\.org/(draft-07|draft/2020-12)/schema#?$`)
	// The library would assert these in draft-07, where the other SDKs let them annotate.
	assertedFormats = strings.Fields(`date date-time duration email hostname ipv4 ipv6 iri iri-reference json-pointer
		period relative-json-pointer semver time uri uri-reference uri-template uuid`)
)

func compileValidator(schema json.RawMessage) (validator, error) {
	dialect, _ := decode(schema, func(d *decoder) string { return d.tag("$schema") })
	if dialect != "" && !knownDialect.MatchString(dialect) {
		return nil, errors.New(textDialectUnsupported(dialect))
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	// By default it would read files. With no scheme to load, no reference is ever fetched.
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	for _, name := range assertedFormats {
		compiler.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(any) error { return nil }})
	}
	if err := compiler.AddResource(schemaURL, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(schemaURL)
	return func(content json.RawMessage) string {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(content))
		if err == nil {
			err = compiled.Validate(value)
		}
		if err == nil {
			return ""
		}
		// The first line only names the schema.
		lines := strings.Split(err.Error(), "\n")
		return strings.TrimLeft(lines[min(1, len(lines)-1)], " -")
	}, err
}
