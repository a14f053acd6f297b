"""Runs a course day by day, with the real records, and sums up each day."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from datetime import date, datetime, time, timedelta
from pathlib import Path
from statistics import fmean
from uuid import uuid4

import numpy as np

from edge_coach.coaching.challenge import won
from edge_coach.coaching.events import CheckUpEnded, Practised, RepetitionMade
from edge_coach.coaching.scenes import Mirror
from edge_coach.coaching.visit import Visit
from edge_coach.plan.store import PlanStore
from edge_coach.records.recorder import Recorder
from edge_coach.records.rows import Stamp
from edge_coach.speech.phrases import load_phrasebook
from simulated.course.patient import Condition, Patient
from simulated.course.visits import Moment, attend

VISIT_AT = time(10)
IMPROVED = "further_than_before"


class Clock:
    """The time on a device that is switched on for one day's visit."""

    def __init__(self, day: date) -> None:
        self.uptime_s = 0.0
        self._on_at = datetime.combine(day, VISIT_AT).astimezone()
        self._boot_id = str(uuid4())

    def stamp(self) -> Stamp:
        return Stamp(self._on_at + timedelta(seconds=self.uptime_s), True, self._boot_id, self.uptime_s)


def live_day(
    folder: Path,
    day: date,
    condition: Condition,
    camera,
    rng: np.random.Generator,
    watch: Callable[[Iterator[Moment]], Iterator[Moment]] = iter,
) -> dict:
    """Has one visit under the folder's plan, stores it there, and gives its figures."""
    plan, clock = PlanStore(folder).current(), Clock(day)
    words = load_phrasebook(plan.language, plan.pace)
    patient = Patient(camera.body, condition, words.durations_s, rng)
    with closing(Recorder(folder, clock.stamp)) as recorder:

        def save(events, time_s):
            clock.uptime_s = time_s
            recorder.record(events, time_s, camera.measured_by)
            recorder.writer.settle()
            return recorder.writer.receipts(time_s)

        history = recorder.begin_visit(plan, may_resume=True)
        figures = _sum_up(
            watch(attend(Visit(plan, history, words), patient, camera, save)), words.durations_s
        )
    earlier = history.reach_tests[-1].reach if history.reach_tests else None
    return figures | {
        "true_movements": patient.movements,
        "first_movement_s": patient.first_movement_s and round(patient.first_movement_s, 1),
        "true_reach": round(condition.reach, 3),
        "measured_reach": figures.get("measured_reach", earlier),
        "pain": condition.pain,
    }


def _sum_up(moments: Iterable[Moment], durations_s: Mapping[str, float]) -> dict:
    spoken, wins, measured = [], [], {}
    practice_s, longest_silence_s, silent_from_s = 0.0, 0.0, 0.0
    for moment in moments:
        step, time_s = moment.step, moment.time_s
        if isinstance(step.scene.body, Mirror):
            longest_silence_s = max(longest_silence_s, time_s - silent_from_s)
        if step.hush or step.chime is not None or not isinstance(step.scene.body, Mirror):
            silent_from_s = time_s if step.hush else max(silent_from_s, time_s)
        if step.speak:
            spoken.append(step.speak)
            silent_from_s = time_s + durations_s[step.speak]
        for event in step.events:
            if isinstance(event, RepetitionMade):
                wins.append(won(event.repetition))
            elif isinstance(event, Practised):
                practice_s += event.duration_s
            elif isinstance(event, CheckUpEnded) and "reach" in event.findings:
                measured = {"measured_reach": event.findings["reach"]}
    return measured | {
        "movements": len(wins),
        "visit_s": round(time_s, 1),
        "practice_s": round(practice_s, 1),
        "longest_silence_s": round(longest_silence_s, 1),
        "success_share": round(fmean(wins), 3) if wins else None,
        "told_improved": IMPROVED in spoken,
        "spoken": spoken,
    }
