"""Sets of reaches for one target: positioning, calibration and repetitions, run by the state table."""

from dataclasses import replace

from edge_coach.assessment.results import Assessment, Movement, Repetition
from edge_coach.body import Frame
from edge_coach.coaching.activities.activity import Assignment, Choice
from edge_coach.coaching.activities.session import Session, SetCounter
from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.events import Reason
from edge_coach.coaching.scenes import Mirror, Scene, Target
from edge_coach.coaching.sets.calibration import Calibration, comfortable_target
from edge_coach.coaching.sets.cues import EASE_AT, GIVE_UP_AT, Cues
from edge_coach.coaching.sets.other_arm import OtherArmWatch
from edge_coach.coaching.sets.positioning import seating
from edge_coach.coaching.sets.seat import Seat
from edge_coach.coaching.sets.states import Action, Trigger
from edge_coach.coaching.sets.triggers import FAULTS, HandWatch
from edge_coach.terms import Pattern, View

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
        self.small_efforts = self.settings.setup.exercise.on_table  # or once the arm is not seen to move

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
        self.small_efforts = True
        if self.challenge:
            self.challenge.move_to(EASED_SHARE * self.challenge.reach)


class ExerciseSet:
    """One set in front of the mirror."""

    def __init__(self, session: ReachSession, counter: SetCounter, cues: type[Cues] = Cues) -> None:
        self._session = session
        self._counter = counter
        self._dialogue = dialogue = session.dialogue
        self._voice = dialogue.voice
        self._setup = session.settings.setup
        self._cues = cues(session, instructed=session.calibration is not None)
        self._seat = Seat(dialogue, self._setup, self._cues.stillness, session.calibration)
        self._calibration = session.calibration  # the one that the hand and the fault are watched under
        self._hand = HandWatch(dialogue.now.time_s, dialogue.plan.pace)
        self._fault: Pattern | None = None
        self._corrected = False

    def run(self) -> Stage[None]:
        dialogue, session = self._dialogue, self._session
        needs_telling = self._seat.camera_fault or self._setup.view is not View.FRONT or not session.familiar
        if session.made == 0 and needs_telling and not dialogue.non_interactive:
            self._voice.say(self._seat.camera_fault or seating(self._setup))
        try:
            yield from self._repeat_until_done()
        finally:  # however the set ends, a repetition that was as good as done is kept
            calibration = self._seat.calibration
            if calibration and self._seat.counting and (last := calibration.assessor.finish()):
                self._record(last, calibration)
        if self._counter.complete:
            yield from self._finish()

    @property
    def _has_target(self) -> bool:
        return self._session.target_reach is not None

    @property
    def _in_doubt(self) -> bool:
        return any(map(self._session.corrector.evidence.lingers, Pattern))

    def _repeat_until_done(self) -> Stage[None]:
        dialogue = self._dialogue
        while not (self._counter.complete or dialogue.stopped or self._session.given_up):
            if dialogue.take_press():
                self._voice.say(self._seat.camera_fault or self._instruction())
            if (yield from self._seat.settle_who_exercises(self._counter.score(self._cues.counted))):
                continue
            if dialogue.now.frame:
                self._watch(dialogue.now.frame)
            self._cues.count()
            yield self._scene()

    def _watch(self, frame: Frame) -> None:
        seat, triggers = self._seat, set()
        assessment = seat.assess(frame)
        if seat.calibration is not self._calibration:
            self._begin_afresh()
        if assessment:
            if seat.counting and self._session.other_arm.mistaken(assessment):
                self._cues.name_the_arm()
            triggers = self._movement_triggers(assessment)
        counting = seat.counting  # a movement that ends as the patient settles was no repetition
        for action in seat.follow(triggers):
            self._act(action)
        if seat.calibration and counting and seat.movement.finished:
            self._record(seat.movement.finished, seat.calibration)

    def _begin_afresh(self) -> None:
        dialogue = self._dialogue
        self._calibration = self._seat.calibration
        self._session.calibration = self._calibration if dialogue.non_interactive else None
        self._hand = HandWatch(dialogue.now.time_s, dialogue.plan.pace)
        self._fault = None
        if self._calibration:
            self._aim(self._calibration)

    def _movement_triggers(self, assessment: Assessment) -> set[Trigger]:
        movement = assessment.movement
        corrector = self._session.corrector
        triggers = self._hand.triggers(assessment)
        if not self._has_target:
            triggers.discard(Trigger.REACHED)
        if self._hand.held(assessment) and self._seat.counting:
            self._cues.ask_back()
        self._corrected &= movement.under_way
        if pattern := corrector.update(assessment):
            self._fault = pattern
            triggers.add(FAULTS[pattern])
        elif self._fault and not (self._corrected and corrector.evidence.lingers(self._fault)):
            self._fault = None
        return triggers

    def _act(self, action: Action) -> None:
        match action:
            case Action.DIRECT:
                self._cues.direct()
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
        self._cues.propose_repetition(self._seat.movement, self._has_target)
        self._session.given_up = self._cues.idle_reminders >= GIVE_UP_AT
        if self._cues.idle_reminders == EASE_AT and self._calibration:
            self._session.ease()
            self._aim(self._calibration)

    def _aim(self, calibration: Calibration) -> None:
        """Tells the assessor where the target now is."""
        reach = self._session.target_reach
        if reach is not None:
            calibration.assessor.aim_at(reach)
        if self._session.small_efforts or (reach is not None and reach < SMALL_TARGET):
            calibration.assessor.count_small_efforts()

    def _record(self, repetition: Repetition, calibration: Calibration) -> None:
        session = self._session
        repetition = self._seat.as_seated(repetition)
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
        self._seat.movement = Movement()
        self._seat.pose = None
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
        if self._seat.advice:
            return self._seat.advice
        return self._session.corrector.words_for(self._fault) if self._fault else self._cues.instruction

    def _scene(self) -> Scene:
        if camera_fault := self._seat.camera_fault:
            return Scene(camera_fault, go=None, stop="stop")
        return Scene(self._instruction(), self._mirror(), go="repeat", stop="stop")

    def _mirror(self) -> Mirror:
        movement = self._seat.movement
        target_px = movement.target_px if self._has_target else None
        return replace(
            self._seat.mirror(self._counter.score(self._cues.counted)),
            targets=(Target(target_px, movement.reached),) if target_px else (),
            fault=self._fault if self._corrected else None,
        )
