import asyncio
import signal
import threading

import pytest

from sextet import McpError
from sextet._portal import Portal


def test_an_interrupt_cancels_the_call_and_leaves_the_portal_usable():
    portal, cancelled = Portal(), threading.Event()

    async def interrupted():
        await asyncio.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        try:
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    # A job in the background may have SIGINT turned off.
    signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        portal.run("first", interrupted)
    assert cancelled.wait(10)
    assert portal.run("second", lambda: asyncio.sleep(0, "done")) == "done"

    portal.stop(None)
    with pytest.raises(McpError, match="closed"):
        portal.run("third", interrupted)
