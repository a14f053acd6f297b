"""Checks of what the patient sees, hears and presses."""

import time
from contextlib import closing
from functools import partial
from pathlib import Path

from edge_coach.app.hardware import open_speaker, require
from edge_coach.appliance.doctor.finding import Finding, Status
from edge_coach.body import Frame
from edge_coach.coaching.scenes import Scene
from edge_coach.coaching.signals import Light
from edge_coach.devices.framebuffer import Framebuffer
from edge_coach.devices.profile import Pins, Profile, TvSettings
from edge_coach.devices.protocols import Display
from edge_coach.devices.tv import Cec
from edge_coach.plan.model import default_plan
from edge_coach.screens.painter import Painter
from edge_coach.speech.phrases import load_phrasebook
from edge_coach.speech.sounds import load_sound

TEST_PHRASE = "welcome"
SPEAKER_START_S = 0.5
LIT_S = 1.0


def check_window() -> Finding:
    require("pygame")
    from edge_coach.devices.window import Window

    with closing(Window()) as window:
        return _shown(window, "a window")


def check_framebuffer(settings: TvSettings) -> Finding:
    with closing(Framebuffer(settings.framebuffer, settings.geometry)) as framebuffer:
        framebuffer.open()
        if screen := framebuffer.geometry:
            return _shown(framebuffer, f"{screen.width}x{screen.height} at {screen.bits} bits")
        remedy = "Switch the TV on, check its cable, and let this user into the video group"
        return Finding("display", Status.FAILED, framebuffer.problem, remedy)


def check_tv(device: Path) -> Finding:
    cec = Cec(device)
    cec.ask_for_picture()
    showing = cec.shows_us()
    if showing is None:
        remedy = "Turn on CEC in the TV's menu, or show the patient how to choose this input"
        return Finding("tv", Status.WARNING, "it does not answer over HDMI-CEC", remedy)
    if not showing:
        remedy = "Switch it on and choose this input. One that is slow to wake may pass next time"
        return Finding("tv", Status.WARNING, "it is off or on another input", remedy)
    return Finding("tv", Status.OK, "it is on, and no other input claims it")


def check_speaker(profile: Profile) -> Finding:
    plan, phrasebook = default_plan(), load_phrasebook()
    with closing(open_speaker(profile)) as speaker:
        speaker.play(partial(load_sound, TEST_PHRASE, plan.language, plan.pace, plan.volume_percent))
        time.sleep(SPEAKER_START_S)
        time.sleep(0 if speaker.fault else phrasebook.durations_s[TEST_PHRASE])
        if speaker.fault:
            remedy = "Plug in a speaker. Until then, every cue is still shown in writing"
            return Finding("speaker", Status.WARNING, "no sound output can be opened", remedy)
    return Finding("speaker", Status.OK, f'you should have heard "{phrasebook.text(TEST_PHRASE)}"')


def check_buttons(pins: Pins) -> Finding:
    require("gpiozero")
    from edge_coach.devices.gpio import Panel

    with closing(Panel(pins)) as panel:
        panel.shine(Light.ACTIVE)
        held = set(panel.held)
        time.sleep(LIT_S)
        if stuck := held.intersection(panel.held):
            remedy = "Wire it between its pin and ground through the normally open (NO) contact"
            return Finding("buttons", Status.FAILED, f"{' and '.join(sorted(stuck))} is always down", remedy)
    return Finding("buttons", Status.OK, "neither is stuck, and the LED should have lit for a second")


def _shown(display: Display, name: str) -> Finding:
    picture = Painter(load_phrasebook(), default_plan().visual_side).draw(Scene(TEST_PHRASE), None)
    start_s = time.perf_counter()
    display.show(Frame(picture, 0))
    show_ms = round(1000 * (time.perf_counter() - start_s), 1)
    return Finding("display", Status.OK, f"{name}, {show_ms} ms a picture", None, {"show_ms": show_ms})
