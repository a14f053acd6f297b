"""One of the plan's exercises as an activity: its demonstration, its sets and the rests between them."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import closing
from math import ceil

from edge_coach.assessment.results import Assessment, Repetition
from edge_coach.coaching.activities.activity import Assignment, Choice
from edge_coach.coaching.activities.introduction import announce, demonstrate
from edge_coach.coaching.challenge import RUN_OF_MISSES, Challenge, won
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.dose import task_of
from edge_coach.coaching.events import (
    Practised,
    Reason,
    RepetitionMade,
    SessionBegun,
    SessionEnded,
    TargetPlaced,
)
from edge_coach.coaching.history import FAMILIAR_DAYS, Done, Slot
from edge_coach.coaching.progress import set_remarks
from edge_coach.coaching.scenes import Countdown, Scene, Score
from edge_coach.coaching.sets.corrections import Corrector
from edge_coach.coaching.signals import Button
from edge_coach.plan.model import Feedback, Schedule
from edge_coach.terms import Pattern

MAX_SILENCE_S = 15.0  # in a set
GENTLE_SHARE = 0.75  # of the usual target, which is then not passed
FAULTS_BEFORE_PRAISE = 2  # the first clean repetition after so many is praised


class Session(ABC):
    """Runs an exercise's introduction, sets and rests. A subclass says what happens in a set."""

    pause_choices: tuple[Choice, ...] = (Choice.WATCH_AGAIN, Choice.SKIP)
    demonstrated = True  # it has a film

    def __init__(self, dialogue: Dialogue, assignment: Assignment) -> None:
        history, resume = dialogue.history, assignment.resume
        self._slot = Slot(assignment.extra_round, assignment.exercise_index)
        task = task_of(dialogue, self._slot)
        self.dialogue = dialogue
        self.prescription = dialogue.plan.exercises[assignment.exercise_index]
        self.settings = SessionBegun(
            assignment.exercise_index,
            dialogue.plan.setup(self.prescription, assignment.side),
            task.sets,
            task.repetitions,
            correction_interval(dialogue.plan.feedback, history.clean_shares.get(assignment.name, ())),
            dialogue.shorter,
            dialogue.gentle,
            resumed=resume is not None,
            dose_step=dialogue.dose.step,
            dose_change=dialogue.dose.change,
            extra_round=assignment.extra_round,
        )
        self.made = resume.repetitions if resume else 0  # over all its sets
        self.corrector = Corrector(self.settings.correct_every)
        self.after_count: list[str] = []  # phrases to say once the last repetition has been counted
        self.challenge: Challenge | None = None  # until there is a target
        self.given_up = False
        self._resumed_reach = resume.target_reach if resume else None
        self._days_done = history.days_done.get(assignment.name, 0)
        self._this_set: list[Repetition] = []
        self._faults_running = 0
        self._said_easier = False
        self._parts = self._list_parts()

    @property
    def familiar(self) -> bool:
        return self._days_done >= FAMILIAR_DAYS

    @abstractmethod
    def run_set(self, counter: "SetCounter") -> Stage[object]:
        """Runs until the counter is complete, the patient presses stop, or the session is given up."""

    def starting_reach(self) -> float | None:
        """Gives the target for an exercise that has never had one, or None to wait for a first try."""
        return None

    def begin(self) -> None:
        dialogue = self.dialogue
        dialogue.record(self.settings)
        dialogue.tally.begin_set()
        dialogue.tally.count = self.made % self.settings.repetitions
        if reach := self.prescription.target_reach or dialogue.targets.get(self.prescription.name):
            self.challenge = self._new_challenge(reach)
        elif reach := self.starting_reach():
            self.challenge = self._new_challenge(reach, guessed=True)
        if self._resumed_reach:
            self.challenge = self.challenge or self._new_challenge(self._resumed_reach)
            self.challenge.move_to(self._resumed_reach)

    def perform(self, choice: Choice | None) -> Stage[Reason | None]:
        parts = self._parts
        if choice and parts[0] != self._set:  # the pause ends the rest or introduction that it broke into
            parts.popleft()
        if choice is Choice.WATCH_AGAIN:
            parts.appendleft(self._show_again)
        while parts and self.made < self.settings.sets * self.settings.repetitions:
            if not (yield from parts[0]()):
                return Reason.TOO_HARD if self.given_up else Reason.STOPPED
            parts.popleft()
        return None

    def end(self, reason: Reason | None) -> None:
        done = self.dialogue.done
        done[self._slot] = done.get(self._slot, Done()).plus(Done(self.made, finished=reason is None))
        if self.challenge and not self.settings.gentle:
            self.dialogue.targets[self.prescription.name] = self.challenge.reach
        self.dialogue.record(SessionEnded(reason))

    def correct(self, pattern: Pattern) -> None:
        """Speaks a correction that the corrector has just decided on."""
        self.dialogue.voice.interject(self.corrector.words_for(pattern))

    def place_target(self, reach: float) -> None:
        """Begins the challenge from a first try."""
        self.challenge = self._new_challenge(reach, guessed=True)
        self.dialogue.record(TargetPlaced(self.challenge.reach))

    def take_in(self, repetition: Repetition) -> None:
        """Counts a repetition, lets the target follow it, and notes what is worth saying of it."""
        self.made += 1
        self._this_set.append(repetition)
        if repetition.compensations:
            self._faults_running += 1
        elif repetition.score is not None:
            if self._faults_running >= FAULTS_BEFORE_PRAISE and self.settings.correct_every:
                self.after_count.append("much_better")
            self._faults_running = 0
        # Another movement, or a lift by the other hand, says nothing of what the arm can do.
        if self.challenge and not (repetition.different_movement or repetition.helped):
            before = self.challenge.reach
            self.challenge.follow(won(repetition), repetition.reach)
            self.dialogue.record(TargetPlaced(self.challenge.reach))
            struggling = self.challenge.misses_running >= RUN_OF_MISSES and self.challenge.reach < before
            if struggling and not self._said_easier:
                self._said_easier = True
                self.after_count.append("easier")

    def _new_challenge(self, reach: float, *, guessed: bool = False) -> Challenge:
        prescribed = self.prescription.target_reach
        ceiling = prescribed or self.prescription.max_target_percent / 100
        if self.settings.gentle:
            ceiling = GENTLE_SHARE * min(reach, ceiling)
        return Challenge(reach, ceiling, guessed=guessed, prescribed=prescribed is not None)

    def _list_parts(self) -> deque[Callable[[], Stage[bool]]]:
        """Lists the steps still to come. Each gives False if it was cut short."""
        non_interactive, follows_a_set = self.dialogue.non_interactive, self.dialogue.set_ended_s is not None
        sets_left = self.settings.sets - self.made // self.settings.repetitions
        parts = deque(([self._set] if non_interactive else [self._set, self._rest]) * sets_left)
        if not (self.settings.resumed or (non_interactive and not follows_a_set)):
            parts.appendleft(self._introduce)
        if follows_a_set:
            parts.appendleft(self._rest)
        return parts

    def _introduce(self) -> Stage[bool]:
        """Shows the movement twice on its first day, once on the next few, and after that only names it."""
        done_today = any(slot.exercise_index == self._slot.exercise_index for slot in self.dialogue.done)
        if self.familiar or done_today or not self.demonstrated:
            return announce(self.dialogue, self.settings.setup)
        return demonstrate(self.dialogue, self.settings.setup, times=1 if self._days_done else 2)

    def _show_again(self) -> Stage[bool]:
        return demonstrate(self.dialogue, self.settings.setup, times=2)

    def _set(self) -> Stage[bool]:
        dialogue, counter, start_s = self.dialogue, SetCounter(self), self.dialogue.now.time_s
        if counter.made == 0:
            self._this_set.clear()
        scene = None
        try:
            with closing(self.run_set(counter)) as scenes:
                for scene in scenes:
                    self._speak_up(scene, counter)
                    yield scene
        finally:
            dialogue.set_ended_s = dialogue.now.time_s
            dialogue.practice_s += dialogue.now.time_s - start_s
            dialogue.record(Practised(dialogue.now.time_s - start_s))
        if scene and (counter.complete or self.given_up) and not dialogue.stopped:
            dialogue.voice.say("trying_counts" if self.given_up else self._set_remark())
            yield scene
            while dialogue.voice.busy and not (dialogue.non_interactive or dialogue.stopped):
                yield scene
        return counter.complete

    def _speak_up(self, scene: Scene, counter: "SetCounter") -> None:
        """Says what was waiting for the count, and breaks a long silence with the words on the screen."""
        voice = self.dialogue.voice
        if self.dialogue.tally.count >= counter.made:
            voice.say(*(() if counter.complete else self.after_count))
            self.after_count.clear()
        if voice.quiet_s > MAX_SILENCE_S:
            voice.say(scene.title)

    def _set_remark(self) -> str:
        """Gives something true of the set, and where there is a choice, not what was said of the last."""
        whole = len(self._this_set) == self.settings.repetitions  # a crash may have taken the rest
        remarks = set_remarks(self._this_set) if whole else ["set_done"]
        remark = next((each for each in remarks if each != self.dialogue.last_remark), remarks[0])
        self.dialogue.last_remark = remark
        return remark

    def _rest(self) -> Stage[bool]:
        """Waits out what is left of the rest, which began as the last set ended."""
        dialogue, rest_s = self.dialogue, self.prescription.rest_s
        end_s = (dialogue.set_ended_s or dialogue.now.time_s) + rest_s
        if dialogue.now.time_s < end_s:
            dialogue.voice.say("rest_now")
        while (press := dialogue.take_press()) is None and dialogue.now.time_s < end_s:
            left_s = ceil(end_s - dialogue.now.time_s)
            yield Scene("rest_now", Countdown(left_s, rest_s), go="ready", stop="stop")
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
        event = RepetitionMade(self._sets_done + 1, self.made, repetition, trace, target_reach)
        self._session.dialogue.record(event)
        self._session.dialogue.tally.expect(event)
        self._session.take_in(repetition)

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
