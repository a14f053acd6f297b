"""The self-test: tries each part of the device for real, and gives a remedy for each problem."""

import multiprocessing
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from edge_coach.app.hardware import open_camera, open_speaker, require
from edge_coach.app.playback import DEMO_CLIP
from edge_coach.app.tracker_loader import MAX_LOAD_S, load_tracker
from edge_coach.body import Frame
from edge_coach.coaching.scenes import Scene
from edge_coach.coaching.signals import Light, Notice
from edge_coach.devices.board import HOT_C, Board
from edge_coach.devices.clock import Clock
from edge_coach.devices.framebuffer import Framebuffer
from edge_coach.devices.light_meter import DARK_LEVEL, brightness
from edge_coach.devices.profile import Pins, Profile, TvSettings
from edge_coach.devices.protocols import Camera, Display
from edge_coach.devices.tv import Cec
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.plan.model import default_plan
from edge_coach.plan.store import PlanStore
from edge_coach.pose.runtime import coral_attached
from edge_coach.records.database import read_records
from edge_coach.records.writer import RESERVE_BYTES
from edge_coach.screens.painter import Painter
from edge_coach.speech.phrases import load_phrasebook
from edge_coach.speech.sounds import load_sound
from edge_coach.terms import CORAL_BACKEND


class CheckStatus(StrEnum):
    OK = "ok"
    WARNING = "warning"  # the coach works, but less well
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    """What a check says of one part."""

    part: str
    status: CheckStatus
    detail: str
    remedy: str | None = None
    figures: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, part: str, error: CoachError) -> "Finding":
        return cls(part, CheckStatus.FAILED, f"{error.subject}: {error.cause}", error.remedy)


def examine(profile: Profile, folder: Path, camera_choice: str | None) -> Iterator[Finding]:
    """Tries each part that the profile names, one after another."""
    with closing(open_camera(profile.camera, camera_choice)) as camera:
        yield check_camera(camera)
    for part, check in _checks(profile, folder).items():
        try:
            yield check()
        except CoachError as error:
            yield Finding.of(part, error)


def _checks(profile: Profile, folder: Path) -> dict[str, Callable[[], Finding]]:
    board = Board() if profile.appliance else None
    checks: dict[str, Callable[[], Finding]] = {
        "pose": partial(check_pose, profile),
        "display": partial(check_framebuffer, profile.tv) if profile.tv else check_window,
        "speaker": partial(check_speaker, profile),
        "storage": partial(check_storage, folder),
        "plan": partial(check_plan, folder),
        "clock": partial(check_clock, board),
    }
    if profile.tv and profile.tv.cec:
        checks["tv"] = partial(check_tv, profile.tv.cec)
    if profile.pins:
        checks["buttons"] = partial(check_buttons, profile.pins)
    if board:
        checks |= {"power": partial(check_power, board), "heat": partial(check_heat, board)}
    if board and board.wifi_joined is not None:
        checks["wifi"] = partial(check_wifi, board)
    return checks


CAPTURE_S = 2.0
MIN_RATE_HZ = 5  # the slowest at which counting is tested
GOOD_RATE_HZ = 10
POSE_FRAMES = 60


def check_camera(camera: Camera) -> Finding:
    frames = _capture(camera)
    if camera.fault is Notice.CAMERA_MISSING:
        remedy = "Plug in a USB camera, close any program that is using it, and allow this one to"
        return Finding("camera", CheckStatus.FAILED, "none can be opened", remedy)
    if len(frames) < 2 or camera.fault:
        remedy = "Plug it in again, or try `format: mjpg` in the profile. A ribbon (CSI) camera will not work"
        return Finding("camera", CheckStatus.FAILED, "it opens, but gives no moving picture", remedy)
    height, width = frames[-1].image.shape[:2]
    rate_hz = (len(frames) - 1) / (frames[-1].time_s - frames[0].time_s)
    figures = {"rate_hz": round(rate_hz, 1), "brightness": round(brightness(frames[-1].image))}
    detail = f"{width}x{height} at {rate_hz:.0f} frames a second"
    if figures["brightness"] < DARK_LEVEL:
        return Finding("camera", CheckStatus.WARNING, f"{detail}, but dark", "Switch on a lamp", figures)
    if rate_hz < GOOD_RATE_HZ:
        remedy = "Add light, or use a USB socket of its own"
        return Finding("camera", CheckStatus.WARNING, f"{detail}, which is slow", remedy, figures)
    return Finding("camera", CheckStatus.OK, detail, None, figures)


