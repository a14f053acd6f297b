"""From a stance to the place of every bone."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from edge_coach.assessment.posture import ArmPose
from edge_coach.body import HIPS, SHOULDERS, Floats, Joint
from edge_coach.terms import Side
from studio.figure import ARM, NECK, OUTWARD, SPINE, Figure, Limb
from studio.geometry import (
    FORWARD,
    IDENTITY,
    LEFT,
    UP,
    axes,
    blend,
    cross,
    length,
    rotation,
    rotation_vector,
    swing,
    turn,
    unit,
)
from studio.habit import Habit
from studio.stance import VIA_REACH, Arm, Head, Stance

CHEST = len(SPINE)
STOOP_SHARES = np.array([-0.35, -0.3, 0.0, 0.5, 1.0])
NECK_SHARES = (0.25, 0.5, 0.75, 1.0)
POKE_SHARES = (1.0, 1.0, 0.7, 0.0)
BREATH_RISE_M = 0.0012
MAX_REACH = 0.995  # of the arm's length; a quite straight elbow has no hinge direction
HAND_M = 0.075  # from the wrist to the middle of the palm
SHOULDER, ELBOW, WRIST = (ARM.index(bone) for bone in ("upperarm01", "lowerarm01", "wrist"))
HELPING_ELBOW = np.array((0.5, -1, 0.2))

Placed = tuple[Floats, Floats]  # a bone's rotation, and where it starts


@dataclass(frozen=True)
class Skeleton:
    figure: Figure
    habit: Habit
    side: Side

    def transforms(self, stance: Stance) -> Floats:
        """For each bone, the 4x3 matrix that takes the mesh's rows (x, y, z, 1) to the stance."""
        trunk = self._trunk(stance)
        arms = self._arms(trunk[CHEST], stance)
        bones = trunk + self._neck(trunk[CHEST], stance.head) + arms[Side.LEFT] + arms[Side.RIGHT]
        turns, starts = map(np.array, zip(*bones, strict=True))
        shifts = starts - np.einsum("bij,bj->bi", turns, self.figure.joints)
        return np.concatenate([turns.transpose(0, 2, 1), shifts[:, None]], axis=1)

    def keypoints(self, stance: Stance) -> Floats:
        return self.figure.keypoint_terms @ self.transforms(stance).reshape(-1, 3)

    def arm_pose(self, stance: Stance, side: Side) -> ArmPose:
        """Measures how one arm is held, against the trunk."""
        chest = self._trunk(stance)[CHEST]
        bones = self._arms(chest, stance)[side]
        to_trunk = self._resting_chest[0].dot(chest[0].T)
        shoulder, elbow, wrist = (to_trunk.dot(bones[bone][1]) for bone in (SHOULDER, ELBOW, WRIST))
        place = (wrist - shoulder) * (OUTWARD[side], 1, 1) / self.figure.limbs[side].length_m
        bends = swing(-UP, elbow - shoulder), swing(elbow - shoulder, wrist - elbow)
        return ArmPose(*(math.degrees(length(bend)) for bend in bends), *place.tolist())

    def is_helped(self, stance: Stance) -> bool:
        """Whether the other hand has got hold of the exercising forearm."""
        if not stance.helping:
            return False
        arms = self._arms(self._trunk(stance)[CHEST], stance)
        return length(arms[self.side.other][WRIST][1] - _grip_place(arms[self.side], stance)) < 2 * HAND_M

    def _arms(self, chest: Placed, stance: Stance) -> dict[Side, list[Placed]]:
        own = self._arm(chest, self.side, stance.arm)
        grip = (_grip_place(own, stance), stance.helping) if stance.helping else None
        return {self.side: own, self.side.other: self._arm(chest, self.side.other, stance.other_arm, grip)}

    @cached_property
    def _bend_shares(self) -> Floats:
        """Summed up the spine, and scaled so that the shoulders travel as far however it is curved."""
        upright = self.figure.keypoint_terms.reshape(len(Joint), -1, 4).sum(1)[:, 1]
        hips_m, shoulders_m = upright[HIPS].mean(), upright[SHOULDERS].mean()
        heights = (self.figure.joints[1 : CHEST + 1, 1] - hips_m) / (shoulders_m - hips_m)
        shares = np.array(self.habit.bend_shares)
        return shares.cumsum() * self.habit.line_share / (shares @ (1 - heights))

    @cached_property
    def _resting_chest(self) -> Placed:
        return self._trunk(Stance())[CHEST]

    def _trunk(self, stance: Stance) -> list[Placed]:
        habit, joints, outward = self.habit, self.figure.joints, OUTWARD[self.side]
        bend = np.radians(
            (stance.forward_deg + habit.lean_deg, 0, outward * (stance.tilt_deg + habit.list_deg))
        )
        bends = self._bend_shares[:, None] * bend
        bends[:, 0] += STOOP_SHARES * math.radians(habit.stoop_deg)
        # Protraction turns the shoulder line too, so the spine supplies only the remainder.
        ahead_m = (stance.arm.protraction_cm - stance.other_arm.protraction_cm) / 100
        twist_deg = (
            stance.rotation_deg + habit.turn_deg - math.degrees(ahead_m / self.figure.shoulder_width_m)
        )
        bones, twisted = [(IDENTITY, joints[0])], 0.0
        for index, (vector, share) in enumerate(zip(bends, habit.twist_shares, strict=True)):
            twisted += share
            turned, start = bones[-1]
            start = start + turned.dot(joints[index + 1] - joints[index])
            bones.append((rotation(vector).dot(turn(UP, -outward * twist_deg * twisted)), start))
        turned, start = bones[CHEST]
        bones[CHEST] = turned, start + turned.dot(UP + FORWARD) * (stance.breath * BREATH_RISE_M)
        return bones

    def _neck(self, chest: Placed, head: Head) -> list[Placed]:
        joints, own, trunk = self.figure.joints, self.habit.head, chest[0]
        back_to_rest = rotation(rotation_vector(trunk.T.dot(self._resting_chest[0])) * head.steadiness)
        pitch_deg = head.pitch_deg + own.pitch_deg - 0.8 * self.habit.stoop_deg
        look = turn(UP, head.yaw_deg + own.yaw_deg).dot(turn(LEFT, pitch_deg))
        look = rotation_vector(back_to_rest.dot(look).dot(turn(FORWARD, head.roll_deg + own.roll_deg)))
        neck_m = joints[CHEST + len(NECK), 1] - joints[CHEST + 1, 1]
        poke = LEFT * ((head.poke_cm + own.poke_cm) / 100 / neck_m)
        bones = [chest]
        for index, (share, poked) in enumerate(zip(NECK_SHARES, POKE_SHARES, strict=True), CHEST):
            turned, start = bones[-1]
            start = start + turned.dot(joints[index + 1] - joints[index])
            bones.append((trunk.dot(rotation(look * share + poke * poked)), start))
        return bones[1:]

    def _arm(
        self, chest: Placed, side: Side, arm: Arm, grip: tuple[Floats, float] | None = None
    ) -> list[Placed]:
        """Places an arm's bones. `grip` is a place for its palm, and how far the hand has gone to it."""
        limb, rest, trunk = self.figure.limbs[side], self.habit.arms[side], chest[0]
        joints, mirror = limb.joints, np.array((OUTWARD[side], 1, 1))
        collar = chest[1] + trunk.dot(joints[0] - self.figure.joints[CHEST])
        girdle = trunk.dot(
            _clavicle(limb, arm.elevation_cm - rest.drop_cm, arm.protraction_cm + arm.slide_cm)
        )
        shoulder = collar + girdle.dot(joints[2] - joints[0])
        reach = min(arm.reach, 1)
        pointing = trunk.dot(blend(np.array(rest.elbow), np.array(arm.elbow), reach) * mirror)
        offset = self._wrist(chest, side, arm, shoulder)
        if grip:
            to_palm = grip[0] - shoulder
            offset = blend(offset, to_palm - HAND_M * unit(unit(to_palm) + UP), grip[1])
            pointing = blend(pointing, trunk.dot(HELPING_ELBOW * mirror), grip[1])
        elbow, wrist = _bend_elbow(limb, shoulder, offset, pointing)
        hinge = cross(elbow - shoulder, wrist - elbow)
        upper = axes(elbow - shoulder, hinge).T.dot(limb.upper_axes)
        lower_axes = axes(wrist - elbow, hinge)
        lower = lower_axes.T.dot(limb.lower_axes)
        palm_down_deg = blend(rest.palm_down_deg, arm.palm_down_deg, reach) * OUTWARD[side]
        hand = _hand_axes(lower_axes, blend(rest.level, arm.level, reach), palm_down_deg).T.dot(
            limb.hand_axes
        )
        # Twist is shared between each segment's two bones, or the skin would wring like a cloth.
        swung = swing(girdle.dot(limb.upper_axes[0]), elbow - shoulder)
        untwisted = rotation(swung).dot(girdle)
        half_twisted = rotation(rotation_vector(upper.dot(untwisted.T)) * 0.4).dot(untwisted)
        pronation = lower_axes[0] * rotation_vector(hand.dot(lower.T)).dot(lower_axes[0])
        deltoid = rotation(swung * self.habit.deltoid_share).dot(girdle)
        return [
            (girdle, collar),
            (deltoid, collar + girdle.dot(joints[1] - joints[0])),
            (half_twisted, shoulder),
            (upper, shoulder + upper.dot(joints[3] - joints[2])),
            (rotation(pronation * 0.2).dot(lower), elbow),
            (rotation(pronation * 0.7).dot(lower), elbow + lower.dot(joints[5] - joints[4])),
            (hand, wrist),
        ]

    def _wrist(self, chest: Placed, side: Side, arm: Arm, shoulder: Floats) -> Floats:
        """Where the wrist is meant to be, from the shoulder."""
        limb, rest = self.figure.limbs[side], self.habit.arms[side]
        (trunk, origin), (still, still_origin) = chest, self._resting_chest
        size = np.array((OUTWARD[side], 1, 1)) * limb.length_m
        carried = origin + trunk.dot(still.T.dot(rest.wrist - still_origin))
        start = blend(rest.wrist, carried, rest.follows_trunk) - shoulder
        if not arm.reach:
            return start + size * arm.wobble
        target = limb.joints[2] - self.figure.joints[CHEST] + size * arm.target
        end = blend(origin + trunk.dot(target), still_origin + still.dot(target), arm.anchored) - shoulder
        share = arm.reach
        if arm.via and share < VIA_REACH:
            end, share = still.dot(size * arm.via), share / VIA_REACH
        elif arm.via:
            start, share = still.dot(size * arm.via), (share - VIA_REACH) / (1 - VIA_REACH)
        straight = blend(start, end, share)
        swung = rotation(swing(start, end) * share).dot(unit(start))
        return blend(straight, swung * blend(length(start), length(end), share), arm.arc) + size * arm.wobble


