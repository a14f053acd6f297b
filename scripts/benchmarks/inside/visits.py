"""Whole visits through the real loop, as fast as it goes, into a 720p framebuffer file. Linux only."""

import resource
import subprocess
import sys
import time
from array import array
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import cv2
import numpy as np

from edge_coach.app.hardware import open_hardware
from edge_coach.app.playback import DEMO_CLIP, GAME_CLIP, play
from edge_coach.app.wiring import open_loop
from edge_coach.body import Frame
from edge_coach.coaching.events import RepetitionMade
from edge_coach.coaching.scenes import Mirror
from edge_coach.coaching.signals import Button
from edge_coach.devices.movie import Movie
from edge_coach.devices.profile import load_profile
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera

WIDTH = 1280
HEIGHT = 720
GEOMETRY = {"virtual_size": f"{WIDTH},{HEIGHT}", "bits_per_pixel": 16, "stride": 2 * WIDTH}
PLAN = "side: right\nexercises: [{{name: {}, sets: 3, repetitions: {}, rest_s: 5}}]"
CHANGED_LEVELS = 24  # of 255
MOVING_PX = 120  # so many have changed since the last frame


def write_profile(folder, model):
    for name, value in GEOMETRY.items():
        (folder / name).write_text(str(value))
    (folder / "fb").write_bytes(bytes(2 * WIDTH * HEIGHT))
    profile = folder / "profile.yaml"
    profile.write_text(f"tv: {{framebuffer: {folder}/fb, geometry: {folder}}}\npose: {{cpu_model: {model}}}")
    return profile


def first_screen_s(data):
    """Returns the wall time from starting the command until the middle row of the screen is drawn."""
    profile = write_profile(Path(data), "blazepose")
    screen = np.memmap(Path(data, "fb"), np.uint16, "r", shape=(HEIGHT, WIDTH))
    command = [sys.executable, "-m", "edge_coach", "run", "--config", profile, "--data", data]
    start_s = time.perf_counter()
    with subprocess.Popen([*command, "--camera", DEMO_CLIP], stdout=subprocess.DEVNULL) as coach:
        while not screen[HEIGHT // 2].any():
            if coach.poll() is not None:
                sys.exit("The coach did not start")
            time.sleep(0.005)
        elapsed_s = time.perf_counter() - start_s
        coach.terminate()
    return elapsed_s


def write_restless_clip(path):
    """Writes the game's clip without the frames in which the hand is still, and returns how many are left."""
    video = Video(GAME_CLIP)
    moving = (
        frame.image
        for previous, frame in pairwise(video)
        if np.count_nonzero(cv2.absdiff(previous.image, frame.image)[..., 1] > CHANGED_LEVELS) > MOVING_PX
    )
    with Movie(Path(path), sound=False, rate_hz=video.rate_hz) as movie:
        for number, image in enumerate(moving):
            movie.show(Frame(image, number / video.rate_hz))
    return number + 1


class LoopedClip:
    def __init__(self, path):
        self._path = path

    def __iter__(self):
        video, time_s = Video(self._path), 0.0
        while True:
            for frame in video:
                time_s += 1 / video.rate_hz
                yield Frame(frame.image, time_s)


class TimedCamera(VideoCamera):
    """Notes when each new frame is given. A picture that is held costs less, so it is not timed."""

    def __init__(self, clip=DEMO_CLIP):
        super().__init__(LoopedClip(clip), paced=False)

    def next_frame(self):
        self.asked_cpu_s = time.process_time()
        frame = super().next_frame()
        self.given_s = time.perf_counter() if frame and not self.held else None
        return frame


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def steps(model, camera, shown=lambda: None, name="cup"):
    """Yields the loop's steps, pressing the green button whenever the coach waits for it."""
    presses = []
    with TemporaryDirectory() as scratch, ExitStack() as stack:
        folder = Path(scratch)
        (folder / "plan.yaml").write_text(PLAN.format(name, 8 if name == "cup" else 30))
        profile = load_profile(write_profile(folder, model))
        hardware = open_hardware(profile, camera, stack)

        def show(frame, changed):
            hardware.display.show(frame, changed)
            shown()

        buttons = SimpleNamespace(presses=lambda: [presses.pop()] if presses else [])
        watched = replace(hardware, display=SimpleNamespace(show=show, fault=None), controls=[buttons])
        loop = stack.enter_context(open_loop(profile, watched, folder))
        loop.parts.loader.wait()
        for step in play(loop, camera):
            if not (isinstance(step.scene.body, Mirror) or loop.visit.speaking):
                presses.append(Button.GO)
            yield step


def exercise(model, frames, name="cup", clip=DEMO_CLIP):
    """Measures the loop over this many frames of an exercise or a game. The clip is played over and over.

    CPU time is of all threads, and includes decoding the clip. Latency is by the clock.
    """
    camera, latencies_ms = TimedCamera(Path(clip)), array("f")
    cpu_s, repetitions, halfway_mb = 0.0, 0, None

    def shown():
        if camera.given_s:
            latencies_ms.append(1000 * (time.perf_counter() - camera.given_s))

    for step in steps(model, camera, shown, name):
        cpu_s += time.process_time() - camera.asked_cpu_s if camera.given_s else 0
        repetitions += sum(isinstance(event, RepetitionMade) for event in step.events)
        if halfway_mb is None and 2 * len(latencies_ms) >= frames:
            halfway_mb = resident_mb()
        if len(latencies_ms) >= frames:
            growth_mb = resident_mb() - halfway_mb
            break
    median_ms, slow_ms = np.percentile(latencies_ms, [50, 99]).tolist()
    return {
        "cpu_s": cpu_s,
        "repetitions": repetitions,
        "median_ms": median_ms,
        "slow_ms": slow_ms,
        "growth_mb": growth_mb,
    }
