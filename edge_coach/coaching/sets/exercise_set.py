"""Sets of reaches for one target: positioning, calibration and repetitions, run by the state table."""

from dataclasses import replace

from edge_coach.assessment.results import Assessment, Movement, Repetition
from edge_coach.body import Frame, Group, Pose
from edge_coach.coaching.activities.activity import Assignment, Choice
from edge_coach.coaching.activities.session import Session, SetCounter
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.scenes import Mirror, Scene, Target
from edge_coach.coaching.sets.calibration import Calibration, comfortable_target
from edge_coach.coaching.sets.cues import EASE_AT, GIVE_UP_AT, Cues
from edge_coach.coaching.sets.other_arm import OtherArmWatch
from edge_coach.coaching.sets.positioning import seating
from edge_coach.coaching.sets.states import Action, State, Trigger, follow
from edge_coach.coaching.sets.triggers import FAULTS, HandWatch, PlaceWatch
from edge_coach.coaching.sets.who_exercises import ask_who_exercises
from edge_coach.coaching.signals import BLIND, Notice
from edge_coach.terms import Pattern, RestChange, View

MAX_SAVE_S = 3.0  # a failing disk must not hold up the visit
EASED_SHARE = 0.5  # of the target
SMALL_TARGET = 0.25  # an arm whose target is nearer has its smallest efforts counted


class ReachSession(Session):
    """An exercise done in sets. It carries what it has learnt of the patient across sets and pauses."""

    pause_choices: tuple[Choice, ...] = (Choice.WATCH_AGAIN, Choice.NEW_TARGET, Choice.SKIP)

    def __init__(self, dialogue: Dialogue, assignment: Assignment) -> None:
        super().__init__(dialogue, assignment)
        self.other_arm = OtherArmWatch(self.settings.setup)
        self.calibration: Calibration | None = None  # kept only for a recording, which does not pause
        self.eased = False  # for an arm that was not seen to move

    @property
    def target_reach(self) -> float | None:
        return self.challenge.reach if self.challenge else None

    def perform(self, choice: Choice | None) -> Stage[Reason | None]:
        if choice is Choice.OTHER_PERSON:
            self.dialogue.patient_choice.reopen()
        if choice in (Choice.NEW_TARGET, Choice.OTHER_PERSON):
            self.challenge = self.challenge if self.prescription.target_reach else None
            self.dialogue.slouch.forget()
        reason = yield from super().perform(choice)
        if self.dialogue.patient_choice.company_seen:  # choosing again also measures again
            self.pause_choices = (Choice.WATCH_AGAIN, Choice.OTHER_PERSON, Choice.SKIP)
        return reason

    def run_set(self, counter: SetCounter) -> Stage[None]:
        return ExerciseSet(self, counter).run()

    def ease(self) -> None:
        self.eased = True
        if self.challenge:
            self.challenge.move_to(EASED_SHARE * self.challenge.reach)


