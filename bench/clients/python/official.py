import asyncio

from mcp import Client, StdioServerParameters, stdio_client
from measure import ARGS, CALLS, ERA, IS_HTTP, TARGET, TEXT, WARM_UP_CALLS, check, measured


async def repeat(client: Client, calls: int) -> None:
    for _ in range(calls):
        check((await client.call_tool("echo", {"text": TEXT})).content[0])


async def main() -> None:
    server = TARGET if IS_HTTP else stdio_client(StdioServerParameters(command=TARGET, args=ARGS))
    async with Client(server, mode="auto" if ERA == "modern" else "legacy") as client:
        await repeat(client, WARM_UP_CALLS)
        with measured():
            await repeat(client, CALLS)


asyncio.run(main())
