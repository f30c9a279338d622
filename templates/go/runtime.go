package sextet

import (
	"container/list"
	"context"
	"encoding/json"
	"slices"
	"sync"
)

// runtime puts the parts of a client together, and sends each call and each notice to those that it concerns.
type runtime struct {
	*session
	cache         cache
	index         toolIndex
	subscriptions subscriptions
	// watches holds each *taskWatch as a key.
	watches sync.Map
}

func newRuntime(endpoint Endpoint, options *Options) (rt *runtime, err *Error) {
	rt = &runtime{
		cache: cache{limit: options.MaxCacheBytes, entries: map[string]*list.Element{}, epochs: map[*operationInfo]int{}},
		index: toolIndex{scopes: map[string]*toolScope{}},
	}
	rt.subscriptions = subscriptions{rt: rt, policy: options.ResourceSubscriptions, owners: map[string]int{}}
	rt.session, err = newSession(endpoint, options, rt)
	return rt, err
}

func invoke[P, R any](ctx context.Context, rt *runtime, op *operation[P, R], params P, options []CallOption) (*R, error) {
	call := resolveCall(options)
	if toolCall, isToolCall := any(&params).(*CallToolRequestParams); isToolCall && op.mayBeTask {
		start, err := rt.callTool(ctx, *toolCall, call, false)
		return orError(any(start.Result).(*R), err)
	}
	a, err := prepare(op, params, call)
	if err != nil {
		return nil, err
	}
	if any(op) == opListTools {
		page, err := rt.fetchTools(ctx, a)
		return orError(any(page).(*R), err)
	}
	return orError(fetch(ctx, rt, op, a))
}

// orError keeps a nil *Error from becoming an error that is not nil.
func orError[R any](result *R, err *Error) (*R, error) {
	if err != nil {
		return nil, err
	}
	return result, nil
}

func fetch[P, R any](ctx context.Context, rt *runtime, op *operation[P, R], a attempt) (*R, *Error) {
	if op.cacheHints != nil && op.isCached(rt.options) {
		return fetchCached(ctx, rt, op, a)
	}
	answer, err := converse(ctx, rt.session, op, a)
	return answer.result, err
}

func (rt *runtime) onNotice(method string, params json.RawMessage) {
	rt.forget(method)
	switch method {
	case notificationResourcesChanged:
		rt.subscriptions.onResourcesChanged()
	case notificationTaskChanged, notificationLegacyTaskChanged:
		rt.onTaskChanged(params)
	}
}

func (rt *runtime) onConnected() { rt.subscriptions.onConnected() }

func (rt *runtime) onDisconnected(err *Error) {
	rt.forgetAll()
	rt.subscriptions.onDisconnected(err)
}

// forget drops what a notification of this method puts out of date.
func (rt *runtime) forget(method string) {
	if slices.Contains(changeNotices, method) {
		rt.cache.clear(func(op *operationInfo) bool { return slices.Contains(op.clearedBy, method) })
	}
	if method == notificationToolsChanged {
		rt.index.clear()
	}
}

func (rt *runtime) forgetAll() {
	rt.cache.clear(func(*operationInfo) bool { return true })
	rt.index.clear()
}
