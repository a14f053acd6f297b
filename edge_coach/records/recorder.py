"""Turns a visit's events into rows, and has them written."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from edge_coach import __version__
from edge_coach.coaching import events
from edge_coach.coaching.events import Event, Reason, RepetitionMade, Topic
from edge_coach.coaching.history import History
from edge_coach.plan.model import Plan
from edge_coach.records import traces
from edge_coach.records.recall import Past, recall, with_unsaved
from edge_coach.records.rows import (
    CHECK_UPS,
    AnswerRow,
    CheckUpRow,
    CorrectionRow,
    HealthRow,
    PlanRow,
    RepetitionRow,
    Row,
    SessionRow,
    Span,
    Stamp,
    TraceRow,
    VisitRow,
)
from edge_coach.records.writer import OnSaved, Writer
from edge_coach.terms import PoseModel

Timed = TypeVar("Timed", bound=Span)


@dataclass(frozen=True)
class MeasuredBy:
    """The pose model in use, and what runs it."""

    model: PoseModel | None = None
    backend: str | None = None


class RowBuilder:
    """Builds one visit's rows, from the latest plan and any visit and session that a crash left open."""

    def __init__(
        self,
        stamp: Callable[[], Stamp],
        plan: PlanRow | None = None,
        visit: VisitRow | None = None,
        session: SessionRow | None = None,
    ) -> None:
        self._stamp = stamp
        self._plan = plan
        self._visit = visit
        self._session = session
        self._check_up: CheckUpRow | None = None
        self._answers: dict[Topic, list[AnswerRow]] = defaultdict(list)  # those that stand
        self._began_s: dict[str, float] = {}  # by id, on the loop's clock
        self._time_s = 0.0

    def rows(self, event: events.Event, time_s: float, measured_by: MeasuredBy) -> list[Row]:
        """An event's rows, with those they belong to, so that they are whole even in a new database."""
        self._time_s = time_s
        details = self._details(event, measured_by)
        if self._visit:
            self._visit = self._with_duration(self._visit)
        if self._session:
            measured = vars(measured_by) if self._session.model is None else {}
            self._session = self._with_duration(self._session).model_copy(update=measured)
        return [row for row in (self._plan, self._visit, self._session, *details) if row]

    def _details(self, event: events.Event, measured_by: MeasuredBy) -> list[Row]:
        match event:
            case events.VisitBegun():
                self._begin_visit(event)
            case events.Answered() if self._visit:
                row = self._stamp().new(AnswerRow, visit_id=self._visit.id, **vars(event))
                self._answers[event.topic].append(row)
                return [row]
            case events.PainRated(topic, answer):
                return self._amend(topic, answer=answer)
            case events.PainLocated(topic, site):
                return self._amend(topic, site=site)
            case events.TakenBack(topic):
                return [self._answers[topic].pop().model_copy(update={"taken_back": True})]
            case events.SessionBegun() if self._visit:
                self._begin_session(event, self._visit)
            case events.TargetPlaced(reach):
                self._session = _changed(self._session, target_reach=reach)
            case events.RepetitionMade() if self._session:
                return self._repetition(event, self._session.id, measured_by)
            case events.CorrectionSpoken(time_s, pattern) if self._session:
                session_id = self._session.id
                time_s = self._since(session_id, time_s)
                return [
                    self._stamp().new(CorrectionRow, session_id=session_id, time_s=time_s, pattern=pattern)
                ]
            case events.Practised(duration_s) if self._session:
                practice_s = round((self._session.practice_s or 0) + duration_s, 3)
                self._session = _changed(self._session, practice_s=practice_s)
            case events.Paused(stopped) if self._session and not self._session.ended:
                self._session = _changed(self._session, stop_reason=Reason.STOPPED if stopped else None)
            case events.SessionEnded(reason) if self._session:
                self._session = _changed(self._with_duration(self._session), ended=True, stop_reason=reason)
            case events.CheckUpEnded() if self._visit:
                self._check_up = self._new_check_up(event, self._visit)
                return [self._check_up]
            case events.StopExplained(reason) if self._check_up and not self._session:
                return [self._check_up.model_copy(update={"stop_reason": reason})]
            case events.StopExplained(reason):
                self._session = _changed(self._session, stop_reason=reason)
            case events.VisitEnded(reason) if self._visit:
                self._visit = _changed(self._with_duration(self._visit), ended=True, stop_reason=reason)
        return []

    def _amend(self, topic: Topic, **fields: object) -> list[Row]:
        standing = self._answers[topic]
        standing[-1] = standing[-1].model_copy(update=fields)
        return [standing[-1]]

    def _begin_visit(self, event: events.VisitBegun) -> None:
        if self._plan is None or not self._plan.holds(event.plan):
            self._plan = self._stamp().new(PlanRow, content=event.plan.model_dump(mode="json"))
        if event.resumed and self._visit:
            self._visit = _changed(self._visit, ended=False, stop_reason=None)
        else:
            self._visit = self._stamp().new(VisitRow, plan_id=self._plan.id, side=event.side)
            self._session = None

    def _begin_session(self, event: events.SessionBegun, visit: VisitRow) -> None:
        if event.resumed and self._session:
            self._session = _changed(self._session, resumptions=self._session.resumptions + 1)
        else:
            self._session = self._new_session(event, visit)

    def _new_session(self, event: events.SessionBegun, visit: VisitRow) -> SessionRow:
        setup = event.setup
        return self._stamp().new(
            SessionRow,
            visit_id=visit.id,
            plan_id=visit.plan_id,
            exercise_index=event.exercise_index,
            exercise=setup.exercise.name,
            side=setup.side,
            view=setup.view,
            sets=event.sets,
            repetitions_per_set=event.repetitions,
            shorter=event.shorter,
            gentle=event.gentle,
            dose_step=event.dose_step,
            dose_change=event.dose_change,
            extra_round=event.extra_round,
            correct_every=event.correct_every,
            thresholds=setup.thresholds.in_use(),
            classifier=setup.classifier,
            shoulder_width_cm=setup.shoulder_width_cm,
            software_version=__version__,
            **vars(MeasuredBy()),
        )

    def _new_check_up(self, event: events.CheckUpEnded, visit: VisitRow) -> CheckUpRow:
        return self._stamp().new(
            CHECK_UPS[event.name],
            visit_id=visit.id,
            duration_s=round(event.duration_s, 3),
            stop_reason=event.reason,
            software_version=__version__,
            **event.findings,
        )

    def _repetition(
        self, event: events.RepetitionMade, session_id: str, measured_by: MeasuredBy
    ) -> list[Row]:
        measures = asdict(event.repetition)
        measures |= {moment: self._since(session_id, measures[moment]) for moment in ("start_s", "end_s")}
        row = self._stamp().new(
            RepetitionRow,
            session_id=session_id,
            set_number=event.set_number,
            number=event.number,
            target_reach=event.target_reach,
            **measures,
            **vars(measured_by),
        )
        if not event.trace:
            return [row]
        return [row, self._stamp().new(TraceRow, repetition_id=row.id, packed=traces.pack(event.trace))]

    def _with_duration(self, span: Timed) -> Timed:
        """Brings a span's duration up to now. A resumed one runs on from where it was last stored."""
        self._began_s.setdefault(span.id, self._time_s - span.duration_s)
        duration_s = span.duration_s if span.ended else self._since(span.id, self._time_s)
        return span.model_copy(update={"duration_s": duration_s})

    def _since(self, span_id: str, time_s: float) -> float:
        return round(time_s - self._began_s[span_id], 3)


