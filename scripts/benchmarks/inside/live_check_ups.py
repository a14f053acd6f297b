"""A check-up through the real loop, at 30 steps a second, into a 720p framebuffer file. Linux only."""

import time
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import cv2
import numpy as np
from simulated.board_streams import standing

from benchmarks.face_ratios import AVATAR
from benchmarks.inside.visits import write_profile
from edge_coach.app.hardware import open_hardware
from edge_coach.app.wiring import open_loop
from edge_coach.body import Frame
from edge_coach.coaching.events import CheckUpEnded
from edge_coach.coaching.scenes import LiveView
from edge_coach.coaching.signals import Button
from edge_coach.devices.profile import load_profile
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera

RATE_HZ = 30
PLANS = {"balance": "balance: {enabled: yes, show_sway: yes}", "face": "face: {enabled: yes, short: yes}"}


def step_costs(name):
    """Returns the median, 99th percentile and largest CPU time of the steps that show the patient live.

    The face keeps still, so each exercise is followed and measured twice.
    """
    costs_ms, was_live = [], False
    with TemporaryDirectory() as folder, ExitStack() as stack:
        presses = []
        loop = _open_loop(name, Path(folder), presses, stack)
        while True:
            began_s = time.thread_time()
            step = loop.step()
            is_live = isinstance(step.scene.body, LiveView)
            if is_live or was_live:  # the result is worked out in the step that leaves the view
                costs_ms.append(1000 * (time.thread_time() - began_s))
            was_live = is_live
            if ended := [event for event in step.events if isinstance(event, CheckUpEnded)]:
                if ended[0].reason:
                    raise SystemExit(f"The {name} check-up ended early: {ended[0].reason}")
                return np.percentile(costs_ms, [50, 99, 100]).tolist()
            if step.scene.go not in (None, "repeat") and not loop.visit.speaking:
                presses.append(Button.GO)


def _open_loop(name, folder, presses, stack):
    (folder / "plan.yaml").write_text(f"side: right\nexercises: [cup]\n{PLANS[name]}")
    (folder / "board").write_bytes(standing(end_s=180))
    profile = load_profile(write_profile(folder, "blazepose"))
    profile = profile.model_copy(update={"balance_board": folder / "board"})
    face = cv2.resize(next(iter(Video(AVATAR))).image, (480, 480))
    picture = cv2.copyMakeBorder(face, 0, 0, 80, 80, cv2.BORDER_REPLICATE)
    camera = VideoCamera((Frame(picture, number / RATE_HZ) for number in count()), paced=False)
    buttons = SimpleNamespace(presses=lambda: [presses.pop()] if presses else [])
    hardware = replace(open_hardware(profile, camera, stack), controls=[buttons])
    loop = stack.enter_context(open_loop(profile, hardware, folder))
    loop.parts.loader.wait()
    return loop
