"""Arms that do an exercise, and arms that do something else."""

from dataclasses import replace

import numpy as np

from edge_coach.exercises import Exercise, Offset
from studio.geometry import Vector
from studio.stance import Arm

NEAR_BODY = 0.6  # arm lengths: a nearer target is on the patient, and goes wherever they lean
OVERHEAD = (0.15, 0.97, 0.1)
GESTURES = {  # target, elbow
    "overhead": (OVERHEAD, (1, 0, 0.2)),
    "up and ahead": ((0.1, 0.8, 0.55), (1, -0.5, 0)),
    "up and out": ((0.65, 0.75, 0.1), (0.7, -0.7, -0.3)),
    "before the shoulder": ((0.15, 0.0, 0.45), (0.2, -1, 0)),
    "on the chest": ((-0.3, -0.2, 0.33), (0.5, -1, 0)),
    "drinking, elbow out": ((-0.2, 0.15, 0.36), (1, -0.3, 0.4)),
    "out wide": ((0.97, 0.0, 0.1), (0, -0.5, -1)),
    "hands up": ((0.55, 0.5, 0.1), (1, -0.7, 0)),
    "before the face": ((-0.2, 0.45, 0.5), (-0.4, -1, 0.6)),
    "across the chest": ((-0.52, -0.25, 0.36), (0.5, -1, 0.5)),
    "ahead": ((0.0, 0.0, 0.97), (0.5, -1, 0)),
    "on the head": ((-0.05, 0.55, 0.1), (1, 0, 0.4)),
    "hanging": ((0.2, -0.95, 0.05), (0.3, 0, -1)),
}


def vector(offset: Offset) -> Vector:
    return offset.outward, offset.up, offset.forward


def full_reach(exercise: Exercise) -> Arm:
    """The exercise as its file describes it."""
    return Arm(1.0, vector(exercise.target), vector(exercise.elbow))


def random_reach(rng: np.random.Generator, exercise: Exercise) -> Arm:
    """One person's version of the full movement."""
    arm = full_reach(exercise)
    in_room = np.linalg.norm(arm.target) > NEAR_BODY
    return replace(_vary(rng, arm, 0.06), anchored=rng.choice([0, rng.uniform()]) * in_room)


def stiffened(rng: np.random.Generator, arm: Arm) -> Arm:
    """Bends a reach as a stiff arm does: the hand stays near, and the elbow swings out."""
    near = np.multiply(arm.target, min(rng.uniform(0.55, 0.8) / np.linalg.norm(arm.target), 1))
    return replace(arm, target=tuple(near), elbow=tuple(np.add(arm.elbow, (rng.uniform(0, 1.2), 0, 0))))


def random_cup_place(rng: np.random.Generator) -> Vector:
    return tuple(rng.normal((0, -0.45, 0.78), (0.1, 0.05, 0.06)))


def random_raise(rng: np.random.Generator, angle_deg: float) -> Arm:
    """Draws a nearly straight arm at this angle from hanging, lifted sideways, forwards or in between."""
    angle, bearing = np.radians([angle_deg, rng.choice([rng.uniform(0, 25), rng.uniform(0, 100)])])
    direction = np.sin(angle) * np.cos(bearing), -np.cos(angle), np.sin(angle) * np.sin(bearing)
    target = np.multiply(direction, rng.choice([1, rng.uniform(0.75, 1)]))
    return _vary(rng, Arm(1.0, tuple(target), (0.8, -0.6, -0.2)), 0.02)


def random_gesture(rng: np.random.Generator) -> Arm:
    if rng.random() < 0.3:
        anywhere = rng.uniform((-0.4, -0.8, 0.3), (0.9, 0.9, 0.9))
        return _vary(rng, Arm(1.0, tuple(anywhere), (0.7, -1, -0.2)), 0)
    return _vary(rng, Arm(1.0, *GESTURES[rng.choice(list(GESTURES))]), 0.08)


def _vary(rng: np.random.Generator, arm: Arm, spread: float) -> Arm:
    return replace(
        arm,
        target=tuple(rng.normal(arm.target, spread)),
        elbow=tuple(rng.normal(arm.elbow, 0.2) + np.array((rng.exponential(0.15), 0, 0))),
        arc=rng.choice([0, rng.uniform(), 1]),
        palm_down_deg=rng.uniform(-10, 80),
        level=rng.choice([0, rng.uniform(0, 0.5)]),
    )
