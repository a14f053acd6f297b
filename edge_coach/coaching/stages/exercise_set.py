"""One set in front of the mirror: positioning, calibration and repetitions, run by the state table."""

from dataclasses import dataclass, field

from edge_coach.assessment.results import Assessment, Movement, Repetition
from edge_coach.body import Frame, Pose
from edge_coach.coaching.calibration import Calibration, comfortable_target
from edge_coach.coaching.corrections import Corrector
from edge_coach.coaching.cues import Cues
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import RepetitionMade, SessionBegun, TargetPlaced
from edge_coach.coaching.other_arm import OtherArmWatch
from edge_coach.coaching.positioning import seating
from edge_coach.coaching.scenes import Mirror, Scene, Score
from edge_coach.coaching.signals import BLIND, Notice
from edge_coach.coaching.states import Action, State, Trigger, follow
from edge_coach.coaching.triggers import FAULTS, HandWatch, PlaceWatch
from edge_coach.terms import Pattern

MAX_SAVE_S = 3.0  # a failing disk must not hold up the visit


@dataclass
class Progress:
    """What an exercise session carries from one set, or one pause, to the next."""

    session: SessionBegun
    target_reach: float | None
    made: int = 0
    carried: Calibration | None = None  # a recording does not stop between sets to be measured again
    corrector: Corrector = field(init=False)
    other_arm: OtherArmWatch = field(init=False)

    def __post_init__(self) -> None:
        self.corrector = Corrector(self.session.correct_every)
        self.other_arm = OtherArmWatch(self.session.setup)


