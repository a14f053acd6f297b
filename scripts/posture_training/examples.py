"""Pairs each observed stance with a rest, as the regressor's evidence beside the truth."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from edge_coach.assessment.estimation.evidence import EvidenceBuilder
from edge_coach.assessment.estimation.regressor import UNITS
from edge_coach.assessment.rest import rest_of, trunk_px
from edge_coach.body import HEAD, HIPS, Floats, Joint, Pose
from edge_coach.terms import PoseModel, View
from posture_training.distortion import random_distortion
from posture_training.observations import Observation, Shot

SOURCES = [*PoseModel, "network keypoints", "other keypoints"]
NETWORK_KEYPOINTS, OTHER_KEYPOINTS = 2, 3
DISPLACED_STANCES = 3  # a scene and source
DISTORTED_SHARE = 0.8  # of the scenes that are not plain

Reader = Callable[[Shot], Pose | None]


class Examples(NamedTuple):
    joints: Floats
    spots: Floats  # with no columns in examples without pixels
    truth: Floats  # in the regressor's units
    flags: Floats  # the seat moved against the camera; the camera itself moved; the arm was helped
    source: Floats  # index into SOURCES
    view: Floats


def examples_of(scene: Observation, seed: int) -> tuple[Examples | None, Examples | None]:
    """Gives a scene's examples with pixels, and those without."""
    rng = np.random.default_rng([seed, 2])
    with_pixels = [
        row
        for index, model in enumerate(PoseModel)
        for row in _rows(rng, scene, index, _tracked(rng, scene, model))
    ]
    bare = _without_pixels(_tracked(rng, scene, list(PoseModel)[rng.integers(len(PoseModel))]))
    without = [
        *_rows(rng, scene, NETWORK_KEYPOINTS, bare),
        *_rows(rng, scene, OTHER_KEYPOINTS, _other_instrument(rng, trunk_px(scene.resting.keypoints))),
    ]
    return _table(with_pixels), _table(without)


def _table(rows: list[tuple]) -> Examples | None:
    return Examples(*(np.array(column, np.float16) for column in zip(*rows, strict=True))) if rows else None


def _rows(rng: np.random.Generator, scene: Observation, source: int, read: Reader) -> Iterator[tuple]:
    units = UNITS.copy()
    units[2] *= scene.shoulder_width_cm
    camera_moved = scene.camera_moved and source != OTHER_KEYPOINTS
    for shot, moved in ((scene.resting, False), (scene.fidgeted, False), (scene.displaced, True)):
        if not ((at_rest := read(shot)) and (rest := rest_of([at_rest], steady=True))):
            continue
        builder = EvidenceBuilder(rest, scene.side, scene.view)
        for index in rng.permutation(len(scene.stances))[: DISPLACED_STANCES if moved else None]:
            stance, truth = scene.stances[index]
            if (pose := read(stance)) and (evidence := builder.evidence(pose)):
                spots = [] if evidence.spots is None else evidence.spots
                flags = moved, moved and camera_moved, truth.helped
                values = np.array([*truth.posture, *truth.arm]) / units
                yield evidence.joints, spots, values, flags, source, list(View).index(scene.view)


def _tracked(rng: np.random.Generator, scene: Observation, model: PoseModel) -> Reader:
    if scene.plain or rng.random() > DISTORTED_SHARE:
        return lambda shot: shot.poses[model]
    distortion = random_distortion(rng, scene.resting.keypoints)
    return lambda shot: (pose := shot.poses[model]) and distortion.apply(rng, pose, shot.keypoints)


def _without_pixels(read: Reader) -> Reader:
    return lambda shot: (pose := read(shot)) and Pose(pose.points, pose.scores)


def _other_instrument(rng: np.random.Generator, body_px: float) -> Reader:
    """Simulates another source of keypoints, such as a depth camera, with its offsets, noise and gaps."""
    offsets = rng.normal(0, rng.choice([0, 0.03]) * body_px, (len(Joint), 2))
    noise_px = rng.choice([0.001, 0.006, 0.015]) * body_px
    for joints, chance in ((HEAD[1:], 0.4), (HIPS, 0.15)):
        if rng.random() < chance:
            offsets[joints] = np.nan
    return lambda shot: Pose(
        shot.keypoints + offsets + rng.normal(0, noise_px, offsets.shape), np.ones(len(Joint))
    )
