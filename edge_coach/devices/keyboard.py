"""USB keyboards, and accessibility switches that act as one, through Linux's event devices."""

import os
import struct
import time
from contextlib import suppress
from math import inf
from pathlib import Path

from edge_coach.coaching.signals import Button
from edge_coach.devices.debounce import Debouncer
from edge_coach.devices.protocols import RETRY_S

EVENT = struct.Struct("llHHi")  # struct input_event: seconds, microseconds, type, code, value
EV_KEY = 1
KEY_ESC = 1
KEY_BACKSPACE = 14
KEY_ENTER = 28
KEY_SPACE = 57
KEY_KPENTER = 96
BUTTONS = {
    KEY_ENTER: Button.GO,
    KEY_KPENTER: Button.GO,
    KEY_SPACE: Button.GO,
    KEY_ESC: Button.STOP,
    KEY_BACKSPACE: Button.STOP,
}


class Keyboards:
    """Reads presses from every device that matches `pattern`, whenever it is plugged in."""

    def __init__(self, pattern: Path) -> None:
        self._pattern = pattern
        self._debouncer = Debouncer(contact_s=0)
        self._descriptors: dict[Path, int] = {}
        self._retry_s = -inf

    def presses(self) -> list[Button]:
        now_s = time.monotonic()
        if now_s >= self._retry_s:
            self._retry_s = now_s + RETRY_S
            self._open_new()
        for path in list(self._descriptors):
            for _, _, kind, code, value in EVENT.iter_unpack(self._read(path)):
                if kind == EV_KEY and code in BUTTONS:
                    self._debouncer.edge(BUTTONS[code], value > 0, now_s)
        return self._debouncer.presses(now_s)

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.popitem()[1])

    def _open_new(self) -> None:
        for path in set(self._pattern.parent.glob(self._pattern.name)) - self._descriptors.keys():
            with suppress(OSError):  # udev may not have set its permissions yet
                self._descriptors[path] = os.open(path, os.O_RDONLY | os.O_NONBLOCK)

    def _read(self, path: Path) -> bytes:
        try:
            return os.read(self._descriptors[path], 64 * EVENT.size)
        except BlockingIOError:
            return b""
        except OSError:  # unplugged
            os.close(self._descriptors.pop(path))
            return b""
