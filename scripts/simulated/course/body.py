"""The simulated patient's body on one day: where the hand can go, and where the mirror shows it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from studio.camera import Camera
from studio.figure import OUTWARD
from studio.geometry import FORWARD, LEFT, UP, turn
from studio.habit import Habit
from studio.skeleton import Skeleton
from studio.stance import Arm, Stance

from edge_coach.assessment.reach import TURN_DEG
from edge_coach.assessment.workspace import healthy_arms
from edge_coach.body import Floats, Joint
from edge_coach.terms import View
from simulated.course.rig import load_rig

BEARINGS_DEG = np.arange(-100, 101, 4)
SHARES = np.linspace(0, 1.5, 151)
FORWARD_ARMS = 0.55  # how far ahead of the shoulder a hand goes to something in the mirror, if it can
HAND_SHIFT_M = (0.015, 0.005, 0.015)
TRUNK_SHIFT_DEG = (2.0, 1.5)
ELBOW = (0.6, -1.0, -0.1)


def living_room_camera(rng: np.random.Generator) -> Camera:
    """Places the camera as it might stand on any one day, on or under a television."""
    around = turn(UP, rng.uniform(-10, 10))
    place = around @ FORWARD * rng.uniform(1.7, 2.5) + UP * rng.uniform(0.3, 0.8)
    aim = around @ LEFT * rng.normal(0, 0.08) + UP * rng.normal(0.38, 0.04)
    return Camera(place, aim, field_deg=rng.uniform(52, 64), roll_deg=rng.normal(0, 1.5))


def seated_afresh(rng: np.random.Generator, habit: Habit) -> Habit:
    """Sits someone down on another day, with their hands and trunk not quite where they were."""
    arms = {
        side: replace(arm, wrist=arm.wrist + rng.normal(0, HAND_SHIFT_M)) for side, arm in habit.arms.items()
    }
    lean_deg, list_deg = rng.normal((habit.lean_deg, habit.list_deg), TRUNK_SHIFT_DEG)
    return replace(habit, arms=arms, lean_deg=lean_deg, list_deg=list_deg)


@dataclass(frozen=True, eq=False)
class Body:
    skeleton: Skeleton
    camera: Camera

    def seen_from(self, view: View) -> "Body":
        """Gives this body with its chair turned from facing the camera."""
        turned = turn(UP, OUTWARD[self.skeleton.side] * TURN_DEG[view])
        camera = replace(self.camera, place=turned @ self.camera.place, aim=turned @ self.camera.aim)
        return replace(self, camera=camera)

    def at_table(self) -> "Body":
        habit = self.skeleton.habit
        arms = {side: replace(arm, wrist=load_rig().table_wrists[side]) for side, arm in habit.arms.items()}
        return replace(self, skeleton=replace(self.skeleton, habit=replace(habit, arms=arms)))

    def keypoints(self, stance: Stance) -> Floats:
        return self.camera.project(self.skeleton.keypoints(stance))

    def towards(self, move_px: Floats) -> Arm:
        """Gives the reach that moves the wrist so far in the picture. A healthy `reach` is 1."""
        errors_px = np.linalg.norm(self._moves_px - move_px, axis=2)
        bearing, share = np.unravel_index(errors_px.argmin(), errors_px.shape)
        return Arm(SHARES[share], tuple(self._healthy_ends[bearing]), ELBOW, arc=0)

    def share_along(self, arm: Arm, move_px: Floats) -> float:
        """Gives the share of an exercise's movement that comes nearest to moving the wrist so far."""
        path_px = _path_px(self, arm)
        return float(SHARES[np.linalg.norm(path_px - path_px[0] - move_px, axis=1).argmin()])

    @property
    def _wrist(self) -> Joint:
        return Joint.of(self.skeleton.side, "wrist")

    @cached_property
    def _home(self) -> Floats:
        """The resting wrist: outward, up and forward from the shoulder, in arm lengths."""
        return np.array(self.skeleton.arm_pose(Stance(), self.skeleton.side)[2:])

    @cached_property
    def _healthy_ends(self) -> Floats:
        """Where a healthy arm's wrist gets to on each bearing."""
        ways = np.column_stack([np.sin(np.radians(BEARINGS_DEG)), np.cos(np.radians(BEARINGS_DEG))])
        ends = self._home[:2] + ways * np.array([[healthy_arms(each)] for each in BEARINGS_DEG])
        straight = np.sqrt(np.maximum(1 - (ends**2).sum(1), 0))
        return np.column_stack([ends, np.minimum(straight, max(FORWARD_ARMS, self._home[2]))])

    @cached_property
    def _moves_px(self) -> Floats:
        """How far the wrist moves in the picture, by bearing and share."""
        side = self.skeleton.side
        size_m = self.skeleton.figure.limbs[side].length_m * np.array((OUTWARD[side], 1, 1))
        moves_m = SHARES[:, None] * ((self._healthy_ends - self._home) * size_m)[:, None]
        places_px = self.camera.project(self.skeleton.keypoints(Stance())[self._wrist] + moves_m)
        return places_px - places_px[0, 0]


@lru_cache(maxsize=1)
def _path_px(body: Body, arm: Arm) -> Floats:
    """Gives the wrist's place in the picture at each of `SHARES` of a movement."""
    shares, wrist = np.linspace(0, 1.1, 12), Joint.of(body.skeleton.side, "wrist")
    places_px = [body.keypoints(Stance(arm=replace(arm, reach=share)))[wrist] for share in shares]
    return np.column_stack([np.interp(SHARES, shares, axis) for axis in np.transpose(places_px)])
