# python examples/quickstart.py http://127.0.0.1:3000/mcp
import asyncio
import sys

import sextet
from sextet.types import Progress, TextContent, TextResourceContents


def show(report: Progress) -> None:
    print(f"progress: {report.progress:g}")


async def main(url: str) -> None:
    async with sextet.connect(url) as mcp:
        print("era:", mcp.get_era())
        async for tool in mcp.tools():
            print("tool:", tool.name)

        result = await mcp.call_tool("count", {"to": 2}, on_progress=show)
        for block in result.content:
            if isinstance(block, TextContent):
                print("result:", block.text)

        note = await mcp.read_resource(sextet.expand_template("note:///{name}", {"name": "to do"}))
        for part in note.contents:
            if isinstance(part, TextResourceContents):
                print("resource:", part.text)


asyncio.run(main(sys.argv[1]))
