package sextet

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// rpc is JSON-RPC over one wire: it pairs responses with requests, and routes everything else.
type rpc struct {
	options   *Options
	callbacks *callbacks
	wire      wire
	inbound   *inbound
	// onNotice runs before the user's callback for the notification is queued.
	onNotice     func(method string, params json.RawMessage)
	onDisconnect func(*Error)
	lastID       atomic.Int64

	mu      sync.Mutex
	waiters map[int64]*waiter
	probeID int64
	// link is that of the latest request, on which the server's own requests are answered.
	link   *link
	closed bool
}

// request returns the raw result.
func (r *rpc) request(ctx context.Context, a attempt) (json.RawMessage, *failure) {
	if ctx.Err() != nil {
		return nil, failed(interruption(ctx, a.method))
	}
	id, message, err := r.encode(a)
	if err != nil {
		return nil, failed(err)
	}
	w := &waiter{attempt: a, done: make(chan struct{})}
	if a.call.onProgress != nil {
		w.progress = &progressQueue{limit: r.options.MaxQueuedCallbacks, changed: make(chan struct{}, 1)}
	}
	stream := ctx
	if r.wire.isHTTP() {
		// The reply may outlast the call, so that its connection can be reused.
		stream, w.dropStream = context.WithCancel(context.WithoutCancel(ctx))
	}
	if !r.add(id, w) {
		return nil, failed(errClientClosed())
	}
	if ctx.Done() != nil {
		defer context.AfterFunc(ctx, func() { r.abandon(id, interruption(ctx, a.method)) })()
	}

	r.wire.request(stream, id, message)
	if w.progress != nil {
		// The request is still out only if the callback panics.
		defer r.abandon(id, errCallCancelled(a.method))
		w.progress.deliver(ctx, w, r.callbacks)
	}
	<-w.done
	return w.result, w.failure
}

// encode takes the next id.
func (r *rpc) encode(a attempt) (int64, outgoing, *Error) {
	id := r.lastID.Add(1)
	data, err := a.link.request(id, a.method, a.params, a.call)
	if err != nil {
		return 0, outgoing{}, errBadParams(a.method, err.Error())
	}
	message := outgoing{data: data, link: a.link, method: a.method, name: a.name}
	message.headers, message.mirrored = a.call.headers, a.mirrored
	return id, message, nil
}

func (r *rpc) notify(l *link, method string, params json.RawMessage, headers map[string]string) <-chan struct{} {
	members := map[string]json.RawMessage{"method": json.RawMessage(strconv.Quote(method))}
	if params != nil {
		members["params"] = params
	}
	return r.wire.post(outgoing{data: encodeMessage(members), link: l, method: method, headers: headers})
}

func (r *rpc) receive(batch []envelope, owner int64, reply *HTTPReply) {
	for _, message := range batch {
		id := ownID(message.id)
		r.mu.Lock()
		isPending, owner := r.waiters[id] != nil, cmp.Or(owner, r.probeID)
		r.mu.Unlock()

		switch decideInbound(inboundFacts{
			hasMethod: message.hasMethod,
			hasID:     message.id != nil,
			isPending: isPending,
			isError:   message.error != nil,
			hasOwner:  owner != 0,
		}) {
		case inboundActionResponse:
			r.settle(id, message, reply)
		case inboundActionErrorForOwner:
			r.settle(owner, message, reply)
		case inboundActionNotification:
			if err := r.onNotification(message, owner); err != nil {
				r.callbacks.warn(textNotificationIgnored(message.method, err.Error()))
			}
		case inboundActionRequest:
			r.onRequest(message, owner)
		}
	}
}

func (r *rpc) isWaiting(id int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.waiters[id] != nil
}

func (r *rpc) fail(id int64, cause *failure) {
	if w := r.remove(id); w != nil {
		if w.dropStream != nil {
			w.dropStream()
		}
		w.finish(nil, cause)
	}
}

func (r *rpc) disconnect(cause *failure) {
	r.onDisconnect(cause.err)
	r.failAll(cause)
}

// failAll with a closed error also fails every later request.
func (r *rpc) failAll(cause *failure) {
	r.inbound.cancelWhere(func(*question) bool { return true })
	r.mu.Lock()
	r.closed = r.closed || cause.err.Kind == ErrClosed
	ids := slices.Collect(maps.Keys(r.waiters))
	r.mu.Unlock()
	for _, id := range ids {
		r.fail(id, cause)
	}
}

func (r *rpc) settle(id int64, response envelope, reply *HTTPReply) {
	w := r.remove(id)
	switch {
	case w == nil:
	case response.error == nil:
		w.finish(response.result, nil)
	default:
		w.finish(nil, failed(rpcFailure(w.method, r.withoutSecrets(response.error, w.call)).withReply(reply)))
	}
}

// withoutSecrets redacts what a server says of a failure, since servers quote the credential that they refuse.
func (r *rpc) withoutSecrets(raw []byte, call *callOptions) []byte {
	text := string(raw)
	for _, headers := range []map[string]string{r.options.Headers, call.headers} {
		for name, value := range headers {
			text = redactHeader(text, name, value)
		}
	}
	return []byte(text)
}

// abandon fails a request that is still out, and tells the server.
func (r *rpc) abandon(id int64, err *Error) {
	w := r.remove(id)
	if w == nil {
		return
	}
	facts := cancelFacts{modern: w.link.modern, http: r.wire.isHTTP(), handshake: w.handshake != noHandshake}
	if decideCancel(facts) == cancelActionNotifyAndDropStream {
		notice := CancelledNotificationParams{RequestID: strconv.AppendInt(nil, id, 10)}
		params, _ := marshal(notice, writeCancelledNotificationParams)
		r.notify(w.link, notificationCancelled, params, w.call.headers)
	}
	// Once a call's stream is dropped, the server can no longer withdraw what it asked there.
	r.inbound.cancelWhere(func(q *question) bool { return q.owner == id })
	if w.dropStream != nil {
		w.dropStream()
	}
	w.finish(nil, failed(err))
}

// add registers a request and starts its idle timer, unless the client is closed.
func (r *rpc) add(id int64, w *waiter) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return false
	}
	w.timer = time.AfterFunc(w.timeout, func() {
		if !r.inbound.isBusy() {
			r.abandon(id, errIdleTimeout(w.method, w.timeout.Milliseconds(), w.timeoutOption))
		}
	})
	r.waiters[id], r.link = w, w.link
	if w.handshake == probeHandshake {
		r.probeID = id
	}
	return true
}

func (r *rpc) remove(id int64) *waiter {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := r.waiters[id]
	if w != nil {
		delete(r.waiters, id)
		w.timer.Stop()
	}
	if r.probeID == id {
		r.probeID = 0
	}
	return w
}