def _changed(span: Timed | None, **fields: object) -> Timed | None:
    return span.model_copy(update=fields) if span else None


MAX_DETAIL_CHARACTERS = 1_000


class Recorder:
    def __init__(self, folder: Path, stamp: Callable[[], Stamp], on_saved: OnSaved | None = None) -> None:
        self.writer = Writer[RepetitionMade](folder, on_saved)
        self._stamp = stamp
        self._builder = RowBuilder(stamp)

    def begin_visit(
        self, plan: Plan, *, may_resume: bool, while_salvaging: Callable[[], None] | None = None
    ) -> History:
        """Reads what a new visit needs of the past. Only this waits for the disk, and only between visits."""
        past = self.writer.read(
            lambda database: recall(database, plan, self._stamp(), may_resume=may_resume), while_salvaging
        )
        past = past or Past()
        if unsaved := self.writer.waiting_results:
            past = with_unsaved(past, unsaved, plan, self._stamp())
        self.writer.put(past.interrupted)
        self._builder = RowBuilder(self._stamp, past.plan, past.visit, past.session)
        return past.history

    def record(self, events: Iterable[Event], time_s: float, measured_by: MeasuredBy) -> None:
        """Stores events in one transaction, so that a kill cannot part a repetition from its target."""
        rows, made = [], []
        for event in events:
            rows += self._builder.rows(event, time_s, measured_by)
            made += [event] if isinstance(event, RepetitionMade) else []
        self.writer.put(rows, made)

    def note(self, kind: str, detail: str = "", *, cleared: bool = False) -> None:
        row = self._stamp().new(HealthRow, kind=kind, detail=detail[-MAX_DETAIL_CHARACTERS:], cleared=cleared)
        self.writer.put([row])

    def close(self) -> None:
        self.writer.close()
