"""Renders simulated patients, and keeps what the real pose networks see of them beside the truth."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache

import cv2
import numpy as np
from studio.reaches import random_gesture, random_raise
from studio.renderer import Renderer
from studio.scene import Scene, random_scene
from studio.shoulders import with_shoulder_rhythm
from studio.stance import Arm, Head, Stance
from studio.stances import random_stance

from edge_coach.assessment.posture import ArmPose, Posture
from edge_coach.assessment.rest import trunk_px
from edge_coach.body import SHOULDERS, Floats, Frame, Image, Patch, Pose
from edge_coach.pose.crop import Crop
from edge_coach.pose.guards import plausible_scores, undo_back_view
from edge_coach.pose.network import PoseNetwork, RawPose
from edge_coach.pose.patient import PatientFinder
from edge_coach.pose.runtime import open_runtime
from edge_coach.pose.tracker import cut_patch, open_network, pose_of, window_around
from edge_coach.terms import PoseModel, Side, View
from posture_training.homes import nudged, random_home, with_chair_moved, with_chair_slid

STANCES = 10  # a scene
VIEWS = [View.FRONT, View.FRONT, View.SIDE, View.OBLIQUE]
HARMLESS_NUDGE_TRUNKS = (0, 0.05)
MAX_SWAY_M = 0.04
CLEAR_NUDGE_TRUNKS = (0.14, 0.5)


class Kind(IntEnum):
    """Scenes take turns at being each."""

    PLAIN = 0  # clear cases, which teach the regressor to be sure where it can be
    ORDINARY = 1
    ARMS_HIGH = 2  # where real people look least like their rest


@dataclass(frozen=True)
class Shot:
    """One picture: each network's pose in it, and the exact keypoints."""

    poses: dict[PoseModel, Pose | None]
    keypoints: Floats


@dataclass(frozen=True)
class Truth:
    posture: Posture
    arm: ArmPose
    helped: bool


@dataclass(frozen=True)
class Observation:
    """One scene, at rest three times and in several stances."""

    side: Side
    view: View
    shoulder_width_cm: float
    resting: Shot
    fidgeted: Shot  # the same seat, with the hands, head and light a little different
    displaced: Shot  # the chair or the camera somewhere else
    camera_moved: bool  # rather than the chair
    stances: list[tuple[Shot, Truth]]
    plain: bool = False


@cache
def _tools() -> tuple[Renderer, dict[PoseModel, PoseNetwork]]:
    cv2.setNumThreads(1)
    runtime = open_runtime(coral=False)
    return Renderer(draft=True), {model: open_network(model, runtime) for model in PoseModel}


def observe(seed: int) -> Observation:
    rng = np.random.default_rng([seed, 1])  # apart from the seeds of simulated clips
    scene = random_scene(rng, VIEWS[rng.integers(len(VIEWS))], list(Side)[rng.integers(2)])
    kind = Kind(seed % len(Kind))
    if kind is Kind.PLAIN:
        scene = _made_plain(scene)
    skeleton, at_rest = scene.skeleton, scene.keypoints(Stance())
    renderer, networks = _tools()
    home, exposure_swing = random_home(rng, at_rest), rng.choice([0, 0, 0.04, 0.15])
    body_px = trunk_px(at_rest) * home.shrink

    def film(scene: Scene, stance: Stance) -> Image:
        picture = renderer.draw(scene, stance, rng, np.exp(rng.normal(0, exposure_swing)))
        return home.apply(picture, scene.keypoints(stance))

    resting = film(scene, Stance())
    neck_px = at_rest[SHOULDERS].mean(0) * home.shrink
    crops = {model: _first_crop(rng, each, resting, neck_px, body_px) for model, each in networks.items()}

    def shoot(image: Image, keypoints: Floats) -> Shot:
        seen = {model: crop and _locate(rng, networks[model], image, crop) for model, crop in crops.items()}
        first = next(filter(None, seen.values()), None)
        patch = first and cut_patch(image, window_around(first))  # one for both, to save room
        return Shot({model: _pose(raw_pose, patch) for model, raw_pose in seen.items()}, keypoints)

    stances = []
    for _ in range(STANCES):
        stance = with_shoulder_rhythm(skeleton, _stance(rng, kind))
        truth = Truth(stance.posture, skeleton.arm_pose(stance, scene.side), skeleton.is_helped(stance))
        stances.append((shoot(film(scene, stance), scene.keypoints(stance)), truth))
    swayed = with_chair_slid(rng, scene, rng.uniform(0, MAX_SWAY_M)) if kind is Kind.ARMS_HIGH else scene
    fidgeted = film(swayed, fidget := _fidgeted(rng))
    if rng.random() < 0.25:
        fidgeted = cv2.convertScaleAbs(fidgeted, alpha=rng.uniform(0.7, 1.3))
    if rng.random() < 0.2:
        fidgeted = nudged(rng, fidgeted, rng.uniform(*HARMLESS_NUDGE_TRUNKS) * body_px)
    elsewhere, camera_moved = with_chair_moved(rng, scene), rng.random() < 0.4
    if camera_moved:
        displaced = nudged(rng, resting, rng.uniform(*CLEAR_NUDGE_TRUNKS) * body_px)
    else:
        displaced = film(elsewhere, Stance())
    return Observation(
        scene.side,
        scene.view,
        scene.shoulder_width_cm,
        shoot(resting, at_rest),
        shoot(fidgeted, swayed.keypoints(fidget)),
        shoot(displaced, elsewhere.keypoints(Stance())),
        camera_moved,
        stances,
        plain=kind is Kind.PLAIN,
    )


