"""Who may talk to the app: only its own page, in a browser that has been given the token."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_NEEDS_TOKEN = "Open aurocs at the whole address that it printed when it started. That address ends in a token."
_FROM_ELSEWHERE = "aurocs answers only its own page, at the address that it printed when it started."


class Guard:
    """Stands before every route."""

    def __init__(self, application: ASGIApp, port: int) -> None:
        self._application = application
        self._port = port
        # Any other name is a web site that has pointed its own at this computer. Browsers leave out port 80.
        self._hosts = {name + ("" if port == 80 else f":{port}") for name in (HOST, "localhost")}
        self._cookie = f"aurocs-{port}"  # cookies know no ports, and two apps may run at once
        self._token = secrets.token_urlsafe(32)
        self._ticket: str | None = None

    @property
    def address(self) -> str:
        return self._address_with(self._token)

    def address_for_one_visit(self) -> str:
        """For a browser's command line, which the computer's other users can read."""
        self._ticket = secrets.token_urlsafe(32)
        return self._address_with(self._ticket)

    def _address_with(self, token: str) -> str:
        return f"http://{HOST}:{self._port}/?token={token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, headers = Request(scope), dict(_HEADERS)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        answer = self._application
        if not self._is_addressed_here(request):
            answer = PlainTextResponse(_FROM_ELSEWHERE, 403)
        elif self._takes_token(request.query_params.get("token")):
            headers["Set-Cookie"] = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
        elif not _is_same(request.cookies.get(self._cookie), self._token):
            answer = PlainTextResponse(_NEEDS_TOKEN, 403)
        elif request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            answer = PlainTextResponse(_FROM_ELSEWHERE, 403)  # a page on another port gets the cookie sent too
        await answer(scope, receive, send_with_headers)

    def _is_addressed_here(self, request: Request) -> bool:
        host = request.headers.get("host")
        return host in self._hosts and request.headers.get("origin") in (None, f"http://{host}")

    def _takes_token(self, token: str | None) -> bool:
        if _is_same(token, self._ticket):
            self._ticket = None
            return True
        return _is_same(token, self._token)


def _is_same(given: str | None, secret: str | None) -> bool:
    return given is not None and secret is not None and secrets.compare_digest(given.encode(), secret.encode())
