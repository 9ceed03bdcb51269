"""Serves the desk to this computer alone. Its token is the first part of every address."""

import asyncio
import errno
import hmac
import json
import secrets
import socket
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import ValidationError, validate_call
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from autograder.desk.api import Desk
from autograder.desk.page import desk_page
from autograder.errors import UserError

HOST = "127.0.0.1"
PORTS_TRIED = 50
LARGEST_REQUEST = 20_000_000
# Saving has a thread of its own, so that a mark never waits for a notebook to be read or run.
_OWN_THREADS, _THE_REST = {name: ThreadPoolExecutor(1) for name in ("save", "prepare")}, ThreadPoolExecutor(1)


class _Handler(RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", "frame-ancestors 'none'")

    def prepare(self) -> None:
        request = self.request
        token = request.path.split("/")[1:2]
        is_ours = (
            request.host_name in (HOST, "localhost")  # Another name could be another site's, pointed here.
            and request.headers.get("Origin", "").removeprefix("http://") in ("", request.host)
            and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
            and hmac.compare_digest("".join(token).encode(), self.settings["token"].encode())
        )
        if not is_ours:
            raise HTTPError(403)
        if not self.path_args or self.path_args[0] not in self.settings["desks"]:
            raise HTTPError(404)

    def write_error(self, status_code: int, **details: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        if status_code >= 500:
            self.finish("The desk failed. The terminal in which it runs says why.")
        else:
            self.finish("Open the address that clinreg mark printed. It is a new one each time.")


class _Page(_Handler):
    def get(self, exercise_id: str) -> None:
        self.finish(desk_page(exercise_id, {"exercises": list(self.settings["desks"])}))


class _Request(_Handler):
    async def post(self, exercise_id: str, name: str) -> None:
        method = getattr(self.settings["desks"][exercise_id], name, None)
        if method is None:
            raise HTTPError(404)
        try:
            arguments = dict(json.loads(self.request.body))
        except (ValueError, TypeError, RecursionError):
            raise HTTPError(400) from None
        thread = _OWN_THREADS.get(name, _THE_REST)
        try:
            reply = await asyncio.wrap_future(thread.submit(validate_call(method), **arguments))
        except ValidationError as error:
            self.set_status(400)
            reply = f"The desk cannot take this: {error.errors()[0]['msg']}."
        except (UserError, OSError) as error:
            self.set_status(409)
            reply = str(error)
        self.set_header("Content-Type", "application/json")
        self.finish(json.dumps(reply))


async def serve(desks: Mapping[str, Desk], first: str, port: int, announce: Callable[[str], None]) -> None:
    """Serves until it is cancelled, as by Ctrl+C."""
    token = secrets.token_hex(24)
    routes: list[Any] = [(r"/\w+/([^/]+)/", _Page), (r"/\w+/([^/]+)/([a-z]+)", _Request)]
    application = Application(
        routes, desks=desks, token=token, default_handler_class=_Handler, log_function=lambda handler: None
    )
    server, sockets = HTTPServer(application, max_body_size=LARGEST_REQUEST), _listen(port)
    server.add_sockets(sockets)
    try:
        announce(f"http://{HOST}:{sockets[0].getsockname()[1]}/{token}/{first}/")
        await asyncio.Event().wait()
    finally:
        server.stop()
        await server.close_all_connections()


def _listen(first_port: int) -> list[socket.socket]:
    for port in range(first_port, min(first_port + PORTS_TRIED, 65536)):
        try:
            return bind_sockets(port, HOST)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
    raise UserError(f"No port from {first_port} on is free.", "Name another with --port.")
