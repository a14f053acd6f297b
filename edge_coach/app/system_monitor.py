"""Watches the supply, the heat and the clock, off the loop: a battery clock answers over a slow bus."""

import logging
import time

from edge_coach.coaching.signals import Notice
from edge_coach.devices.board import COOLED_C, HOT_C, Board
from edge_coach.devices.clock import Clock, boot_id
from edge_coach.devices.worker import Worker
from edge_coach.records.rows import Stamp

log = logging.getLogger(__name__)

CHECK_EVERY_S = 2.0  # as often as the kernel renews its under-voltage alarm
NETWORK_TIME_DUE_S = 45.0  # after the start; until then an unset clock is not worth a word
SAG_SHOWN_S = 30.0  # a sag is over in a moment, too soon to be read about


class SystemMonitor:
    """With no `board`, the operating system looks after all this."""

    def __init__(self, board: Board | None) -> None:
        self.boot_id = boot_id()
        self._board, self._clock = board, Clock(board)
        self._hot, self._sagging_until_s = False, 0.0
        self._time_due_s = time.monotonic() + NETWORK_TIME_DUE_S
        self.check()
        self._worker = Worker("vitals", self._work)
        self._worker.start()

    @property
    def notices(self) -> set[Notice]:
        holding = {
            Notice.TOO_HOT: self._hot,
            Notice.UNDER_VOLTAGE: time.monotonic() < self._sagging_until_s,
            Notice.CLOCK_UNSET: not self._clock.vouched_for and time.monotonic() > self._time_due_s,
        }
        return {notice for notice, holds in holding.items() if holds}

    def stamp(self) -> Stamp:
        return Stamp(self._clock.now(), self._clock.trusted, self.boot_id, round(time.monotonic(), 3))

    def check(self) -> None:
        jump_s = self._clock.check()
        if self._board is None:
            return
        if jump_s:
            log.warning("The clock jumped by %+.0f s", jump_s)
        if self._board.under_voltage:
            self._sagging_until_s = time.monotonic() + SAG_SHOWN_S
        temperature_c = self._board.temperature_c
        self._hot = temperature_c is not None and temperature_c >= (COOLED_C if self._hot else HOT_C)

    def close(self) -> None:
        self._worker.close()

    def _work(self) -> None:
        while self._worker.wanted:
            self._worker.rest(CHECK_EVERY_S)
            self.check()
