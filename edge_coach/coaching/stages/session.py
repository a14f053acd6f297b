"""One exercise: its demonstration, its sets and their rests, and whatever the patient asks for in a pause."""

from collections import deque
from collections.abc import Callable

from edge_coach.coaching.dialogue import Dialogue, Ending, Stage
from edge_coach.coaching.events import Reason, SessionBegun, SessionEnded
from edge_coach.coaching.fading import correction_interval
from edge_coach.coaching.history import Resume
from edge_coach.coaching.stages.check_in import ask_why, check_out
from edge_coach.coaching.stages.exercise_set import ExerciseSet, Progress
from edge_coach.coaching.stages.interludes import demonstrate, rest
from edge_coach.coaching.stages.menu import running_order, tasks
from edge_coach.coaching.stages.pause import Choice, pause
from edge_coach.terms import Side


def work_through(dialogue: Dialogue, first: int, side: Side, resume: Resume | None = None) -> Stage[Ending]:
    """Runs every exercise from the first on, with no press needed."""
    dialogue.watching, skipped = True, False
    for index in running_order(dialogue, first):
        session = Session(dialogue, index, side, resume if index == first else None)
        if ending := (yield from session.run(rest_first=index != first)):
            return ending
        skipped |= not session.complete
    dialogue.exercises_done = True
    strong_pain = not (dialogue.trying or dialogue.non_interactive) and (yield from check_out(dialogue))
    return Ending(Reason.SKIPPED if skipped else None, call_therapist=strong_pain)


class Session:
    def __init__(self, dialogue: Dialogue, index: int, side: Side, resume: Resume | None) -> None:
        self._dialogue = dialogue
        self._prescription = prescription = dialogue.plan.exercises[index]
        task = tasks(dialogue)[index]
        shares = () if dialogue.trying else dialogue.history.clean_shares.get(prescription.name, ())
        self._begun = SessionBegun(
            index,
            dialogue.plan.setup(prescription, side),
            task.sets,
            task.repetitions,
            correction_interval(dialogue.plan.feedback, shares),
            dialogue.shorter,
            dialogue.gentle,
            resumed=resume is not None,
        )
        self._prescribed_reach = prescription.target_percent / 100 if prescription.target_percent else None
        self._progress = Progress(self._begun, target_reach=self._prescribed_reach)
        if resume:
            self._progress.made = resume.repetitions
            self._progress.target_reach = self._prescribed_reach or resume.target_reach

    @property
    def complete(self) -> bool:
        return self._progress.made >= self._begun.sets * self._begun.repetitions

    def run(self, rest_first: bool) -> Stage[Ending | None]:
        """An ending, if the visit is to stop here."""
        self._dialogue.record(self._begun)
        self._dialogue.tally.begin_set()
        self._dialogue.tally.count = self._progress.made % self._begun.repetitions
        parts = self._parts(rest_first)
        while parts and not self.complete:
            if (yield from parts[0]()):
                parts.popleft()
                continue
            choice = yield from pause(self._dialogue)
            if choice in (Choice.SKIP, Choice.STOP):
                return (yield from self._cut_short(choice))
            if parts[0] in (self._rest, self._demonstrate):
                parts.popleft()
            if choice is Choice.WATCH_AGAIN:
                parts.appendleft(self._demonstrate)
            elif choice is Choice.NEW_TARGET:
                self._progress.target_reach = self._prescribed_reach
                self._dialogue.slouch.forget()
        self._dialogue.record(SessionEnded(None))
        return None

    def _parts(self, rest_first: bool) -> deque[Callable[[], Stage[bool]]]:
        sets_left = self._begun.sets - self._progress.made // self._begun.repetitions
        parts = deque(
            ([self._set] if self._dialogue.non_interactive else [self._set, self._rest]) * sets_left
        )
        if not (self._begun.resumed or (self._dialogue.non_interactive and not rest_first)):
            parts.appendleft(self._demonstrate)
        if rest_first:
            parts.appendleft(self._rest)
        return parts

    def _demonstrate(self) -> Stage[bool]:
        return demonstrate(self._dialogue, self._begun.setup)

    def _set(self) -> Stage[bool]:
        return ExerciseSet(self._dialogue, self._progress).run()

    def _rest(self) -> Stage[bool]:
        return rest(self._dialogue, self._prescription.rest_s)

    def _cut_short(self, choice: Choice) -> Stage[Ending | None]:
        reason = Reason.SKIPPED if choice is Choice.SKIP else Reason.STOPPED
        self._dialogue.record(SessionEnded(reason))
        ending = Ending(reason) if self._dialogue.trying else (yield from ask_why(self._dialogue, reason))
        return ending if choice is Choice.STOP or ending.call_therapist else None
