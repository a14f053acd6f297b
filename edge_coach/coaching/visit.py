"""One visit, from welcome to sleep. The loop calls `step` and does what it says."""

from collections.abc import Collection, Sequence, Set
from dataclasses import replace

from edge_coach.body import Frame, Pose
from edge_coach.coaching.activities.activity import Activities
from edge_coach.coaching.dialogue import ConfirmedCount, Dialogue, Ending, Inputs, Stage
from edge_coach.coaching.dose import next_round, withhold_growth
from edge_coach.coaching.events import CorrectionSpoken, Reason, RepetitionMade
from edge_coach.coaching.games.moves import MOVES
from edge_coach.coaching.games.reach_test import reach_test
from edge_coach.coaching.games.session import GameSession
from edge_coach.coaching.history import History, Resume
from edge_coach.coaching.messages import NoticeAnnouncer
from edge_coach.coaching.scenes import MovingPicture, Scene, Step, Urgency
from edge_coach.coaching.sets.corrections import CORRECTIONS
from edge_coach.coaching.sets.exercise_set import ReachSession
from edge_coach.coaching.signals import BLIND, NOT_SAVING, NOTICES, Button, Light, Notice
from edge_coach.coaching.stages.advice import advise_hold
from edge_coach.coaching.stages.farewell import ASLEEP, farewell, sleep
from edge_coach.coaching.stages.programme import run_check_ups, run_exercises
from edge_coach.coaching.stages.welcome import get_ready, welcome
from edge_coach.coaching.voice import Voice
from edge_coach.exercises import SETS
from edge_coach.plan.model import Plan
from edge_coach.speech.phrases import Phrasebook
from edge_coach.terms import Side

MAX_ABSENT_S = 180.0  # with nobody seen and nothing pressed
MAX_INACTIVE_S = 7_200.0  # with nothing pressed or done; by then the check-in is out of date
CAPTION_LINGERS_S = 1.0
# The activities that need no device of their own.
BUILT_IN: Activities = {SETS: ReachSession, **dict.fromkeys(MOVES, GameSession), "reach_test": reach_test}


