"""Checks of the camera and the pose model, with real frame times."""

import multiprocessing
import time
from itertools import islice
from multiprocessing.connection import Connection

import numpy as np

from edge_coach.app.playback import DEMO_CLIP
from edge_coach.app.tracker_loader import MAX_LOAD_S, load_tracker
from edge_coach.appliance.doctor.finding import Finding, Status
from edge_coach.body import Frame
from edge_coach.coaching.signals import Notice
from edge_coach.devices.light_meter import DARK_LEVEL, brightness
from edge_coach.devices.profile import Profile
from edge_coach.devices.protocols import Camera
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.pose.runtime import coral_attached
from edge_coach.terms import CORAL_BACKEND

FILM_S = 2.0
MIN_RATE_HZ = 5  # the slowest at which counting is tested
GOOD_RATE_HZ = 10
POSE_FRAMES = 60


def check_camera(camera: Camera) -> Finding:
    frames = _film(camera)
    if camera.fault is Notice.CAMERA_MISSING:
        remedy = "Plug in a USB camera, close any program that is using it, and allow this one to"
        return Finding("camera", Status.FAILED, "none can be opened", remedy)
    if len(frames) < 2 or camera.fault:
        remedy = "Plug it in again, or try `format: mjpg` in the profile. A ribbon (CSI) camera will not work"
        return Finding("camera", Status.FAILED, "it opens, but gives no moving picture", remedy)
    height, width = frames[-1].image.shape[:2]
    rate_hz = (len(frames) - 1) / (frames[-1].time_s - frames[0].time_s)
    figures = {"rate_hz": round(rate_hz, 1), "brightness": round(brightness(frames[-1].image))}
    detail = f"{width}x{height} at {rate_hz:.0f} frames a second"
    if figures["brightness"] < DARK_LEVEL:
        return Finding("camera", Status.WARNING, f"{detail}, but dark", "Switch on a lamp", figures)
    if rate_hz < GOOD_RATE_HZ:
        remedy = "Add light, or use a USB socket of its own"
        return Finding("camera", Status.WARNING, f"{detail}, which is slow", remedy, figures)
    return Finding("camera", Status.OK, detail, None, figures)


def check_pose(profile: Profile) -> Finding:
    """In a process of its own, since a failing Coral aborts or hangs the one it is in."""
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
    return Finding("pose", Status.FAILED, f"the model {outcome}", remedy)


def _film(camera: Camera) -> list[Frame]:
    frames: list[Frame] = []
    camera.switch(True)
    while not camera.fault and not (frames and camera.time_s - frames[0].time_s > FILM_S):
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
        return Finding("pose", Status.FAILED, f"{detail}, but it misses the test patient", remedy, figures)
    if profile.pose.coral and (profile.appliance or coral_attached()) and tracker.backend != CORAL_BACKEND:
        remedy = (
            "Install its driver and the coral extra" if coral_attached() else "Plug it into a blue socket"
        )
        return Finding("pose", Status.WARNING, f"{detail}. The Coral is not in use", remedy, figures)
    if slow_ms > 1000 / MIN_RATE_HZ:
        remedy = "Set `cpu_model: movenet` in the profile, or add a Coral"
        return Finding("pose", Status.WARNING, f"{detail}, which is slow", remedy, figures)
    return Finding("pose", Status.OK, detail, None, figures)
