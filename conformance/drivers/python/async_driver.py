import asyncio
import inspect
import sys

import msgspec
import orders
from orders import Order, client_options, endpoint, perform_offline, report, report_error, start_call

import sextet

clients: dict[int, sextet.Client] = {}
running: dict[int, asyncio.Task[None]] = {}


def handler(client: int, event: str) -> object:
    async def answer(params: object) -> object:
        answers: asyncio.Queue[Order] = asyncio.Queue()
        orders.ask(client, event, params, answers.put_nowait)
        try:
            return orders.answer_of(await answers.get())
        except asyncio.CancelledError:
            report({"event": "onAbandoned", "client": client, "value": event})
            raise

    return answer


async def perform(order: Order) -> object:
    match order["op"]:
        case "connect":
            clients[order["client"]] = await sextet.connect(endpoint(order), **client_options(order, handler))
        case "call":
            outcome, is_iterator = start_call(clients[order["client"]], order)
            if is_iterator:
                return [item async for item in outcome]
            return await outcome if inspect.isawaitable(outcome) else outcome
        case "cancel":
            if task := running.get(order["target"]):
                task.cancel()
        case "close":
            await clients[order["client"]].close()
        case _:
            return perform_offline(order)
    return None


async def handle(order: Order) -> None:
    try:
        report({"id": order["id"], "result": await perform(order)})
    except asyncio.CancelledError as cancelled:
        error = sextet.McpError(sextet.ErrorKind.CANCELLED, "The task was cancelled.")
        error.task_id = getattr(cancelled, "task_id", None)
        report_error(order, error)
    except Exception as error:
        report_error(order, error)
    finally:
        del running[order["id"]]


async def main() -> None:
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        order = msgspec.json.decode(line)
        if not orders.perform_in_order(order):
            running[order["id"]] = asyncio.create_task(handle(order))
    await asyncio.gather(*(client.close() for client in clients.values()))
    await asyncio.sleep(0)
    leftover = asyncio.all_tasks() - {asyncio.current_task(), *running.values()}
    if leftover:
        sys.exit(f"tasks outlived their clients: {leftover}")


asyncio.run(main())
