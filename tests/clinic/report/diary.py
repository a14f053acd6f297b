"""A patient's results written day by day, small enough to work the answers out by hand."""

from datetime import datetime, timedelta
from itertools import chain, count

from simulated.histories import store

from edge_coach.assessment.workspace import TEST_BEARINGS_DEG
from edge_coach.clinic.contents import read_contents
from edge_coach.plan.model import Plan
from edge_coach.records import rows, schema
from edge_coach.records.database import load_rows

MONDAY = datetime.fromisoformat("2026-03-02T23:30+10:00")
WRONG_DATE = MONDAY - timedelta(400)
LIMITS = {"forward_deg": 8, "rotation_deg": 10, "elevation_cm": 2, "tilt_deg": 7, "backward_deg": 7}
CLEAN = {
    "set_number": 1,
    "number": 1,
    "target_reach": 1,
    "start_s": 0,
    "end_s": 3,
    "reached": True,
    "compensations": [],
    "judged_share": 1,
    "reach": 1,
    "range_deg": 60,
    "smoothness": -1.5,
    "peaks": dict.fromkeys(LIMITS, 1),
    "score": 100,
    "model": "movenet",
    "backend": "cpu",
}
UNSEEN = {"judged_share": 0, "score": None, "range_deg": None, "peaks": dict.fromkeys(LIMITS)}
SESSION = {
    "exercise_index": 0,
    "exercise": "cup",
    "side": "left",
    "view": "front",
    "sets": 1,
    "repetitions_per_set": 10,
    "shorter": False,
    "gentle": False,
    "correct_every": 1,
    "thresholds": LIMITS,
    "classifier": "rules",
    "shoulder_width_cm": 36,
    "model": "movenet",
    "backend": "cpu",
    "software_version": "1",
    "ended": True,
}


def peaks(**changed):
    return {"peaks": CLEAN["peaks"] | changed}


class Diary:
    """Builds rows by day. Day 0 is a Monday. The plan asks for ten repetitions a day."""

    def __init__(self, **settings):
        self.tables = {kind: [] for kind in rows.KINDS}
        self.numbers = count(1)
        self.switch_on(0)
        self.prescribe(**settings)

    def switch_on(self, day):
        """Starts a new boot. With a day of None the clock is not set."""
        self.day = day
        self.boot_id = f"boot {next(self.numbers)}"

    def prescribe(self, repetitions=10, **settings):
        usual = {
            "patient": "P-1",
            "side": "left",
            "exercises": [{"name": "cup", "sets": 1, "repetitions": repetitions}],
        }
        self.plan = Plan.model_validate(usual | settings)
        self.plan_id = self.add(rows.PlanRow, content=self.plan.model_dump(mode="json")).id

    def visit(self, day, repetitions=10, answers=None, **session):
        """Adds a visit. `repetitions` is a number of clean ones, or how each differs from a clean one."""
        self.switch_on(day)
        reason = session.get("stop_reason")
        visit = self.add(rows.VisitRow, plan_id=self.plan_id, side="left", ended=True, stop_reason=reason)
        for topic, answer in (answers or {}).items():
            fields = answer if isinstance(answer, dict) else {"answer": answer}
            self.add(rows.AnswerRow, visit_id=visit.id, topic=topic, **fields)
        if repetitions:
            made = self.add(rows.SessionRow, visit_id=visit.id, plan_id=self.plan_id, **SESSION | session)
            for changes in [{}] * repetitions if isinstance(repetitions, int) else repetitions:
                self.add(rows.RepetitionRow, session_id=made.id, **CLEAN | changes)

    def reach_test(self, day, reach, side="left"):
        """Adds a visit with only a reach test, which is complete unless `reach` is None."""
        self.visit(day, 0)
        directions = [
            {"name": name, "bearing_deg": bearing_deg, "arms": reach, "share": reach}
            for name, bearing_deg in TEST_BEARINGS_DEG.items()
            if reach is not None
        ]
        self.add(
            rows.ReachTestRow,
            visit_id=self.tables[rows.VisitRow][-1].id,
            duration_s=60,
            stop_reason=None if directions else "stopped",
            software_version="1",
            side=side,
            directions=directions,
            reach=reach,
        )

    def add(self, kind, /, uptime_s=0, **fields):
        number = next(self.numbers)
        stamp = {"id": f"row {number}", "sequence": number, "boot_id": self.boot_id, "uptime_s": uptime_s}
        self.tables[kind].append(kind(**stamp, **_clock(self.day), **fields))
        return self.tables[kind][-1]

    def stored_in(self, folder):
        store(folder, sorted(chain(*self.tables.values()), key=lambda row: row.sequence))
        return folder

    def exported(self, day):
        tables = {
            kind.table: [row.model_dump(mode="json") for row in each] for kind, each in self.tables.items()
        }
        with load_rows(schema.VERSION, tables.items()) as database:
            return read_contents(database, self.plan.patient, self.plan, **_clock(day))


def _clock(day):
    return {"time": WRONG_DATE if day is None else MONDAY + timedelta(day), "clock_trusted": day is not None}
