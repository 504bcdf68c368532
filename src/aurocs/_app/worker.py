"""A worker process: it takes tasks from the server one at a time, and reports their progress and their answers."""

import gc
import os
import queue
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NoReturn

from aurocs._app.tasks import Task, Workbench
from aurocs._app.workers import DONE, STOP, event
from aurocs._base import progress
from aurocs._base.errors import is_lack_of_memory

_SECONDS_BETWEEN_REPORTS = 0.25
_SECONDS_TO_KEEP_A_RESULT = 900
_OUT_OF_MEMORY = "The data does not fit in memory. Try again with fewer rows or scores."


class _Channel:
    """The pipes to the server. They get descriptors of their own, so that no library can read or print into them."""

    def __init__(self) -> None:
        self._incoming: BinaryIO = os.fdopen(os.dup(0), "rb")
        self._outgoing: BinaryIO = os.fdopen(os.dup(1), "wb")
        os.dup2(nowhere := os.open(os.devnull, os.O_RDWR), 0)
        os.dup2(nowhere, 1)
        self.tasks: queue.Queue[bytes] = queue.Queue()
        self.is_wanted = False  # whether anybody waits for the present task

    def listen(self, folder: str) -> NoReturn:
        for line in self._incoming:
            self.is_wanted = line != STOP
            if self.is_wanted:
                self.tasks.put(line)
        # The server was killed, and could not remove the uploads.
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)

    def send(self, line: bytes) -> None:
        self._outgoing.write(line)
        self._outgoing.flush()


def main(folder: str) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends it to every process of the console
    os.chdir(tempfile.gettempdir())  # its own empty folder, where the name of an output meets no file of the user's
    channel, workbench = _Channel(), Workbench()
    threading.Thread(target=channel.listen, args=[folder], daemon=True).start()
    channel.send(DONE)
    for _ in workbench.warm_up():
        if not channel.tasks.empty():
            break
    while True:
        try:
            line = channel.tasks.get(timeout=_SECONDS_TO_KEEP_A_RESULT)
        except queue.Empty:
            workbench.forget()
        else:
            with _reporting_progress(channel):
                _carry_out(Task.model_validate_json(line), workbench, channel)
            channel.send(DONE)
        gc.collect()  # figures are cycles, and large


def _carry_out(task: Task, workbench: Workbench, channel: _Channel) -> None:
    try:
        for answer in workbench.answers(task):
            if not channel.is_wanted:
                return
            channel.send(answer)
    except Exception as error:
        text = _OUT_OF_MEMORY
        if not is_lack_of_memory(error):
            traceback.print_exc()
            text = f"aurocs itself failed, with {type(error).__name__}. The window that started it has the details."
        channel.send(event("problem", text=text, can_retry=True))


@contextmanager
def _reporting_progress(channel: _Channel) -> Iterator[None]:
    has_ended = threading.Event()

    def report(shown: progress.Progress) -> None:
        while not has_ended.wait(_SECONDS_BETWEEN_REPORTS):
            share_done = shown.share_done  # read once, since the work changes it
            channel.send(event("progress", stage=shown.stage, share=share_done and share_done()))

    with progress.following() as shown:
        reporter = threading.Thread(target=report, args=[shown], daemon=True)
        reporter.start()
        try:
            yield
        finally:
            has_ended.set()
            reporter.join()


if __name__ == "__main__":
    main(sys.argv[1])
