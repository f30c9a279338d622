from measure import ARGS, CALLS, IS_HTTP, TARGET, TEXT, WARM_UP_CALLS, check, measured

from sextet import Command, blocking


def repeat(client: blocking.Client, calls: int) -> None:
    for _ in range(calls):
        check(client.call_tool("echo", {"text": TEXT}).content[0])


with blocking.connect(TARGET if IS_HTTP else Command(TARGET, ARGS)) as connected:
    repeat(connected, WARM_UP_CALLS)
    with measured():
        repeat(connected, CALLS)
