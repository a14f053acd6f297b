"""Decides when each row was really made. A clock that was not set may be wrong by years."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import NamedTuple

from edge_coach.records.database import Database
from edge_coach.records.rows import CHECK_UPS, HealthRow, PlanRow, Row, SessionRow, Stamp, VisitRow

# The small tables are enough: the coach adds a health row as soon as the clock is set.
REFERENCE_KINDS: tuple[type[Row], ...] = (PlanRow, VisitRow, SessionRow, *CHECK_UPS.values(), HealthRow)
TRUSTED_ROWS = " UNION ALL ".join(
    f"SELECT sequence, time, boot_id, uptime_s FROM {kind.table} WHERE clock_trusted"
    for kind in REFERENCE_KINDS
)


class DateStatus(StrEnum):
    EXACT = "exact"
    REPAIRED = "repaired"  # from the uptime, since the clock was set at another time in the same boot
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class RowDate:
    time: datetime | None
    status: DateStatus
    earliest_day: date | None = None  # these two bound an unknown time, where anything does
    latest_day: date | None = None

    @property
    def day(self) -> date | None:
        return self.time.date() if self.time else None

    def document(self) -> dict[str, str | None]:
        if self.time:
            return {"time": self.time.isoformat(timespec="seconds"), "status": self.status.value}
        return {
            "time": None,
            "status": self.status.value,
            "earliest_day": self.earliest_day.isoformat() if self.earliest_day else None,
            "latest_day": self.latest_day.isoformat() if self.latest_day else None,
        }


class ClockReading(NamedTuple):
    time: datetime
    uptime_s: float


class Dates:
    """The dates of one database's rows.

    `now` dates what no stored row of the present boot can, and no row is taken to be later than `today`.
    """

    def __init__(self, database: Database, *, now: Stamp | None = None, today: date | None = None) -> None:
        self._today = today
        self._sequences: list[int] = []
        self._days: list[date] = []
        self._readings: dict[str, ClockReading] = {}  # the last trusted one of each boot
        if now and now.clock_trusted:
            self._readings[now.boot_id] = ClockReading(now.time, now.uptime_s)
        for sequence, time, boot_id, uptime_s in database.connection.execute(f"{TRUSTED_ROWS} ORDER BY 1"):
            with suppress(ValueError, TypeError):  # a garbled row dates nothing
                reading = ClockReading(datetime.fromisoformat(time), float(uptime_s))
                self._readings[boot_id] = reading
                self._sequences.append(sequence)
                self._days.append(reading.time.date())

    def of(self, row: Row) -> RowDate:
        if row.clock_trusted:
            return RowDate(row.time, DateStatus.EXACT)
        if time := self.repaired_time(row.boot_id, row.uptime_s):
            return RowDate(time, DateStatus.REPAIRED)
        return RowDate(None, DateStatus.UNKNOWN, *self._days_around(row.sequence))

    def repaired_time(self, boot_id: str, uptime_s: float) -> datetime | None:
        if reading := self._readings.get(boot_id):
            with suppress(OverflowError, ValueError, TypeError):  # a garbled uptime
                return reading.time + timedelta(seconds=uptime_s - reading.uptime_s)
        return None

    def _days_around(self, sequence: int) -> tuple[date | None, date | None]:
        """The days of the trusted rows before and after it, the earlier first."""
        place = bisect_left(self._sequences, sequence)
        before = self._days[place - 1] if place else None
        after = self._days[place] if place < len(self._days) else self._today
        return (after, before) if before and after and after < before else (before, after)
