"""Renders patients, shows them to the real pose networks, and pairs the evidence with the truth."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from studio.reaches import random_gesture
from studio.renderer import Renderer
from studio.scene import Scene, random_scene
from studio.stance import Arm, Head, Stance
from studio.stances import random_stance

from edge_coach.assessment.estimation.evidence import EvidenceBuilder
from edge_coach.assessment.estimation.regressor import UNITS
from edge_coach.assessment.rest import rest_of, trunk_px
from edge_coach.body import HEAD, HIPS, Floats, Frame, Image, Joint, Pose
from edge_coach.pose.crop import Crop
from edge_coach.pose.guards import plausible_scores, undo_back_view
from edge_coach.pose.network import PoseNetwork
from edge_coach.pose.patient import PatientFinder
from edge_coach.pose.runtime import open_runtime
from edge_coach.pose.tracker import cut_patch, open_network, pose_of, window_around
from edge_coach.terms import PoseModel, Side, View
from posture_training.homes import nudged, random_home, with_chair_moved

STANCES = 9  # a scene
VIEWS = [View.FRONT, View.FRONT, View.SIDE, View.OBLIQUE]
SOURCES = [*PoseModel, "network keypoints", "exact keypoints"]
HARMLESS_NUDGE_TRUNKS, CLEAR_NUDGE_TRUNKS = (0, 0.05), (0.14, 0.5)
STAYED, CHAIR_MOVED, CAMERA_MOVED = (0, 0), (1, 0), (1, 1)


class Examples(NamedTuple):
    joints: Floats
    spots: Floats
    posture: Floats  # in the regressor's units
    moved: Floats  # the seat against the camera, and the camera itself
    source: Floats  # index into SOURCES
    view: Floats


@cache
def _tools() -> tuple[Renderer, list[PoseNetwork]]:
    cv2.setNumThreads(1)
    runtime = open_runtime(coral=False)
    return Renderer(), [open_network(model, runtime) for model in PoseModel]


def scene_examples(seed: int) -> Examples | None:
    rng = np.random.default_rng([seed, 1])  # apart from the seeds of simulated clips
    scene = random_scene(rng, VIEWS[rng.integers(len(VIEWS))], list(Side)[rng.integers(2)])
    stances = [_stance(rng) for _ in range(STANCES)]
    truths = np.array([stance.posture for stance in stances]) / (UNITS * (1, 1, scene.shoulder_width_cm, 1))
    rows = []
    for source, at_rest, poses, moved in _pairings(rng, scene, stances):
        if not (rest := at_rest and rest_of([at_rest], steady=True)):
            continue
        builder = EvidenceBuilder(rest, scene.side, scene.view)
        for index in rng.choice(STANCES, STANCES if moved == STAYED else 2, replace=False):
            if evidence := poses[index] and builder.evidence(poses[index]):
                rows.append((*evidence, truths[index], moved, source, list(View).index(scene.view)))
    return Examples(*(np.array(column, np.float16) for column in zip(*rows, strict=True))) if rows else None


def _pairings(
    rng: np.random.Generator, scene: Scene, stances: list[Stance]
) -> Iterator[tuple[int, Pose | None, list[Pose | None], tuple[int, int]]]:
    """Each source's poses beside several rests, some taken before the seat moved."""
    renderer, networks = _tools()
    home = random_home(rng, scene.keypoints(Stance()))

    def film(scene: Scene, stance: Stance) -> Image:
        return home.apply(renderer.draw(scene, stance), scene.keypoints(stance))

    images = [film(scene, stance) for stance in stances]
    resting, fidgeted = film(scene, Stance()), film(scene, _fidgeted(rng))
    body_px = trunk_px(scene.keypoints(Stance())) * home.shrink
    if rng.random() < 0.25:
        fidgeted = cv2.convertScaleAbs(fidgeted, alpha=rng.uniform(0.7, 1.3))
    if rng.random() < 0.2:
        fidgeted = nudged(rng, fidgeted, rng.uniform(*HARMLESS_NUDGE_TRUNKS) * body_px)
    elsewhere = with_chair_moved(rng, scene)
    if rng.random() < 0.4:
        shifted = nudged(rng, resting, rng.uniform(*CLEAR_NUDGE_TRUNKS) * body_px), CAMERA_MOVED
    else:
        shifted = film(elsewhere, Stance()), CHAIR_MOVED
    rests = [(resting, STAYED), (fidgeted, STAYED), shifted]

    for source, network in enumerate(networks):
        if first := PatientFinder(network).find(Frame(resting, 0)):
            crop, without_pixels = _shaken(rng, first.crop), rng.random() < 0.25
            poses = [_seen(rng, network, image, crop) for image in images]
            for image, moved in rests:
                at_rest = _seen(rng, network, image, crop)
                yield source, at_rest, poses, moved
                if without_pixels and image is not fidgeted:
                    yield 2, _bare(at_rest), [_bare(pose) for pose in poses], moved
    if rng.random() < 0.4:
        measured = _instrument(rng, trunk_px(scene.keypoints(Stance())))
        poses = [measured(scene.keypoints(stance)) for stance in stances]
        yield 3, measured(scene.keypoints(Stance())), poses, STAYED
        yield 3, measured(elsewhere.keypoints(Stance())), poses, CHAIR_MOVED


