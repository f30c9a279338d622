package sextet

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"maps"
	"math"
	"net/http"
	"net/url"
	"os"
	"sync"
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

// httpTransport is Streamable HTTP: one POST for each message, over pooled connections.
type httpTransport struct {
	options  *Options
	receiver receiver
	url      *url.URL
	headers  http.Header
	pool     *http.Transport
	// lifetime ends every stream that outlasts its call.
	lifetime context.Context
	end      context.CancelFunc

	mu            sync.Mutex
	posting       map[<-chan struct{}]bool
	stopListening context.CancelFunc
}

func (h HTTP) newTransport(options *Options, receiver receiver, _ *callbacks) (transport, *Error) {
	endpoint, err := parseEndpoint(string(h))
	if err != nil {
		return nil, err
	}
	t := &httpTransport{options: options, receiver: receiver, url: endpoint, headers: http.Header{}}
	if err := addUserHeaders(t.headers, options.Headers, endpoint, options.AllowInsecureCredentials); err != nil {
		return nil, err
	}
	authorities, problem := readCertificates(options.CAFile)
	if problem != nil {
		return nil, errBadCAFile(options.CAFile, problem.Error())
	}
	t.pool = &http.Transport{
		TLSClientConfig:     &tls.Config{RootCAs: authorities},
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: math.MaxInt,
		IdleConnTimeout:     idleConnection,
	}
	t.lifetime, t.end = context.WithCancel(context.Background())
	t.posting, t.stopListening = map[<-chan struct{}]bool{}, func() {}
	return t, nil
}

// readCertificates returns nil, which means the system's authorities, if there is no path.
func readCertificates(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(path)
	authorities := x509.NewCertPool()
	if err == nil && !authorities.AppendCertsFromPEM(pem) {
		err = errors.New("it is not PEM")
	}
	return authorities, err
}

func (t *httpTransport) isHTTP() bool { return true }

func (t *httpTransport) open() *Error { return nil }

func (t *httpTransport) request(stream context.Context, id int64, message outgoing) {
	headers, err := t.postHeaders(message)
	if err != nil {
		t.receiver.fail(id, failed(err))
		return
	}
	response, cause := t.exchange(stream, http.MethodPost, headers, message.data)
	if cause != nil {
		t.receiver.fail(id, cause)
		return
	}
	if session := response.Header[sessionKey]; session != nil && message.method == opInitialize.method {
		message.link.sessionID.Store(&session[0])
	}
	reply{httpTransport: t, id: id, method: message.method, response: response}.read()
}

func (t *httpTransport) post(message outgoing) <-chan struct{} {
	// Only a call's own headers can be refused.
	headers, _ := t.postHeaders(message)
	sent := make(chan struct{})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.posting[sent] = true
	go func() {
		ctx, cancel := context.WithTimeout(t.lifetime, t.options.Timeout)
		defer cancel()
		response, cause := t.exchange(ctx, http.MethodPost, headers, message.data)
		t.mu.Lock()
		delete(t.posting, sent)
		t.mu.Unlock()
		close(sent)
		if cause == nil {
			defer time.AfterFunc(streamDrain, cancel).Stop()
			t.readAside(response)
		}
	}()
	return sent
}

func (t *httpTransport) listen(l *link) {
	ctx, cancel := context.WithCancel(t.lifetime)
	t.mu.Lock()
	t.stopListening()
	t.stopListening = cancel
	t.mu.Unlock()

	headers := t.linkHeaders(l)
	headers.Set("Accept", eventsMediaType)
	started := make(chan struct{})
	go func() {
		response, cause := t.exchange(ctx, http.MethodGet, headers, nil)
		close(started)
		if cause == nil {
			t.readAside(response)
		}
	}()
	// What a server logs before the stream is open is lost, but some send no headers until their first event.
	waitAtMost(started, streamDrain)
}

func (t *httpTransport) close(l *link) {
	// As for a child process, the last quarter of the time is for letting go.
	defer time.AfterFunc(t.options.CloseTimeout*3/4, t.end).Stop()
	t.mu.Lock()
	t.stopListening()
	posting := maps.Clone(t.posting)
	t.mu.Unlock()
	for sent := range posting {
		<-sent
	}
	if l != nil && l.sessionID.Load() != nil {
		if response, cause := t.exchange(t.lifetime, http.MethodDelete, t.linkHeaders(l), nil); cause == nil {
			_ = response.Body.Close()
		}
	}
	t.end()
	t.pool.CloseIdleConnections()
}

func (t *httpTransport) linkHeaders(l *link) http.Header {
	const ownHeaders = 6
	headers := make(http.Header, len(t.headers)+ownHeaders)
	maps.Copy(headers, t.headers)
	if version := l.version.Load(); version != nil {
		headers[versionKey] = []string{*version}
	}
	if session := l.sessionID.Load(); session != nil {
		headers[sessionKey] = []string{*session}
	}
	return headers
}

func (t *httpTransport) postHeaders(message outgoing) (http.Header, *Error) {
	headers := t.linkHeaders(message.link)
	headers["Accept"], headers["Content-Type"] = acceptValue, contentValue
	if message.link.modern && message.method != "" {
		headers[methodKey] = []string{message.method}
	}
	if message.link.modern && message.name != nil {
		headers[nameKey] = []string{encodeHeaderValue(*message.name)}
	}
	return headers, addUserHeaders(headers, message.headers, t.url, t.options.AllowInsecureCredentials)
}
