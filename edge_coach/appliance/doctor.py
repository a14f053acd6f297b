"""The self-test: tries each part of the device for real, and gives a remedy for each problem."""

import multiprocessing
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from edge_coach.app.hardware import open_camera, open_speaker, require
from edge_coach.app.health import SystemMonitor
from edge_coach.app.playback import DEMO_CLIP
from edge_coach.app.tracker_loader import MAX_LOAD_S, load_tracker
from edge_coach.appliance.check_up_checks import check_balance, check_face
from edge_coach.appliance.findings import FLASH_AGAIN, CheckStatus, Finding
from edge_coach.appliance.server_check import check_server, has_server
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
from edge_coach.speech.phrases import EMPHASIS, load_phrasebook
from edge_coach.speech.sounds import load_sound
from edge_coach.terms import CORAL_BACKEND

# An appliance has no terminal, and its programs and profile are read-only, so these replace errors' remedies.
APPLIANCE_REMEDIES = {
    "pose": FLASH_AGAIN,
    "speaker": FLASH_AGAIN,
    "buttons": "Check that the board is a Pi 4 or 5, and switch off and on. A keyboard works meanwhile",
    "storage": "Let the coach start, which mends what it can. Then export the results",
    "plan": "Bring a new plan from the therapist, on a stick",
}

Check = Callable[[], Finding | None]  # None for a part that is neither there nor needed


def examine(profile: Profile, folder: Path, camera_choice: str | None) -> Iterator[Finding]:
    """Tries each part that the profile names, one after another."""
    board = Board() if profile.appliance else None
    with closing(SystemMonitor(board)) as monitor:
        with closing(open_camera(profile.camera, camera_choice)) as camera:
            yield check_camera(camera, appliance=profile.appliance)
        for part, check in _checks(profile, folder, board, monitor).items():
            try:
                yield from filter(None, [check()])
            except CoachError as error:
                yield Finding.of(part, error, APPLIANCE_REMEDIES.get(part) if profile.appliance else None)


def _checks(profile: Profile, folder: Path, board: Board | None, monitor: SystemMonitor) -> dict[str, Check]:
    checks: dict[str, Check] = {"pose": partial(check_pose, profile)}
    if board:  # straight after the heaviest load
        checks |= {"power": partial(check_power, board, monitor), "heat": partial(check_heat, board)}
    checks["display"] = (
        partial(check_framebuffer, profile.tv, appliance=profile.appliance) if profile.tv else check_window
    )
    if profile.tv and profile.tv.cec:  # before the speaker, which may be the TV's
        checks["tv"] = partial(check_tv, profile.tv.cec)
    checks["speaker"] = partial(check_speaker, profile)
    if profile.pins:
        checks["buttons"] = partial(check_buttons, profile.pins)
    checks |= {
        "storage": partial(check_storage, folder, appliance=profile.appliance),
        "plan": partial(check_plan, folder),
        "clock": partial(check_clock, board),
        "face": partial(check_face, folder, appliance=profile.appliance),
        "balance": partial(check_balance, folder, profile.balance_board, Board()),
    }
    if board and board.wifi_joined is not None:
        checks["wifi"] = partial(check_wifi, board)
    if has_server(folder):
        checks["server"] = partial(check_server, folder, board)
    return checks


CAPTURE_S = 2.0
MIN_RATE_HZ = 5  # the slowest at which counting is tested
GOOD_RATE_HZ = 10
POSE_FRAMES = 60


def check_camera(camera: Camera, *, appliance: bool = False) -> Finding:
    frames = _capture(camera)
    if camera.fault is Notice.CAMERA_MISSING:
        remedy = (
            "Plug a USB camera into a black socket, with no hub"
            if appliance
            else "Plug in a USB camera, close any program that is using it, and allow this one to"
        )
        return Finding("camera", CheckStatus.FAILED, "none can be opened", remedy)
    if len(frames) < 2 or camera.fault:
        other = "another USB (UVC) camera" if appliance else "`format: mjpg` in the profile"
        remedy = f"Plug it in again, or try {other}. A ribbon (CSI) camera will not work"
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
    remedy = "Check the Coral's cable and the power supply" + (
        ", and switch off for ten seconds" if profile.appliance else ", and that its driver and runtime match"
    )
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
        answering.send(Finding.of("pose", error, APPLIANCE_REMEDIES["pose"] if profile.appliance else None))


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
        remedy = FLASH_AGAIN if profile.appliance else "Run `edge-coach models fetch`, and check the runtime"
        detail += ", but it misses the test patient"
        return Finding("pose", CheckStatus.FAILED, detail, remedy, figures)
    if profile.pose.coral and (profile.appliance or coral_attached()) and tracker.backend != CORAL_BACKEND:
        remedy = (
            "Plug it into a blue socket with its own cable, and switch off for ten seconds"
            if profile.appliance
            else "Install its driver and the coral extra"
        )
        return Finding("pose", CheckStatus.WARNING, f"{detail}. The Coral is not in use", remedy, figures)
    if slow_ms > 1000 / MIN_RATE_HZ:
        remedy = (
            "Check the supply and the cooling, since either slows the Pi. Or use a -coral image with a Coral"
            if profile.appliance
            else "Set `cpu_model: movenet` in the profile, or add a Coral"
        )
        return Finding("pose", CheckStatus.WARNING, f"{detail}, which is slow", remedy, figures)
    return Finding("pose", CheckStatus.OK, detail, None, figures)


