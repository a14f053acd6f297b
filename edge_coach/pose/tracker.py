"""Follows the patient: optical flow carries the joints, and the network corrects them now and then.

Flow is cheap and hardly jitters but drifts; the network does not drift but jitters and is dear.
Together they make a filter without the lag of averaging.
"""

from dataclasses import dataclass, replace
from math import inf
from typing import Any, NamedTuple

import cv2
import numpy as np

from edge_coach.body import Floats, Frame, Group, Image, Patch, Pose
from edge_coach.pose.blazepose import BlazePose
from edge_coach.pose.crop import Crop
from edge_coach.pose.guards import (
    SEEN_SCORE,
    plausible_scores,
    undo_arm_swap,
    undo_shoulder_collapse,
    undo_twin_jumps,
)
from edge_coach.pose.movenet import MoveNet
from edge_coach.pose.network import PoseNetwork, RawPose
from edge_coach.pose.patient import PatientFinder
from edge_coach.pose.runtime import Runtime, open_runtime
from edge_coach.pose.weights.store import model_path
from edge_coach.terms import PoseModel, Position

MIN_NETWORK_GAP_S = 0.09  # between runs of the network, while flow is strained
USUAL_NETWORK_GAP_S = 0.29  # and while it is not
STILL_STRAIN = 0.25
AGREED_TRUNKS = 0.03  # less than the smallest effort that is counted
STRAINED_MISMATCH = 12  # grey levels by which a joint's surroundings have changed in one frame
JUMP_TRUNKS = 0.25  # the network has just moved a joint this far, which may be a glitch and strains flow too
MAX_FLOW_ONLY_S = 0.25  # how long flow may bridge a network that sees nobody
MAX_STEP_S = 0.6  # flow cannot cross a longer gap between frames
MAX_OVERRULE_S = 0.6  # a network that insists for longer was right
FULL_GAIN_TRUNKS = 0.12  # flow and network disagree by this much only when flow has lost the joint
PATCH_SIDE = 256
PATCH_TRUNKS = 3.4
FLOW_SEARCH: dict[str, Any] = {"winSize": (16, 16), "maxLevel": 2, "criteria": (3, 8, 0.03)}


class _Tuning(NamedTuple):
    min_gain: float  # of the network's correction, while flow and network agree
    strained_trunks: float  # how far a joint may travel on flow alone
    still_gap_s: float  # between runs of the network, once the two agree and nothing moves
    collapses: bool  # its shoulders can suddenly close in


# One answer of BlazePose is nearly right. Those of MoveNet jitter, so more of them must be averaged.
TUNINGS = {
    PoseModel.BLAZEPOSE: _Tuning(min_gain=0.75, strained_trunks=0.15, still_gap_s=0.59, collapses=True),
    PoseModel.MOVENET: _Tuning(
        min_gain=0.4, strained_trunks=0.06, still_gap_s=USUAL_NETWORK_GAP_S, collapses=False
    ),
}


@dataclass(frozen=True)
class _Track:
    raw_pose: RawPose
    window: Crop
    patch: Patch
    overruled_s: float  # since when the guards have overruled the network
    trusted: Image  # the joints that flow has held on to since the network saw them
    strain: float  # since the network last saw them; from 1, flow needs its help
    agreed: bool  # the network found them where flow had them
    missed_s: float = inf  # since when the network has seen nobody


class Tracker:
    def __init__(self, network: PoseNetwork, model: PoseModel, backend: str) -> None:
        self._network = network
        self._tuning = TUNINGS[model]
        self.model = model
        self.backend = backend
        self._preferred: Position | None = None
        self._picture_shape: tuple[int, ...] = ()
        self.forget()

    def forget(self) -> None:
        """Drops the track, so that the next frame searches for the patient afresh."""
        self._finder = PatientFinder(self._network)
        self._track: _Track | None = None
        self._network_ran_s = -inf
        self._tracked_s = -inf

    def keep_to(self, neck_px: Floats) -> None:
        """Confirms the person whose neck is nearest a place as the patient.

        Until `forget`, the people seen beside them are never followed in their place.
        """
        if self._finder.keep_to(neck_px):
            self._track = None
            self._network_ran_s = -inf

    def prefer(self, position: Position) -> None:
        """Has the person in this position confirmed, as soon as several are in view."""
        self._preferred = position

    def track(self, frame: Frame) -> Pose | None:
        if frame.image.shape != self._picture_shape:  # a camera can come back in another mode
            self._picture_shape = frame.image.shape
            self.forget()
        pose = self._follow(frame)
        if not (self._preferred and pose and pose.group):
            return pose
        index = self._preferred.index_among(len(pose.group.necks_px))
        if index is None:
            return pose
        self._preferred = None
        self.keep_to(pose.group.necks_px[index])
        return pose if index == pose.group.followed else self._follow(frame)

    def _follow(self, frame: Frame) -> Pose | None:
        track = self._track
        if (
            track
            and frame.time_s - self._tracked_s < MAX_STEP_S
            and frame.time_s < track.missed_s + MAX_FLOW_ONLY_S
        ):
            track = _moved_by_flow(track, frame.image, self._tuning.strained_trunks)
        else:
            track = None
        if frame.time_s - self._network_ran_s >= self._network_gap_s(track):
            self._network_ran_s = frame.time_s
            if raw_pose := self._finder.find(frame):
                track = _corrected(track, raw_pose, frame, self._tuning)
            elif track:
                track = replace(track, strain=inf, missed_s=min(track.missed_s, frame.time_s))
        self._track = track
        self._tracked_s = frame.time_s
        return pose_of(track.raw_pose, track.patch, self._finder.group) if track else None

    def _network_gap_s(self, track: _Track | None) -> float:
        if track is None or track.strain >= 1:
            return MIN_NETWORK_GAP_S
        still = track.agreed and track.strain < STILL_STRAIN
        return self._tuning.still_gap_s if still else USUAL_NETWORK_GAP_S