class ExerciseSet:
    def __init__(self, dialogue: Dialogue, progress: Progress) -> None:
        self._dialogue, self._voice, self._progress = dialogue, dialogue.voice, progress
        self._session, self._setup = progress.session, progress.session.setup
        self._sets_done = progress.made // self._session.repetitions
        self._place = PlaceWatch(self._setup, dialogue.now.time_s, fussy=not dialogue.non_interactive)
        self._calibration = progress.carried
        self._hand = HandWatch(dialogue.now.time_s, dialogue.plan.pace)
        self._state = State.NORMAL if progress.carried else State.OUT
        self._pose: Pose | None = None
        self._movement = Movement()
        self._fault: Pattern | None = None
        self._counting = dialogue.non_interactive  # a recording waits for nothing
        self._corrected = False
        self._may_ask_to_sit_up = not dialogue.non_interactive  # once: not everyone can
        if self._made == 0:
            dialogue.tally.begin_set()
        self._cues = Cues(dialogue, self._setup, instructed=progress.carried is not None)

    def run(self) -> Stage[bool]:
        """False if the patient pressed stop."""
        dialogue = self._dialogue
        if self._progress.made == 0 and not dialogue.non_interactive:
            self._voice.say(self._blind or seating(self._setup))
        try:
            yield from self._repeat_until_done()
        finally:  # however the set ends, a repetition that was as good as done is kept
            if self._calibration and self._counting and (last := self._calibration.assessor.finish()):
                self._record(last, self._calibration)
        if self._made < self._session.repetitions:
            dialogue.take_press()
            self._voice.hush()
            return False
        yield from self._round_off()
        return True

    @property
    def _made(self) -> int:
        return self._progress.made - self._sets_done * self._session.repetitions

    @property
    def _has_target(self) -> bool:
        return self._progress.target_reach is not None

    @property
    def _blind(self) -> Notice | None:
        return next((each for each in Notice if each in BLIND and each in self._dialogue.now.notices), None)

    @property
    def _in_doubt(self) -> bool:
        return any(map(self._progress.corrector.evidence.lingers, Pattern))

    def _repeat_until_done(self) -> Stage[None]:
        dialogue = self._dialogue
        while self._made < self._session.repetitions and not dialogue.stopped:
            if dialogue.take_press():
                self._voice.say(self._blind or self._standing_words())
            if dialogue.now.frame:
                self._watch(dialogue.now.time_s, dialogue.now.frame, dialogue.now.pose)
            self._cues.count()
            yield self._scene()

    def _watch(self, time_s: float, frame: Frame, pose: Pose | None) -> None:
        self._pose = pose
        triggers = self._place.triggers(time_s, pose, (frame.image.shape[1], frame.image.shape[0]))
        # The rest posture is taken only after the patient has heard how to sit.
        heard = self._state is State.IN and not self._voice.busy
        if self._calibration is None and (heard or self._dialogue.non_interactive):
            self._calibration = Calibration(self._setup, self._progress.target_reach, time_s)
            self._hand = HandWatch(time_s, self._dialogue.plan.pace)
            self._progress.carried = self._calibration if self._dialogue.non_interactive else None
        calibration = self._calibration
        if calibration:
            assessment = calibration.assess(time_s, pose)
            if self._state is State.IN and self._slouched(calibration):
                self._calibration, self._movement, self._may_ask_to_sit_up = None, Movement(), False
                self._cues.ask_to_sit_up()
                return
            if self._counting and self._progress.other_arm.mistaken(assessment):
                self._cues.name_the_arm()
            triggers |= self._movement_triggers(assessment, settled=calibration.rest is not None)
        counting = self._counting  # a movement that ends as the patient settles was no repetition
        for state, action in follow(self._state, triggers):
            self._state = state
            self._act(action)
        if calibration and counting and self._movement.finished:
            self._record(self._movement.finished, calibration)

    def _slouched(self, calibration: Calibration) -> bool:
        rest = calibration.rest
        return bool(self._may_ask_to_sit_up and rest and self._dialogue.slouch.slouched(rest, self._setup))

    def _movement_triggers(self, assessment: Assessment, settled: bool) -> set[Trigger]:
        self._movement = movement = assessment.movement
        triggers = self._hand.triggers(assessment)
        if not self._has_target:
            triggers.discard(Trigger.REACHED)
        if settled and not movement.under_way:
            triggers.add(Trigger.AT_START)
        if movement.under_way or not self._voice.busy:
            triggers.add(Trigger.TRIAL_OPEN)
        self._corrected &= movement.under_way
        if pattern := self._progress.corrector.update(assessment):
            self._fault = pattern
            triggers.add(FAULTS[pattern])
        elif self._fault and not (self._corrected and self._progress.corrector.evidence.lingers(self._fault)):
            self._fault = None
        return triggers

    def _act(self, action: Action) -> None:
        match action:
            case Action.REPOSITION:
                self._reposition()
            case Action.DIRECT:
                self._cues.direct()
            case Action.SHOW_TARGET:
                self._counting = True
            case Action.PROPOSE_REPETITION:
                self._cues.propose_repetition(self._movement, self._has_target)
            case Action.ASK_TO_REACH:
                self._cues.ask_to_reach(self._has_target)
            case Action.ENCOURAGE:
                self._cues.encourage(self._has_target)
            case Action.PRAISE if not (self._corrected or self._in_doubt):
                self._cues.praise()
            case Action.CORRECT if self._fault:
                self._corrected = True
                self._voice.interject(self._fault)

    def _reposition(self) -> None:
        self._voice.drop_waiting()
        self._voice.say(self._standing_words())
        if not self._dialogue.non_interactive:  # the chair may have moved, so the rest posture is void
            self._calibration, self._movement, self._fault = None, Movement(), None
            self._counting = False

    def _record(self, repetition: Repetition, calibration: Calibration) -> None:
        progress = self._progress
        progress.made += 1
        trace = calibration.trace(repetition)
        made = RepetitionMade(self._sets_done + 1, self._made, repetition, trace, progress.target_reach)
        self._dialogue.record(made)
        self._dialogue.tally.expect(made)
        if progress.target_reach is None:
            progress.target_reach = comfortable_target(repetition)
            calibration.assessor.aim_at(progress.target_reach)
            self._dialogue.record(TargetPlaced(progress.target_reach))
            self._cues.target_placed(in_use=self._made < self._session.repetitions)

    def _round_off(self) -> Stage[None]:
        """Waits for the last count, then says so. A press of stop is left for whatever comes next."""
        dialogue, deadline_s = self._dialogue, self._dialogue.now.time_s + MAX_SAVE_S
        self._movement, self._pose, self._fault = Movement(), None, None
        while dialogue.tally.count < self._made and dialogue.now.time_s < deadline_s and not dialogue.stopped:
            yield self._scene()
        if dialogue.stopped:
            return
        self._cues.count()
        self._voice.say("set_done")
        yield self._scene()
        while self._voice.busy and not (dialogue.non_interactive or dialogue.stopped):
            yield self._scene()

    def _standing_words(self) -> str:
        if self._made == self._session.repetitions:
            return "set_done"
        if self._state is State.OUT:
            return self._place.advice or seating(self._setup)
        if self._state is State.IN:
            return "keep_still"
        return self._fault or self._cues.instruction

    def _scene(self) -> Scene:
        if blind := self._blind:
            return Scene(blind, go=None, stop="pause")
        session, name = self._session, self._setup.exercise.name
        score = Score(name, self._cues.counted, session.repetitions, self._sets_done + 1, session.sets)
        begun = self._state not in (State.OUT, State.IN)
        rest = self._calibration.rest if self._calibration and begun else None
        side, fault = self._setup.side, self._fault if self._corrected else None
        misplaced = self._state is State.OUT and self._place.advice is not None
        mirror = Mirror(
            self._state, side, score, self._pose, rest, self._movement, self._has_target, fault, misplaced
        )
        return Scene(self._standing_words(), mirror, go="repeat", stop="pause")
