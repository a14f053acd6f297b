"""A made-up patient's records, the same for the same seed: slow progress, with bad days along the way."""

import gzip
import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import cache
from math import exp
from pathlib import Path
from random import Random
from types import MappingProxyType, SimpleNamespace
from uuid import UUID

from edge_coach import __version__
from edge_coach.assessment.workspace import TEST_BEARINGS_DEG
from edge_coach.body import Joint
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.records import rows, traces
from edge_coach.records.database import FILE_NAME, Database
from edge_coach.terms import Pattern
from simulated.stick_figure import perform, reach_to

LAST_DAY = datetime(2026, 12, 18, 10, tzinfo=UTC)
UNSET_CLOCK = datetime(2025, 5, 13, tzinfo=UTC)
DAYS_PER_PLAN = 21
PATIENT = "P-017"
FIXTURE_HISTORY = Path(__file__).parents[2] / "tests/fixtures/version_1/history.json.gz"
INSTRUMENT = {"model": "movenet", "backend": "edgetpu"}
QUANTITIES = dict(zip(Pattern, ("forward_deg", "rotation_deg", "hike_cm", "tilt_deg"), strict=True))
# So many differ that no compressor meets the same one twice within its window.
TRACES_PER_PATTERN = 40
# 890 movements, and an extra round of 140. The sets and games are mixed as in a simulated course.
INTENSIVE_PLAN = {
    "exercises": [
        {"name": name, "sets": sets, "repetitions": repetitions}
        for name, sets, repetitions in [
            ("gather", 10, 30),
            ("cup", 5, 30),
            ("sweep", 8, 30),
            ("side_raise", 4, 30),
            ("follow", 4, 20),
        ]
    ],
    "extra_rounds": 1,
    "reach_test": True,
    "balance": True,
    "face": True,
}


def plan_for(patient=PATIENT, revision=1, **changes):
    """A plan of fifty repetitions a day. Every other revision has a tighter threshold."""
    exercises = [{"name": "cup", "sets": 2}, {"name": "forward_reach"}, {"name": "side_raise", "sets": 1}]
    settings = {
        "patient": patient,
        "revision": revision,
        "side": "left",
        "exercises": exercises,
        "thresholds": {"forward_deg": 10 if revision % 2 else 8},
        "phones": {"emergency": "999", "therapist": "020 7946 0123"},
    }
    return Plan.model_validate(settings | changes)


def make_history(days, seed=0, *, patient=PATIENT, last_day=LAST_DAY, missed_share=0.1):
    """The rows, oldest first."""
    return [row for day in _History(Random(seed), patient, missed_share).days(days, last_day) for row in day]


def write_intensive_history(folder, days):
    """Fills a data folder with 1,000 movements a day, and weekly check-ups. It holds one day at a time."""
    history = _IntensiveHistory(Random(0), PATIENT, missed_share=0)
    for day in history.days(days, LAST_DAY):
        store(folder, day)
    PlanStore(folder).put(history.plan)


def write_history(folder, days, seed=0, **choices):
    """Fills a data folder with the records and the latest plan, and gives the rows."""
    history = make_history(days, seed, **choices)
    store(folder, history)
    latest = next(row for row in reversed(history) if isinstance(row, rows.PlanRow))
    PlanStore(folder).put(Plan.model_validate(latest.content))
    return history


def store(folder, history):
    folder.mkdir(parents=True, exist_ok=True)
    with closing(Database.for_writing(folder / FILE_NAME)) as database:
        database.put(history)