def _made_plain(scene: Scene) -> Scene:
    """Gives the scene with a top that stays put and shoulders that move only to shrug."""
    habit = replace(scene.skeleton.habit, rhythm=0, deltoid_share=0)
    return replace(
        scene, skeleton=replace(scene.skeleton, habit=habit), look=replace(scene.look, ride_m=0, rumple=0)
    )


def _stance(rng: np.random.Generator, kind: Kind) -> Stance:
    """Draws a stance, and now and then a wide turn with the arms out, which misleads the networks most."""
    stance, chance, high = random_stance(rng), rng.random(), kind is Kind.ARMS_HIGH
    if high and chance > 0.5:
        arm = random_raise(rng, rng.uniform(60, 180))
        other_arm = arm if rng.random() < 0.65 else Arm()
        own_arm = replace(arm, elevation_cm=stance.arm.elevation_cm * (other_arm is not arm))
        turn_deg = stance.rotation_deg * rng.choice([0.2, 1])
        return replace(stance, rotation_deg=turn_deg, arm=own_arm, other_arm=other_arm, helping=0)
    if chance > (0.12 if high else 0.05):
        return stance
    arm = random_raise(rng, rng.uniform(10, 105)) if high else replace(random_gesture(rng), reach=1)
    head = replace(stance.head, yaw_deg=rng.normal(0, 20), steadiness=0)
    return Stance(
        rotation_deg=rng.uniform(-75, 75), arm=arm, other_arm=arm, head=head, folds_seed=stance.folds_seed
    )


def _fidgeted(rng: np.random.Generator) -> Stance:
    """Draws the same trunk, with the hands and head somewhere else."""
    arm, other_arm = (Arm(wobble=tuple(rng.normal(0, (0.06, 0.03, 0.06)))) for _ in range(2))
    head = Head(*rng.normal(0, (6, 4, 2)))
    return Stance(
        arm=arm, other_arm=other_arm, head=head, breath=rng.uniform(-1, 1), ruffled=rng.uniform(0, 0.15)
    )


def _first_crop(
    rng: np.random.Generator, network: PoseNetwork, image: Image, neck_px: Floats, body_px: float
) -> Crop | None:
    """Finds the patient as the tracker would. None if it finds nobody, or the carer."""
    found = PatientFinder(network).find(Frame(image, 0))
    return _shaken(rng, found.crop) if found and np.hypot(*(found.neck - neck_px)) < body_px / 2 else None


def _shaken(rng: np.random.Generator, crop: Crop) -> Crop:
    right, down, growth = rng.normal(0, (0.015, 0.015, 0.04)) * crop.size_px
    return Crop(crop.x_px + right, crop.y_px + down, crop.size_px + growth, crop.turn_deg)


def _locate(rng: np.random.Generator, network: PoseNetwork, image: Image, crop: Crop) -> RawPose | None:
    """Runs a network as the tracker would, whose crop sticks until the patient is well off its centre."""
    crop = _shaken(rng, crop) if rng.random() < 0.4 else crop
    raw_pose = network.locate(image, crop)
    if raw_pose and crop.following(raw_pose.crop) is not crop:
        raw_pose = network.locate(image, raw_pose.crop)
    if raw_pose is None:
        return None
    raw_pose = undo_back_view(raw_pose)
    return replace(raw_pose, scores=plausible_scores(raw_pose, image))


def _pose(raw_pose: RawPose | None, patch: Patch | None) -> Pose | None:
    return pose_of(raw_pose, patch) if raw_pose and patch else None
