package sextet

import (
	"context"
	"encoding/json"
)

// answer is what ended a call's rounds. Its result is nil if the call became a task.
type answer[R any] struct {
	result    *R
	raw       json.RawMessage
	hadRounds bool
}

// converse sends a request, and sends it again with answers for as long as the server asks for input.
func converse[P, R any](ctx context.Context, s *session, op *operation[P, R], a attempt) (answer[R], *Error) {
	first := a.params
	for rounds := 0; ; rounds++ {
		raw, err := s.exchange(ctx, &op.operationInfo, a)
		if err != nil {
			return answer[R]{}, err
		}
		result, action, err := readResult(op, raw, s.callbacks)
		if err != nil || action != resultActionNextRound {
			return answer[R]{result, raw, rounds > 0}, err
		}
		if a.params, err = s.nextRound(ctx, op.method, first, raw, rounds); err != nil {
			return answer[R]{}, err
		}
	}
}

// nextRound returns the params of the next request.
func (s *session) nextRound(ctx context.Context, method string, first, raw []byte, rounds int) ([]byte, *Error) {
	asked, err := decodeAs(method, raw, readInputRequiredResult)
	if err != nil {
		return nil, err
	}
	members := membersOf(first)
	if asked.RequestState != nil {
		// As the server wrote it, so that it goes back exactly.
		members["requestState"] = memberAt(raw, "requestState")
	}
	switch decideRound(roundFacts{
		hasRequests: len(asked.InputRequests) > 0,
		hasState:    asked.RequestState != nil,
		roundsLeft:  rounds < s.options.MaxInputRounds,
	}) {
	case roundActionFailMalformed:
		err = errMalformed(method, textNothingAsked())
	case roundActionFailLimit:
		err = errTooManyRounds(method, int64(s.options.MaxInputRounds))
	case roundActionWaitAndResend:
		err = s.pause(ctx, method, s.options.RetryDelay, nil)
	case roundActionAnswerAndResend:
		var answers map[string]InputResponse
		answers, err = s.answerAll(ctx, method, asked.InputRequests)
		members["inputResponses"], _ = marshal(answers, func(e *encoder, all map[string]InputResponse) {
			writeMap(e, all, writeVariant)
		})
	}
	return objectOf(members), err
}

// answerAll runs the user's handlers. Cancelling or closing ends the wait at once, and their context.
func (s *session) answerAll(
	ctx context.Context, method string, requests map[string]InputRequest,
) (map[string]InputResponse, *Error) {
	wanted, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.lifetime, cancel)()
	answers, err := s.input.answerAll(wanted, requests)
	switch {
	case s.lifetime.Err() != nil:
		return nil, errClientClosed()
	case ctx.Err() != nil:
		return nil, interruption(ctx, method)
	default:
		return answers, err
	}
}
