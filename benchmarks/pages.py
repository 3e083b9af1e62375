"""The server's time for each page: for its first visitor since the start, and for the next."""

import asyncio
from collections.abc import Iterator
from functools import partial

from benchmarks import servers
from benchmarks.figures import Figure, Scale
from benchmarks.student import arriving
from benchmarks.timing import in_turn
from perceptron_lab.course import PAGES

# A lesson's data has one size. The lab's is a student's to choose.
_LARGER = ["lab?data=noisy&n=200&max_updates=2000", "lab?data=noisy&n=2000&max_updates=20000"]


def measure(scale: Scale) -> Iterator[Figure]:
    async def visit(link: str) -> float:
        async with arriving(lab) as student:
            wait = await student.open(link)
            student.check()
            return wait

    def wait_for(link: str) -> float:
        return asyncio.run(visit(link))

    with servers.lab() as lab:
        for link in scale([*sorted(PAGES.values()), *_LARGER], [""]):
            yield Figure(f"/{link}, first", wait_for(link))
            yield Figure("    again", in_turn(scale(5, 1), partial(wait_for, link))[0])