def open_tracker(
    model: PoseModel | None = None, *, coral: bool = True, fetch: bool = True, threads: int = 1
) -> Tracker:
    """Opens a tracker. With no model named, it uses MoveNet on a Coral and BlazePose without one.

    It limits OpenCV to one thread in this process: on pictures this small, more only spin.
    """
    cv2.setNumThreads(1)
    runtime = open_runtime(coral=coral and model != PoseModel.BLAZEPOSE, threads=threads)
    model = model or (PoseModel.MOVENET if runtime.on_coral else PoseModel.BLAZEPOSE)
    return Tracker(open_network(model, runtime, fetch=fetch), model, runtime.name)


def open_network(model: PoseModel, runtime: Runtime, *, fetch: bool = True) -> PoseNetwork:
    if model == PoseModel.MOVENET:
        return MoveNet(runtime, model_path("movenet_edgetpu" if runtime.on_coral else "movenet", fetch=fetch))
    detector, landmarks = (model_path(name, fetch=fetch) for name in ("pose_detection", "pose_landmark"))
    return BlazePose(runtime, detector, landmarks)


def pose_of(raw_pose: RawPose, patch: Patch, group: Group | None = None) -> Pose:
    points = np.where(raw_pose.scores[:, None] >= SEEN_SCORE, raw_pose.points, np.nan)
    return Pose(points, raw_pose.scores, raw_pose.depths_px, patch, group)


def window_around(raw_pose: RawPose) -> Crop:
    x, y = raw_pose.neck
    return Crop(x, y + 0.15 * raw_pose.trunk_px, PATCH_TRUNKS * raw_pose.trunk_px)


def cut_patch(image: Image, window: Crop) -> Patch:
    pixels = window.cut(image, PATCH_SIDE, grey=True)
    corner_px = np.array([window.x_px, window.y_px]) - window.size_px / 2
    return Patch(pixels, corner_px, window.size_px, image.shape[1::-1])


def _moved_by_flow(track: _Track, image: Image, strained_trunks: float) -> _Track:
    patch = cut_patch(image, track.window)
    scale = PATCH_SIDE / patch.size_px
    before = ((track.raw_pose.points - patch.corner_px) * scale).astype(np.float32)
    after, found, mismatch = cv2.calcOpticalFlowPyrLK(
        track.patch.pixels, patch.pixels, before, before.copy(), **FLOW_SEARCH
    )
    steps_px = np.where(found, after - before, 0) / scale
    seen = (track.raw_pose.scores >= SEEN_SCORE) & (found[:, 0] > 0)
    step_trunks = np.hypot(*steps_px[seen].T).max(initial=0) / track.raw_pose.trunk_px
    strain = max(
        track.strain + step_trunks / strained_trunks, mismatch[seen].max(initial=0) / STRAINED_MISMATCH
    )
    trusted = track.trusted & seen & (mismatch[:, 0] < STRAINED_MISMATCH)
    raw_pose = replace(track.raw_pose, points=track.raw_pose.points + steps_px)
    return replace(track, raw_pose=raw_pose, patch=patch, trusted=trusted, strain=float(strain))


def _corrected(track: _Track | None, raw_pose: RawPose, frame: Frame, tuning: _Tuning) -> _Track:
    window, overruled_s, error_trunks = window_around(raw_pose), inf, 0.0
    if track:
        window, expected = track.window.following(window), track.raw_pose.points
        guarded = undo_twin_jumps(undo_arm_swap(raw_pose, expected), expected, track.trusted)
        if tuning.collapses:
            guarded = undo_shoulder_collapse(guarded, expected, track.trusted)
        errors_px = np.hypot(*(raw_pose.points - expected)[track.trusted].T)
        error_trunks = float(errors_px.max(initial=0)) / raw_pose.trunk_px
        if guarded is not raw_pose and frame.time_s < track.overruled_s + MAX_OVERRULE_S:
            raw_pose, overruled_s = guarded, min(track.overruled_s, frame.time_s)
        raw_pose = replace(raw_pose, points=_blended(expected, raw_pose, tuning.min_gain))
    raw_pose = replace(raw_pose, scores=plausible_scores(raw_pose, frame.image))
    patch = track.patch if track and window is track.window else cut_patch(frame.image, window)
    seen, agreed = raw_pose.scores >= SEEN_SCORE, 0 < error_trunks < AGREED_TRUNKS
    return _Track(raw_pose, window, patch, overruled_s, seen, error_trunks / JUMP_TRUNKS, agreed)


def _blended(carried: Floats, raw_pose: RawPose, min_gain: float) -> Floats:
    error_px = raw_pose.points - carried
    lost = np.hypot(*error_px.T) / (FULL_GAIN_TRUNKS * raw_pose.trunk_px)
    gains: Floats = np.minimum(min_gain + (1 - min_gain) * lost**2, 1)
    return carried + gains[:, None] * error_px
