"""The worker processes, as the server sees them. A task goes in as a line of JSON, and its events come out as lines."""

import asyncio
import json
import os
import shutil
import signal
import sys
import tempfile
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DONE = b"done\n"  # from a worker: it is free for a task
STOP = b"stop\n"  # to a worker: nobody waits for the rest of its task

_FEWEST = 2  # so that a warm one is at hand while another is stopping
_MOST = 4
_SECONDS_TO_STOP = 1.5  # short work gets to end, since a new worker takes longer to start
_LONGEST_LINE = 2**28


def event(kind: str, **content: object) -> bytes:
    return json.dumps({"kind": kind, **content}, allow_nan=False).encode() + b"\n"


_DIED = event(
    "problem",
    text="The work stopped before it had ended, most likely for lack of memory. Try again with fewer rows or scores.",
    can_retry=True,
)
_STOPPED = event("problem", text="aurocs has been stopped. Start it again, and open the address that it prints.")


@dataclass(eq=False)
class _Worker:
    process: Process
    scratch: str
    has_started: bool = False

    async def send(self, line: bytes) -> None:
        assert self.process.stdin is not None
        with suppress(ConnectionError):  # it has died, which the next read tells
            self.process.stdin.write(line)
            await self.process.stdin.drain()

    async def read(self) -> bytes:
        """Nothing, once it has died."""
        assert self.process.stdout is not None
        line = await self.process.stdout.readline()
        return line if line.endswith(b"\n") else b""

    async def becomes_free(self) -> bool:
        while (line := await self.read()) not in (DONE, b""):
            pass
        return line == DONE

    async def end(self) -> None:
        if self.process.returncode is None:
            # Not by `kill`, which would reap one that has just died, behind asyncio's back.
            with suppress(OSError):
                os.kill(self.process.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        await self.process.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)


class Workers:
    """Each task has a worker to itself, so no tab disturbs another. Past the most workers, a task waits its turn."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._count = 0  # with those that are starting
        self._all: set[_Worker] = set()
        self._free: asyncio.LifoQueue[_Worker | OSError] = asyncio.LifoQueue()  # the last used still has its result
        self._waiting = 0
        self._chores: set[asyncio.Task[None]] = set()
        self._is_running = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._is_running = True
        self._top_up()
        try:
            yield
        finally:
            self._is_running = False
            for chore in self._chores:
                chore.cancel()
            await asyncio.gather(*(worker.end() for worker in self._all))

    async def run(self, task: bytes, emit: Callable[[bytes], Awaitable[None]]) -> None:
        """To cancel the work, cancel this."""
        if isinstance(worker := await self._take(), OSError):
            await emit(event("problem", text=f"The work could not be started: {worker.strerror}.", can_retry=True))
            return
        line = b""
        try:
            await worker.send(task + b"\n")
            while (line := await worker.read()) not in (DONE, b""):
                await emit(line)
            if not line:
                await emit(_DIED if self._is_running else _STOPPED)
        finally:
            if line == DONE:
                self._free.put_nowait(worker)
            else:
                self._do(self._stop(worker))

    async def _take(self) -> _Worker | OSError:
        self._waiting += 1
        try:
            self._top_up()
            while isinstance(worker := await self._free.get(), _Worker):
                if not worker.has_started or worker.process.returncode is None:
                    return worker
                self._do(self._replace(worker))
            self._count -= 1
            return worker
        finally:
            self._waiting -= 1
            if self._waiting:  # a worker that could not be started has left its place to them
                self._top_up()

    def _top_up(self) -> None:
        starting = self._count - sum(worker.has_started for worker in self._all)
        lacking = max(_FEWEST - self._count, self._waiting - self._free.qsize() - starting)
        for _ in range(min(lacking, _MOST - self._count)):
            self._count += 1
            self._do(self._start())

    async def _start(self) -> None:
        try:
            worker = await self._new_worker()
        except OSError as error:  # such as a full disk
            self._free.put_nowait(error)
            return
        self._all.add(worker)
        worker.has_started = await worker.becomes_free()
        self._free.put_nowait(worker)  # even one that could not start, so that a task gets a message and does not wait

    async def _new_worker(self) -> _Worker:
        scratch = tempfile.mkdtemp(dir=self._folder)  # so that what it leaves there can go, however it ends
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "aurocs._app.worker", self._folder),
            stdin=PIPE,
            stdout=PIPE,
            env=os.environ | {"TMPDIR": scratch},
            start_new_session=True,  # Ctrl-C is for the server alone
            limit=_LONGEST_LINE,
        )
        return _Worker(process, scratch)

    async def _stop(self, worker: _Worker) -> None:
        await worker.send(STOP)
        with suppress(TimeoutError):
            if await asyncio.wait_for(worker.becomes_free(), _SECONDS_TO_STOP):
                self._free.put_nowait(worker)
                return
        await self._replace(worker)

    async def _replace(self, worker: _Worker) -> None:
        await worker.end()
        self._all.remove(worker)
        self._count -= 1
        self._top_up()

    def _do(self, chore: Coroutine[Any, Any, None]) -> None:
        if not self._is_running:
            chore.close()
            return
        task = asyncio.create_task(chore)
        self._chores.add(task)
        task.add_done_callback(self._chores.discard)
