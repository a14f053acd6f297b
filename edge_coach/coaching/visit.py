"""One visit, from welcome to sleep. The loop calls `step` and does what it says."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import replace

from edge_coach.body import Frame, Pose
from edge_coach.coaching.dialogue import Dialogue, Ending, Inputs, Stage
from edge_coach.coaching.events import CorrectionSpoken, Reason, RepetitionMade, VisitBegun
from edge_coach.coaching.history import History, Resume
from edge_coach.coaching.messages import NoticeAnnouncer
from edge_coach.coaching.scenes import MovingPicture, Scene, Step
from edge_coach.coaching.signals import BLIND, NOT_SAVING, Button, Light, Notice
from edge_coach.coaching.stages.check_in import check_in
from edge_coach.coaching.stages.check_ups import CheckUp, offer_check_ups
from edge_coach.coaching.stages.farewell import ASLEEP, farewell, sleep
from edge_coach.coaching.stages.menu import choose_exercise
from edge_coach.coaching.stages.session import work_through
from edge_coach.coaching.stages.welcome import welcome
from edge_coach.coaching.tally import Tally
from edge_coach.coaching.voice import Voice
from edge_coach.plan.model import Plan
from edge_coach.speech.phrases import Phrasebook
from edge_coach.terms import Pattern, Side

GONE_S = 180.0  # with nobody seen and nothing pressed
FORGOTTEN_S = 7_200.0  # with nothing pressed or done; by then the check-in is out of date
CAPTION_LINGERS_S = 1.0


class Visit:
    def __init__(
        self,
        plan: Plan,
        history: History,
        phrasebook: Phrasebook,
        check_ups: Mapping[str, CheckUp] | None = None,
        *,
        non_interactive: bool = False,
        vacant: bool = False,
    ):
        """Unprompted, it starts at the first exercise and counts all it sees, as a recording needs.

        A vacant device, one with no patient, can only be tried.
        """
        self._voice = Voice(phrasebook.durations_s)
        self._announcer = NoticeAnnouncer(self._voice)
        self._dialogue = Dialogue(plan, history, phrasebook, self._voice, Tally(), non_interactive)
        self._check_ups = check_ups or {}
        self._script = self._whole_visit(vacant=vacant)
        self._attended_s = self._stirred_s = 0.0
        self._scene: Scene | None = None

    @property
    def speaking(self) -> bool:
        return self._voice.busy

    @property
    def idle(self) -> bool:
        """Not yet begun, or asleep, so nothing is lost by starting afresh."""
        return not self._dialogue.begun or self._scene is ASLEEP

    @property
    def interruptible(self) -> bool:
        """No exercise, check-up, sentence of the visit or advice to call for help may be covered."""
        busy = self._dialogue.watching or self._dialogue.checking_up or (self.speaking and not self.idle)
        return not (busy or self._emergency)

    @property
    def _emergency(self) -> bool:
        return self._scene is not None and self._scene.title == "call_emergency"

    def step(
        self,
        time_s: float,
        frame: Frame | None = None,
        pose: Pose | None = None,
        presses: Sequence[Button] = (),
        notices: Set[Notice] = frozenset(),
        saved: Collection[RepetitionMade] = (),
    ) -> Step:
        """Give each frame once, with the patient seen in it, and step a few times a second without one."""
        dialogue = self._dialogue
        self._take_in(Inputs(time_s, frame, pose, notices), presses, saved)
        self._scene = scene = next(self._script, None)
        asleep = scene is None or scene is ASLEEP
        undisturbed = asleep or self._emergency
        notice = None if undisturbed else self._announcer.announce(time_s, notices, pressed=bool(presses))
        speak, hush = self._voice.take_turn()
        if speak in set(Pattern):
            dialogue.record(CorrectionSpoken(time_s, Pattern(speak)))
        events, dialogue.events = tuple(dialogue.events), []
        shown = self._dressed(scene or ASLEEP, notice)
        if asleep and Notice.BUTTONS_DEAD in notices:  # no press will wake it
            shown = replace(shown, title=Notice.BUTTONS_DEAD)
        light = Light.ASLEEP if asleep else _light(shown, notice)
        return Step(shown, speak, hush, events, dialogue.watching, light, over=scene is None)

    def wind_up(self) -> None:
        """Goes to the summary, as when a recording ends."""
        self._script.close()
        self._voice.drop_waiting(interjections=True)
        self._script = farewell(self._dialogue, Ending(self._unless_done(Reason.INTERRUPTED)))

    def _take_in(self, now: Inputs, presses: Sequence[Button], saved: Collection[RepetitionMade]) -> None:
        dialogue = self._dialogue
        dialogue.now = now
        dialogue.press = Button.STOP if Button.STOP in presses else next(iter(presses), None)
        self._voice.keep_time(now.time_s)
        if presses:
            self._voice.hush()
        if dialogue.trying or now.notices & NOT_SAVING:
            dialogue.tally.confirm_all()
        dialogue.tally.confirm(saved)
        if self._deserted(now, pressed=bool(presses), moved=bool(saved)):
            self._script.close()
            dialogue.close_records(
                self._unless_done(Reason.CAMERA_FAULT if now.notices & BLIND else Reason.LEFT)
            )
            self._script = sleep(dialogue)

    def _deserted(self, now: Inputs, *, pressed: bool, moved: bool) -> bool:
        if pressed or now.pose or not self._dialogue.watching:
            self._attended_s = now.time_s
        if pressed or moved or self._emergency or self._scene is None or self._scene is ASLEEP:
            self._stirred_s = now.time_s
        return now.time_s - self._attended_s > GONE_S or now.time_s - self._stirred_s > FORGOTTEN_S

    def _unless_done(self, reason: Reason) -> Reason | None:
        return None if self._dialogue.exercises_done else reason

    def _dressed(self, scene: Scene, notice: Notice | None) -> Scene:
        """Moving pictures are captioned with whatever is said, but for counts and notices."""
        said = self._voice.latest if self._voice.quiet_s < CAPTION_LINGERS_S else None
        if isinstance(scene.body, MovingPicture) and said and not (said.isdigit() or said in set(Notice)):
            scene = replace(scene, title=said)
        return replace(scene, notice=None if notice == scene.title else notice, trying=self._dialogue.trying)

    def _whole_visit(self, *, vacant: bool) -> Stage[None]:
        dialogue = self._dialogue
        resume = dialogue.history.resume
        if dialogue.non_interactive:
            side = dialogue.plan.side or Side.RIGHT
            dialogue.record(VisitBegun(dialogue.plan, side))
            yield from farewell(dialogue, (yield from work_through(dialogue, 0, side)))
        elif not vacant and resume and resume.exercise_index < len(dialogue.plan.exercises):
            yield from farewell(dialogue, (yield from _resume(dialogue, resume)))
        elif chosen := (yield from welcome(dialogue, vacant=vacant)):
            yield from farewell(dialogue, (yield from _attend(dialogue, chosen, self._check_ups)))
        else:
            yield from sleep(dialogue)


def _attend(dialogue: Dialogue, side: Side, check_ups: Mapping[str, CheckUp]) -> Stage[Ending]:
    dialogue.record(VisitBegun(dialogue.plan, side))
    if not dialogue.trying and (ending := (yield from check_in(dialogue))):
        return ending
    if not dialogue.trying and (ending := (yield from offer_check_ups(dialogue, check_ups))):
        return ending
    if (first := (yield from choose_exercise(dialogue))) is None:
        return Ending(Reason.STOPPED)
    return (yield from work_through(dialogue, first, side))


def _resume(dialogue: Dialogue, resume: Resume) -> Stage[Ending]:
    dialogue.shorter, dialogue.gentle = resume.shorter, resume.gentle
    dialogue.tally.total = resume.repetitions
    dialogue.record(VisitBegun(dialogue.plan, resume.side, resumed=True))
    dialogue.voice.say("welcome_back")
    return work_through(dialogue, resume.exercise_index, resume.side, resume)


def _light(scene: Scene, notice: Notice | None) -> Light:
    if notice:
        return Light.FAULT
    return Light.ACTIVE if scene.stop in ("pause", "stop") else Light.WAITING
