"""Gathers what has changed since rest, as the numbers the regressor reads."""

from cmath import phase
from typing import NamedTuple

import numpy as np

from edge_coach.assessment.estimation.axes import BodyAxes, Places, as_pairs, straightened
from edge_coach.assessment.estimation.flow import RestFlow
from edge_coach.assessment.rest import Rest
from edge_coach.body import HIPS, SHOULDERS, Floats, Joint, Pose
from edge_coach.terms import Side, View

# Lines between joints whose turn and stretch say something about the trunk or the head.
LINES = [
    (Joint.RIGHT_SHOULDER, Joint.LEFT_SHOULDER),
    (Joint.RIGHT_EAR, Joint.LEFT_EAR),
    (Joint.RIGHT_EYE, Joint.LEFT_EYE),
    (Joint.RIGHT_HIP, Joint.LEFT_HIP),
    (Joint.LEFT_HIP, Joint.LEFT_SHOULDER),
    (Joint.RIGHT_HIP, Joint.RIGHT_SHOULDER),
    (Joint.LEFT_SHOULDER, Joint.LEFT_EAR),
    (Joint.RIGHT_SHOULDER, Joint.RIGHT_EAR),
]
LINE_STARTS, LINE_ENDS = np.array(LINES).T
# Each arm's two bones, and from the other hand to the exercising arm, which is the right one here.
ARM_LINES = [
    (Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW),
    (Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST),
    (Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW),
    (Joint.LEFT_ELBOW, Joint.LEFT_WRIST),
    (Joint.LEFT_WRIST, Joint.RIGHT_WRIST),
    (Joint.LEFT_WRIST, Joint.RIGHT_ELBOW),
]
ARM_LINE_STARTS, ARM_LINE_ENDS = np.array(ARM_LINES).T
# Each gain brings its quantity, in trunk lengths or radians, to about 1 in a clear movement.
MOVE_GAIN = 4
BEND_GAIN = 8  # what is left of a joint's move once the trunk's is taken out, and a line's change
STRETCH_GAIN = 16
ARM_GAIN = 2
LEAN_GAIN = 6
NECK_GAINS = (6, 12)  # across and down
DEPTH_GAIN = 3
OFF_CENTRE_GAIN = 4  # in frame widths, as is the next
SIZE_GAIN = 5
PELVIS_IF_HIDDEN = 1j  # one trunk below the neck


class Evidence(NamedTuple):
    joints: Floats
    spots: Floats | None = None  # None for a pose without pixels


class EvidenceBuilder:
    """Compares poses with one rest."""

    def __init__(self, rest: Rest, side: Side, view: View) -> None:
        self._rest = rest
        self._axes = BodyAxes(rest, side)
        self._joints = self._axes.joints(rest.pose.points)
        self._pelvis = _mean_seen(self._joints[HIPS], otherwise=PELVIS_IF_HIDDEN)
        self._lines = self._joints[LINE_ENDS] - self._joints[LINE_STARTS]
        patch = rest.pose.patch
        self._flow = RestFlow(straightened(patch, self._axes), self._joints) if patch else None
        self._setting = np.concatenate(
            [[view is each for each in View], np.isfinite(self._joints), as_pairs(self._joints).ravel()]
        )

    def evidence(self, pose: Pose) -> Evidence | None:
        """Gives the regressor's input, or None unless a shoulder shows that also showed at rest."""
        joints = self._axes.joints(pose.points)
        moves = joints - self._joints
        if np.isnan(moves[SHOULDERS]).all():
            return None
        neck = _mean_seen(moves[SHOULDERS])
        lean = phase((neck - self._pelvis) / -self._pelvis) if self._pelvis else 0.0
        turn = complex(np.cos(lean), np.sin(lean))
        lines = joints[LINE_ENDS] - joints[LINE_STARTS]
        changes = np.concatenate(
            [
                moves * MOVE_GAIN,
                (joints - turn * self._joints - neck) * BEND_GAIN,
                (lines - self._lines) * BEND_GAIN,
            ]
        )
        arms = (joints[ARM_LINE_ENDS] - joints[ARM_LINE_STARTS]) * ARM_GAIN
        numbers = np.concatenate(
            [
                self._setting,
                np.isfinite(joints),
                as_pairs(joints - neck).ravel(),
                np.arcsinh(as_pairs(changes)).ravel(),
                np.arcsinh((abs(lines) - abs(self._lines)) * STRETCH_GAIN),
                [lean * LEAN_GAIN, neck.real * NECK_GAINS[0], neck.imag * NECK_GAINS[1]],
                as_pairs(arms).ravel(),
                abs(arms),
                self._arm_depths(pose),
                self._depth(pose),
                self._framing(pose),
            ],
            dtype=np.float32,
        )
        numbers[np.isnan(numbers)] = 0  # flags beside them say which are missing
        if self._flow is None or pose.patch is None:
            return Evidence(numbers)
        as_seen, aligned = (
            straightened(pose.patch, self._axes),
            straightened(pose.patch, self._axes, turn, neck),
        )
        return Evidence(numbers, self._flow.cues(as_seen, aligned, joints, turn, neck))

    def _depth(self, pose: Pose) -> list[float]:
        """Gives a flag, and how the shoulders differ in depth at rest and since, if the network says."""
        if pose.depths_px is None or self._rest.pose.depths_px is None:
            return [0, 0, 0]
        left, right = self._axes.joint_order[SHOULDERS]
        now, then = (
            (z[left] - z[right]) / self._rest.body_px for z in (pose.depths_px, self._rest.pose.depths_px)
        )
        return [1, float(then), DEPTH_GAIN * float(now - then)]

    def _arm_depths(self, pose: Pose) -> Floats:
        """Gives the depth of each arm line, or zeros if the network does not say."""
        if pose.depths_px is None:
            return np.zeros(len(ARM_LINES))
        depths = pose.depths_px[self._axes.joint_order] / self._rest.body_px
        spans: Floats = depths[ARM_LINE_ENDS] - depths[ARM_LINE_STARTS]
        return spans

    def _framing(self, pose: Pose) -> list[float]:
        """Gives a flag, and the patient's place and size in the frame, on which a lean's look depends."""
        if self._flow is None or pose.patch is None:
            return [0, 0, 0, 0]
        frame_px = np.array(pose.patch.frame_px)
        x, y = (self._axes.origin_px - frame_px / 2) / frame_px.max() * np.sign(self._axes.unit_px)
        return [1, OFF_CENTRE_GAIN * x, OFF_CENTRE_GAIN * y, SIZE_GAIN * self._rest.body_px / frame_px.max()]


def _mean_seen(places: Places, otherwise: complex = 0j) -> complex:
    seen = [place for place in places.tolist() if place == place]
    return sum(seen, 0j) / len(seen) if seen else otherwise
