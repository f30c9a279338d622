import asyncio

from measure import ARGS, CALLS, IS_HTTP, TARGET, TEXT, WARM_UP_CALLS, check, measured

import sextet


async def repeat(client: sextet.Client, calls: int) -> None:
    for _ in range(calls):
        check((await client.call_tool("echo", {"text": TEXT})).content[0])


async def main() -> None:
    async with sextet.connect(TARGET if IS_HTTP else sextet.Command(TARGET, ARGS)) as client:
        await repeat(client, WARM_UP_CALLS)
        with measured():
            await repeat(client, CALLS)


asyncio.run(main())
