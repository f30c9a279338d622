package sextet

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
)

// paramHeaders has, for each header name, the path of the tool argument that it mirrors.
type paramHeaders map[string][]string

const maxSafeInteger = 1<<53 - 1

var paramHeaderProblems = map[paramHeaderAction]func(string) string{
	paramHeaderActionFailUnreachable: textHeaderUnreachable,
	paramHeaderActionFailToken:       textHeaderNotToken,
	paramHeaderActionFailRepeated:    textHeaderRepeated,
	paramHeaderActionFailType:        textHeaderWrongType,
}

// findParamHeaders returns the headers of an input schema, or what is wrong with one of them.
func findParamHeaders(inputSchema json.RawMessage) (headers paramHeaders, problem string) {
	var schema any
	// Few schemas have any, and looking for the keyword is far quicker than parsing.
	if !bytes.Contains(inputSchema, []byte(paramHeaderKey)) || json.Unmarshal(inputSchema, &schema) != nil {
		return nil, ""
	}
	headers = paramHeaders{}
	return headers, headers.collect(schema, []string{})
}

// collect takes a nil path for a subschema that no chain of properties leads to.
func (h paramHeaders) collect(node any, path []string) (problem string) {
	visit := func(child any, path []string) {
		if problem == "" {
			problem = h.collect(child, path)
		}
	}
	items, _ := node.([]any)
	for _, item := range items {
		visit(item, nil)
	}
	schema, _ := node.(map[string]any)
	for key, value := range schema {
		switch properties, isObject := value.(map[string]any); {
		case key == "properties" && isObject:
			for name, member := range properties {
				if path == nil {
					visit(member, nil)
				} else {
					visit(member, append(slices.Clip(path), name))
				}
			}
		case key == paramHeaderKey && problem == "":
			problem = h.add(schema, path)
		case !slices.Contains(schemaDataKeys, key):
			visit(value, nil)
		}
	}
	return problem
}

func (h paramHeaders) add(schema map[string]any, path []string) (problem string) {
	name, _ := schema[paramHeaderKey].(string)
	facts := paramHeaderFacts{reachable: len(path) > 0, isToken: headerName.MatchString(name), primitive: isPrimitive(schema["type"])}
	for taken := range h {
		facts.repeated = facts.repeated || strings.EqualFold(taken, name)
	}
	if action := decideParamHeader(facts); action != paramHeaderActionMirror {
		return paramHeaderProblems[action](strconv.Quote(name))
	}
	h[name] = path
	return ""
}

func isPrimitive(declared any) bool {
	if types, isList := declared.([]any); isList {
		types = slices.DeleteFunc(slices.Clone(types), func(name any) bool { return name == "null" })
		return len(types) == 1 && isPrimitive(types[0])
	}
	name, _ := declared.(string)
	return slices.Contains(paramHeaderTypes, name)
}

// mirror returns the headers for one call. An argument that is absent, null or no scalar has none.
func (h paramHeaders) mirror(arguments json.RawMessage) (map[string]string, *Error) {
	mirrored := make(map[string]string, len(h))
	for name, path := range h {
		var value any
		// An absent argument leaves the value nil.
		_ = json.Unmarshal(memberAt(arguments, path...), &value)
		switch header := paramHeaderPrefix + name; value := value.(type) {
		case string:
			mirrored[header] = encodeHeaderValue(value)
		case bool:
			mirrored[header] = strconv.FormatBool(value)
		case float64:
			if math.Abs(value) > maxSafeInteger {
				return nil, errUnsafeHeaderInteger(name)
			}
			mirrored[header] = strconv.FormatFloat(value, 'f', -1, 64)
		}
	}
	return mirrored, nil
}
