"""A made-up patient's records, the same for the same seed: slow progress, with bad days along the way."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import cache
from math import exp
from random import Random
from types import SimpleNamespace
from uuid import UUID

from edge_coach import __version__
from edge_coach.body import Joint
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.records import rows, traces
from edge_coach.records.database import FILE_NAME, MAX_ROWS_KEPT, Database
from edge_coach.terms import Pattern
from simulated.stick_figure import perform, reach_to

LAST_DAY = datetime(2026, 12, 18, 10, tzinfo=UTC)
UNSET_CLOCK = datetime(2025, 5, 13, tzinfo=UTC)
DAYS_PER_PLAN = 21
PATIENT = "P-017"
INSTRUMENT = {"model": "movenet", "backend": "edgetpu"}
QUANTITIES = dict(zip(Pattern, ("forward_deg", "rotation_deg", "hike_cm", "tilt_deg"), strict=True))
# So many differ that no compressor meets the same one twice within its window.
TRACES_PER_PATTERN = 40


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
    return _History(Random(seed), patient, missed_share).generate(days, last_day)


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
    def __init__(self, random, patient, missed_share):
        self.random = random
        self.patient = patient
        self.missed_share = missed_share
        self.rows = []
        self.plan = None
        self.traces_made = 0

    def generate(self, days, last_day):
        for day in range(days):
            if 0 < day < days - 1 and self.chance(self.missed_share):
                continue
            self.skill = 1 - exp(-day / 60) + self.random.gauss(0, 0.08)
            self.traced = (days - day) * 30 < MAX_ROWS_KEPT[rows.TraceRow]
            self.switch_on(last_day - timedelta(days - 1 - day), trusted=day % 29 not in (11, 12))
            if self.plan is None or self.plan.revision <= day // DAYS_PER_PLAN:
                self.plan = plan_for(self.patient, 1 + day // DAYS_PER_PLAN)
                self.plan_id = self.add(rows.PlanRow, content=self.plan.model_dump(mode="json")).id
            self.visit(sore=day % 13 == 4, cut_short={5: "pain", 9: "tired", 16: "left"}.get(day % 23))
        return self.rows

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
            self.answer(visit, pain_after="fine", tiredness_after="tired" if self.chance(0.2) else "fine")
        self.end(visit, cut_short)

    def session(self, visit, index, *, gentle, stop_reason):
        dose = self.plan.exercises[index]
        setup = self.plan.setup(dose, self.plan.side)
        session = self.add(
            rows.SessionRow,
            visit_id=visit.id,
            plan_id=self.plan_id,
            exercise_index=index,
            exercise=dose.name,
            side=setup.side,
            view=setup.view,
            sets=dose.sets,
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
        asked = dose.sets * dose.repetitions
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
        )
        if faults:
            self.add(rows.CorrectionRow, session_id=session.id, time_s=row.start_s + 1.5, pattern=faults[0])
        if self.traced:
            self.traces_made += 1
            packed = _trace(next(iter(faults), None), judged, self.traces_made % TRACES_PER_PATTERN)
            self.add(rows.TraceRow, repetition_id=row.id, packed=packed)

    def answer(self, visit, **answers):
        for topic, answer in answers.items():
            self.uptime_s += 8
            self.add(rows.AnswerRow, visit_id=visit.id, topic=topic, answer=answer)

    def end(self, span, stop_reason):
        duration_s = round(self.uptime_s - span.uptime_s, 3)
        ended = span.model_dump() | {"ended": True, "stop_reason": stop_reason, "duration_s": duration_s}
        self.rows[span.sequence - 1] = type(span)(**ended)
        self.uptime_s += 40

    def add(self, kind, /, **fields):
        row = kind(
            id=self.new_id(),
            sequence=len(self.rows) + 1,
            time=self.booted + timedelta(seconds=self.uptime_s),
            clock_trusted=self.trusted,
            boot_id=self.boot_id,
            uptime_s=round(self.uptime_s, 3),
            **fields,
        )
        self.rows.append(row)
        return row

    def new_id(self):
        return str(UUID(int=self.random.getrandbits(128), version=4))

    def chance(self, share):
        return self.random.random() < share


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
