"""Plays the patient and the loop through a visit, with no camera and no waiting."""

from dataclasses import replace

import numpy as np
from simulated.stick_figure import MOUTH, perform, pose_at, reach_to

from edge_coach.assessment.assessor import Assessor
from edge_coach.assessment.estimation.estimator import UNKNOWN
from edge_coach.assessment.posture import ArmPose
from edge_coach.body import Frame, Joint
from edge_coach.coaching.events import RepetitionMade
from edge_coach.coaching.history import History
from edge_coach.coaching.scenes import Options
from edge_coach.coaching.sets.states import State
from edge_coach.coaching.signals import Button
from edge_coach.coaching.visit import Visit
from edge_coach.plan.model import Plan
from edge_coach.speech.phrases import load_phrasebook
from edge_coach.terms import Pattern
from tests.assessment.arms import TOPS, estimate_at

GO, STOP = Button.GO, Button.STOP
PICTURE = np.zeros((480, 640, 3), np.uint8)
SEATED = pose_at(0)


def plan_of(*exercises, **settings):
    exercises = exercises or [{"name": "cup", "sets": 1, "repetitions": 5}]
    return Plan.model_validate({"side": "left", "exercises": exercises} | settings)


def shifted(right_px=0, down_px=0):
    return replace(SEATED, points=SEATED.points + np.array([right_px, down_px]))


class Story:
    def __init__(self, plan=None, history=None, *, rate_hz=10, non_interactive=False, time_s=1000.0):
        plan = plan or plan_of()
        self.words = load_phrasebook(plan.language, plan.pace)
        self.visit = Visit(plan, history or History(), self.words, non_interactive=non_interactive)
        self.rate_hz, self.time_s = rate_hz, time_s
        self.notices, self.faults, self.disk_works = set(), set(), True
        self.steps, self.times_s, self._unsaved = [], [], []
        self.movement, self.helped = None, False
        self.tick()

    def tick(self, pose=SEATED, presses=()):
        self.time_s += 1 / self.rate_hz
        filming = not self.steps or self.last.camera_wanted
        frame, pose = (Frame(PICTURE, self.time_s), pose) if filming else (None, None)
        saved = self._unsaved if self.disk_works else []
        ScriptedPosture.story = self
        step = self.visit.step(self.time_s, frame, pose, presses, self.notices, saved)
        made = [event for event in step.events if isinstance(event, RepetitionMade)]
        self._unsaved = made if self.disk_works else self._unsaved + made
        self.steps.append(step)
        self.times_s.append(self.time_s)

    def wait(self, seconds, pose=SEATED):
        for _ in range(round(seconds * self.rate_hz)):
            self.tick(pose)
        return self

    def wait_until(self, condition, pose=SEATED):
        for _ in range(120 * self.rate_hz):
            if condition():
                return self
            self.tick(pose)
        raise AssertionError(f"still at {self.title}")

    def wait_for(self, title):
        return self.wait_until(lambda: self.title == title)

    def press(self, *buttons):
        for button in buttons:
            self.tick(presses=[button])
        return self

    def act(self, script):
        for _, pose in perform(script, self.rate_hz):
            self.tick(pose)
        return self

    def repeat(self, times=1, share=1.0, faults=(), movement=None, helped=False):
        self.movement, self.helped = movement, helped
        for _ in range(times):
            out, hold, back, pause = reach_to(share, hold_s=1.0, rest_s=1.5)
            for index, (_, pose) in enumerate(perform([out, hold, back, pause], self.rate_hz)):
                self.faults = set(faults) if 0.5 <= index / self.rate_hz < 2 else set()
                self.tick(pose)
        return self

    def to_check_in(self):
        return self.press(GO)

    def pause_for(self, choice):
        """Pauses, says that all is well, and takes one of the things that can be changed."""
        self.press(STOP, GO, STOP, GO)
        while self.title != choice:
            assert isinstance(self.body, Options)
            self.press(STOP)
        return self.press(GO)

    def to_mirror(self):
        while not self.last.camera_wanted:
            self.press(GO)
        return self.press(GO)

    def settle(self):
        """Until the coach has measured the rest posture and said its piece."""
        return self.wait_until(lambda: self.state is State.NORMAL and not self.visit.speaking)

    def to_exercise(self):
        return self.to_mirror().settle()

    @property
    def last(self):
        return self.steps[-1]

    @property
    def title(self):
        return self.last.scene.title

    @property
    def body(self):
        return self.last.scene.body

    @property
    def state(self):
        return getattr(self.body, "state", None)

    @property
    def said(self):
        return [step.speak for step in self.steps if step.speak]

    @property
    def counted(self):
        return [int(phrase) for phrase in self.said if phrase.isdigit()]

    def events(self, kind=object):
        return [event for step in self.steps for event in step.events if isinstance(event, kind)]

    def forget(self):
        """So that a test sees only what follows."""
        self.steps = [replace(self.last, speak=None, events=())]
        self.times_s = self.times_s[-1:]
        return self


class ScriptedPosture(Assessor):
    """The real rest posture and counter, with the story's faults and arm: a stick figure shows neither."""

    story = None

    def _estimate(self, time_s, pose):
        estimate = super()._estimate(time_s, pose)
        if estimate is UNKNOWN:
            return estimate
        if self.story.movement is None:
            return replace(estimate, arm=ArmPose())
        lap_px, now_px = (each.points[Joint.LEFT_WRIST, 1] for each in (SEATED, pose))
        share = (lap_px - now_px) / (lap_px - MOUTH[1])
        return estimate_at(share, TOPS[self.story.movement], helped=float(self.story.helped))

    def _label(self, *seen):
        return {pattern: pattern in self.story.faults for pattern in Pattern}
