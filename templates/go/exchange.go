package sextet

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
)

// exchange makes one HTTP request and follows its redirects. It returns once the head of the reply has come.
func (t *httpTransport) exchange(
	ctx context.Context, method string, headers http.Header, body []byte,
) (*http.Response, *failure) {
	target := t.url
	for hops := 0; ; hops++ {
		response, cause := t.roundTrip(ctx, method, target, headers, body)
		if cause != nil || classifyHTTPStatus(int64(response.StatusCode)) != httpStatusRedirect {
			return response, cause
		}
		next, err := response.Location()
		if err != nil {
			return response, nil
		}
		// Reading a short body to its end keeps the connection.
		_, _ = io.CopyN(io.Discard, response.Body, errorBodyBytes)
		_ = response.Body.Close()

		switch decideRedirect(redirectFacts{sameOrigin: sameOrigin(next, t.url), hopsLeft: hops < t.options.MaxRedirects}) {
		case redirectActionFailOrigin:
			return nil, failed(errForeignRedirect(displayURL(target), displayURL(next)))
		case redirectActionFailLimit:
			return nil, failed(errTooManyRedirects(displayURL(target), int64(t.options.MaxRedirects)))
		case redirectActionFollow:
			target = next
		}
	}
}

func (t *httpTransport) roundTrip(
	ctx context.Context, method string, target *url.URL, headers http.Header, body []byte,
) (*http.Response, *failure) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	request := &http.Request{Method: method, URL: target, Header: headers, ContentLength: int64(len(body))}
	if body != nil {
		// With GetBody, net/http sends a POST again only if none of it was written.
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		request.Body, _ = request.GetBody()
	}
	response, err := t.pool.RoundTrip(request.WithContext(httptrace.WithClientTrace(ctx, trace)))
	switch {
	case err == nil:
		return response, nil
	case connected.Load():
		return nil, lost(retryLossBroken, errConnectionBroke(displayURL(target), err.Error()))
	default:
		return nil, lost(retryLossUnsent, errUnreachable(displayURL(target), err.Error()))
	}
}