def check_pose(profile: Profile) -> Finding:
    """Times the pose model.

    It does so in a process of its own, since a failing Coral aborts or hangs the one it is in.
    """
    spawning = multiprocessing.get_context("spawn")
    answers, answering = spawning.Pipe(duplex=False)
    child = spawning.Process(target=_answer, args=(profile, answering))
    child.start()
    answering.close()
    try:
        if answers.poll(MAX_LOAD_S):
            finding: Finding = answers.recv()
            return finding
        outcome = "hangs"
    except EOFError:
        outcome = "crashes"
    finally:
        child.kill()
        child.join()
    remedy = "Check the Coral's cable and the power supply, and that its driver and runtime are a pair"
    return Finding("pose", CheckStatus.FAILED, f"the model {outcome}", remedy)


def _capture(camera: Camera) -> list[Frame]:
    frames: list[Frame] = []
    camera.switch(True)
    while not camera.fault and not (frames and camera.time_s - frames[0].time_s > CAPTURE_S):
        frames += filter(None, [camera.next_frame()])
    return frames


def _answer(profile: Profile, answering: Connection) -> None:
    try:
        answering.send(_time_pose(profile))
    except CoachError as error:
        answering.send(Finding.of("pose", error))


def _time_pose(profile: Profile) -> Finding:
    tracker = load_tracker(profile, coral=profile.pose.coral)
    times_ms, seen = [], 0
    for frame in islice(Video(DEMO_CLIP), POSE_FRAMES):
        start_s = time.perf_counter()
        seen += tracker.track(frame) is not None
        times_ms.append(1000 * (time.perf_counter() - start_s))
    mean_ms, slow_ms = float(np.mean(times_ms)), float(np.percentile(times_ms, 90))
    detail = (
        f"{tracker.model} on {tracker.backend}: {mean_ms:.1f} ms a frame, 9 in 10 within {slow_ms:.1f} ms"
    )
    figures = {"mean_ms": round(mean_ms, 1), "p90_ms": round(slow_ms, 1)}
    if seen < POSE_FRAMES / 2:
        remedy = "Run `edge-coach models fetch`, and check the runtime's version"
        return Finding(
            "pose", CheckStatus.FAILED, f"{detail}, but it misses the test patient", remedy, figures
        )
    if profile.pose.coral and (profile.appliance or coral_attached()) and tracker.backend != CORAL_BACKEND:
        remedy = (
            "Install its driver and the coral extra" if coral_attached() else "Plug it into a blue socket"
        )
        return Finding("pose", CheckStatus.WARNING, f"{detail}. The Coral is not in use", remedy, figures)
    if slow_ms > 1000 / MIN_RATE_HZ:
        remedy = "Set `cpu_model: movenet` in the profile, or add a Coral"
        return Finding("pose", CheckStatus.WARNING, f"{detail}, which is slow", remedy, figures)
    return Finding("pose", CheckStatus.OK, detail, None, figures)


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
        return Finding("display", CheckStatus.FAILED, framebuffer.problem, remedy)


def check_tv(device: Path) -> Finding:
    cec = Cec(device)
    cec.ask_for_picture()
    showing = cec.shows_this_input()
    if showing is None:
        remedy = "Turn on CEC in the TV's menu, or show the patient how to choose this input"
        return Finding("tv", CheckStatus.WARNING, "it does not answer over HDMI-CEC", remedy)
    if not showing:
        remedy = "Switch it on and choose this input. One that is slow to wake may pass next time"
        return Finding("tv", CheckStatus.WARNING, "it is off or on another input", remedy)
    return Finding("tv", CheckStatus.OK, "it is on, and no other input claims it")


def check_speaker(profile: Profile) -> Finding:
    plan, phrasebook = default_plan(), load_phrasebook()
    with closing(open_speaker(profile)) as speaker:
        speaker.play(partial(load_sound, TEST_PHRASE, plan.language, plan.pace, plan.volume_percent))
        time.sleep(SPEAKER_START_S)
        time.sleep(0 if speaker.fault else phrasebook.durations_s[TEST_PHRASE])
        if speaker.fault:
            remedy = "Plug in a speaker. Until then, every cue is still shown in writing"
            return Finding("speaker", CheckStatus.WARNING, "no sound output can be opened", remedy)
    return Finding("speaker", CheckStatus.OK, f'you should have heard "{phrasebook.text(TEST_PHRASE)}"')


