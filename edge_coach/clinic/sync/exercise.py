"""Describes visits, answers, exercise sessions and repetitions as FHIR readings."""

import json
from collections.abc import Iterator, Mapping

from edge_coach.clinic.sync.reading import Json, Reading, choice, count, flag, percent, quantity, text
from edge_coach.plan.model import Dose
from edge_coach.records.database import Database
from edge_coach.records.dates import Dates
from edge_coach.records.day_doses import DayDoses
from edge_coach.records.holds import holds_begun
from edge_coach.records.rows import (
    AnswerRow,
    CorrectionRow,
    PlanRow,
    RepetitionRow,
    SessionRow,
    Span,
    VisitRow,
)
from edge_coach.records.verdicts import SessionSummary, compensation_names, shows, summarise
from edge_coach.terms import Pattern

SCORE = "{score}"
PERSONAL_SETTINGS = ("phones", "goal", "message")


def describe_visit(visit: VisitRow, database: Database) -> Reading:
    plan = database.latest(PlanRow, id=visit.plan_id)
    components = (
        quantity("duration", visit.duration_s, "s"),
        text("plan", _prescribed(plan) if plan else None),
    )
    return Reading(choice("visit", _ending(visit)), components, side=visit.side)


def describe_resumed_visit(visit: VisitRow, database: Database) -> Reading:
    """The visit as it ended after a warning sign was taken back. It supersedes the one of `visit_id`."""
    components = (text("visit_id", visit.id), *describe_visit(visit, database).components)
    return Reading(choice("visit_amended", _ending(visit)), components, side=visit.side)


def describe_answer(answer: AnswerRow, _: Database) -> Reading:
    """One that was taken back has that as its value, so that no search for pain finds a slip."""
    components = (
        *([choice("first_answer", answer.answer)] if answer.taken_back else []),
        *([choice("pain_site", answer.site)] if answer.site else []),
        text("visit_id", answer.visit_id),
    )
    value = choice(answer.topic, "taken_back" if answer.taken_back else answer.answer)
    return Reading(value, components, category="survey")


def describe_amendment(answer: AnswerRow, database: Database) -> Reading:
    """The answer as it now stands, which supersedes the one with its `answer_id`."""
    final = describe_answer(answer, database)
    hold = holds_begun(database, Dates(database)).get(answer.id)
    components = (
        text("answer_id", answer.id),
        final.value,
        *final.components,
        *([choice("hold", hold)] if hold else []),
    )
    value = choice("answer_amended", "taken_back" if answer.taken_back else "pain_located")
    return Reading(value, components, category="survey")


def describe_session(session: SessionRow, database: Database) -> Reading:
    repetitions = database.rows(RepetitionRow, session_id=session.id)
    corrections = database.rows(CorrectionRow, session_id=session.id)
    summary = summarise(repetitions)
    components = (
        *_dose(session, summary),
        *_dose_step(session, DayDoses(database).of(session)),
        *_compensation(summary),
        *_technique(summary),
        *_movement(summary),
        count("corrections_spoken", len(corrections)),
        *(quantity(f"correction_of_{each.pattern}", each.time_s, "s") for each in corrections),
        *_method(session),
        text("visit_id", session.visit_id),
    )
    members = tuple(describe_repetition(each, database) for each in repetitions)
    return Reading(choice("exercise_session", session.exercise), components, members, session.side)


def describe_repetition(repetition: RepetitionRow, _: Database) -> Reading:
    components = (
        count("set", repetition.set_number),
        quantity("start", repetition.start_s, "s"),
        quantity("duration", repetition.end_s - repetition.start_s, "s"),
        flag("reached_target", repetition.reached),
        flag("different_movement", repetition.different_movement),
        flag("helped", repetition.helped),
        quantity("elbow_bend", repetition.elbow_deg, "deg"),
        *([choice("rest_change", repetition.rest_change)] if repetition.rest_change else []),
        percent("reach", repetition.reach),
        percent("target_reach", repetition.target_reach),
        quantity("range", repetition.range_deg, "deg"),
        quantity("smoothness", repetition.smoothness, "1"),
        quantity("score", repetition.score, SCORE),
        percent("time_judged", repetition.judged_share),
        *(choice("compensation", name) for name in compensation_names(repetition) or [None]),
        *(flag(pattern, shows(repetition, pattern)) for pattern in Pattern),
        *_postures("peak", repetition.peaks),
        choice("pose_model", repetition.model),
    )
    return Reading(count("repetition", repetition.number), components)


def _prescribed(plan: PlanRow) -> str:
    return json.dumps(
        {name: setting for name, setting in plan.content.items() if name not in PERSONAL_SETTINGS}
    )


def _ending(span: Span) -> str:
    return span.stop_reason or "completed"


def _dose(session: SessionRow, summary: SessionSummary) -> Iterator[Json]:
    yield choice("ending", _ending(session))
    yield quantity("duration", session.duration_s, "s")
    yield count("repetitions_asked", session.sets * session.repetitions_per_set)
    yield count("repetitions_done", summary.done)
    yield count("repetitions_reaching_target", summary.reached)
    yield flag("shortened", session.shorter)
    yield flag("gentle_for_pain", session.gentle)
    yield count("extra_round", session.extra_round)
    yield quantity("practice_time", session.practice_s, "s")


def _dose_step(session: SessionRow, day_dose: Dose | None) -> Iterator[Json]:
    if session.dose_change:
        yield count("dose_step", session.dose_step)
        yield choice("dose_change", session.dose_change)
        yield count("repetitions_due_that_day", day_dose.total if day_dose else None)


def _compensation(summary: SessionSummary) -> Iterator[Json]:
    yield count("repetitions_judged", summary.compensated.judged)
    yield count("repetitions_compensated", summary.compensated.flagged)
    for pattern, tally in summary.patterns.items():
        yield count(f"repetitions_judged_for_{pattern}", tally.judged)
        yield count(f"repetitions_with_{pattern}", tally.flagged)


def _technique(summary: SessionSummary) -> Iterator[Json]:
    yield count("repetitions_helped", summary.helped.flagged)
    yield count("repetitions_of_different_movement", summary.different_movement.flagged)
    yield quantity("median_elbow_bend", summary.elbow_deg, "deg")
    yield from (choice("rest_change", kind) for kind in summary.rest_changes)


def _movement(summary: SessionSummary) -> Iterator[Json]:
    yield percent("mean_time_judged", summary.judged_share)
    yield percent("median_reach", summary.reach)
    yield quantity("median_range", summary.range_deg, "deg")
    yield quantity("median_smoothness", summary.smoothness, "1")
    yield quantity("mean_score", summary.score, SCORE)


def _method(session: SessionRow) -> Iterator[Json]:
    """How it was measured. Figures compare only between sessions that agree in these."""
    yield percent("target_reach", session.target_reach)
    yield from _postures("threshold", session.thresholds)
    yield count("faults_per_correction", session.correct_every)
    yield choice("view", session.view)
    yield choice("classifier", session.classifier)
    yield choice("pose_model", session.model)
    yield text("software_version", session.software_version)


def _postures(prefix: str, values: Mapping[str, float | None]) -> Iterator[Json]:
    for name, value in values.items():
        direction, _, unit = name.rpartition("_")
        yield quantity(f"{prefix}_{direction}", value, unit)
