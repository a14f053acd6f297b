"""One of the plan's exercises as an activity: its demonstration, its sets and the rests between them."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable
from math import ceil

from edge_coach.assessment.results import Assessment, Repetition
from edge_coach.coaching.activities.activity import Assignment, Choice
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Reason, RepetitionMade, SessionBegun, SessionEnded
from edge_coach.coaching.scenes import Countdown, Demonstration, Scene, Score
from edge_coach.coaching.signals import Button
from edge_coach.coaching.stages.menu import tasks
from edge_coach.plan.model import Feedback, Schedule

MIN_DEMONSTRATION_S = 10.0  # about two repetitions


class Session(ABC):
    """Runs an exercise's demonstration, sets and rests. A subclass says what happens in a set."""

    pause_choices: tuple[Choice, ...] = (Choice.CARRY_ON, Choice.STOP, Choice.SKIP, Choice.WATCH_AGAIN)

    def __init__(self, dialogue: Dialogue, assignment: Assignment) -> None:
        index = assignment.exercise_index
        task = tasks(dialogue)[index]
        clean_shares = () if dialogue.trying else dialogue.history.clean_shares.get(assignment.name, ())
        self.dialogue = dialogue
        self.prescription = dialogue.plan.exercises[index]
        self.settings = SessionBegun(
            index,
            dialogue.plan.setup(self.prescription, assignment.side),
            task.sets,
            task.repetitions,
            correction_interval(dialogue.plan.feedback, clean_shares),
            dialogue.shorter,
            dialogue.gentle,
            resumed=assignment.resume is not None,
        )
        self.made = assignment.resume.repetitions if assignment.resume else 0  # over all its sets
        self._parts = self._list_parts(assignment.rest_first)

    @abstractmethod
    def run_set(self, counter: "SetCounter") -> Stage[bool]:
        """Runs until the counter is complete. Gives False if the patient pressed stop."""

    def begin(self) -> None:
        self.dialogue.record(self.settings)
        self.dialogue.tally.begin_set()
        self.dialogue.tally.count = self.made % self.settings.repetitions

    def perform(self, choice: Choice | None) -> Stage[Reason | None]:
        parts = self._parts
        if choice and parts[0] != self._set:  # the pause ends the rest or demonstration that it broke into
            parts.popleft()
        if choice is Choice.WATCH_AGAIN:
            parts.appendleft(self._demonstrate)
        while parts and self.made < self.settings.sets * self.settings.repetitions:
            if not (yield from parts[0]()):
                return Reason.STOPPED
            parts.popleft()
        return None

    def end(self, reason: Reason | None) -> None:
        self.dialogue.record(SessionEnded(reason))

    def _list_parts(self, rest_first: bool) -> deque[Callable[[], Stage[bool]]]:
        """Lists the steps still to come. Each gives False if the patient pressed stop."""
        non_interactive = self.dialogue.non_interactive
        sets_left = self.settings.sets - self.made // self.settings.repetitions
        parts = deque(([self._set] if non_interactive else [self._set, self._rest]) * sets_left)
        if not (self.settings.resumed or (non_interactive and not rest_first)):
            parts.appendleft(self._demonstrate)
        if rest_first:
            parts.appendleft(self._rest)
        return parts

    def _set(self) -> Stage[bool]:
        return self.run_set(SetCounter(self))

    def _demonstrate(self) -> Stage[bool]:
        dialogue, setup = self.dialogue, self.settings.setup
        name, how = (dialogue.phrasebook.about(setup.exercise.name, topic) for topic in ("name", "how"))
        dialogue.voice.say(name, "watch_first", how, "and_back")
        start_s = dialogue.now.time_s
        while (press := dialogue.take_press()) is None:
            shown_s = dialogue.now.time_s - start_s
            if shown_s > MIN_DEMONSTRATION_S and not dialogue.voice.busy:
                break
            yield Scene(
                how, Demonstration(setup.exercise.name, setup.side, shown_s), go="ready", stop="pause"
            )
        return press is not Button.STOP

    def _rest(self) -> Stage[bool]:
        dialogue, rest_s = self.dialogue, self.prescription.rest_s
        dialogue.voice.say("rest_now")
        end_s = dialogue.now.time_s + rest_s
        while (press := dialogue.take_press()) is None and dialogue.now.time_s < end_s:
            left_s = ceil(end_s - dialogue.now.time_s)
            yield Scene("rest_now", Countdown(left_s, rest_s), go="ready", stop="pause")
        return press is not Button.STOP


class SetCounter:
    """Numbers and stores the repetitions of the set that a session has come to."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._sets_done, self.made = divmod(session.made, session.settings.repetitions)
        if self.made == 0:
            session.dialogue.tally.begin_set()

    @property
    def complete(self) -> bool:
        return self.made >= self._session.settings.repetitions

    def record(
        self, repetition: Repetition, trace: tuple[Assessment, ...], target_reach: float | None
    ) -> None:
        """Has a repetition stored, with the target that it went for. The tally rises once it is on disk."""
        self.made += 1
        self._session.made += 1
        event = RepetitionMade(self._sets_done + 1, self.made, repetition, trace, target_reach)
        self._session.dialogue.record(event)
        self._session.dialogue.tally.expect(event)

    def score(self, count: int) -> Score:
        settings = self._session.settings
        name = settings.setup.exercise.name
        return Score(name, count, settings.repetitions, self._sets_done + 1, settings.sets)


def correction_interval(feedback: Feedback, clean_shares: Iterable[float]) -> int | None:
    """Gives N, to correct one faulty repetition in N, from each earlier day's share of clean ones.

    Corrections grow rarer as the patient succeeds, and come back when they are needed.
    """
    if feedback.schedule is not Schedule.FADING:
        return 1 if feedback.schedule is Schedule.ALWAYS else None
    every, good_days = 1, 0
    for share in clean_shares:
        if share * 100 < feedback.success_percent:
            every, good_days = max(every - 1, 1), 0
        elif (good_days := good_days + 1) == feedback.days_per_step:
            every, good_days = min(every + 1, feedback.rarest), 0
    return every
