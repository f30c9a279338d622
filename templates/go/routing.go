package sextet

import "encoding/json"

// This file has what rpc does with the messages that are no responses.

func (r *rpc) onNotification(message envelope, owner int64) error {
	params := message.params
	if params == nil {
		params = emptyObject
	}
	switch message.method {
	case notificationProgress:
		return r.onProgress(params)
	case notificationSubscriptionsAcknowledged:
		return r.onAcknowledged(params, owner)
	case notificationCancelled:
		r.onCancelled(memberAt(params, "requestId"))
		return nil
	}
	r.onNotice(message.method, params)
	job, err := r.options.bindNotification(message.method, params)
	if job != nil {
		r.callbacks.push(job)
	}
	return err
}

func (r *rpc) onProgress(params json.RawMessage) error {
	report, err := decode(params, readProgress)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.waiters[ownID(report.ProgressToken)]; w != nil && w.progress != nil {
		w.timer.Reset(w.timeout)
		w.progress.push(report)
	}
	return nil
}

func (r *rpc) onAcknowledged(params json.RawMessage, owner int64) error {
	granted, err := decode(params, readSubscriptionsAcknowledgedNotificationParams)
	if err != nil {
		return err
	}
	if id := memberAt(granted.Meta, subscriptionIDKey); id != nil {
		owner = ownID(id)
	}
	// Under the lock, the request cannot end before its listener knows of the acknowledgment.
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.waiters[owner]; w != nil && w.onAcknowledged != nil && !w.acknowledged {
		w.acknowledged = true
		w.timer.Stop()
		w.onAcknowledged(granted.Notifications)
	}
	return nil
}

// onCancelled takes it that a modern server cancels only listen requests, and a legacy one only its own.
func (r *rpc) onCancelled(id json.RawMessage) {
	r.mu.Lock()
	w := r.waiters[ownID(id)]
	r.mu.Unlock()
	if w != nil && w.onAcknowledged != nil {
		r.fail(ownID(id), lost(retryLossBroken, errListenerEnded()))
	} else {
		r.inbound.cancelWhere(func(q *question) bool { return q.id == string(id) })
	}
}

func (r *rpc) onRequest(request envelope, owner int64) {
	r.mu.Lock()
	l := r.link
	// While the probe is out, the server may still turn out to be legacy.
	modern := l == nil || (l.modern && r.probeID == 0)
	r.mu.Unlock()

	switch decideServerRequest(serverRequestFacts{modern: modern, isPing: request.method == requestPing}) {
	case serverRequestActionPong:
		pong := encodeMessage(map[string]json.RawMessage{"id": request.id, "result": emptyObject})
		r.wire.post(outgoing{data: pong, link: l})
	case serverRequestActionAnswer:
		r.inbound.start(request, owner, func(response []byte) {
			r.resumeTimeouts()
			if response != nil {
				r.wire.post(outgoing{data: response, link: l})
			}
		})
	}
}

// resumeTimeouts ends the rest that all timeouts get while a handler runs. Nothing says which call a legacy
// server's question belongs to.
func (r *rpc) resumeTimeouts() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.waiters {
		if !w.acknowledged {
			w.timer.Reset(w.timeout)
		}
	}
}
