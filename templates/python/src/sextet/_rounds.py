from dataclasses import dataclass
from typing import Generic

import msgspec

from ._call import Call
from ._generated import messages
from ._generated.decisions import decide_round
from ._operation import Operation, Params, R
from ._result import Interim, read_as, read_result
from ._session import Session
from .types import InputRequiredResult


@dataclass(slots=True)
class Answer(Generic[R]):
    """What ended a call's rounds: its result, or the task that it became."""

    outcome: R | Interim
    raw: msgspec.Raw
    had_rounds: bool


async def converse(
    session: Session, operation: Operation[R], params: Params, call: Call, repeatable: bool
) -> Answer[R]:
    """Sends a request, and sends it again with answers for as long as the server asks for input."""
    sent, rounds = params, 0
    while True:
        raw = await session.exchange(operation, sent, call, repeatable)
        outcome = read_result(operation, raw, session.callbacks)
        if not isinstance(outcome, Interim) or outcome.action != "nextRound":
            return Answer(outcome, raw, rounds > 0)
        sent = params | await _next_round(session, operation.method, outcome, rounds)
        rounds += 1


async def _next_round(session: Session, method: str, interim: Interim, rounds: int) -> Params:
    """The members that the next request adds to the first."""
    asked = read_as(method, InputRequiredResult, interim.value)
    requests, state = asked.input_requests or {}, asked.request_state
    limit = session.settings.max_input_rounds
    members: Params = {} if state is None else {"requestState": state}
    match decide_round(has_requests=bool(requests), has_state=state is not None, rounds_left=rounds < limit):
        case "failMalformed":
            raise messages.malformed(method, messages.nothing_asked())
        case "failLimit":
            raise messages.too_many_rounds(method, limit)
        case "waitAndResend":
            await session.pause(session.settings.retry_delay)
        case "answerAndResend":
            members["inputResponses"] = await session.answer_all(requests)
    return members
