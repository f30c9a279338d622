package sextet

import (
	"context"
	"net/http"
	"time"
)

// get opens a stream, from its last event id if it has one, and returns why it ended.
func (r *reply) get(ctx context.Context, l *link, own map[string]string) *failure {
	// A call's own headers were checked when it was sent.
	headers, _ := r.linkHeaders(l, own)
	headers.Set("Accept", eventsMediaType)
	if id := r.position.lastEventID; id != "" && headerValue.MatchString(id) {
		headers.Set(lastEventHeader, id)
	}
	r.ignoresRefusals = true
	response, cause := r.exchange(ctx, http.MethodGet, r.url, headers, nil)
	if cause != nil {
		return cause
	}
	return r.read(response)
}

// resume follows a request's stream across its breaks, for as long as the resume table says.
func (r *reply) resume(ctx context.Context, message outgoing, cause *failure) {
	resumedFrom, attempts := "", 0
	for r.receiver.isWaiting(r.owner) {
		id := r.position.lastEventID
		if attempts++; id != resumedFrom {
			attempts = 0
		}
		attemptsLeft := attempts < r.options.MaxAttempts && cause.isLost
		facts := resumeFacts{modern: message.link.modern, hasEventID: id != "", attemptsLeft: attemptsLeft}
		if decideResume(facts) == resumeActionLose {
			// Once a stream has begun the request may have run, whatever became of the attempts to resume it.
			if cause.err.Kind != ErrLimit {
				cause = lost(retryLossBroken, cause.err)
			}
			r.receiver.fail(r.owner, cause)
			return
		}
		resumedFrom = id
		delay := r.options.RetryDelay
		if r.position.retry != nil {
			delay = *r.position.retry
		}
		select {
		case <-time.After(delay):
			cause = r.get(ctx, message.link, message.headers)
		case <-ctx.Done():
			return
		case <-r.lifetime.Done():
			return
		}
	}
}
