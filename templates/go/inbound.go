package sextet

import (
	"context"
	"encoding/json"
	"sync"
)

// inbound holds the requests of a legacy server that are being answered.
type inbound struct {
	input     *input
	callbacks *callbacks

	mu      sync.Mutex
	running map[*question]bool
}

type question struct {
	id string
	// owner is the call on whose stream it came, or 0.
	owner  int64
	cancel context.CancelFunc
}

func (in *inbound) isBusy() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.running) > 0
}

// start answers on a goroutine of its own. finish gets the response, or nil if it is no longer wanted.
func (in *inbound) start(request envelope, owner int64, finish func(response []byte)) {
	ctx, cancel := context.WithCancel(context.Background())
	q := &question{string(request.id), owner, cancel}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.running[q] = true
	go func() {
		defer cancel()
		response := in.respond(ctx, request)
		in.mu.Lock()
		delete(in.running, q)
		in.mu.Unlock()
		finish(response)
	}()
}

func (in *inbound) cancelWhere(isUnwanted func(*question) bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for q := range in.running {
		if isUnwanted(q) {
			q.cancel()
		}
	}
}

func (in *inbound) respond(ctx context.Context, request envelope) []byte {
	answer, err := in.input.answer(ctx, request.method, request.params)
	if ctx.Err() != nil {
		return nil
	}
	response := map[string]json.RawMessage{"id": request.id}
	if err != nil {
		in.callbacks.warn(err.Message)
		response["error"], _ = marshal(refusalOf(request.method, err), writeRPCError)
		return encodeMessage(response)
	}
	// The answer has been checked.
	result, _ := marshal(answer, writeVariant)
	if task := memberAt(request.params, "_meta", relatedTaskKey); task != nil {
		result = withMember(result, "_meta", withMember(memberAt(result, "_meta"), relatedTaskKey, task))
	}
	response["result"] = result
	return encodeMessage(response)
}

func refusalOf(method string, err *Error) RPCError {
	switch {
	case err.cause != nil:
		// The details of a handler's own failure are not for the server.
		return RPCError{Code: CodeInternalError, Message: textHandlerFailedForServer()}
	case err.Kind == ErrInvalidResponse || method == requestElicit:
		// A mode that the client did not announce is a fault of the params.
		return RPCError{Code: CodeInvalidParams, Message: err.Message}
	default:
		return RPCError{Code: CodeMethodNotFound, Message: err.Message}
	}
}
