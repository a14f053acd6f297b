"""A server on loopback whose reply never ends, and never falls silent."""

from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Event, Thread

OK = b"HTTP/1.1 200 OK\r\n"
# The scheme, what it sends first, and what it then sends again and again.
DRIPS = {
    "handshake": ("https", b"\x16\x03\x03\x3f\xff", b"\0"),  # the start of a long TLS record
    "interim replies": ("http", b"", b"HTTP/1.1 102 Processing\r\n\r\n"),
    "headers": ("http", OK + b"Server: ", b"x"),
    "body": ("http", OK + b"Content-Length: 1000000\r\n\r\n", b" "),
    "chunks": ("http", OK + b"Transfer-Encoding: chunked\r\n\r\n", b"1\r\n \r\n"),
}


@contextmanager
def dripping_server(drip, every_s=0.02):
    """Yields its address."""
    scheme, start, drop = DRIPS[drip]
    closed = Event()

    class Handler(BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.request.recv(65536)
                self.request.sendall(start)
                while not closed.wait(every_s):
                    self.request.sendall(drop)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{scheme}://127.0.0.1:{server.server_address[1]}"
        finally:
            closed.set()
            server.shutdown()