def _grip_place(arm: list[Placed], stance: Stance) -> Floats:
    return blend(arm[WRIST][1], arm[ELBOW][1], stance.grip)


def _clavicle(limb: Limb, rise_cm: float, ahead_cm: float) -> Floats:
    """The rotation that moves the shoulder joint up and forward by just so much."""
    strut = limb.joints[2] - limb.joints[0]
    x, y, z = strut.tolist()
    up, forward = y + rise_cm / 100, z + ahead_cm / 100
    outward = math.sqrt(max(x * x + y * y + z * z - up * up - forward * forward, 0))
    return rotation(swing(strut, np.array((math.copysign(outward, x), up, forward))))


def _bend_elbow(limb: Limb, shoulder: Floats, offset: Floats, pointing: Floats) -> tuple[Floats, Floats]:
    """The elbow and the wrist, which stops short of a place it cannot reach."""
    span_m = min(max(length(offset), 0.28 * limb.length_m), MAX_REACH * limb.length_m)
    along, aside, _ = axes(offset, pointing)
    along_m = (limb.upper_m**2 - limb.lower_m**2 + span_m**2) / (2 * span_m)
    aside_m = math.sqrt(limb.upper_m**2 - along_m**2)
    return shoulder + along * along_m + aside * aside_m, shoulder + along * span_m


def _hand_axes(lower_axes: Floats, level: float, roll_deg: float) -> Floats:
    forearm, _, outside = lower_axes
    fingers = unit(forearm * (1, 1 - level, 1))
    return axes(fingers, turn(fingers, roll_deg).dot(blend(-outside, UP, level)))
