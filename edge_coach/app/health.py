"""The device's own health: its supply, heat and clock, and its log in the records."""

import logging
import time
import traceback
from collections import deque
from collections.abc import Set
from typing import Self

from edge_coach import __version__
from edge_coach.coaching.signals import Notice
from edge_coach.devices.board import COOLED_C, HOT_C, Board
from edge_coach.devices.clock import Clock, boot_id
from edge_coach.devices.worker import Worker
from edge_coach.records.recorder import Recorder
from edge_coach.records.rows import Stamp

log = logging.getLogger(__name__)

CHECK_EVERY_S = 2.0  # as often as the kernel renews its under-voltage alarm
NETWORK_TIME_DUE_S = 45.0  # after the start; until then an unset clock is not worth a word
UNDER_VOLTAGE_SHOWN_S = 30.0  # a sag is over in a moment, too soon to be read about


class SystemMonitor:
    """Watches the supply, the heat and the clock.

    It has a thread, as a battery clock answers over a slow bus. With no `board`, the operating system looks
    after all this.
    """

    def __init__(self, board: Board | None) -> None:
        self.boot_id = boot_id()
        self._board = board
        self._clock = Clock(board)
        self._hot = False
        self._under_voltage_until_s = 0.0
        self._time_due_s = time.monotonic() + NETWORK_TIME_DUE_S
        self.check()
        self._worker = Worker("system monitor", self._work)
        self._worker.start()

    @property
    def notices(self) -> set[Notice]:
        holding = {
            Notice.TOO_HOT: self._hot,
            Notice.UNDER_VOLTAGE: time.monotonic() < self._under_voltage_until_s,
            Notice.CLOCK_UNSET: not self._clock.has_time_source and time.monotonic() > self._time_due_s,
        }
        return {notice for notice, holds in holding.items() if holds}

    @property
    def clock_trusted(self) -> bool:
        return self._clock.trusted

    def stamp(self) -> Stamp:
        return Stamp(self._clock.now(), self._clock.trusted, self.boot_id, round(time.monotonic(), 3))

    def check(self) -> None:
        jump_s = self._clock.check()
        if self._board is None:
            return
        if jump_s:
            log.warning("The clock jumped by %+.0f s", jump_s)
        if self._board.under_voltage:
            self._under_voltage_until_s = time.monotonic() + UNDER_VOLTAGE_SHOWN_S
        temperature_c = self._board.temperature_c
        self._hot = temperature_c is not None and temperature_c >= (COOLED_C if self._hot else HOT_C)

    def close(self) -> None:
        self._worker.close()

    def _work(self) -> None:
        while self._worker.running:
            self._worker.sleep(CHECK_EVERY_S)
            self.check()


class HealthLog(logging.Handler):
    """Stores the device's starts, crashes, notices and logged warnings in the records."""

    def __init__(self, recorder: Recorder) -> None:
        super().__init__(logging.WARNING)
        self._recorder = recorder
        self._notices: Set[Notice] = frozenset()
        self._warnings: deque[str] = deque(maxlen=100)  # from any thread

    def __enter__(self) -> Self:
        logging.getLogger("edge_coach").addHandler(self)
        self._recorder.note("started", __version__)
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        logging.getLogger("edge_coach").removeHandler(self)
        self.update(self._notices)
        if isinstance(error, Exception):
            self._recorder.note("crashed", "".join(traceback.format_exception(error)))
        else:
            self._recorder.note("stopped")

    def emit(self, record: logging.LogRecord) -> None:
        self._warnings.append(record.getMessage())

    def update(self, notices: Set[Notice]) -> None:
        for notice in sorted(notices ^ self._notices):
            self._recorder.note(notice, cleared=notice not in notices)
        self._notices = notices
        while self._warnings:
            self._recorder.note("log", self._warnings.popleft())