class _History:
    settings = MappingProxyType({})

    def __init__(self, random, patient, missed_share):
        self.random = random
        self.patient = patient
        self.missed_share = missed_share
        self.sequence = 0
        self.plan = None
        self.traces_made = 0

    def days(self, days, last_day):
        """Yields the rows of each day."""
        for day in range(days):
            if 0 < day < days - 1 and self.chance(self.missed_share):
                continue
            self.skill = 1 - exp(-day / 60) + self.random.gauss(0, 0.08)
            self.day, self.rows = day, {}
            self.switch_on(last_day - timedelta(days - 1 - day), trusted=day % 29 not in (11, 12))
            if self.plan is None or self.plan.revision <= day // DAYS_PER_PLAN:
                self.plan = plan_for(self.patient, 1 + day // DAYS_PER_PLAN, **self.settings)
                self.plan_id = self.add(rows.PlanRow, content=self.plan.model_dump(mode="json")).id
            self.visit(sore=day % 13 == 4, cut_short={5: "pain", 9: "tired", 16: "left"}.get(day % 23))
            yield list(self.rows.values())

    def switch_on(self, day, *, trusted):
        self.booted = day + timedelta(minutes=self.random.randrange(400)) if trusted else UNSET_CLOCK
        self.trusted = trusted
        self.boot_id = self.new_id()
        self.uptime_s = 25.0
        self.add(rows.HealthRow, kind="started", detail=__version__)
        if not trusted:
            self.add(rows.HealthRow, kind="clock_unset")
        if self.chance(0.05):
            self.add(rows.HealthRow, kind=self.random.choice(["dark_room", "under_voltage"]))

    def visit(self, *, sore, cut_short):
        visit = self.add(rows.VisitRow, plan_id=self.plan_id, side=self.plan.side)
        self.answer(visit, feeling="fine", pain_before="mild_pain" if sore else "fine")
        self.answer(visit, tiredness_before="fine")
        for index in range(2 if cut_short else len(self.plan.exercises)):
            self.session(visit, index, gentle=sore, stop_reason=cut_short if index == 1 else None)
        if cut_short == "pain":
            self.answer(visit, pain_during="strong_pain")
        elif not cut_short:
            self.after_the_dose(visit)
            self.answer(visit, pain_after="fine", tiredness_after="tired" if self.chance(0.2) else "fine")
        self.end(visit, cut_short)

    def after_the_dose(self, visit):
        pass

    def session(self, visit, index, *, gentle=False, stop_reason=None, extra_round=None):
        dose = self.plan.exercises[index]
        sets = 1 if extra_round else dose.sets
        setup = self.plan.setup(dose, self.plan.side)
        session = self.add(
            rows.SessionRow,
            visit_id=visit.id,
            plan_id=self.plan_id,
            exercise_index=index,
            exercise=dose.name,
            side=setup.side,
            view=setup.view,
            sets=sets,
            extra_round=extra_round,
            repetitions_per_set=dose.repetitions,
            shorter=False,
            gentle=gentle,
            correct_every=1,
            thresholds=setup.thresholds.in_use(),
            classifier=setup.classifier,
            shoulder_width_cm=setup.shoulder_width_cm,
            target_reach=0.65 + 0.25 * self.skill,
            software_version=__version__,
            **INSTRUMENT,
        )
        asked = sets * dose.repetitions
        for done in range(self.random.randrange(2, asked // 2) if stop_reason else asked):
            self.repetition(session, *divmod(done, dose.repetitions))
        self.end(session, stop_reason)

    def repetition(self, session, sets_done, done):
        gauss, judged = self.random.gauss, not self.chance(0.04)
        habits = {"forward_deg": 0.85, "hike_cm": 0.7}
        peaks = {
            name: limit * abs(gauss(habits.get(name, 0.4) * (1 - 0.45 * self.skill), 0.25))
            if judged
            else None
            for name, limit in session.thresholds.items()
        }
        peaks["elevation_cm"] = peaks["hike_cm"] + 1 if judged else None
        faults = [
            pattern
            for pattern, name in QUANTITIES.items()
            if judged and peaks[name] > session.thresholds[name]
        ]
        reach = session.target_reach * gauss(0.92, 0.12)
        attained = min(reach / (0.7 * session.target_reach), 1)
        start_s = self.uptime_s - session.uptime_s + 2
        self.uptime_s += 2 + self.random.uniform(2.5, 4.5)
        row = self.add(
            rows.RepetitionRow,
            session_id=session.id,
            set_number=sets_done + 1,
            number=done + 1,
            target_reach=session.target_reach,
            start_s=round(start_s, 3),
            end_s=round(self.uptime_s - session.uptime_s, 3),
            reached=attained == 1,
            compensations=faults,
            judged_share=self.random.uniform(0.9, 1) if judged else 0,
            reach=reach,
            range_deg=110 * reach + gauss(0, 4),
            smoothness=-2.1 + 0.4 * self.skill - abs(gauss(0, 0.15)),
            peaks=peaks,
            score=100 * attained * (self.random.uniform(0.4, 0.8) if faults else 1) if judged else None,
            **INSTRUMENT,
            **self.technique(),
        )
        if faults:
            self.add(rows.CorrectionRow, session_id=session.id, time_s=row.start_s + 1.5, pattern=faults[0])
        self.traces_made += 1
        packed = _trace(next(iter(faults), None), judged, self.traces_made % TRACES_PER_PATTERN)
        self.add(rows.TraceRow, repetition_id=row.id, packed=packed)

    def technique(self):
        return {}

    def answer(self, visit, **answers):
        for topic, answer in answers.items():
            self.uptime_s += 8
            self.add(rows.AnswerRow, visit_id=visit.id, topic=topic, answer=answer)

    def end(self, span, stop_reason):
        duration_s = round(self.uptime_s - span.uptime_s, 3)
        ended = span.model_dump() | {"ended": True, "stop_reason": stop_reason, "duration_s": duration_s}
        self.rows[span.id] = type(span)(**ended)
        self.uptime_s += 40

    def add(self, kind, /, **fields):
        self.sequence += 1
        row = kind(
            id=self.new_id(),
            sequence=self.sequence,
            time=self.booted + timedelta(seconds=self.uptime_s),
            clock_trusted=self.trusted,
            boot_id=self.boot_id,
            uptime_s=round(self.uptime_s, 3),
            **fields,
        )
        self.rows[row.id] = row
        return row

    def new_id(self):
        return str(UUID(int=self.random.getrandbits(128), version=4))

    def chance(self, share):
        return self.random.random() < share


class _IntensiveHistory(_History):
    settings = INTENSIVE_PLAN

    def after_the_dose(self, visit):
        for index in range(len(self.plan.exercises)):
            self.session(visit, index, extra_round=1)
        if self.day % 7 == 0:
            self.check_ups(visit)

    def technique(self):
        helped = self.chance(0.01)
        return {"elbow_deg": self.random.gauss(80, 12), "helped": helped, "different_movement": False}

    def check_ups(self, visit):
        shared = {
            "visit_id": visit.id,
            "duration_s": 90,
            "stop_reason": None,
            "software_version": __version__,
        }
        reach = 0.4 + 0.3 * self.skill
        directions = [
            {"name": name, "bearing_deg": bearing_deg, "arms": reach, "share": reach}
            for name, bearing_deg in TEST_BEARINGS_DEG.items()
        ]
        self.add(rows.ReachTestRow, side=self.plan.side, directions=directions, reach=reach, **shared)
        for kind, findings in _check_up_findings().items():
            self.add(kind, **findings | shared)


@cache
def _check_up_findings():
    """What a balance and a face check-up found, as the first release's test fixtures hold them."""
    check_ups = json.loads(gzip.decompress(FIXTURE_HISTORY.read_bytes()))["check_ups"]
    return {
        kind: {
            name: value
            for name, value in check_ups[kind.check_up][0].items()
            if name not in rows.CheckUpRow.model_fields
        }
        for kind in (rows.BalanceRow, rows.FaceRow)
    }


@cache
def _trace(fault, judged, seed):
    """A packed trace of the stick figure, which lifts a cup and makes its fault near the top."""
    shifts_px = {
        Pattern.TRUNK_FORWARD: (slice(Joint.LEFT_ELBOW), (0, 14)),
        Pattern.TRUNK_ROTATION: (Joint.LEFT_SHOULDER, (-14, 2)),
        Pattern.SHOULDER_ELEVATION: (Joint.LEFT_SHOULDER, (0, -12)),
        Pattern.OTHER: (slice(Joint.LEFT_ELBOW), (-18, 0)),
    }
    frames = []
    for time_s, pose in perform(reach_to(1, 1.5, 0.6, 1.4, 0.3), rate_hz=10, noise_px=1.5, seed=seed):
        extent = max(0, 1 - ((time_s - 1.8) / 1.3) ** 2)
        if fault:
            joints, shift_px = shifts_px[fault]
            pose.points[joints] += [extent * each for each in shift_px]
        labels = {pattern: (pattern is fault and extent > 0.6) if judged else None for pattern in Pattern}
        frames.append(SimpleNamespace(time_s=time_s, pose=pose, labels=labels))
    return traces.pack(frames)
