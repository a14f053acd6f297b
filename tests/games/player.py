"""Seats the simulated patient before a game, with noisy keypoints and the real assessor."""

from dataclasses import replace
from itertools import takewhile

import numpy as np
from simulated.course.cameras import KeypointCamera
from simulated.course.patient import Condition, Patient
from simulated.course.visits import attend
from studio.stance import Arm, Stance

from edge_coach.coaching.challenge import won
from edge_coach.coaching.events import RepetitionMade
from edge_coach.coaching.history import History
from edge_coach.coaching.visit import Visit
from edge_coach.plan.model import Plan
from edge_coach.speech.phrases import load_phrasebook

WORDS = load_phrasebook()


def motionless(stance, patient):
    return Stance()


def with_good_arm(stance, patient):
    return Stance(other_arm=stance.arm)


def with_trunk_alone(stance, patient):
    return Stance(forward_deg=30 * stance.arm.reach, tilt_deg=25 * stance.arm.reach, arm=Arm())


def upright(stance, patient):
    return Stance(arm=stance.arm)


def tilting(stance, patient):
    return Stance(tilt_deg=min(70 * stance.arm.reach, 16), arm=stance.arm)


def plan_of(game, repetitions=10, sets=1, **settings):
    exercise = {"name": game, "sets": sets, "repetitions": repetitions, "rest_s": 5}
    return Plan.model_validate({"side": "right", "exercises": [exercise]} | settings)


class Play:
    """One whole visit. `manner` turns the stance that the patient means into the one that the camera sees."""

    def __init__(
        self,
        plan,
        reach=0.6,
        manner=upright,
        history=None,
        *,
        seed=0,
        rate_hz=10,
        camera=None,
        patient=Patient,
        max_s=600,
    ):
        rng = np.random.default_rng(seed)
        camera = camera or KeypointCamera(rng, plan.side, rate_hz)
        self.patient = patient(camera.body, Condition(reach), WORDS.durations_s, rng)
        see = camera.see
        camera.see = lambda body, stance, time_s: see(body, manner(stance, self.patient), time_s)
        visit = attend(Visit(plan, history or History(), WORDS), self.patient, camera)
        self.moments = [replace(each, frame=None) for each in takewhile(lambda m: m.time_s < max_s, visit)]

    def events(self, kind):
        return [event for each in self.moments for event in each.step.events if isinstance(event, kind)]

    @property
    def repetitions(self):
        return [event.repetition for event in self.events(RepetitionMade)]

    @property
    def wins(self):
        return sum(map(won, self.repetitions))

    @property
    def said(self):
        return [each.step.speak for each in self.moments if each.step.speak]

    @property
    def mirrors(self):
        bodies = (each.step.scene.body for each in self.moments)
        return [body for body in bodies if getattr(body, "game", None) and body.game.field]

    @property
    def fields(self):
        """The first sight of each move."""
        fields = {mirror.game.field.move: mirror.game.field for mirror in reversed(self.mirrors)}
        return [fields[move] for move in sorted(fields) if fields[move].piece]
