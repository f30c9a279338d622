import asyncio

from sextet._callbacks import Callbacks
from sextet._generated.options import Settings


def run_jobs(jobs, limit):
    seen = []

    async def main():
        callbacks = Callbacks(Settings(max_queued_callbacks=limit, on_warning=seen.append))
        for job in jobs:
            callbacks.push(lambda job: seen.append(job()), job)
        assert seen == []
        await callbacks.close(5)

    asyncio.run(main())
    return seen


def test_a_full_queue_drops_the_newest_jobs_and_says_how_many():
    first, second, warning = run_jobs([lambda: 1, lambda: 2, lambda: 3, lambda: 4, lambda: 5], limit=2)
    assert (first, second) == (1, 2)
    assert warning.startswith("Dropped 3 ")


def test_a_job_that_raises_is_a_warning():
    assert run_jobs([lambda: 1 / 0, lambda: "next"], limit=5) == ["next", "A callback failed: division by zero"]
