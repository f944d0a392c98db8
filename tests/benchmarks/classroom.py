"""30 real kernels run chapter 00's lab at once, and each moves a slider every two seconds.

A move is the message that a browser would send. It ends when the finished picture comes back.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import Iterator

import numpy as np
import psutil
from jupyter_client import AsyncKernelManager

from tests.benchmarks.harness import Row
from tests.browser.server import jupyter_server

LEARNERS, MOVES, PAUSE = 30, 15, 2.0
LAB = """
import coolant
lab = coolant.lab(test_report=False)
print(*(w.model_id for w in (lab.screen, lab.problem, lab.hidden, lab.seed, lab.epochs)))
print(list(lab.epochs.get_state()["_options_labels"]).index("20,000"))
"""


class Learner:
    def __init__(self, number: int) -> None:
        self.luck, self.errors = random.Random(number), 0
        self.kernel = AsyncKernelManager()

    async def arrive(self, folder: str) -> None:
        await self.kernel.start_kernel(cwd=folder, extra_arguments=["--log-level=ERROR"])
        self.client, printed = self.kernel.client(), []
        self.client.start_channels()
        await self.client.wait_for_ready(timeout=300)
        await self.client.execute_interactive(
            LAB, output_hook=lambda message: printed.append(message["content"].get("text", ""))
        )
        *widgets, self.long_run = "".join(printed).split()
        self.screen, self.problem, self.hidden, self.seed, self.epochs = widgets
        self.process = psutil.Process(self.kernel.provisioner.pid)

    async def move(self, slider: str, index: int) -> float:
        data = {"method": "update", "state": {"index": index}, "buffer_paths": []}
        message = self.client.session.msg("comm_msg", {"comm_id": slider, "data": data})
        start = time.perf_counter()
        self.client.shell_channel.send(message)
        while True:
            reply = await self.client.get_iopub_msg(timeout=120)
            widget = reply["content"].get("comm_id")
            html = reply["content"].get("data", {}).get("state", {}).get("value")
            if reply["msg_type"] in ("error", "stream") or (widget == self.problem and html):
                self.errors += 1
            if widget == self.screen and "linear regression, whose" in html:
                return time.perf_counter() - start

    async def explore(self) -> list[float]:
        """Move H and the seed in turn, always to a new value, on a clock of one's own."""
        times, due = [], time.perf_counter() + self.luck.uniform(0, PAUSE)
        places = self.luck.sample(range(6, 32), MOVES)
        for turn, place in enumerate(places):
            await asyncio.sleep(due + turn * PAUSE - time.perf_counter())
            times.append(await self.move(self.seed if turn % 2 else self.hidden, place))
        return times

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])


async def lesson(folder: str) -> list[Row]:
    learners = [Learner(number) for number in range(LEARNERS)]
    try:
        start = time.perf_counter()
        await asyncio.gather(*(learner.arrive(folder) for learner in learners))
        arrival = time.perf_counter() - start
        cpu = -sum(learner.cpu_seconds() for learner in learners)
        times = np.concatenate(await asyncio.gather(*(one.explore() for one in learners)))
        cpu += sum(learner.cpu_seconds() for learner in learners)
        await asyncio.gather(*(one.move(one.hidden, 5) for one in learners))
        long = await asyncio.gather(*(one.move(one.epochs, int(one.long_run)) for one in learners))
        memory = max(learner.process.memory_info().rss for learner in learners) / 1e6
    finally:
        for learner in learners:
            if learner.kernel.has_kernel:
                await learner.kernel.shutdown_kernel(now=True)
    return [
        Row(f"{LEARNERS} kernels start and show the lab, all at once", arrival),
        Row(f"slider to picture, median of {len(times)} moves", float(np.median(times))),
        Row("the same, 95th percentile", float(np.percentile(times, 95)), "s", "limit", 1.0, 1),
        Row("processor time for one move", cpu / len(times)),
        Row("all ask for 20,000 epochs at the same instant, slowest", max(long)),
        Row("errors", sum(learner.errors for learner in learners), ""),
        Row("memory of the largest kernel", memory, "MB", "limit", 200, 1),
    ]


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from asyncio.run(lesson(folder))
    with jupyter_server():
        newest = max(psutil.Process().children(), key=psutil.Process.create_time)
        yield Row("memory of one JupyterLab server", newest.memory_info().rss / 1e6, "MB")