TEST_PHRASE = "welcome"
SPEAKER_DUE_S = 30.0
SOUND_LAG_S = 0.5
TV_WAKING_S = 15.0
LIT_S = 1.0


def check_window() -> Finding:
    require("pygame")
    from edge_coach.devices.window import Window

    with closing(Window()) as window:
        return _shown(window, "a window")


def check_framebuffer(settings: TvSettings, *, appliance: bool = False) -> Finding:
    with closing(Framebuffer(settings.framebuffer, settings.geometry)) as framebuffer:
        framebuffer.open()
        if screen := framebuffer.geometry:
            return _shown(framebuffer, f"{screen.width}x{screen.height} at {screen.bits} bits")
        other = "use the HDMI socket next to the power" if appliance else "let this user into the video group"
        remedy = f"Switch the TV on, check its cable, and {other}"
        return Finding("display", CheckStatus.FAILED, framebuffer.problem, remedy)


def check_tv(device: Path) -> Finding:
    cec = Cec(device)
    if not cec.ask_for_picture():
        due_s = time.monotonic() + TV_WAKING_S
        while cec.shows_this_input() is False and not cec.has_address and time.monotonic() < due_s:
            time.sleep(TV_WAKING_S / 15)
        cec.ask_for_picture()
    showing = cec.shows_this_input()
    if showing is None:
        remedy = "Turn on CEC in the TV's menu, or show the patient how to choose this input"
        return Finding("tv", CheckStatus.WARNING, "it does not answer over HDMI-CEC", remedy)
    if not showing:
        remedy = "Switch it on, choose this input, and use the Pi's HDMI socket next to the power"
        return Finding("tv", CheckStatus.WARNING, "it is off or on another input", remedy)
    return Finding("tv", CheckStatus.OK, "it is on, and no other input claims it")


def check_speaker(profile: Profile) -> Finding:
    plan, phrasebook = default_plan(), load_phrasebook()
    with closing(open_speaker(profile)) as speaker:
        due_s = time.monotonic() + SPEAKER_DUE_S
        while not (speaker.output or speaker.fault) and time.monotonic() < due_s:
            time.sleep(SOUND_LAG_S / 10)
        speaker.play(partial(load_sound, TEST_PHRASE, plan.language, plan.pace, plan.volume_percent))
        time.sleep(SOUND_LAG_S + phrasebook.durations_s[TEST_PHRASE] if speaker.output else 0)
        if speaker.fault or not (output := speaker.output):
            remedy = "Plug in a speaker. Until then, every cue is still shown in writing"
            return Finding("speaker", CheckStatus.WARNING, "no sound output can be opened", remedy)
    greeting = phrasebook.text(TEST_PHRASE).replace(EMPHASIS, "")
    detail = f'you should have heard "{greeting}" from {output}'
    return Finding("speaker", CheckStatus.OK, detail)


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


def check_storage(folder: Path, *, appliance: bool = False) -> Finding:
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        save_ms, free = _time_a_save(nearest), shutil.disk_usage(nearest).free
    except OSError as error:
        remedy = FLASH_AGAIN if appliance else "Make room, or check the folder's permissions and its disk"
        return Finding(
            "storage", CheckStatus.FAILED, f"{folder} cannot be written ({error.strerror})", remedy
        )
    if nearest == folder:
        with read_records(folder) as database:
            database.check()
    detail = f"{folder}: {free / 1e9:.1f} GB free, {save_ms} ms to save"
    figures = {"free_mb": round(free / 1e6), "save_ms": save_ms}
    if free < RESERVE_BYTES:
        remedy = "Export the results, and restore them onto a larger card" if appliance else "Make room"
        return Finding("storage", CheckStatus.WARNING, f"{detail}, so no replays are kept", remedy, figures)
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


def check_power(board: Board, monitor: SystemMonitor | None = None) -> Finding:
    """Checks the supply. `monitor` has watched it under the earlier checks' load, as a sag soon passes."""
    under_voltage = board.under_voltage
    if under_voltage is None:
        remedy = "Watch the Pi's red light during this test. If it ever goes out, use the official supply"
        return Finding("power", CheckStatus.UNKNOWN, "this kernel cannot measure the supply", remedy)
    if under_voltage or (monitor and Notice.UNDER_VOLTAGE in monitor.notices):
        return Finding("power", CheckStatus.FAILED, "under-voltage", "Use the official supply for this Pi")
    return Finding("power", CheckStatus.OK, "no under-voltage")


def check_heat(board: Board) -> Finding:
    temperature_c = board.temperature_c
    if temperature_c is None:
        remedy = "Fit a heat sink, and leave the box uncovered"
        return Finding("heat", CheckStatus.UNKNOWN, "this kernel cannot measure the temperature", remedy)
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
