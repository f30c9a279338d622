package sextet

import "time"

// CallOption is a setting of one call. The call's context cancels it and sets its deadline.
type CallOption func(*callOptions)

type callOptions struct {
	timeout    *time.Duration
	onProgress func(Progress)
	meta       map[string]any
	headers    map[string]string
	refresh    bool
}

// WithTimeout sets how long the call may go without an answer or progress, in place of the client's setting.
func WithTimeout(timeout time.Duration) CallOption {
	return func(c *callOptions) { c.timeout = &timeout }
}

// WithProgress receives progress reports, in order, on the calling goroutine and before the call returns.
func WithProgress(onProgress func(Progress)) CallOption {
	return func(c *callOptions) { c.onProgress = onProgress }
}

// WithMeta adds members to the request's _meta.
func WithMeta(meta map[string]any) CallOption {
	return func(c *callOptions) { c.meta = meta }
}

// WithHeaders adds HTTP headers, which replace the client's of the same name.
func WithHeaders(headers map[string]string) CallOption {
	return func(c *callOptions) { c.headers = headers }
}

// WithRefresh asks the server even if the cache has a fresh result.
func WithRefresh() CallOption { return func(c *callOptions) { c.refresh = true } }

var plainCall = &callOptions{}

func resolveCall(options []CallOption) *callOptions {
	if len(options) == 0 {
		return plainCall
	}
	var call callOptions
	for _, option := range options {
		option(&call)
	}
	return &call
}

// waitAtMost waits for done to close, and says whether it did in time.
func waitAtMost(done <-chan struct{}, limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case <-done:
		return true
	case <-timer.C:
		return false
	}
}
