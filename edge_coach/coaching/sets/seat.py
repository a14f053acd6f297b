"""Gets the patient into place and takes their rest posture, for a set, a game or the reach test."""

from collections.abc import Set
from dataclasses import replace

from edge_coach.assessment.results import Assessment, Movement, Repetition
from edge_coach.assessment.setup import Setup
from edge_coach.body import Frame, Pose
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.scenes import Mirror, Score
from edge_coach.coaching.sets.calibration import Calibration
from edge_coach.coaching.sets.positioning import seating
from edge_coach.coaching.sets.states import Action, State, Trigger, follow
from edge_coach.coaching.sets.triggers import PlaceWatch
from edge_coach.coaching.sets.who_exercises import ask_who_exercises
from edge_coach.coaching.signals import BLIND, Notice
from edge_coach.terms import RestChange


class Seat:
    """Holds the patient's state in the table, and acts on the rows that concern where they sit.

    For each frame, call `assess` and then `follow`. `stillness` is the phrase that asks for the rest posture.
    """

    def __init__(
        self, dialogue: Dialogue, setup: Setup, stillness: str, calibration: Calibration | None = None
    ) -> None:
        self._dialogue = dialogue
        self._voice = dialogue.voice
        self._setup = setup
        self._stillness = stillness
        self._place = PlaceWatch(setup, dialogue.now.time_s, strict=not dialogue.non_interactive)
        self._triggers: set[Trigger] = set()
        self._may_ask_to_sit_up = not dialogue.non_interactive  # once: not everyone can
        self._on_slouched_rest = False
        self.calibration = calibration
        self.state = State.NORMAL if calibration else State.OUT
        self.pose: Pose | None = None
        self.movement = Movement()
        self.counting = dialogue.non_interactive  # a recording waits for nothing

    @property
    def camera_fault(self) -> Notice | None:
        return next((each for each in BLIND if each in self._dialogue.now.notices), None)

    @property
    def advice(self) -> str | None:
        """The phrase that says how to sit, until the exercise has begun."""
        if self.state is State.OUT:
            return self._place.advice or seating(self._setup)
        return self._stillness if self.state is State.IN else None

    def settle_who_exercises(self, score: Score) -> Stage[bool]:
        """Asks who the patient is, if that is in question, and gives True if it did.

        It then starts from getting into place, since what was measured may be someone else's.
        """
        dialogue, pose = self._dialogue, self._dialogue.now.pose
        may_ask = not (dialogue.non_interactive or self.movement.under_way)
        if not (pose and pose.group and may_ask and dialogue.patient_choice.in_question):
            return False
        mirror = Mirror(State.IN, self._setup.side, score, None, None, (), None, choosing=True)
        yield from ask_who_exercises(dialogue, pose.group, mirror)
        dialogue.slouch.forget()
        self._drop_calibration()
        self._place = PlaceWatch(self._setup, dialogue.now.time_s, strict=True)
        self.state = State.OUT
        if not dialogue.stopped:
            self._voice.say(seating(self._setup))
        return True

    def assess(self, frame: Frame) -> Assessment | None:
        """Assesses the newest frame, once the patient is in place."""
        dialogue, time_s = self._dialogue, self._dialogue.now.time_s
        self.pose = dialogue.now.pose
        self._triggers = self._place.triggers(time_s, self.pose, (frame.image.shape[1], frame.image.shape[0]))
        # The rest posture is taken only after the patient has heard how to sit.
        heard = self.state is State.IN and not self._voice.busy
        if self.calibration is None and (heard or dialogue.non_interactive):
            self.calibration = Calibration(self._setup, time_s)
        if self.calibration is None:
            return None
        assessment = self.calibration.assess(time_s, self.pose)
        if self.state is State.IN and self.calibration.rest:
            self._on_slouched_rest = dialogue.slouch.slouched(self.calibration.rest, self._setup)
        if self._on_slouched_rest and self._may_ask_to_sit_up:
            self._drop_calibration()
            self._may_ask_to_sit_up = False
            self._voice.say("sit_up_again", "keep_still")
            return None
        self.movement = assessment.movement
        if self.calibration.rest and not self.movement.under_way:
            self._triggers.add(Trigger.AT_START)
        if self.movement.under_way or not self._voice.busy:
            self._triggers.add(Trigger.TRIAL_OPEN)
        return assessment

    def follow(self, triggers: Set[Trigger] = frozenset()) -> list[Action]:
        """Makes one pass down the table, with the caller's triggers too, and gives its actions."""
        actions = []
        for state, action in follow(self.state, self._triggers | triggers):
            self.state = state
            self.counting |= action is Action.SHOW_TARGET
            if action in (Action.REPOSITION, Action.DIRECT):
                self._ask_to_settle(action)
            actions.append(action)
        return actions

    def measure_rest_again(self) -> None:
        self.state = State.IN
        self._drop_calibration()
        self._voice.say(self._stillness)

    def as_seated(self, repetition: Repetition) -> Repetition:
        """Notes on a repetition that it was judged against a slouch, if it was."""
        slouched = self._on_slouched_rest and not repetition.rest_change
        return replace(repetition, rest_change=RestChange.SLOUCHED) if slouched else repetition

    def mirror(self, score: Score) -> Mirror:
        """Gives the mirror with nothing on it but the patient's place."""
        rest = self.calibration.rest if self.calibration and not self.advice else None
        misplaced = self.state is State.OUT and self._place.advice is not None
        return Mirror(self.state, self._setup.side, score, self.pose, rest, (), None, misplaced)

    def _ask_to_settle(self, action: Action) -> None:
        recording = self._dialogue.non_interactive
        self._voice.drop_waiting()
        if self.advice and (action is Action.REPOSITION or not recording):
            self._voice.say(self.advice)
        if action is Action.REPOSITION and not recording:  # the chair may have moved, so the rest is void
            self._drop_calibration()

    def _drop_calibration(self) -> None:
        self.calibration = None
        self.movement = Movement()
        self.counting = self._dialogue.non_interactive
