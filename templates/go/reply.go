package sextet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// reply turns HTTP replies into messages or failures.
type reply struct {
	*httpWire
	// owner is the request that it answers, or 0.
	owner    int64
	method   string
	position *eventPosition
	// ignoresRefusals is set for a GET, whose JSON-RPC error says nothing about any request.
	ignoresRefusals bool
	// onEvents runs when the reply turns out to be an event stream.
	onEvents func()
	// onEndpoint gets the address in an HTTP+SSE server's first event.
	onEndpoint func(string)
	response   *http.Response
}

// read reads a reply to its end. It returns what that end means for whoever still waits, or nil if nobody does.
func (r *reply) read(response *http.Response) *failure {
	defer response.Body.Close()
	r.response = response
	var body []byte
	var err error
	action := actionFor(response)
	if action == httpReplyActionReadEvents {
		err = r.readEvents()
	} else {
		body, err = readBody(response, r.options.MaxMessageBytes)
	}
	switch {
	case errors.Is(err, errTooLarge):
		return failed(errMessageTooLarge(int64(r.options.MaxMessageBytes)))
	case err != nil:
		return lost(retryLossBroken, errConnectionBroke(displayURL(response.Request.URL), err.Error()))
	case action != httpReplyActionReadEvents && action != httpReplyActionReadJSON:
		return r.refuse(action, redact(string(body), response.Request.Header))
	case len(body) > 0:
		batch, err := parseMessages(body)
		if err != nil {
			details := r.details(redact(string(body), response.Request.Header))
			return failed(errMalformed(r.method, err.Error()).withReply(details))
		}
		r.receiver.receive(batch, r.owner, nil)
	}
	if r.isSettled() {
		return nil
	}
	return lost(retryLossBroken, errNoResponse(displayURL(response.Request.URL)))
}

func (r *reply) isSettled() bool { return r.owner != 0 && !r.receiver.isWaiting(r.owner) }

func (r *reply) readEvents() error {
	body := r.response.Body
	drop := func() { _ = body.Close() }
	defer context.AfterFunc(r.lifetime, drop)()
	stop := func() bool { return false }
	defer func() { stop() }()
	release := sync.OnceFunc(func() { stop = time.AfterFunc(streamDrain, drop).Stop })

	parser := &eventParser{limit: r.options.MaxMessageBytes, position: r.position}
	parser.onMessage = func(data []byte) {
		if r.receiver.receive(tryParseMessages(data), r.owner, nil); r.isSettled() {
			release()
		}
	}
	parser.onOther = func(kind string, data []byte) {
		if kind == endpointEvent && r.onEndpoint != nil {
			r.onEndpoint(string(data))
		}
	}
	if r.onEvents != nil {
		r.onEvents()
	}
	return pump(body, parser)
}

func (r *reply) refuse(action httpReplyAction, text string) *failure {
	details := r.details(text)
	mayBeRPCError := action == httpReplyActionRPCErrorOrBroken || action == httpReplyActionRPCErrorOrStatus
	if mayBeRPCError && r.owner != 0 && !r.ignoresRefusals {
		r.receiver.receive(slices.DeleteFunc(tryParseMessages([]byte(text)), isNoRPCError), r.owner, details)
	}
	cause := r.refusal(action, details.Body)
	cause.err.HTTP = details
	return cause
}

// isNoRPCError is true of bodies such as {"error": "not found"}, which frameworks send.
func isNoRPCError(message envelope) bool {
	_, err := decode(message.error, readRPCError)
	return err != nil || !message.hasVersion
}

func (r *reply) refusal(action httpReplyAction, body string) *failure {
	address, status := displayURL(r.response.Request.URL), int64(r.response.StatusCode)
	statusErr := errHTTPStatus(address, status, body)
	switch action {
	case httpReplyActionFailMediaType:
		return failed(errWrongMediaType(address, cmp.Or(r.response.Header.Get("Content-Type"), textNoMediaType())))
	case httpReplyActionFailAuth:
		return failed(errUnauthorized(address, status))
	case httpReplyActionLoseBroken:
		return lost(retryLossBroken, errNoResponse(address))
	case httpReplyActionLoseSession:
		return lost(retryLossSessionExpired, statusErr)
	case httpReplyActionLoseThrottled:
		cause := lost(retryLossThrottled, statusErr)
		cause.retryAfter = retryAfter(r.response.Header.Get("Retry-After"))
		return cause
	case httpReplyActionRPCErrorOrBroken:
		return lost(retryLossBroken, statusErr)
	default:
		return failed(statusErr)
	}
}

func (r *reply) details(text string) *HTTPReply {
	headers := http.Header{}
	for name, values := range r.response.Header {
		if !slices.Contains(credentialHeaders, strings.ToLower(name)) {
			headers.Set(name, redact(strings.Join(values, ", "), r.response.Request.Header))
		}
	}
	body := strings.ToValidUTF8(text[:min(len(text), errorBodyBytes)], "\uFFFD")
	return &HTTPReply{Status: r.response.StatusCode, Header: headers, Body: body}
}

func actionFor(response *http.Response) httpReplyAction {
	mediaType, _, _ := strings.Cut(response.Header.Get("Content-Type"), ";")
	media := httpReplyMediaOther
	switch strings.ToLower(strings.TrimSpace(mediaType)) {
	case jsonMediaType:
		media = httpReplyMediaJSON
	case eventsMediaType:
		media = httpReplyMediaEvents
	}
	return decideHTTPReply(httpReplyFacts{
		status:    classifyHTTPStatus(int64(response.StatusCode)),
		media:     media,
		inSession: response.Request.Header[sessionKey] != nil,
	})
}

func readBody(response *http.Response, limit int) (body []byte, err error) {
	switch length := response.ContentLength; {
	case length > int64(limit):
		return nil, errTooLarge
	case length >= 0:
		body = make([]byte, length)
		_, err = io.ReadFull(response.Body, body)
	default:
		if body, err = io.ReadAll(io.LimitReader(response.Body, int64(limit)+1)); len(body) > limit {
			return nil, errTooLarge
		}
	}
	return bytes.TrimPrefix(body, byteOrderMark), err
}

// retryAfter reads a number of seconds or a date.
func retryAfter(value string) *time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return pointerTo(time.Duration(seconds) * time.Second)
	}
	if date, err := http.ParseTime(value); err == nil {
		return pointerTo(max(time.Until(date), 0))
	}
	return nil
}
