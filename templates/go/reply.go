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

// reply is the HTTP reply to a request, which it turns into messages or a failure.
type reply struct {
	*httpTransport
	id       int64
	method   string
	response *http.Response
}

// read reads a stream on a goroutine of its own, and anything else on this one.
func (r reply) read() {
	action := actionFor(r.response)
	if action == httpReplyActionReadEvents {
		go func() { r.finish(r.readEvents()) }()
		return
	}
	body, err := readBody(r.response, r.options.MaxMessageBytes)
	if err == nil && action == httpReplyActionReadJSON {
		r.deliver(body)
	} else if err == nil {
		r.refuse(action, redact(string(body), r.response.Request.Header))
	}
	r.finish(err)
}

// finish fails the request, if the reply has not settled it.
func (r reply) finish(err error) {
	_ = r.response.Body.Close()
	if !r.receiver.isWaiting(r.id) {
		return
	}
	switch address := displayURL(r.response.Request.URL); {
	case err == nil:
		r.receiver.fail(r.id, lost(retryLossBroken, errNoResponse(address)))
	case errors.Is(err, errTooLarge):
		r.receiver.fail(r.id, failed(errMessageTooLarge(int64(r.options.MaxMessageBytes))))
	default:
		r.receiver.fail(r.id, lost(retryLossBroken, errConnectionBroke(address, err.Error())))
	}
}

func (r reply) readEvents() error {
	drop := func() { _ = r.response.Body.Close() }
	defer context.AfterFunc(r.lifetime, drop)()
	stop := func() bool { return false }
	defer func() { stop() }()
	release := sync.OnceFunc(func() { stop = time.AfterFunc(streamDrain, drop).Stop })

	return pump(r.response.Body, &eventParser{limit: r.options.MaxMessageBytes, onMessage: func(data []byte) {
		if r.receiver.receive(tryParseMessages(data), r.id, nil); !r.receiver.isWaiting(r.id) {
			release()
		}
	}})
}

func (r reply) deliver(body []byte) {
	if len(body) == 0 {
		return
	}
	batch, err := parseMessages(body)
	if err != nil {
		details := r.details(redact(string(body), r.response.Request.Header))
		r.receiver.fail(r.id, failed(errMalformed(r.method, err.Error()).withReply(details)))
		return
	}
	r.receiver.receive(batch, r.id, nil)
}

func (r reply) refuse(action httpReplyAction, text string) {
	details := r.details(text)
	if action == httpReplyActionRPCErrorOrBroken || action == httpReplyActionRPCErrorOrStatus {
		r.receiver.receive(slices.DeleteFunc(tryParseMessages([]byte(text)), isNoRPCError), r.id, details)
	}
	cause := r.refusal(action, details.Body)
	cause.err.HTTP = details
	r.receiver.fail(r.id, cause)
}

// isNoRPCError is true of bodies such as {"error": "not found"}, which frameworks send.
func isNoRPCError(message envelope) bool {
	_, err := decode(message.error, readRPCError)
	return err != nil || !message.hasVersion
}

func (r reply) refusal(action httpReplyAction, body string) *failure {
	address, status := displayURL(r.response.Request.URL), int64(r.response.StatusCode)
	statusErr := errHTTPStatus(address, status, body)
	switch action {
	case httpReplyActionFailMediaType:
		return failed(errWrongMediaType(address, cmp.Or(r.response.Header.Get("Content-Type"), "no media type")))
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

func (r reply) details(text string) *HTTPReply {
	headers := http.Header{}
	for name, values := range r.response.Header {
		if !slices.Contains(credentialHeaders, strings.ToLower(name)) {
			headers.Set(name, redact(strings.Join(values, ", "), r.response.Request.Header))
		}
	}
	body := strings.ToValidUTF8(text[:min(len(text), errorBodyBytes)], "\uFFFD")
	return &HTTPReply{Status: r.response.StatusCode, Header: headers, Body: body}
}

// readAside reads the reply to anything but a request. No call depends on it, so its failures are of no interest.
func (t *httpTransport) readAside(response *http.Response) {
	if actionFor(response) == httpReplyActionReadEvents {
		deliver := func(data []byte) { t.receiver.receive(tryParseMessages(data), 0, nil) }
		_ = pump(response.Body, &eventParser{limit: t.options.MaxMessageBytes, onMessage: deliver})
	} else {
		_, _ = readBody(response, t.options.MaxMessageBytes)
	}
	_ = response.Body.Close()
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
