"""What the page can ask of the server."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from aurocs._app import forms
from aurocs._app.entries import FieldError, entries_of_job_file, job_values
from aurocs._app.examples import EXAMPLES
from aurocs._app.files import MOST_UPLOAD_BYTES, TOO_LARGE, Files, TooLarge
from aurocs._app.spelling import FormSpelling
from aurocs._app.tasks import Task, Wish
from aurocs._app.workers import Workers, event
from aurocs._base.errors import InputError
from aurocs._documents import html

_MOST_FORM_BYTES = 2_000_000
_EVENTS = "application/x-ndjson"
# Named here, since Windows takes them from its registry, where other programs get them wrong.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Routes:
    def __init__(self, known_files: Files, workers: Workers) -> None:
        self._files = known_files
        self._workers = workers
        self._examples = [example.described(known_files.add(example.path)) for example in EXAMPLES]
        self._assets = {each.name: each.read_text("utf-8") for each in (files(__package__) / "static").iterdir()}
        self._assets |= {name: html.asset(name) for name in ("report.css", "explorer.js")}

    def application(self) -> Starlette:
        return Starlette(
            routes=[
                Route("/", self._asset),
                Route("/static/{name}", self._asset),
                Route("/api/start", self._start),
                Route("/api/files", self._upload, methods=["POST"]),
                Route("/api/job", self._load_job, methods=["POST"]),
                Route("/api/work", self._work, methods=["POST"]),
                Route("/downloads/{id}", self._download),
            ],
            exception_handlers={InputError: _refusal, ValidationError: _malformed, ClientDisconnect: _malformed},
        )

    async def _asset(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._assets:
            raise HTTPException(404)
        return Response(self._assets[name], media_type=_MEDIA_TYPES[PurePath(name).suffix])

    async def _start(self, _: Request) -> Response:
        return JSONResponse(
            {
                **forms.described(),
                "examples": self._examples,
                "files": [file.model_dump() for file in self._files.first],
                "upload_limit": {"bytes": MOST_UPLOAD_BYTES, "text": TOO_LARGE},
            }
        )

    async def _upload(self, request: Request) -> Response:
        if int(request.headers.get("content-length", 0)) > MOST_UPLOAD_BYTES:
            raise TooLarge(TOO_LARGE)
        asked = request.query_params
        file = await self._files.receive(asked.get("name", ""), request.stream(), asked.get("beside"))
        return JSONResponse(file.model_dump())

    async def _load_job(self, request: Request) -> Response:
        return JSONResponse(entries_of_job_file(await _body(request), request.query_params.get("name", "the job")))

    async def _work(self, request: Request) -> Response:
        wish = Wish.model_validate_json(await _body(request))
        form = forms.form_of(wish.command, wish.profession)
        try:
            values = job_values(form, wish.entries, self._files)
        except FieldError as error:
            return Response(
                event("problem", **FormSpelling(form).problem(error.message, error.field)), media_type=_EVENTS
            )
        download = self._files.new_download() if wish.task == "save" else None
        task = Task(wish=wish, values=values, download=download)
        return _Events(lambda emit: self._workers.run(task.model_dump_json().encode(), emit))

    async def _download(self, request: Request) -> Response:
        if (path := self._files.download(request.path_params["id"])) is None:
            raise HTTPException(404)
        return FileResponse(path, filename=path.name, media_type="application/octet-stream")


class _Events(Response):
    """A task's events as they come. The page cancels the task by closing the connection."""

    def __init__(self, work: Callable[[Callable[[bytes], Awaitable[None]]], Awaitable[None]]) -> None:
        self._work = work

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def emit(line: bytes) -> None:
            await send({"type": "http.response.body", "body": line, "more_body": True})

        await send({"type": "http.response.start", "status": 200, "headers": [(b"content-type", _EVENTS.encode())]})
        # The request has been read whole, so all that can still be received is its end.
        either: list[asyncio.Future[Any]] = [asyncio.ensure_future(each) for each in (self._work(emit), receive())]
        try:
            done, _ = await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for each in either:
                each.cancel()
        await send({"type": "http.response.body"})


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_FORM_BYTES:
            raise TooLarge(f"That has over {_MOST_FORM_BYTES:,} bytes, which no job has. Choose a job file.")
    return bytes(body)


async def _refusal(_: Request, error: Exception) -> Response:
    assert isinstance(error, InputError)
    return JSONResponse({"text": FormSpelling.without_form(error.message)}, 413 if isinstance(error, TooLarge) else 400)


async def _malformed(_: Request, __: Exception) -> Response:
    return JSONResponse({"text": "aurocs did not understand the page. Reload it."}, 400)
