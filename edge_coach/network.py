"""HTTP requests that end in time, and whose replies fit in memory.

httpx's own timeouts start again at each byte. Only a request that runs as a task can be cancelled at any
point, from the name's look-up to the last byte, so these run on an event loop in a thread of their own.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx
from anyio import move_on_after
from anyio.from_thread import BlockingPortal, start_blocking_portal

from edge_coach import __version__

# Uncompressed, so that the limit on a reply's size is one on memory too.
HEADERS = {"User-Agent": f"edge-coach/{__version__}", "Accept-Encoding": "identity"}

Progress = Callable[[int, int | None], None]  # the bytes received, and those expected


class NetworkError(Exception):
    """A request that got no whole reply."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes


@dataclass(frozen=True)
class Client:
    portal: BlockingPortal
    http: httpx.AsyncClient
    limit_s: float  # for each request, from start to end
    max_bytes: int  # of each reply

    def request(self, method: str, url: str, progress: Progress = lambda *_: None, **options: Any) -> Reply:
        """Makes a request with httpx's options. Raises `NetworkError` unless the whole reply comes."""
        try:
            reply: Reply = self.portal.call(self._request, method, url, progress, options)
        except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
            raise NetworkError(_reason(error)) from error
        return reply

    async def _request(self, method: str, url: str, progress: Progress, options: dict[str, Any]) -> Reply:
        body = bytearray()
        with move_on_after(self.limit_s):
            async with self.http.stream(method, url, **options) as response:
                expected = int(response.headers.get("Content-Length", 0)) or None
                async for chunk in response.aiter_raw():
                    body += chunk
                    if len(body) > self.max_bytes:
                        raise NetworkError(f"the reply is too large, at over {self.max_bytes // 10**6} MB")
                    progress(len(body), expected)
            return Reply(response.status_code, response.headers, bytes(body))
        raise NetworkError(f"no whole reply came within {self.limit_s:g} s")


def _reason(error: BaseException) -> str:
    """The system's own words, such as "Connection refused", which the event loop's errors hide."""
    cause: BaseException | None = error
    while cause := cause and (cause.__cause__ or cause.__context__):
        if isinstance(cause, OSError) and type(cause).__module__ == "builtins" and cause.errno:
            return os.strerror(cause.errno)
    return str(error) or type(error).__name__


@contextmanager
def open_client(limit_s: float, max_bytes: int, **options: Any) -> Iterator[Client]:
    """Yields a client with httpx's options, which keeps its connections until the block ends."""
    http = httpx.AsyncClient(headers=HEADERS, **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(http):
        yield Client(portal, http, limit_s, max_bytes)
