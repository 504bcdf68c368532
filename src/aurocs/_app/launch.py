"""Starting the server, and leaving nothing behind when it ends."""

import asyncio
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn

from aurocs._app.files import Files
from aurocs._app.guard import HOST, Guard
from aurocs._app.routes import Routes
from aurocs._app.workers import Workers
from aurocs._base.errors import InputError
from aurocs._jobs.contents import existing_files


def serve(file: str | None, port: int, *, opens_browser: bool, announce: Callable[[str], None]) -> None:
    """Until a signal ends it. With port 0, the system picks a free one."""
    first_files = [] if file is None else existing_files(file)
    with _listening(port) as listener, tempfile.TemporaryDirectory(prefix="aurocs-app-") as folder:
        workers = Workers(Path(folder))
        routes = Routes(Files(Path(folder), first_files), workers)
        guard = Guard(routes.application(), listener.getsockname()[1])
        announce(guard.address)
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[guard.address_for_one_visit()], daemon=True).start()
        asyncio.run(_Server(guard, workers).serve([listener]))


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"The port {port} cannot be used: {cause}. Give another, or leave --port out.") from None


class _Server(uvicorn.Server):
    def __init__(self, guard: Guard, workers: Workers) -> None:
        settings = uvicorn.Config(
            guard,
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            access_log=False,  # it would hold the token, and the names of files
            log_level="error",
            timeout_graceful_shutdown=1,
        )
        super().__init__(settings)
        self._workers = workers

    async def main_loop(self) -> None:
        """The workers end first, so that the requests that wait for them end too."""
        with self._ending_on_hang_up():
            async with self._workers.running():
                await super().main_loop()

    @contextmanager
    def _ending_on_hang_up(self) -> Iterator[None]:
        """As on Ctrl-C. An exception would not do, since uvicorn swallows one that is raised within a request."""
        if sys.platform == "win32" or (usual := signal.getsignal(signal.SIGHUP)) == signal.SIG_IGN:  # as under nohup
            yield
            return
        signal.signal(signal.SIGHUP, self.handle_exit)
        try:
            yield
        finally:
            signal.signal(signal.SIGHUP, usual)
