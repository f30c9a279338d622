package sextet

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// The keys and values that every request sets, in the form that http.Header stores.
var (
	versionKey   = http.CanonicalHeaderKey(versionHeader)
	sessionKey   = http.CanonicalHeaderKey(sessionHeader)
	methodKey    = http.CanonicalHeaderKey(methodHeader)
	nameKey      = http.CanonicalHeaderKey(nameHeader)
	acceptValue  = []string{acceptedMediaTypes}
	contentValue = []string{jsonMediaType}
)

// httpWire is Streamable HTTP: one POST for each message. After fallBack it is the HTTP+SSE transport of
// 2024-11-05, where every message from the server comes on one stream, whose first event says where to post.
type httpWire struct {
	*route
	receiver receiver
	// lifetime ends every stream that outlasts its call.
	lifetime context.Context
	end      context.CancelFunc
	usesSSE  atomic.Bool
	// ssePostURL is set while the stream of the HTTP+SSE transport is open.
	ssePostURL atomic.Pointer[url.URL]

	mu      sync.Mutex
	posting map[<-chan struct{}]bool
}

func (h HTTP) newWire(options *Options, receiver receiver, _ *callbacks) (wire, *Error) {
	r, err := newRoute(string(h), "http", options)
	if err != nil {
		return nil, err
	}
	w := &httpWire{route: r, receiver: receiver, posting: map[<-chan struct{}]bool{}}
	w.lifetime, w.end = context.WithCancel(context.Background())
	return w, nil
}

func (w *httpWire) isHTTP() bool { return true }

func (w *httpWire) open() *Error {
	if w.usesSSE.Load() && w.ssePostURL.Load() == nil {
		return w.openSSE()
	}
	return nil
}

func (w *httpWire) fallBack() (bool, *Error) {
	if w.usesSSE.Load() {
		return false, nil
	}
	err := w.openSSE()
	w.usesSSE.Store(err == nil)
	return err == nil, err
}

func (w *httpWire) request(stream context.Context, id int64, message outgoing) {
	headers, err := w.postHeaders(message)
	if err != nil {
		w.receiver.fail(id, failed(err))
		return
	}
	response, cause := w.exchange(stream, http.MethodPost, w.postURL(), headers, message.data)
	if cause != nil {
		w.receiver.fail(id, cause)
		return
	}
	if session := response.Header[sessionKey]; session != nil && message.method == opInitialize.method {
		message.link.sessionID.Store(&session[0])
	}
	r := &reply{httpWire: w, owner: id, method: message.method, position: &eventPosition{}}
	if status := classifyHTTPStatus(int64(response.StatusCode)); w.usesSSE.Load() {
		if cause := r.read(response); cause != nil && status != httpStatusOk && status != httpStatusEmpty {
			w.receiver.fail(id, cause)
		}
	} else if actionFor(response) == httpReplyActionReadEvents {
		// The caller's goroutine is needed for progress reports.
		go func() { r.resume(stream, message, r.read(response)) }()
	} else if cause := r.read(response); cause != nil {
		w.receiver.fail(id, cause)
	}
}

func (w *httpWire) post(message outgoing) <-chan struct{} {
	// A call's own headers were checked when it was sent.
	headers, _ := w.postHeaders(message)
	sent := make(chan struct{})
	w.mu.Lock()
	defer w.mu.Unlock()
	w.posting[sent] = true
	go func() {
		ctx, cancel := context.WithTimeout(w.lifetime, w.options.Timeout)
		defer cancel()
		response, cause := w.exchange(ctx, http.MethodPost, w.postURL(), headers, message.data)
		w.mu.Lock()
		delete(w.posting, sent)
		w.mu.Unlock()
		close(sent)
		if cause == nil {
			defer time.AfterFunc(streamDrain, cancel).Stop()
			(&reply{httpWire: w, method: message.method, position: &eventPosition{}}).read(response)
		}
	}()
	return sent
}

func (w *httpWire) listen(ctx context.Context, l *link, position *eventPosition, onEnd func(*failure)) {
	if w.usesSSE.Load() {
		return
	}
	started := make(chan struct{})
	start := sync.OnceFunc(func() { close(started) })
	go func() {
		defer start()
		onEnd((&reply{httpWire: w, method: http.MethodGet, position: position, onEvents: start}).get(ctx, l, nil))
	}()
	// What a server sends before the stream is open is lost, but some send no headers until their first event.
	waitAtMost(started, streamDrain)
}

func (w *httpWire) close(l *link) {
	// As for a child process, the last quarter of the time is for letting go.
	defer time.AfterFunc(w.options.CloseTimeout*3/4, w.end).Stop()
	w.mu.Lock()
	posting := maps.Clone(w.posting)
	w.mu.Unlock()
	for sent := range posting {
		<-sent
	}
	if l != nil && l.sessionID.Load() != nil {
		headers, _ := w.linkHeaders(l, nil)
		if response, cause := w.exchange(w.lifetime, http.MethodDelete, w.url, headers, nil); cause == nil {
			_ = response.Body.Close()
		}
	}
	w.end()
	if w.pool != nil {
		w.pool.CloseIdleConnections()
	}
}

func (w *httpWire) openSSE() *Error {
	ctx, cancel := context.WithCancel(w.lifetime)
	timer := time.AfterFunc(w.options.HTTPProbeTimeout, cancel)
	outcome := make(chan *Error, 1)
	var once sync.Once
	r := &reply{httpWire: w, method: http.MethodGet, position: &eventPosition{}}
	r.onEndpoint = func(address string) {
		once.Do(func() {
			timer.Stop()
			target, err := w.resolve(w.url, address, 0)
			w.ssePostURL.Store(target)
			outcome <- err
		})
	}
	go func() {
		defer cancel()
		cause := r.get(ctx, nil, nil)
		once.Do(func() { outcome <- cause.err })
		if w.ssePostURL.Swap(nil) != nil {
			cause.loss = retryLossBroken
			w.receiver.disconnect(cause)
		}
	}()
	err := <-outcome
	if err != nil {
		cancel()
	}
	return err
}

func (w *httpWire) postURL() *url.URL { return cmp.Or(w.ssePostURL.Load(), w.url) }

func (w *httpWire) linkHeaders(l *link, own map[string]string) (http.Header, *Error) {
	const protocolHeaders = 6
	headers := make(http.Header, len(w.headers)+protocolHeaders)
	maps.Copy(headers, w.headers)
	if l != nil && l.version.Load() != nil {
		headers[versionKey] = []string{*l.version.Load()}
	}
	if l != nil && l.sessionID.Load() != nil {
		headers[sessionKey] = []string{*l.sessionID.Load()}
	}
	return headers, addUserHeaders(headers, own, w.url, w.options.AllowInsecureCredentials)
}

func (w *httpWire) postHeaders(message outgoing) (http.Header, *Error) {
	headers, err := w.linkHeaders(message.link, message.headers)
	headers["Accept"], headers["Content-Type"] = acceptValue, contentValue
	if !message.link.modern {
		return headers, err
	}
	if message.method != "" {
		headers[methodKey] = []string{message.method}
	}
	if message.name != nil {
		headers[nameKey] = []string{encodeHeaderValue(*message.name)}
	}
	for name, value := range message.mirrored {
		headers.Set(name, value)
	}
	return headers, err
}
