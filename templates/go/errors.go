package sextet

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"
)

// ErrorKind says why a call failed. Each kind is itself an error, for use with [errors.Is].
type ErrorKind string

func (k ErrorKind) Error() string { return string(k) }

// Error is every failure of the client.
type Error struct {
	Kind    ErrorKind
	Message string
	// RPC is the JSON-RPC error, if the server sent one.
	RPC *RPCError
	// HTTP is the reply, if its status or its body is the cause.
	HTTP *HTTPReply
	// TaskID names the task that was being waited for. It may still be running.
	TaskID string
	// Result is the tool's result, if its output schema is the cause.
	Result *CallToolResult

	cause error
}

// HTTPReply is what an error keeps of an HTTP reply. It holds no credential.
type HTTPReply struct {
	Status int
	Header http.Header
	// Body is the start of the body.
	Body string
}

func (e *Error) Error() string { return e.Message }

// Is matches the error's kind.
func (e *Error) Is(target error) bool { return target == e.Kind }

// Unwrap gives the context's error, if a context ended the call, or the error of a handler that failed.
func (e *Error) Unwrap() error { return e.cause }

func (e *Error) withReply(reply *HTTPReply) *Error {
	e.HTTP = reply
	return e
}

func (e *Error) causedBy(cause *Error) *Error {
	e.RPC, e.HTTP = cause.RPC, cause.HTTP
	return e
}

// failure is how a request ended without a result.
type failure struct {
	err *Error
	// isLost says that no response came, so the retry table decides what the caller sees.
	isLost     bool
	loss       retryLoss
	retryAfter *time.Duration
}

func failed(err *Error) *failure { return &failure{err: err} }

func lost(loss retryLoss, err *Error) *failure { return &failure{err: err, isLost: true, loss: loss} }

// interruption is the error of a call whose context has ended.
func interruption(ctx context.Context, method string) *Error {
	err := errCallCancelled(method)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = errDeadlinePassed(method)
	}
	err.cause = errors.Join(ctx.Err(), context.Cause(ctx))
	return err
}

func rpcFailure(method string, raw json.RawMessage) *Error {
	rpcErr, err := decode(raw, readRPCError)
	if err != nil {
		return errMalformed(method, err.Error())
	}
	result := errRPCFailed(method, rpcErr.Code, rpcErr.Message)
	result.RPC = &rpcErr
	return result
}