def check_buttons(pins: Pins) -> Finding:
    require("gpiozero")
    from edge_coach.devices.gpio import ButtonPanel

    with closing(ButtonPanel(pins)) as panel:
        panel.set_light(Light.ACTIVE)
        held = set(panel.held)
        time.sleep(LIT_S)
        if stuck := held.intersection(panel.held):
            remedy = "Wire it between its pin and ground through the normally open (NO) contact"
            return Finding(
                "buttons", CheckStatus.FAILED, f"{' and '.join(sorted(stuck))} is always down", remedy
            )
    return Finding("buttons", CheckStatus.OK, "neither is stuck, and the LED should have lit for a second")


def _shown(display: Display, name: str) -> Finding:
    picture = Painter(load_phrasebook(), default_plan().visual_side).draw(Scene(TEST_PHRASE), None)
    start_s = time.perf_counter()
    display.show(Frame(picture, 0))
    show_ms = round(1000 * (time.perf_counter() - start_s), 1)
    return Finding("display", CheckStatus.OK, f"{name}, {show_ms} ms a picture", None, {"show_ms": show_ms})


def check_storage(folder: Path) -> Finding:
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        save_ms, free = _time_a_save(nearest), shutil.disk_usage(nearest).free
    except OSError as error:
        remedy = "Make room, or check the folder's permissions. A card that has turned read-only is worn out"
        return Finding(
            "storage", CheckStatus.FAILED, f"{folder} cannot be written ({error.strerror})", remedy
        )
    if nearest == folder:
        with read_records(folder) as database:
            database.check()
    detail = f"{folder}: {free / 1e9:.1f} GB free, {save_ms} ms to save"
    figures = {"free_mb": round(free / 1e6), "save_ms": save_ms}
    if free < RESERVE_BYTES:
        return Finding(
            "storage", CheckStatus.WARNING, f"{detail}, so no replays are kept", "Make room", figures
        )
    return Finding("storage", CheckStatus.OK, detail, None, figures)


def check_plan(folder: Path) -> Finding:
    store = PlanStore(folder)
    names = ", ".join(exercise.name for exercise in store.read().exercises)
    return Finding("plan", CheckStatus.OK, f"{store.path if store.path.exists() else 'the default'}: {names}")


def check_clock(board: Board | None) -> Finding:
    clock = Clock(board)
    reading = f"{clock.now():%Y-%m-%d %H:%M %Z}"
    if clock.trusted:
        return Finding("clock", CheckStatus.OK, reading)
    remedy = "Fit a battery clock and set it, or connect a network. Until then, dates are marked as unsure"
    return Finding("clock", CheckStatus.WARNING, f"{reading}, but nothing vouches for that", remedy)


def check_power(board: Board) -> Finding:
    under_voltage = board.under_voltage
    if under_voltage is None:
        return Finding(
            "power", CheckStatus.WARNING, "not measured", "Load the raspberrypi-hwmon kernel module"
        )
    if under_voltage:
        return Finding("power", CheckStatus.FAILED, "under-voltage", "Use the official supply for this Pi")
    return Finding("power", CheckStatus.OK, "no under-voltage")


def check_heat(board: Board) -> Finding:
    temperature_c = board.temperature_c
    if temperature_c is None:
        return Finding(
            "heat", CheckStatus.WARNING, "not measured", "Use a kernel with the board's thermal driver"
        )
    detail, figures = f"{temperature_c:.0f} C", {"temperature_c": temperature_c}
    if temperature_c >= HOT_C:
        return Finding("heat", CheckStatus.WARNING, detail, "Uncover the box, or fit a heat sink", figures)
    return Finding("heat", CheckStatus.OK, detail, None, figures)


def check_wifi(board: Board) -> Finding:
    if board.wifi_joined:
        return Finding("wifi", CheckStatus.OK, "it has joined the network")
    remedy = "Try again in a minute. Then check the signal, and the name and password in edge-coach.txt"
    return Finding("wifi", CheckStatus.WARNING, "it has not joined the network", remedy)


def _time_a_save(folder: Path) -> float:
    with TemporaryFile(dir=folder, buffering=0) as file:
        start_s = time.perf_counter()
        file.write(bytes(4096))
        os.fsync(file.fileno())
        return round(1000 * (time.perf_counter() - start_s), 1)