class Visit:
    """Runs the stages of one visit, a step at a time.

    A `non_interactive` one starts at the first exercise and counts all it sees, as a recording needs.
    With `no_patient` enrolled, the coach can only be tried.
    """

    def __init__(
        self,
        plan: Plan,
        history: History,
        phrasebook: Phrasebook,
        activities: Activities | None = None,
        *,
        non_interactive: bool = False,
        no_patient: bool = False,
    ):
        if non_interactive:  # a recording is of no particular day, and can be neither held nor asked for less
            history = History(
                history.weekday,
                history.active_weekdays,
                earlier=history.earlier,
                clean_shares=history.clean_shares,
                reach_tests=history.reach_tests,
            )
        self._voice = Voice(phrasebook.durations_s)
        self._announcer = NoticeAnnouncer(self._voice)
        self._dialogue = Dialogue(plan, history, phrasebook, self._voice, ConfirmedCount(), non_interactive)
        self._activities = {**BUILT_IN, **(activities or {})}
        self._script = self._whole_visit(no_patient=no_patient)
        self._present_s = 0.0
        self._active_s = 0.0
        self._scene: Scene | None = None

    @property
    def speaking(self) -> bool:
        return self._voice.busy

    @property
    def greeting(self) -> bool:
        """Whether it is awake and has not begun."""
        return not (self._dialogue.begun or self._scene is ASLEEP)

    @property
    def idle(self) -> bool:
        """Whether it has not begun or is asleep, so that nothing is lost by starting afresh."""
        return not self._dialogue.begun or self._scene is ASLEEP

    @property
    def interruptible(self) -> bool:
        """Whether a message may cover the screen: not in an activity, a sentence or an emergency."""
        busy = self._dialogue.camera_on or self._dialogue.in_activity or (self.speaking and not self.idle)
        return not (busy or self._emergency)

    @property
    def _emergency(self) -> bool:
        return self._scene is not None and self._scene.urgency is Urgency.EMERGENCY

    def step(
        self,
        time_s: float,
        frame: Frame | None = None,
        pose: Pose | None = None,
        presses: Sequence[Button] = (),
        notices: Set[Notice] = frozenset(),
        saved: Collection[RepetitionMade] = (),
    ) -> Step:
        """Advances the visit. Call it once for each frame, and a few times a second without one."""
        dialogue = self._dialogue
        self._read_inputs(Inputs(time_s, frame, pose, notices), presses, saved)
        self._scene = scene = next(self._script, None)
        asleep = scene is None or scene is ASLEEP
        # Some notices say "you can carry on", which has no place beside pain or a warning sign.
        undisturbed = scene is None or asleep or scene.urgency is not Urgency.NONE
        notice = None if undisturbed else self._announcer.announce(time_s, notices, pressed=bool(presses))
        speak, hush = self._voice.take_turn()
        chime = self._voice.take_chime()
        if speak in CORRECTIONS:
            dialogue.record(CorrectionSpoken(time_s, CORRECTIONS[speak]))
        shown = self._with_caption_and_notice(scene or ASLEEP, notice)
        if asleep and Notice.BUTTONS_DEAD in notices:  # no press will wake it
            shown = replace(shown, title=Notice.BUTTONS_DEAD)
        light = Light.ASLEEP if asleep else self._light(notice)
        events, follow = dialogue.take_events(), dialogue.patient_choice.take_request()
        return Step(shown, speak, hush, events, dialogue.camera_on, light, scene is None, follow, chime)

    def wind_up(self) -> None:
        """Goes to the summary, as when a recording ends."""
        self._script.close()
        self._voice.drop_waiting(interjections=True)
        self._script = farewell(self._dialogue, Ending(self._unless_done(Reason.INTERRUPTED)))

    def _read_inputs(self, now: Inputs, presses: Sequence[Button], saved: Collection[RepetitionMade]) -> None:
        dialogue = self._dialogue
        dialogue.now = now
        dialogue.patient_choice.observe(now.pose)
        dialogue.press = Button.STOP if Button.STOP in presses else next(iter(presses), None)
        self._voice.set_time(now.time_s)
        if presses:
            self._voice.hush()
        if dialogue.trying or now.notices & NOT_SAVING:
            dialogue.tally.confirm_all()
        dialogue.tally.confirm(saved)
        if self._is_abandoned(now, pressed=bool(presses), moved=bool(saved)):
            self._script.close()
            blind = not now.notices.isdisjoint(BLIND)
            dialogue.close_records(self._unless_done(Reason.CAMERA_FAULT if blind else Reason.LEFT))
            self._script = sleep(dialogue)

    def _is_abandoned(self, now: Inputs, *, pressed: bool, moved: bool) -> bool:
        if pressed or now.pose or not self._dialogue.camera_on:
            self._present_s = now.time_s
        if pressed or moved or self._emergency or self._scene is None or self._scene is ASLEEP:
            self._active_s = now.time_s
        return now.time_s - self._present_s > MAX_ABSENT_S or now.time_s - self._active_s > MAX_INACTIVE_S

    def _unless_done(self, reason: Reason) -> Reason | None:
        return None if self._dialogue.exercises_done else reason

    def _light(self, notice: Notice | None) -> Light:
        if notice:
            return Light.FAULT
        return Light.ACTIVE if self._dialogue.in_activity and not self._dialogue.asking else Light.WAITING

    def _with_caption_and_notice(self, scene: Scene, notice: Notice | None) -> Scene:
        """Adds the banner, and captions a moving picture with whatever is said but counts and notices."""
        said = self._voice.latest if self._voice.quiet_s < CAPTION_LINGERS_S else None
        if isinstance(scene.body, MovingPicture) and said and not (said.isdigit() or said in NOTICES):
            scene = replace(scene, title=said)
        return replace(scene, notice=None if notice == scene.title else notice, trying=self._dialogue.trying)

    def _whole_visit(self, *, no_patient: bool) -> Stage[None]:
        dialogue = self._dialogue
        resume = dialogue.history.resume
        if dialogue.non_interactive:
            dialogue.open_records(dialogue.plan.side or Side.RIGHT)
            yield from farewell(dialogue, (yield from run_exercises(dialogue, self._activities, 0)))
        elif hold := dialogue.history.hold:
            yield from advise_hold(dialogue, hold)
            yield from sleep(dialogue)
        elif not no_patient and resume and resume.exercise_index < len(dialogue.plan.exercises):
            yield from farewell(dialogue, (yield from self._resume(resume)))
        elif chosen := (yield from welcome(dialogue, no_patient=no_patient)):
            yield from farewell(dialogue, (yield from self._from_check_in(chosen)))
        else:
            yield from sleep(dialogue)

    def _from_check_in(self, side: Side) -> Stage[Ending]:
        dialogue = self._dialogue
        dialogue.open_records(side)
        if ending := (yield from get_ready(dialogue)) or (
            yield from run_check_ups(dialogue, self._activities)
        ):
            return ending
        withhold_growth(dialogue)  # a check-up may have hurt
        if (extra_round := next_round(dialogue)) is None:
            return Ending()
        return (yield from run_exercises(dialogue, self._activities, extra_round))

    def _resume(self, resume: Resume) -> Stage[Ending]:
        dialogue = self._dialogue
        dialogue.shorter = resume.shorter
        dialogue.gentle = resume.gentle
        dialogue.open_records(resume.side, resumed=True)
        dialogue.voice.say("welcome_back")
        return run_exercises(dialogue, self._activities, resume.extra_round, resume)
