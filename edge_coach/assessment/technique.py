"""Judges how the arm was held at the top of an excursion: the right movement, its elbow, and any help."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

import numpy as np

from edge_coach.assessment.estimation.estimator import Estimate
from edge_coach.assessment.posture import ArmPose
from edge_coach.body import Floats
from edge_coach.exercises import Exercise

WRIST = [ArmPose._fields.index(axis) for axis in ("outward", "up", "forward")]
ELBOW = ArmPose._fields.index("elbow_deg")
TOP_SHARE = 0.8  # of the hand's way out; the top is all that lies beyond
MIN_TELLING_ARMS = 0.4  # until the hand has come this far, all movements look alike
MIN_FITTING_SHARE = 0.2  # of the top. An arm that goes on past the target fits only as it passes
MISFIT_SIGMAS = 1.0  # how far outside a bound an estimate must lie
MAX_ELBOW_SIGMA_DEG = 18
HELPED_PROBABILITY = 0.2  # help is rare in training, so even this is strong evidence
UNHELPED_PROBABILITY = 0.08


@dataclass(frozen=True)
class Technique:
    """None is what the camera could not judge. Help is not judged where it is prescribed."""

    different_movement: bool | None = None
    helped: bool | None = None
    elbow_deg: float | None = None


def judge_technique(exercise: Exercise, estimates: Sequence[Estimate]) -> Technique:
    """Judges an excursion from the estimates since it began."""
    table = np.array([(*each.arm, *each.arm_uncertainty, each.helped) for each in estimates])
    if not len(table) or not len(table := table[np.isfinite(table).all(axis=1)]):
        return Technique()
    arms, sigmas, helped = np.hsplit(table, [len(ArmPose._fields), 2 * len(ArmPose._fields)])
    wrists, target = arms[:, WRIST], exercise.target
    moved = np.linalg.norm(wrists - wrists[0], axis=1)
    full = dist(wrists[0], (target.outward, target.up, target.forward))
    furthest = float(np.percentile(moved, 95, method="higher"))
    top = moved >= TOP_SHARE * furthest
    on_target = moved >= TOP_SHARE * min(furthest, max(full, MIN_TELLING_ARMS))
    continued = arms.copy()  # a partial try, had it gone on the same way
    continued[:, WRIST] = wrists[0] + (wrists - wrists[0]) * max(full / max(furthest, MIN_TELLING_ARMS), 1)
    fitting = any(
        _within_bounds(exercise, each[on_target], sigmas[on_target]).mean() >= MIN_FITTING_SHARE
        for each in (arms, continued)
    )
    elbow_shows = np.median(sigmas[top, ELBOW]) <= MAX_ELBOW_SIGMA_DEG
    return Technique(
        different_movement=not fitting if furthest >= MIN_TELLING_ARMS else None,
        helped=None if exercise.two_handed else _was_helped(float(helped[top].mean())),
        elbow_deg=max(float(np.median(arms[top, ELBOW])), 0.0) if elbow_shows else None,
    )


def _within_bounds(exercise: Exercise, arms: Floats, sigmas: Floats) -> Floats:
    within = np.ones(len(arms))
    for name, bounds in exercise.at_top.items():
        column = ArmPose._fields.index(name)
        values, slack = arms[:, column], MISFIT_SIGMAS * sigmas[:, column]
        within *= (values + slack >= bounds.min) & (values - slack <= bounds.max)
    return within


def _was_helped(probability: float) -> bool | None:
    return (
        None if UNHELPED_PROBABILITY < probability < HELPED_PROBABILITY else probability >= HELPED_PROBABILITY
    )
