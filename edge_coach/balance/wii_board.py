"""A Wii Balance Board on Linux."""

import os
import select
import struct
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from edge_coach.balance.evdev import SENSORS, Decoder, Sample
from edge_coach.balance.pairing import keep_pairing
from edge_coach.devices.keyboard import EVENT
from edge_coach.devices.worker import Worker

NAME_SUFFIX = "Balance Board"
POLL_S = 0.2
AXIS = struct.Struct("6i")  # struct input_absinfo, whose first field is the value
EVIOCGABS = 0x80184540  # plus the axis
EVIOCSCLOCKID = 0x400445A0


class WiiBoard:
    """Reads the board on a thread, as the kernel's queue holds only a fraction of a second."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root = root
        self._samples: deque[Sample] = deque()
        self._connected = False
        self._pairing: Worker | None = None
        self._worker = Worker("balance board", self._work)
        self._worker.start()

    def read(self, now_s: float) -> list[Sample] | None:
        if not self._connected:
            return None
        return [self._samples.popleft() for _ in range(len(self._samples))]

    def pair(self) -> None:
        if self._pairing is None:
            self._pairing = Worker("pairing", lambda: keep_pairing(self._still_looking))
            self._pairing.start()

    def close(self) -> None:
        self._worker.stop()

    def _still_looking(self) -> bool:
        return self._worker.running and not self._connected

    def _work(self) -> None:
        while self._worker.running:
            with suppress(OSError):  # it has gone, or udev has yet to set its permissions
                if node := self._find():
                    self._listen(node)
            self._connected = False
            self._worker.sleep(POLL_S)

    def _find(self) -> Path | None:
        for name in self._root.glob("sys/class/input/event*/device/name"):
            if name.read_text(errors="replace").strip().endswith(NAME_SUFFIX):
                return self._root / "dev/input" / name.parents[1].name
        return None

    def _listen(self, node: Path) -> None:
        from fcntl import ioctl  # which Windows lacks

        decoder, descriptor = Decoder(), os.open(node, os.O_RDONLY | os.O_NONBLOCK)
        try:
            # Events carry the wall clock unless told otherwise, and that may be set at any moment.
            ioctl(descriptor, EVIOCSCLOCKID, struct.pack("i", time.CLOCK_MONOTONIC))
            while self._worker.running:
                if decoder.stale or not self._connected:
                    axes = (ioctl(descriptor, EVIOCGABS + each, bytes(AXIS.size)) for each in SENSORS)
                    self._samples.append(decoder.restart(time.monotonic(), [AXIS.unpack(x)[0] for x in axes]))
                    self._connected = True
                if select.select([descriptor], [], [], POLL_S)[0]:
                    if not (events := os.read(descriptor, 256 * EVENT.size)):
                        return
                    self._samples.extend(decoder.decode(events))
        finally:
            os.close(descriptor)
