"""A patient's visits over many days: the real coach and the real records, on a clock that the test sets."""

import sqlite3
from datetime import datetime, timedelta

from edge_coach.records import schema
from edge_coach.records.database import Database
from edge_coach.records.recall import recall
from edge_coach.records.recorder import MeasuredBy, RowBuilder
from edge_coach.records.rows import HealthRow, Stamp
from tests.coaching.story import GO, Story

MONDAY = datetime.fromisoformat("2027-03-08T09:00:00+01:00")
UNSET = datetime.fromisoformat("1970-01-01T00:00:00+00:00")
HOUR_S = 3600
BOOT_S = 30.0


class Course(Story):
    def __init__(self, plan, *, clock_set=True, rate_hz=5):
        self.database = Database(sqlite3.connect(":memory:", isolation_level=None))
        schema.migrate(self.database.connection)
        self.plan, self.clock_set, self.rate_hz = plan, clock_set, rate_hz
        self.boots, self.booted, self.time_s = 1, MONDAY, BOOT_S
        self.restart()

    @property
    def now(self):
        """The true time, which the coach may not know."""
        return self.booted + timedelta(seconds=self.time_s)

    def stamp(self):
        time = self.now if self.clock_set else UNSET + timedelta(seconds=self.time_s)
        return Stamp(time, self.clock_set, f"boot {self.boots}", self.time_s)

    def restart(self, after_s=0):
        """Begins a new visit, as after a crash, or when the coach is woken."""
        self.time_s += after_s
        past = recall(self.database, self.plan, self.stamp())
        self.database.put([*past.interrupted, self.stamp().new(HealthRow, kind="started")])
        self._builder = RowBuilder(self.stamp, past.plan, past.visit, past.session)
        self.history = past.history
        super().__init__(self.plan, past.history, rate_hz=self.rate_hz, time_s=self.time_s)
        return self

    def power_cut(self, off_s=60, *, clock_set=None):
        self.boots, self.booted, self.time_s = self.boots + 1, self.now + timedelta(seconds=off_s), BOOT_S
        self.clock_set = self.clock_set if clock_set is None else clock_set
        return self.restart()

    def next_day(self, days=1):
        morning = datetime.combine(self.now.date() + timedelta(days), MONDAY.timetz())
        return self.power_cut((morning - self.now).total_seconds())

    def tick(self, *arguments, **options):
        super().tick(*arguments, **options)
        if events := self.last.events:
            self.database.put(
                row for each in events for row in self._builder.rows(each, self.time_s, MeasuredBy())
            )

    def exercise(self, **manner):
        """Does all that is asked, skipping the waits, up to the questions at the end."""
        while self.title != "comfortable" or not self.last.camera_wanted:
            if self.state is None:
                self.press(GO)
            else:
                left = self.settle().body.score.repetitions - self.body.score.count
                self.repeat(left, **manner).wait_until(lambda: self.state is None)
        return self
