package sextet

import stduritemplate "github.com/std-uritemplate/std-uritemplate/go/v2"

// ExpandTemplate fills in an RFC 6570 template, such as a resource template's URITemplate.
// A value is a string or a []string, and is escaped.
func ExpandTemplate(template string, variables map[string]any) (string, error) {
	uri, err := stduritemplate.Expand(template, variables)
	if err != nil {
		return "", errBadTemplate(template, err.Error())
	}
	return uri, nil
}
