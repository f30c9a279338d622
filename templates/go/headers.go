package sextet

import (
	"encoding/base64"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	headerName  = regexp.MustCompile("^[\\w!#$%&'*+.^`|~-]+$")
	headerValue = regexp.MustCompile(`^[\t -~]*$`)
)

// encodeHeaderValue gives a value from the body as a header: itself if that is safe, or else in base64.
func encodeHeaderValue(value string) string {
	isPlain := !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	looksEncoded := strings.HasPrefix(value, encodedPrefix) && strings.HasSuffix(value, encodedSuffix)
	if isPlain && !looksEncoded && strings.TrimSpace(value) == value {
		return value
	}
	return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(value)) + encodedSuffix
}

// displayURL gives a URL as errors show it. The query is left out, since it may hold a key.
func displayURL(u *url.URL) string { return u.Scheme + "://" + u.Host + u.EscapedPath() }

func parseEndpoint(endpoint string) (*url.URL, *Error) {
	u, err := url.Parse(endpoint)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" {
		return nil, errBadURL()
	}
	if u.User != nil {
		return nil, errURLWithCredentials()
	}
	return u, nil
}

func sameOrigin(left, right *url.URL) bool {
	host := func(u *url.URL) string {
		return strings.TrimSuffix(u.Host, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	return left.Scheme == right.Scheme && strings.EqualFold(host(left), host(right))
}

func mayCarryCredentials(u *url.URL, allowed bool) bool {
	address, _ := netip.ParseAddr(u.Hostname())
	loopback := address.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
	facts := credentialsFacts{encrypted: u.Scheme == "https", loopback: loopback, allowed: allowed}
	return decideCredentials(facts) == credentialsActionSend
}

// addUserHeaders checks a user's headers and sets them.
func addUserHeaders(target http.Header, headers map[string]string, u *url.URL, allowInsecure bool) *Error {
	for name, value := range headers {
		switch lower := strings.ToLower(name); {
		case !headerName.MatchString(name) || !headerValue.MatchString(value):
			return errBadHeader(name)
		case slices.Contains(reservedHeaders, lower):
			return errReservedHeader(name)
		case slices.Contains(credentialHeaders, lower) && !mayCarryCredentials(u, allowInsecure):
			return errInsecureCredentials(displayURL(u))
		}
		target.Set(name, value)
	}
	return nil
}

// redact takes the secrets of a request out of text that a server wrote.
// A secret is a credential header's last word.
func redact(text string, sent http.Header) string {
	for _, name := range credentialHeaders {
		if words := strings.Fields(sent.Get(name)); len(words) > 0 {
			text = strings.ReplaceAll(text, words[len(words)-1], redacted)
		}
	}
	return text
}
