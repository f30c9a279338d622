package sextet

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"sync"
	"time"
)

// taskWatch is one wait for one task.
type taskWatch struct {
	taskID string
	call   *callOptions
	// changed holds a value if a notification came since the last poll began.
	changed  chan struct{}
	listen   sync.Once
	answered map[string]bool
}

func (w *taskWatch) wake() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// fromLegacyTask gives a legacy task's members their Tasks v2 names.
func fromLegacyTask(task json.RawMessage) json.RawMessage {
	members := membersOf(task)
	for legacy, modern := range map[string]string{"ttl": "ttlMs", "pollInterval": "pollIntervalMs"} {
		members[modern] = members[legacy]
		delete(members, legacy)
	}
	return objectOf(members)
}

// followUp keeps a call's headers and timeout for the requests about its task, but not its progress or metadata.
func followUp(call *callOptions) *callOptions {
	return &callOptions{headers: call.headers, timeout: call.timeout}
}

// askAbout sends a request whose only parameter is the task, and returns its raw result.
func askAbout[R any](
	ctx context.Context, s *session, op *operation[TaskRequestParams, R], taskID string, call *callOptions,
) (json.RawMessage, *Error) {
	a, err := prepare(op, TaskRequestParams{TaskID: taskID}, followUp(call))
	if err != nil {
		return nil, err
	}
	return s.exchange(ctx, &op.operationInfo, a)
}

func (rt *runtime) getTask(ctx context.Context, taskID string, call *callOptions) (*DetailedTask, *Error) {
	var raw json.RawMessage
	var err *Error
	if rt.server.Load().Era == EraModern {
		raw, err = askAbout(ctx, rt.session, opPollTask, taskID, call)
	} else {
		raw, err = askAbout(ctx, rt.session, opPollLegacyTask, taskID, call)
		raw = fromLegacyTask(raw)
	}
	if err != nil {
		return nil, err
	}
	return decodeAs(opPollTask.method, raw, readDetailedTask)
}

// awaitOwnTask waits for the task of a call. If the caller gives up, nobody else has its id, so it is cancelled.
func (rt *runtime) awaitOwnTask(ctx context.Context, task *Task, call *callOptions) (*CallToolResult, *Error) {
	seed := &DetailedTask{Status: task.Status, StatusMessage: task.StatusMessage, PollIntervalMs: task.PollIntervalMs}
	result, err := rt.waitForTask(ctx, task.TaskID, seed, call)
	if err != nil && ctx.Err() != nil {
		a, _ := prepare(opCancelTask, TaskRequestParams{TaskID: task.TaskID}, followUp(call))
		rt.sendAndForget(&opCancelTask.operationInfo, a)
	}
	return result, err
}

// waitForTask takes as its seed the state that came with the task's creation, or nil.
func (rt *runtime) waitForTask(
	ctx context.Context, taskID string, seed *DetailedTask, call *callOptions,
) (result *CallToolResult, err *Error) {
	w := &taskWatch{taskID: taskID, call: followUp(call), changed: make(chan struct{}, 1), answered: map[string]bool{}}
	rt.watches.Store(w, true)
	defer rt.watches.Delete(w)
	ctx, stopListening := context.WithCancel(ctx)
	defer stopListening()

	if seed != nil {
		result, err = rt.stepTask(ctx, w, seed, false)
	}
	for result == nil && err == nil {
		select {
		case <-w.changed:
		default:
		}
		var task *DetailedTask
		if task, err = rt.getTask(ctx, taskID, call); err == nil {
			result, err = rt.stepTask(ctx, w, task, true)
		}
	}
	if err != nil {
		// The error may be shared with other calls, so the id goes on a copy.
		err = pointerTo(*err)
		err.TaskID = taskID
	}
	return result, err
}

// stepTask returns neither a result nor an error when it is time to poll again.
func (rt *runtime) stepTask(ctx context.Context, w *taskWatch, task *DetailedTask, polled bool) (*CallToolResult, *Error) {
	maps.DeleteFunc(task.InputRequests, func(key string, _ InputRequest) bool { return w.answered[key] })
	method, modern := opPollTask.method, rt.server.Load().Era == EraModern
	phase := classifyTaskPhase(string(task.Status))
	switch decideTask(taskFacts{phase: phase, modern: modern, polled: polled, unanswered: len(task.InputRequests) > 0}) {
	case taskActionFetchResult:
		return rt.fetchLegacyResult(ctx, w)
	case taskActionReturnResult:
		if task.Result == nil {
			return nil, errMalformed(method, textNoTaskResult())
		}
		return decodeAs(method, task.Result, readCallToolResult)
	case taskActionRaise:
		cause := cmp.Or(task.Error, &RPCError{Message: task.GetStatusMessage()})
		cause.Message = string(rt.session.rpc.withoutSecrets([]byte(cause.Message), w.call))
		if cause.Data != nil {
			cause.Data = rt.session.rpc.withoutSecrets(cause.Data, w.call)
		}
		err := errTaskFailed(w.taskID, string(task.Status), cause.Message)
		err.RPC = task.Error
		return nil, err
	case taskActionAnswerAndUpdate:
		return nil, rt.answerTask(ctx, w, task.InputRequests)
	case taskActionWaitThenPoll:
		if modern {
			// Notifications only hasten the next poll, so any failure is ignored. The acknowledgment counts as one,
			// since the task may have changed before the stream opened.
			wanted := SubscriptionFilter{TaskIDs: []string{w.taskID}}
			w.listen.Do(func() { go rt.listen(ctx, wanted, w.call, func(SubscriptionFilter) { w.wake() }) })
		}
		interval := rt.options.PollInterval
		if task.PollIntervalMs != nil {
			interval = millis(*task.PollIntervalMs)
		}
		return nil, rt.pause(ctx, method, max(interval, minPollInterval), w.changed)
	default:
		return nil, nil
	}
}

func (rt *runtime) answerTask(ctx context.Context, w *taskWatch, requests map[string]InputRequest) *Error {
	answers, err := rt.answerAll(ctx, opPollTask.method, requests)
	if err != nil {
		return err
	}
	for key := range answers {
		w.answered[key] = true
	}
	a, err := prepare(opProvideTaskInput, UpdateTaskRequestParams{TaskID: w.taskID, InputResponses: answers}, w.call)
	if err == nil {
		_, err = rt.exchange(ctx, &opProvideTaskInput.operationInfo, a)
	}
	return err
}

func (rt *runtime) fetchLegacyResult(ctx context.Context, w *taskWatch) (*CallToolResult, *Error) {
	raw, err := askAbout(ctx, rt.session, opFetchLegacyTaskResult, w.taskID, w.call)
	if err != nil && err.Kind == ErrRPC {
		err = errTaskFailed(w.taskID, string(TaskStatusFailed), err.Message).causedBy(err)
	}
	if err != nil {
		return nil, err
	}
	return decodeAs(opFetchLegacyTaskResult.method, raw, readCallToolResult)
}

func (rt *runtime) onTaskChanged(params json.RawMessage) {
	taskID, _ := decode(params, func(d *decoder) string { return d.tag("taskId") })
	for key := range rt.watches.Range {
		if w := key.(*taskWatch); w.taskID == taskID {
			w.wake()
		}
	}
}

// millis turns a server's milliseconds into a duration, without overflowing.
func millis(count int64) time.Duration {
	const century = int64(100 * 365 * 24 * time.Hour / time.Millisecond)
	return time.Duration(max(min(count, century), 0)) * time.Millisecond
}