def _stance(rng: np.random.Generator) -> Stance:
    """Now and then a wide turn with the arms out, which hides a shoulder and misleads the networks most."""
    stance = random_stance(rng)
    if rng.random() > 0.03:
        return stance
    arm = replace(random_gesture(rng), reach=1)
    head = replace(stance.head, yaw_deg=rng.normal(0, 20), steadiness=0)
    return Stance(rotation_deg=rng.uniform(-75, 75), arm=arm, other_arm=arm, head=head)


def _fidgeted(rng: np.random.Generator) -> Stance:
    """The same trunk, with the hands and head somewhere else."""
    arm, other_arm = (Arm(wobble=tuple(rng.normal(0, (0.06, 0.03, 0.06)))) for _ in range(2))
    return Stance(
        arm=arm, other_arm=other_arm, head=Head(*rng.normal(0, (6, 4, 2))), breath=rng.uniform(-1, 1)
    )


def _shaken(rng: np.random.Generator, crop: Crop) -> Crop:
    right, down, growth = rng.normal(0, (0.015, 0.015, 0.04)) * crop.size_px
    return Crop(crop.x_px + right, crop.y_px + down, crop.size_px + growth, crop.turn_deg)


def _seen(rng: np.random.Generator, network: PoseNetwork, image: Image, crop: Crop) -> Pose | None:
    """As the tracker would see it, whose crop sticks until the patient has moved well off its centre."""
    crop = _shaken(rng, crop) if rng.random() < 0.4 else crop
    raw_pose = network.locate(image, crop)
    if raw_pose and crop.following(raw_pose.crop) is not crop:
        raw_pose = network.locate(image, raw_pose.crop)
    if raw_pose is None:
        return None
    raw_pose = undo_back_view(raw_pose)
    raw_pose = replace(raw_pose, scores=plausible_scores(raw_pose, image))
    return pose_of(raw_pose, cut_patch(image, window_around(raw_pose)))


def _bare(pose: Pose | None) -> Pose | None:
    return pose and Pose(pose.points, pose.scores)


def _instrument(rng: np.random.Generator, body_px: float):
    """Another way to get keypoints, such as a depth camera: its own offsets, noise and missing joints."""
    offsets = rng.normal(0, rng.choice([0, 0.03]) * body_px, (len(Joint), 2))
    noise_px = rng.choice([0.001, 0.006, 0.015]) * body_px
    for joints, chance in ((HEAD[1:], 0.4), (HIPS, 0.15)):
        if rng.random() < chance:
            offsets[joints] = np.nan
    return lambda points: Pose(points + offsets + rng.normal(0, noise_px, points.shape), np.ones(len(Joint)))
