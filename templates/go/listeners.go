package sextet

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"
)

// refusals says why the server would not report on each URI or list.
type refusals map[string]*Error

// listener keeps one connection's subscriptions in step with a filter, in its era's way.
type listener interface {
	// update returns when the server has confirmed the filter. Only one call runs at a time.
	update(SubscriptionFilter) (refusals, *failure)
}

// listenerBase is what both eras' listeners have. Cancelling ctx closes the listener.
type listenerBase struct {
	ctx     context.Context
	link    *link
	session *session
	onEnd   func(end listenerEnd, err *Error, retry *time.Duration)
	mu      sync.Mutex
}

func endOf(cause *failure) listenerEnd {
	switch {
	case cause.isLost:
		return listenerEndLost
	case cause.err.Kind == ErrTimeout:
		return listenerEndUnreachable
	default:
		return listenerEndRefused
	}
}

func isEmpty(filter SubscriptionFilter) bool { return reflect.ValueOf(filter).IsZero() }

// modernListener has one listen request, which a changed filter replaces.
type modernListener struct {
	*listenerBase
	open *listenStream
}

type listenStream struct {
	filter   SubscriptionFilter
	refusals refusals
	cancel   context.CancelFunc
}

func (l *modernListener) update(filter SubscriptionFilter) (refusals, *failure) {
	l.mu.Lock()
	open := l.open
	l.mu.Unlock()
	if open != nil && reflect.DeepEqual(open.filter, filter) {
		return open.refusals, nil
	}
	if isEmpty(filter) {
		l.replace(nil)
		return nil, nil
	}
	ctx, cancel := context.WithCancel(l.ctx)
	stream := &listenStream{filter: filter, cancel: cancel}
	confirmed := make(chan *failure, 2)
	go l.listen(ctx, stream, confirmed)
	if cause := <-confirmed; cause != nil {
		return nil, cause
	}
	return stream.refusals, nil
}

func (l *modernListener) listen(ctx context.Context, stream *listenStream, confirmed chan<- *failure) {
	defer stream.cancel()
	cause := l.session.listen(ctx, stream.filter, plainCall, func(granted SubscriptionFilter) {
		stream.refusals = notGranted(stream.filter, granted)
		// The old stream goes only now, so that no change falls between the two.
		l.replace(stream)
		confirmed <- nil
	})
	end := listenerEndEnded
	if cause == nil || l.ctx.Err() != nil {
		cause = lost(retryLossBroken, errListenerEnded())
	} else {
		end = endOf(cause)
	}
	confirmed <- cause

	l.mu.Lock()
	wasOpen := l.open == stream
	if wasOpen {
		l.open = nil
	}
	l.mu.Unlock()
	if wasOpen && l.ctx.Err() == nil {
		l.onEnd(end, cause.err, nil)
	}
}

func (l *modernListener) replace(stream *listenStream) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open != nil {
		l.open.cancel()
	}
	l.open = stream
}

func notGranted(wanted, granted SubscriptionFilter) refusals {
	subjects := func(filter SubscriptionFilter) refusals {
		all := refusals{}
		for _, uri := range filter.ResourceSubscriptions {
			all[uri] = errNotWatched(uri)
		}
		data, _ := marshal(filter, writeSubscriptionFilter)
		for list, value := range membersOf(data) {
			if string(value) == "true" {
				all[list] = errNotWatched(list)
			}
		}
		return all
	}
	missing := subjects(wanted)
	for subject := range subjects(granted) {
		delete(missing, subject)
	}
	return missing
}

// legacyListener has one subscribe request for each URI, and on HTTP the session's GET stream.
type legacyListener struct {
	*listenerBase
	subscribed map[string]bool
	position   eventPosition

	streaming, opening, openedBefore bool
	// streamFailure is why the GET stream ended, until the next attempt. A refusal stands for the whole session.
	streamFailure *failure
}

func (l *legacyListener) update(filter SubscriptionFilter) (refusals, *failure) {
	if cause := l.openStream(); cause != nil && (cause.isLost || !isEmpty(filter)) {
		return nil, cause
	}
	refused := refusals{}
	for _, uri := range slices.Sorted(maps.Keys(l.subscribed)) {
		if _, isWanted := slices.BinarySearch(filter.ResourceSubscriptions, uri); !isWanted {
			delete(l.subscribed, uri)
			if cause := l.send(opUnsubscribeResource, uri); cause != nil && cause.err.Kind != ErrRPC {
				return nil, cause
			}
		}
	}
	for _, uri := range filter.ResourceSubscriptions {
		if l.subscribed[uri] {
			continue
		}
		switch cause := l.send(opSubscribeResource, uri); {
		case cause == nil:
			l.subscribed[uri] = true
		case cause.err.Kind == ErrRPC:
			refused[uri] = cause.err
		default:
			return nil, cause
		}
	}
	return refused, nil
}

func (l *legacyListener) openStream() *failure {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.streaming && (l.streamFailure == nil || l.streamFailure.isLost) {
		l.streaming, l.opening, l.streamFailure = true, true, nil
		l.mu.Unlock()
		l.session.wire.listen(l.ctx, l.link, &l.position, l.onStreamEnd)
		l.mu.Lock()
		l.opening, l.openedBefore = false, true
	}
	return l.streamFailure
}

func (l *legacyListener) onStreamEnd(cause *failure) {
	if l.ctx.Err() != nil {
		return
	}
	retry := l.position.retry
	l.mu.Lock()
	isExpired := cause.isLost && cause.loss == retryLossSessionExpired
	// A 404 to the first GET is more often a missing route than an ended session.
	if isExpired && !l.openedBefore {
		cause, isExpired = failed(cause.err), false
	}
	l.streaming, l.streamFailure = false, cause
	opening := l.opening
	l.mu.Unlock()
	if isExpired {
		l.session.forgetLink(l.link, cause.err)
	}
	if !opening {
		l.onEnd(endOf(cause), cause.err, retry)
	}
}

func (l *legacyListener) send(op *operation[ResourceRequestParams, EmptyResult], uri string) *failure {
	a, _ := prepare(op, ResourceRequestParams{URI: uri}, plainCall)
	a.link = l.link
	// A lost connection fails the request by itself, with a better cause than a cancellation.
	_, cause := l.session.send(context.Background(), &op.operationInfo, a)
	return cause
}
