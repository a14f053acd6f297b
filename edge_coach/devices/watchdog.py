"""systemd's watchdog, by its notification socket. Outside systemd it does nothing."""

import os
import socket
import time
from contextlib import suppress
from math import inf

FEED_EVERY_S = 0.5


class Watchdog:
    def __init__(self) -> None:
        self._address = os.environ.get("NOTIFY_SOCKET", "")
        self._fed_s = -inf

    def feed(self) -> None:
        """Tells systemd that the loop is alive. The first call also says that the service is up."""
        if self._address and time.monotonic() - self._fed_s >= FEED_EVERY_S:
            self._fed_s = time.monotonic()
            self._send(b"READY=1\nWATCHDOG=1")

    def _send(self, message: bytes) -> None:
        abstract = self._address.startswith("@")
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
            channel.setblocking(False)
            channel.sendto(message, "\0" + self._address[1:] if abstract else self._address)
