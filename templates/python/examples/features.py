# python examples/features.py http://127.0.0.1:3000/mcp
import asyncio
import json
import sys
from typing import Self

import aiohttp

import sextet
from sextet import types


def text(result: types.CallToolResult) -> str:
    return "".join(block.text for block in result.content if isinstance(block, types.TextContent))


async def ask_user(form: types.ElicitRequestFormParams) -> types.ElicitResult:
    return types.ElicitResult(action="accept", content={"name": "Ada"})


async def input_and_tasks(url: str) -> None:
    # The same handlers answer in both eras, also from inside a task.
    async with sextet.connect(
        url,
        roots=[types.Root(uri="file:///project")],
        elicitation=ask_user,
        url_elicitation=lambda page: types.ElicitResult(action="decline"),
    ) as mcp:
        print("form:", text(await mcp.call_tool("welcome")))
        print("page:", text(await mcp.call_tool("visit")))
        print("root:", (await mcp.call_tool("roots")).structured_content["roots"][0]["uri"])

        # call_tool waits for a task. With start_tool you keep its id, and any client can wait.
        print("task:", text(await mcp.call_tool("reindex", {"questions": 1})))
        start = await mcp.start_tool("reindex")
    async with sextet.connect(url) as later:
        if start.task:
            print("picked up:", text(await later.wait_for_task(start.task.task_id)))


async def subscriptions_over_websocket(url: str) -> None:
    updates: asyncio.Queue[types.ResourceUpdatedNotificationParams] = asyncio.Queue()
    async with sextet.connect(url.replace("http", "ws"), on_resource_updated=updates.put) as mcp:
        await mcp.subscribe("memo:///welcome")
        await mcp.call_tool("touch", {"what": "memo:///welcome"})
        print("updated:", (await updates.get()).uri)


async def http_settings(url: str) -> None:
    # Without a session of your own, `proxy`, `ca_file` and `cert_file` go here.
    async with (
        aiohttp.ClientSession() as session,
        sextet.connect(url, http_client=session, headers={"x-team": "red"}, read_cache=True) as mcp,
    ):
        memo = await mcp.read_resource("memo:///welcome", refresh=True, headers={"x-trace": "1"})
        print("read:", sextet.dump(memo)["contents"][0]["text"])
        try:
            await mcp.request("example/unknown", {"n": 1})
        except sextet.McpError as error:
            print("refused:", error.kind, error.code)


class InMemory:
    """A transport of your own. This one is a server that can only describe itself."""

    def open(self, sink: sextet.ChannelSink) -> Self:
        self.sink = sink
        return self

    def send(self, message: str) -> None:
        result = {"supportedVersions": ["2026-07-28"], "capabilities": {}}
        self.sink.message(json.dumps({"jsonrpc": "2.0", "id": json.loads(message)["id"], "result": result}))

    def close(self) -> None:
        pass


async def main(url: str) -> None:
    await input_and_tasks(url)
    await subscriptions_over_websocket(url)
    await http_settings(url)
    async with sextet.connect(InMemory()) as mcp:
        print("own transport:", mcp.get_era())


asyncio.run(main(sys.argv[1]))
