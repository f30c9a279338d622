package sextet

import (
	"context"
	"encoding/json"
	"sync"
	"time"
)

type handshake int

const (
	noHandshake handshake = iota
	probeHandshake
	initializeHandshake
)

// attempt is one sending of one request.
type attempt struct {
	link    *link
	method  string
	params  []byte
	name    *string
	call    *callOptions
	timeout time.Duration
	// timeoutOption is the option to name if the timeout passes.
	timeoutOption string
	handshake     handshake
	repeatable    bool
	mirrored      map[string]string
	// onAcknowledged is set for a listen request, which has no timeout once it is acknowledged.
	onAcknowledged func(SubscriptionFilter)
}

// waiter is a request that is out.
type waiter struct {
	attempt
	// done closes once result or failure is set.
	done    chan struct{}
	result  json.RawMessage
	failure *failure
	timer   *time.Timer
	// dropStream closes the HTTP reply. It is nil on stdio.
	dropStream   context.CancelFunc
	progress     *progressQueue
	acknowledged bool
}

func (w *waiter) finish(result json.RawMessage, cause *failure) {
	w.result, w.failure = result, cause
	close(w.done)
}

// progressQueue holds a call's reports until the calling goroutine hands them to the callback.
type progressQueue struct {
	limit   int
	changed chan struct{}

	mu      sync.Mutex
	reports []Progress
	dropped int64
}

func (q *progressQueue) push(report Progress) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.reports) < q.limit {
		q.reports = append(q.reports, report)
	} else {
		q.dropped++
	}
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

func (q *progressQueue) take() (reports []Progress, dropped int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	reports, dropped = q.reports, q.dropped
	q.reports, q.dropped = nil, 0
	return reports, dropped
}

// deliver calls onProgress for every report that comes before the request ends, unless ctx ends.
func (q *progressQueue) deliver(ctx context.Context, w *waiter, callbacks *callbacks) {
	for isDone := false; !isDone; {
		select {
		case <-q.changed:
		case <-w.done:
			isDone = true
		}
		reports, dropped := q.take()
		for _, report := range reports {
			if ctx.Err() == nil {
				w.call.onProgress(report)
			}
		}
		if dropped > 0 {
			callbacks.warn(textCallbacksDropped(dropped))
		}
	}
}
