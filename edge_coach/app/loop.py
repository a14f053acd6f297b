"""The loop: a frame and the presses in; a screen, speech and records out."""

from dataclasses import dataclass
from functools import partial

from edge_coach.app.hardware import Hardware
from edge_coach.app.health import HealthLog, SystemMonitor
from edge_coach.app.tracker_loader import TrackerLoader
from edge_coach.body import Frame
from edge_coach.coaching.activities.activity import Activities
from edge_coach.coaching.games.session import games_ahead
from edge_coach.coaching.messages import SALVAGING, MessageQueue
from edge_coach.coaching.scenes import Step
from edge_coach.coaching.signals import Light, Notice
from edge_coach.coaching.visit import Visit
from edge_coach.devices.light_meter import LightMeter
from edge_coach.devices.mailbox import Mailbox
from edge_coach.devices.protocols import Utterance
from edge_coach.devices.watchdog import Watchdog
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.records.recorder import Recorder
from edge_coach.screens.painter import Painter
from edge_coach.speech.chimes import chime
from edge_coach.speech.phrases import load_phrasebook
from edge_coach.speech.sounds import load_sound


@dataclass(frozen=True)
class Parts:
    """All that the loop reads from and writes to."""

    hardware: Hardware
    loader: TrackerLoader
    plans: PlanStore
    recorder: Recorder
    monitor: SystemMonitor
    health: HealthLog
    mailbox: Mailbox
    expects_coral: bool
    activities: Activities
    needs_patient: bool  # a laptop makes do with the default plan


class Loop:
    def __init__(self, parts: Parts, *, non_interactive: bool = False) -> None:
        self.parts = parts
        self.non_interactive = non_interactive
        self._watchdog = Watchdog()
        self._light_meter = LightMeter()
        self._picture: Frame | None = None
        self._messages = MessageQueue()
        self._begin_visit()

    def step(self) -> Step:
        """Handles one frame, or a moment without one."""
        hardware, loader = self.parts.hardware, self.parts.loader
        frame = hardware.camera.next_frame()
        self._messages.receive(self.parts.mailbox.mail())
        showing_message = self._messages.waiting and self.visit.interruptible and not self.non_interactive
        step = self._show_message() if showing_message else self._messages.as_banner(self._coach(frame))
        self._speak(step)
        self._show(step, frame)
        loader.open()  # only now, so that the first screen does not wait for the models
        if not loader.stuck:
            self._watchdog.feed()
        if step.over and not showing_message:
            self.parts.recorder.writer.salvaged = False  # the visit has told of it
        if step.over and (not showing_message or self.visit.idle):  # a message may have come with a new plan
            self._begin_visit()
        elif self.visit.greeting and self.parts.monitor.clock_trusted and not self._date_known:
            self._hush()
            self._begin_visit()  # network time comes after the first screen, and may end a hold
        return step

    def finish(self) -> None:
        """Stores the end of a visit that is under way, so that it is not taken for a crash."""
        self.visit.wind_up()
        self._coach(None)

    def _begin_visit(self) -> None:
        parts = self.parts
        plan = parts.plans.current()
        self.plan = plan
        self._date_known = parts.monitor.clock_trusted
        self.phrasebook = load_phrasebook(plan.language, plan.pace)
        self._painter = Painter(self.phrasebook, plan.visual_side, keys=parts.hardware.keys_only)
        self._salvage_told = False
        history = parts.recorder.begin_visit(
            plan, may_resume=not self.non_interactive, while_salvaging=self._show_salvage
        )
        no_patient = parts.needs_patient and not parts.plans.path.exists()
        self.visit = Visit(
            plan,
            history,
            self.phrasebook,
            parts.activities,
            non_interactive=self.non_interactive,
            no_patient=no_patient,
        )
        self._messages.speak_from(self.phrasebook)
        for game, day in games_ahead(plan, history):
            self._painter.expect_game(game, day)
        if parts.hardware.window:
            parts.hardware.window.button_at = self._painter.button_at
        if tracker := parts.loader.tracker:
            tracker.forget()

    def _coach(self, frame: Frame | None) -> Step:
        hardware, loader, recorder = self.parts.hardware, self.parts.loader, self.parts.recorder
        time_s, tracker = frame.time_s if frame else hardware.camera.time_s, loader.tracker
        pose = tracker.track(frame) if tracker and frame else None
        presses, notices = hardware.presses(), self._notices()
        saved = recorder.writer.receipts(time_s)
        step = self.visit.step(time_s, frame if tracker else None, pose, presses, notices, saved)
        if tracker and step.follow:
            if step.follow.neck_px is None:
                tracker.forget()
            else:
                tracker.keep_to(step.follow.neck_px)
        recorder.record(step.events, time_s, loader.measured_by)
        self.parts.health.update(notices)
        if hardware.tv:
            hardware.tv.follow(awake=step.light is not Light.ASLEEP, pressed=bool(presses))
        return step

    def _show_message(self) -> Step:
        return self._messages.step(self.parts.hardware.camera.time_s, pressed=self._take_presses())

    def _show_salvage(self) -> None:
        """Asks to be left on, at first and at each press. Before a blank TV the plug would be pulled."""
        speak = SALVAGING.title if self._take_presses() or not self._salvage_told else None
        self._salvage_told = True
        step = Step(SALVAGING, speak, bool(speak), (), camera_wanted=False, light=Light.ACTIVE, over=False)
        self._speak(step)
        self._show(step, None)
        self._watchdog.feed()

    def _take_presses(self) -> bool:
        """Tells whether a button was pressed on a screen that is no part of the visit, and wakes the TV."""
        hardware = self.parts.hardware
        pressed = bool(hardware.presses())
        if hardware.tv:
            hardware.tv.follow(awake=True, pressed=pressed)
        return pressed

    def _notices(self) -> set[Notice]:
        parts, writer = self.parts, self.parts.recorder.writer
        holding = {
            Notice.BUTTONS_DEAD: parts.hardware.refusal is not None,
            Notice.MODEL_MISSING: parts.loader.refusal is not None,
            Notice.DARK_ROOM: self._light_meter.dark,
            Notice.DATABASE_DAMAGED: writer.salvaged,
            Notice.PLAN_REFUSED: parts.plans.refusal is not None,
            Notice.CORAL_LOST: parts.expects_coral and parts.loader.on_cpu,
        }
        own = {notice for notice, holds in holding.items() if holds}
        return own.union(parts.hardware.faults, parts.monitor.notices, filter(None, [writer.fault]))

    def _hush(self) -> None:
        if speaker := self.parts.hardware.speaker:
            speaker.hush()

    def _speak(self, step: Step) -> None:
        speaker = self.parts.hardware.speaker
        if step.hush:
            self._hush()
        if speaker and (sound := sound_of(step, self.plan)):
            speaker.play(sound)

    def _show(self, step: Step, frame: Frame | None) -> None:
        hardware = self.parts.hardware
        hardware.camera.switch(step.camera_wanted)
        self._picture = (frame or self._picture) if step.camera_wanted and not hardware.camera.fault else None
        self._light_meter.measure(self._picture)
        hardware.set_light(step.light)
        if hardware.display:
            screen = Frame(self._painter.draw(step.scene, self._picture), hardware.camera.time_s)
            hardware.display.show(screen, self._painter.changed.slices)


def sound_of(step: Step, plan: Plan) -> Utterance | None:
    """Gives the phrase or the chime that a step starts."""
    if step.speak:
        return partial(load_sound, step.speak, plan.language, plan.pace, plan.volume_percent)
    return None if step.chime is None else partial(chime, step.chime, plan.volume_percent)
