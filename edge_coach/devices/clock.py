"""The date, and whether to believe it."""

import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from edge_coach.devices.board import Board

EARLIEST = datetime(2026, 1, 1, tzinfo=UTC)  # this software is younger
AGREEMENT_S = 120.0
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def boot_id() -> str:
    """Returns this boot's identifier. Where the system has none, each run counts as a boot."""
    return BOOT_ID.read_text().strip() if BOOT_ID.exists() else str(uuid.uuid4())


class Clock:
    """The wall clock, and whether it can be trusted.

    A Pi without a battery wakes at the time it was last on, which looks right and is not. So on a `board` the
    date counts only while the network, a battery clock or the installer vouches for it.
    """

    def __init__(self, board: Board | None) -> None:
        self._board = board
        self._offset_s = time.time() - time.monotonic()
        self.has_time_source = False
        self.check()

    @property
    def trusted(self) -> bool:
        return self.has_time_source and abs(self._jump_s()) < AGREEMENT_S

    @property
    def battery_agrees(self) -> bool:
        readings_s = self._board.battery_clocks_s.values() if self._board else ()
        return any(abs(read_s - time.time()) < AGREEMENT_S for read_s in readings_s)

    def now(self) -> datetime:
        return datetime.fromtimestamp(time.time(), UTC).astimezone()

    def check(self) -> float:
        """Checks the time sources again. Returns how far the clock has jumped since the last check, or 0."""
        jump_s = self._jump_s()
        self.has_time_source = self.now() >= EARLIEST and self._find_time_source()
        self._offset_s += jump_s
        return jump_s if abs(jump_s) >= AGREEMENT_S else 0.0

    def _jump_s(self) -> float:
        return time.time() - time.monotonic() - self._offset_s

    def _find_time_source(self) -> bool:
        board = self._board
        return (
            board is None or board.has_network_time or board.date_set_by_hand.exists() or self.battery_agrees
        )
