"""What every stage of a visit shares: the latest inputs, the voice, the count and the events to store."""

from collections.abc import Callable, Collection, Generator, Set
from dataclasses import dataclass, field
from typing import TypeVar

from edge_coach.assessment.workspace import ReachResult
from edge_coach.body import Frame, Pose
from edge_coach.coaching.company import PatientChoice
from edge_coach.coaching.events import (
    Answer,
    Answered,
    Event,
    PainRated,
    Reason,
    RepetitionMade,
    TakenBack,
    Topic,
    VisitBegun,
    VisitEnded,
)
from edge_coach.coaching.history import MIN_TRYING_S, Done, DoseStep, History, Slot
from edge_coach.coaching.scenes import Scene
from edge_coach.coaching.signals import Button, Notice
from edge_coach.coaching.slouch import SlouchWatch
from edge_coach.coaching.voice import Voice
from edge_coach.plan.model import Plan
from edge_coach.speech.phrases import Phrasebook
from edge_coach.terms import Side

ASK_AGAIN_S = 25.0
MAX_REPEATS = 2
UNATTENDED_S = 600.0  # switched on in an empty room, after a power cut say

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


class ConfirmedCount:
    """The count that the patient sees and hears, which never runs ahead of the records."""

    def __init__(self) -> None:
        self.total = 0  # of the day
        self.count = 0  # of the set
        self._unsaved: list[RepetitionMade] = []
        self._from_earlier_sets: set[RepetitionMade] = set()

    def begin_set(self) -> None:
        self.count = 0
        self._from_earlier_sets = set(self._unsaved)

    def expect(self, made: RepetitionMade) -> None:
        self._unsaved.append(made)

    def confirm(self, saved: Collection[RepetitionMade]) -> None:
        for made in (made for made in self._unsaved if made in saved):
            self.total += 1
            if made not in self._from_earlier_sets:
                self.count = max(self.count, made.number)
        self._unsaved = [made for made in self._unsaved if made not in saved]

    def confirm_all(self) -> None:
        """Counts the unsaved too, for when the patient knows that nothing is being saved."""
        self.confirm(self._unsaved)


@dataclass
class Dialogue:
    plan: Plan
    history: History
    phrasebook: Phrasebook
    voice: Voice
    tally: ConfirmedCount
    non_interactive: bool  # the patient is a recording, who cannot hear or press
    now: Inputs = field(default_factory=Inputs)
    press: Button | None = None
    events: list[Event] = field(default_factory=list)
    slouch: SlouchWatch = field(default_factory=SlouchWatch)
    patient_choice: PatientChoice = field(default_factory=PatientChoice)
    side: Side = Side.RIGHT  # once the visit has begun
    answers: dict[Topic, Answer] = field(default_factory=dict)  # the last on each topic, unless taken back
    dose: DoseStep = field(default_factory=DoseStep)
    done: dict[Slot, Done] = field(default_factory=dict)  # today
    targets: dict[str, float] = field(default_factory=dict)  # by exercise, where each was left without pain
    reach_result: ReachResult | None = None  # of this visit's reach test
    practice_s: float = 0.0  # in this visit's sets
    set_ended_s: float | None = None
    last_remark: str | None = None  # on a set
    ring_taught: bool = False
    camera_on: bool = False
    asking: bool = False  # a question waits for its answer
    trying: bool = False  # somebody is only trying the coach, so nothing is stored
    shorter: bool = False
    gentle: bool = False
    begun: bool = False  # the patient is past the welcome
    exercises_done: bool = False
    _in_visit: bool = False
    _on_activity_end: Callable[[Reason | None], None] | None = None

    def __post_init__(self) -> None:
        self._start_from_history()

    def _start_from_history(self) -> None:
        self.done = dict(self.history.done_today)
        self.targets = dict(self.history.last_targets)
        self.dose = self.history.dose
        self.gentle = self.history.gentle
        self.tally.total = self.history.movements_today

    @property
    def feels_well(self) -> bool:
        return all(answer is Answer.FINE for answer in self.answers.values())

    @property
    def exercised_today(self) -> bool:
        return self.tally.total > 0 or self.practice_s >= MIN_TRYING_S

    @property
    def stopped(self) -> bool:
        return self.press is Button.STOP

    @property
    def in_activity(self) -> bool:
        return self._on_activity_end is not None

    def take_press(self) -> Button | None:
        """Gives the press and clears it, so that it answers one screen only."""
        press, self.press = self.press, None
        return press

    def present(self, scene: Scene) -> None:
        self.voice.say(*filter(None, (scene.title, scene.detail)))

    def ask(self, scene: Scene, *also_said: str) -> Stage[bool]:
        """Asks a question, waits for as long as it takes, and gives True for the go button."""
        self.press = None  # a press made before the question is no answer to it
        self.asking = True
        repeats = -1
        while (press := self.take_press()) is None:
            if repeats < 0 or (repeats < MAX_REPEATS and self.voice.quiet_s > ASK_AGAIN_S):
                self.present(scene)
                self.voice.say(*also_said)
                repeats += 1
            yield scene
        self.asking = False
        return press is Button.GO

    def inform(self, scene: Scene, linger_s: float) -> Stage[Button | None]:
        """Shows and speaks a scene, and moves on at a press or some time after speaking."""
        self.present(scene)
        while (press := self.take_press()) is None and self.voice.quiet_s < linger_s:
            yield scene
        return press

    def record(self, event: Event) -> None:
        self.begun |= isinstance(event, VisitBegun)
        if isinstance(event, VisitBegun | VisitEnded):
            self._in_visit = isinstance(event, VisitBegun)
        if isinstance(event, Answered | PainRated):
            self.answers[event.topic] = event.answer
        if not self.trying:
            self.events.append(event)

    def take_back(self, topic: Topic) -> None:
        if self.answers.pop(topic, None):
            self.record(TakenBack(topic))

    def begin_trying(self) -> None:
        """Hands the visit to somebody who is not the patient, and so has no past."""
        self.trying = True
        self.history = History(weekday=self.history.weekday)
        self._start_from_history()

    def take_events(self) -> tuple[Event, ...]:
        events = tuple(self.events)
        self.events.clear()
        return events

    def begin_activity(self, on_end: Callable[[Reason | None], None]) -> None:
        self._on_activity_end = on_end

    def store_activity(self, reason: Reason | None) -> None:
        """Stores how the activity ended, ahead of its closing words, during which the plug may be pulled."""
        self.end_activity(reason)
        self.begin_activity(on_end=lambda _: None)

    def end_activity(self, reason: Reason | None) -> None:
        if self._on_activity_end:
            self._on_activity_end(reason)
        self._on_activity_end = None

    def close_records(self, reason: Reason | None) -> None:
        """Ends the activity and the visit, if they are under way."""
        self.camera_on = False
        self.end_activity(reason)
        if self._in_visit:
            self.record(VisitEnded(reason))

    def open_records(self, side: Side, *, resumed: bool = False) -> None:
        self.side = side
        self.record(VisitBegun(self.plan, side, resumed))
