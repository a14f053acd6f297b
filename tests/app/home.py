"""The real loop in a made-up home: a stick figure before the camera, and a framebuffer file for a TV."""

from collections import deque
from contextlib import ExitStack, closing
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from simulated.stick_figure import STILL, perform, reach_to

from edge_coach.app import wiring
from edge_coach.app.hardware import Hardware
from edge_coach.app.playback import play
from edge_coach.body import Frame
from edge_coach.coaching.scenes import Mirror
from edge_coach.coaching.signals import Button
from edge_coach.devices import video_camera
from edge_coach.devices.board import Board
from edge_coach.devices.framebuffer import Framebuffer
from edge_coach.devices.profile import PoseSettings, Profile
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.records.database import read_records
from edge_coach.terms import PoseModel
from tests.hardware import make_framebuffer, write_files

PLAN = "side: left\nexercises: [{name: cup, sets: 1, repetitions: 4}]"
PERFORMANCE = perform(STILL + reach_to(1) * 6, rate_hz=10)
NETWORK_TIME = "run/systemd/timesync/synchronized"


class Home:
    def __init__(self, root, monkeypatch):
        self.root = root
        self.folder = root / "data"
        write_files(root, {"data/plan.yaml": PLAN, NETWORK_TIME: ""})
        self.profile = Profile(appliance=True, pose=PoseSettings(coral=False))
        self.tv = make_framebuffer(root)
        self.light = 128
        self.asked_for_coral = []
        self.speaker = SimpleNamespace(play=lambda _: None, hush=lambda: None, fault=None)
        self.presses = deque()
        self.said = []
        self._stack = ExitStack()
        monkeypatch.setattr(video_camera, "IDLE_STEP_S", 0.2)
        monkeypatch.setattr(wiring, "Board", lambda: Board(root))
        monkeypatch.setattr(wiring, "load_tracker", self._load_tracker)

    def __iter__(self):
        for time_s, self._pose in PERFORMANCE:
            yield Frame(np.broadcast_to(np.uint8(self.light), (480, 640, 3)), time_s)

    def switch_on(self, *, shown=False, **devices):
        self.camera = VideoCamera(self, paced=False)
        display = self._stack.enter_context(closing(Framebuffer(self.tv.framebuffer, self.tv.geometry)))
        buttons = SimpleNamespace(presses=lambda: [self.presses.pop()] if self.presses else [])
        hardware = replace(
            Hardware(self.camera, display if shown else None, self.speaker, [buttons]), **devices
        )
        self.loop = self._stack.enter_context(wiring.open_loop(self.profile, hardware, self.folder))
        self.steps = play(self.loop, self.camera)

    def switch_off(self):
        self._stack.close()

    def crash(self):
        error = RuntimeError("a bug")
        self._stack.__exit__(RuntimeError, error, None)

    def until(self, condition, *, pressing=False):
        """Steps until the condition holds. With `pressing`, every question is answered with the go button."""
        for _, step in zip(range(2_000), self.steps, strict=False):
            self.said += filter(None, [step.speak])
            if condition(step):
                return step
            if pressing and not isinstance(step.scene.body, Mirror):
                self.presses.append(Button.GO)
            self.loop.parts.loader.wait()
        raise AssertionError(f"it never happened; the coach said {self.said}")

    def until_count(self, count):
        return self.until(lambda step: step.speak == str(count), pressing=True)

    def rows(self, kind):
        self.loop.parts.recorder.writer.settle()
        with read_records(self.folder) as database:
            return database.rows(kind)

    def _load_tracker(self, _profile, coral):
        self.asked_for_coral.append(coral)
        backend = "edgetpu" if coral else "ai-edge-litert"
        return SimpleNamespace(
            track=lambda _: self._pose, forget=lambda: None, model=PoseModel.MOVENET, backend=backend
        )
