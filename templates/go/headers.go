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
	if err != nil || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) || u.Hostname() == "" {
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
	facts := credentialsFacts{encrypted: u.Scheme == "https" || u.Scheme == "wss", loopback: loopback, allowed: allowed}
	return decideCredentials(facts) == credentialsActionSend
}

// addUserHeaders checks a user's headers and sets them.
func addUserHeaders(target http.Header, headers map[string]string, u *url.URL, allowInsecure bool) *Error {
	for name, value := range headers {
		switch lower := strings.ToLower(name); {
		case !headerName.MatchString(name) || !headerValue.MatchString(value):
			return errBadHeader(name)
		case slices.Contains(reservedHeaders, lower) || strings.HasPrefix(lower, paramHeaderPrefix):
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
	for name, values := range sent {
		text = redactHeader(text, name, values[0])
	}
	return text
}

func redactHeader(text, name, value string) string {
	secret := strings.TrimSpace(value)
	secret = secret[strings.LastIndexByte(secret, ' ')+1:]
	// A very short value is no secret, and replacing it would garble the text.
	if len(secret) < minSecretLength || !slices.Contains(credentialHeaders, strings.ToLower(name)) {
		return text
	}
	return strings.ReplaceAll(text, secret, redacted)
}

// splitCredentials gives a call's own headers as two keys: those that say who is calling, and the rest.
func splitCredentials(headers map[string]string) (credentials, others string) {
	var secret, plain []string
	for name, value := range headers {
		if name = strings.ToLower(name); slices.Contains(credentialHeaders, name) {
			secret = append(secret, name+": "+value)
		} else {
			plain = append(plain, name+": "+value)
		}
	}
	slices.Sort(secret)
	slices.Sort(plain)
	return strings.Join(secret, "\n"), strings.Join(plain, "\n")
}
