"""A balance board, real or played from a file."""

from collections import deque
from pathlib import Path
from typing import Protocol

from edge_coach.balance.evdev import Decoder, Sample
from edge_coach.devices.keyboard import EVENT
from edge_coach.errors import unreadable

MAX_STREAM = 1_000_000 * EVENT.size  # half an hour, at least


class BalanceBoard(Protocol):
    """No call waits for the hardware."""

    def read(self, now_s: float) -> list[Sample] | None:
        """The samples since the last call, or None while there is no board."""

    def pair(self) -> None:
        """Starts to look for a board whose red button is pressed."""

    def close(self) -> None: ...


class RecordedBoard:
    """Plays what `cat /dev/input/eventN` saved, on the loop's clock. It is gone when the stream ends."""

    def __init__(self, path: Path) -> None:
        try:
            with path.open("rb") as file:
                events = file.read(MAX_STREAM)
        except OSError as error:
            raise unreadable(path, error) from error
        self._samples = deque(Decoder().decode(events[: len(events) - len(events) % EVENT.size]))
        self._ahead_s: float | None = None

    def read(self, now_s: float) -> list[Sample] | None:
        if not self._samples:
            return None
        if self._ahead_s is None:
            self._ahead_s = self._samples[0].time_s - now_s
        due = []
        while self._samples and self._samples[0].time_s - self._ahead_s <= now_s:
            due.append(self._samples.popleft())
        return due

    def pair(self) -> None:
        """A file needs none."""

    def close(self) -> None:
        self._samples.clear()


def open_board(stream: Path | None) -> BalanceBoard:
    if stream:
        return RecordedBoard(stream)
    from edge_coach.balance.wii_board import WiiBoard

    return WiiBoard()