class ExerciseSet:
    """One set in front of the mirror."""

    def __init__(self, session: ReachSession, counter: SetCounter) -> None:
        self._session = session
        self._counter = counter
        self._dialogue = dialogue = session.dialogue
        self._voice = dialogue.voice
        self._setup = session.settings.setup
        self._place = PlaceWatch(self._setup, dialogue.now.time_s, strict=not dialogue.non_interactive)
        self._calibration = session.calibration
        self._hand = HandWatch(dialogue.now.time_s, dialogue.plan.pace)
        self._state = State.NORMAL if session.calibration else State.OUT
        self._pose: Pose | None = None
        self._movement = Movement()
        self._fault: Pattern | None = None
        self._counting = dialogue.non_interactive  # a recording waits for nothing
        self._corrected = False
        self._may_ask_to_sit_up = not dialogue.non_interactive  # once: not everyone can
        self._on_slouched_rest = False
        self._cues = Cues(session, instructed=session.calibration is not None)

    def run(self) -> Stage[None]:
        dialogue, session = self._dialogue, self._session
        needs_telling = self._camera_fault or self._setup.view is not View.FRONT or not session.familiar
        if session.made == 0 and needs_telling and not dialogue.non_interactive:
            self._voice.say(self._camera_fault or seating(self._setup))
        try:
            yield from self._repeat_until_done()
        finally:  # however the set ends, a repetition that was as good as done is kept
            if self._calibration and self._counting and (last := self._calibration.assessor.finish()):
                self._record(last, self._calibration)
        if self._counter.complete:
            yield from self._finish()

    @property
    def _has_target(self) -> bool:
        return self._session.target_reach is not None

    @property
    def _camera_fault(self) -> Notice | None:
        return next((each for each in Notice if each in BLIND and each in self._dialogue.now.notices), None)

    @property
    def _in_doubt(self) -> bool:
        return any(map(self._session.corrector.evidence.lingers, Pattern))

    def _repeat_until_done(self) -> Stage[None]:
        dialogue = self._dialogue
        while not (self._counter.complete or dialogue.stopped or self._session.given_up):
            if dialogue.take_press():
                self._voice.say(self._camera_fault or self._instruction())
            if group := self._group_in_question():
                yield from self._settle_who_exercises(group)
                continue
            if dialogue.now.frame:
                self._watch(dialogue.now.time_s, dialogue.now.frame, dialogue.now.pose)
            self._cues.count()
            yield self._scene()

    def _group_in_question(self) -> Group | None:
        dialogue, pose = self._dialogue, self._dialogue.now.pose
        may_ask = not (dialogue.non_interactive or self._movement.under_way)
        return pose.group if pose and may_ask and dialogue.patient_choice.in_question else None

    def _settle_who_exercises(self, group: Group) -> Stage[None]:
        """Asks, and then starts from getting into place, since what was measured may be someone else's."""
        score = self._counter.score(self._cues.counted)
        mirror = Mirror(State.IN, self._setup.side, score, None, None, (), None, choosing=True)
        yield from ask_who_exercises(self._dialogue, group, mirror)
        self._dialogue.slouch.forget()
        self._drop_calibration()
        self._place = PlaceWatch(self._setup, self._dialogue.now.time_s, strict=True)
        self._state = State.OUT
        self._fault = None
        self._counting = False
        if not self._dialogue.stopped:
            self._voice.say(seating(self._setup))

    def _watch(self, time_s: float, frame: Frame, pose: Pose | None) -> None:
        self._pose = pose
        triggers = self._place.triggers(time_s, pose, (frame.image.shape[1], frame.image.shape[0]))
        # The rest posture is taken only after the patient has heard how to sit.
        heard = self._state is State.IN and not self._voice.busy
        if self._calibration is None and (heard or self._dialogue.non_interactive):
            self._calibration = Calibration(self._setup, time_s)
            self._aim(self._calibration)
            self._hand = HandWatch(time_s, self._dialogue.plan.pace)
            self._session.calibration = self._calibration if self._dialogue.non_interactive else None
        calibration = self._calibration
        if calibration:
            assessment = calibration.assess(time_s, pose)
            if self._state is State.IN and calibration.rest:
                self._on_slouched_rest = self._dialogue.slouch.slouched(calibration.rest, self._setup)
            if self._on_slouched_rest and self._may_ask_to_sit_up:
                self._drop_calibration()
                self._may_ask_to_sit_up = False
                self._cues.ask_to_sit_up()
                return
            if self._counting and self._session.other_arm.mistaken(assessment):
                self._cues.name_the_arm()
            triggers |= self._movement_triggers(assessment, settled=calibration.rest is not None)
        counting = self._counting  # a movement that ends as the patient settles was no repetition
        for state, action in follow(self._state, triggers):
            self._state = state
            self._act(action)
        if calibration and counting and self._movement.finished:
            self._record(self._movement.finished, calibration)

    def _movement_triggers(self, assessment: Assessment, settled: bool) -> set[Trigger]:
        self._movement = movement = assessment.movement
        corrector = self._session.corrector
        triggers = self._hand.triggers(assessment)
        if not self._has_target:
            triggers.discard(Trigger.REACHED)
        if self._hand.held(assessment) and self._counting:
            self._cues.ask_back()
        if settled and not movement.under_way:
            triggers.add(Trigger.AT_START)
        if movement.under_way or not self._voice.busy:
            triggers.add(Trigger.TRIAL_OPEN)
        self._corrected &= movement.under_way
        if pattern := corrector.update(assessment):
            self._fault = pattern
            triggers.add(FAULTS[pattern])
        elif self._fault and not (self._corrected and corrector.evidence.lingers(self._fault)):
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
                self._propose_repetition()
            case Action.ASK_TO_REACH:
                self._cues.ask_to_reach(self._has_target)
            case Action.ENCOURAGE:
                self._cues.encourage(self._has_target)
            case Action.PRAISE if not (self._corrected or self._in_doubt):
                self._cues.praise()
            case Action.CORRECT if self._fault:
                self._corrected = True
                self._session.correct(self._fault)

    def _propose_repetition(self) -> None:
        self._cues.propose_repetition(self._movement, self._has_target)
        self._session.given_up = self._cues.idle_reminders >= GIVE_UP_AT
        if self._cues.idle_reminders == EASE_AT and self._calibration:
            self._session.ease()
            self._aim(self._calibration)

    def _aim(self, calibration: Calibration) -> None:
        """Tells the assessor where the target now is."""
        reach = self._session.target_reach
        if reach is not None:
            calibration.assessor.aim_at(reach)
        if self._session.eased or (reach is not None and reach < SMALL_TARGET):
            calibration.assessor.count_small_efforts()

    def _reposition(self) -> None:
        self._voice.drop_waiting()
        self._voice.say(self._instruction())
        if not self._dialogue.non_interactive:  # the chair may have moved, so the rest posture is void
            self._drop_calibration()
            self._fault = None
            self._counting = False

    def _drop_calibration(self) -> None:
        self._calibration = None
        self._movement = Movement()

    def _record(self, repetition: Repetition, calibration: Calibration) -> None:
        session = self._session
        if self._on_slouched_rest and not repetition.rest_change:
            repetition = replace(repetition, rest_change=RestChange.SLOUCHED)
        self._counter.record(repetition, calibration.trace(repetition), session.target_reach)
        self._dialogue.patient_choice.exercised = True
        if session.challenge is None and (reach := comfortable_target(repetition)):
            session.place_target(reach)
            self._cues.target_placed()
        self._aim(calibration)
        self._cues.comment_on(repetition)

    def _finish(self) -> Stage[None]:
        """Waits for the last count, and speaks it. A press of stop is left for the next part."""
        dialogue, deadline_s = self._dialogue, self._dialogue.now.time_s + MAX_SAVE_S
        self._movement = Movement()
        self._pose = None
        self._fault = None
        while dialogue.tally.count < self._counter.made and dialogue.now.time_s < deadline_s:
            if dialogue.stopped:
                return
            yield self._scene()
        if not dialogue.stopped:
            self._cues.count()
            yield self._scene()

    def _instruction(self) -> str:
        """Gives the phrase that says what to do now."""
        if self._counter.complete:
            return "set_done"
        if self._state is State.OUT:
            return self._place.advice or seating(self._setup)
        if self._state is State.IN:
            return self._cues.stillness
        return self._session.corrector.words_for(self._fault) if self._fault else self._cues.instruction

    def _scene(self) -> Scene:
        if camera_fault := self._camera_fault:
            return Scene(camera_fault, go=None, stop="pause")
        begun = self._state not in (State.OUT, State.IN)
        target_px = self._movement.target_px if self._has_target else None
        mirror = Mirror(
            self._state,
            self._setup.side,
            self._counter.score(self._cues.counted),
            self._pose,
            rest=self._calibration.rest if self._calibration and begun else None,
            targets=(Target(target_px, self._movement.reached),) if target_px else (),
            fault=self._fault if self._corrected else None,
            misplaced=self._state is State.OUT and self._place.advice is not None,
        )
        return Scene(self._instruction(), mirror, go="repeat", stop="pause")
