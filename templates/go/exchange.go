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
func (r *route) exchange(
	ctx context.Context, method string, target *url.URL, headers http.Header, body []byte,
) (*http.Response, *failure) {
	for hops := 0; ; hops++ {
		response, cause := r.roundTrip(ctx, method, target, headers, body)
		if cause != nil || classifyHTTPStatus(int64(response.StatusCode)) != httpStatusRedirect {
			return response, cause
		}
		location := response.Header.Get("Location")
		if location == "" {
			return response, nil
		}
		// Reading a short body to its end keeps the connection.
		_, _ = io.CopyN(io.Discard, response.Body, errorBodyBytes)
		_ = response.Body.Close()
		var err *Error
		if target, err = r.resolve(target, location, hops); err != nil {
			return nil, failed(err)
		}
	}
}

// resolve gives the address that a server names, if the client may go there.
func (r *route) resolve(from *url.URL, location string, hops int) (*url.URL, *Error) {
	next, err := from.Parse(location)
	if err != nil {
		return nil, errForeignRedirect(displayURL(from), location)
	}
	switch decideRedirect(redirectFacts{sameOrigin: sameOrigin(next, r.url), hopsLeft: hops < r.options.MaxRedirects}) {
	case redirectActionFailOrigin:
		return nil, errForeignRedirect(displayURL(from), displayURL(next))
	case redirectActionFailLimit:
		return nil, errTooManyRedirects(displayURL(from), int64(r.options.MaxRedirects))
	default:
		return next, nil
	}
}

func (r *route) roundTrip(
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
	request = request.WithContext(httptrace.WithClientTrace(ctx, trace))
	send := r.client.Do
	if r.pool != nil {
		send = r.pool.RoundTrip
	}
	response, err := send(request)
	switch {
	case err == nil:
		response.Request = request
		return response, nil
	case connected.Load() || r.pool == nil:
		// The user's own transport need not say when it has a connection.
		return nil, lost(retryLossBroken, errConnectionBroke(displayURL(target), withoutURL(err).Error()))
	default:
		return nil, lost(retryLossUnsent, errUnreachable(displayURL(target), err.Error()))
	}
}
