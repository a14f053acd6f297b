"""What every stage of a visit shares: the present moment, the voice, and the record being made."""

from collections.abc import Generator, Set
from dataclasses import dataclass, field
from typing import TypeVar

from edge_coach.body import Frame, Pose
from edge_coach.coaching.events import (
    Answer,
    Answered,
    Event,
    Reason,
    SessionBegun,
    SessionEnded,
    StopExplained,
    VisitBegun,
    VisitEnded,
)
from edge_coach.coaching.history import History
from edge_coach.coaching.scenes import Scene, Week
from edge_coach.coaching.signals import Button, Notice
from edge_coach.coaching.slouch import SlouchWatch
from edge_coach.coaching.tally import Tally
from edge_coach.coaching.voice import Voice
from edge_coach.plan.model import Plan
from edge_coach.speech.phrases import Phrasebook

ASK_AGAIN_S = 25.0
MAX_REPEATS = 2

Result = TypeVar("Result")
Stage = Generator[Scene, None, Result]


@dataclass(frozen=True)
class Inputs:
    time_s: float = 0.0
    frame: Frame | None = None
    pose: Pose | None = None
    notices: Set[Notice] = frozenset()


@dataclass(frozen=True)
class Ending:
    reason: Reason | None = None  # None when the visit ran its course
    call_therapist: bool = False


@dataclass
class Dialogue:
    plan: Plan
    history: History
    phrasebook: Phrasebook
    voice: Voice
    tally: Tally
    non_interactive: bool  # the patient is a recording, who cannot hear or press
    now: Inputs = field(default_factory=Inputs)
    press: Button | None = None
    events: list[Event] = field(default_factory=list)
    slouch: SlouchWatch = field(default_factory=SlouchWatch)
    watching: bool = False  # the camera is on
    checking_up: bool = False
    trying: bool = False
    shorter: bool = False
    gentle: bool = False
    begun: bool = False  # the patient is past the welcome
    feels_well: bool = True  # by every answer so far
    exercises_done: bool = False
    _in_visit: bool = False
    _in_session: bool = False

    @property
    def stopped(self) -> bool:
        return self.press is Button.STOP

    def take_press(self) -> Button | None:
        """A press answers one screen only."""
        press, self.press = self.press, None
        return press

    def present(self, scene: Scene) -> None:
        self.voice.say(*filter(None, (scene.title, scene.detail)))

    def ask(self, scene: Scene, *also_said: str) -> Stage[bool]:
        """Waits for as long as it takes, and gives True for the go button."""
        self.press, repeats = None, -1  # a press made before the question is no answer to it
        while (press := self.take_press()) is None:
            if repeats < 0 or (repeats < MAX_REPEATS and self.voice.quiet_s > ASK_AGAIN_S):
                self.present(scene)
                self.voice.say(*also_said)
                repeats += 1
            yield scene
        return press is Button.GO

    def tell(self, scene: Scene, linger_s: float) -> Stage[Button | None]:
        """Moves on at a press, or by itself some time after speaking."""
        self.present(scene)
        while (press := self.take_press()) is None and self.voice.quiet_s < linger_s:
            yield scene
        return press

    def record(self, event: Event) -> None:
        self.begun |= isinstance(event, VisitBegun)
        if isinstance(event, VisitBegun | VisitEnded):
            self._in_visit = isinstance(event, VisitBegun)
        if isinstance(event, SessionBegun | SessionEnded):
            self._in_session = isinstance(event, SessionBegun)
        if isinstance(event, StopExplained) or (isinstance(event, Answered) and event.answer != Answer.FINE):
            self.feels_well = False
        if not self.trying:
            self.events.append(event)

    def close_records(self, reason: Reason | None) -> None:
        self.watching = False
        if self._in_session:
            self.record(SessionEnded(reason))
        if self._in_visit:
            self.record(VisitEnded(reason))

    def week(self) -> Week | None:
        today = self.history.weekday
        if today is None or self.trying:
            return None
        return Week(today, self.history.active_weekdays | ({today} if self.tally.total else set()))
