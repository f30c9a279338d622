"""The part that every contestant shares. docs/benchmark.md describes the arguments and the output."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

ERA, _warm_up_calls, _calls, TEXT, TARGET, *ARGS = sys.argv[1:]
WARM_UP_CALLS, CALLS = int(_warm_up_calls), int(_calls)
IS_HTTP = TARGET.startswith("http:")


def check(block: object) -> None:
    if getattr(block, "text", None) != TEXT:
        sys.exit("wrong result")


@contextmanager
def measured() -> Iterator[None]:
    start_cpu, start = time.process_time(), time.perf_counter()
    yield
    print(json.dumps({"cpuSeconds": time.process_time() - start_cpu, "wallSeconds": time.perf_counter() - start}))
