import sys
import threading

import msgspec
import orders
from orders import Order, client_options, endpoint, perform_offline, report, report_error, start_call

from sextet import blocking

clients: dict[int, blocking.Client] = {}
tokens: dict[int, blocking.CancelToken] = {}


def handler(client: int, event: str) -> object:
    def answer(params: object) -> object:
        answers: list[Order] = []
        # The event also wakes this thread for the runner's answer.
        over = blocking.abandoned()

        def on_answer(order: Order) -> None:
            answers.append(order)
            over.set()

        orders.ask(client, event, params, on_answer)
        over.wait()
        if answers:
            return orders.answer_of(answers[0])
        report({"event": "onAbandoned", "client": client, "value": event})
        return None

    return answer


def perform(order: Order) -> object:
    match order["op"]:
        case "connect":
            clients[order["client"]] = blocking.connect(endpoint(order), **client_options(order, handler))
        case "call":
            outcome, is_iterator = start_call(clients[order["client"]], order, cancel=tokens[order["id"]])
            return list(outcome) if is_iterator else outcome
        case "cancel":
            if token := tokens.get(order["target"]):
                token.cancel()
        case "close":
            clients[order["client"]].close()
        case _:
            return perform_offline(order)
    return None


def handle(order: Order) -> None:
    try:
        report({"id": order["id"], "result": perform(order)})
    except Exception as error:
        report_error(order, error)
    finally:
        del tokens[order["id"]]


for line in sys.stdin.buffer:
    received = msgspec.json.decode(line)
    if orders.perform_in_order(received):
        continue
    tokens[received["id"]] = blocking.CancelToken()
    threading.Thread(target=handle, args=(received,)).start()
for client in list(clients.values()):
    client.close()
