"""One seated body: its skin, its clothes' surface, and the few bones that move while it sits."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from edge_coach.body import Floats
from edge_coach.terms import Side
from studio.bodies import load_bodies
from studio.geometry import FORWARD, LEFT, UP, axes, cross, length, rotation, swing, turn, unit

SPINE = ["spine05", "spine04", "spine03", "spine02", "spine01"]
NECK = ["neck01", "neck02", "neck03", "head"]
ARM = ["clavicle", "shoulder01", "upperarm01", "upperarm02", "lowerarm01", "lowerarm02", "wrist"]
SUFFIX = {Side.LEFT: ".L", Side.RIGHT: ".R"}
OUTWARD = {Side.LEFT: 1.0, Side.RIGHT: -1.0}  # along x
BONES = ["root", *SPINE, *NECK, *(bone + SUFFIX[side] for side in Side for bone in ARM)]
STANDING_DEG = 86


@dataclass(frozen=True)
class Build:
    """What a figure is made from."""

    mix: dict[int, float]  # shares of the baked bodies
    scale: tuple[float, float, float] = (1, 1, 1)
    smile: float = 0.0
    knees_apart_deg: float = 6.0
    thighs_down_deg: float = 6.0
    feet_forward_deg: float = 0.0
    finger_curl_deg: tuple[float, float] = (8.0, 8.0)  # left, right
    pointing: Side | None = None  # the hand whose index finger stays straight


@dataclass(frozen=True)
class Limb:
    """An arm as it stands in the mesh."""

    joints: Floats  # where each bone of ARM starts
    upper_m: float
    lower_m: float
    upper_axes: Floats  # along the bone, the elbow's hinge, and their cross product
    lower_axes: Floats
    hand_axes: Floats  # along the fingers, towards the thumb, and their cross product

    @property
    def length_m(self) -> float:
        return self.upper_m + self.lower_m


@dataclass(frozen=True)
class Figure:
    skin: Floats
    cloth: Floats
    all_joints: Floats

    def joint(self, bone: str) -> Floats:
        return self.all_joints[load_bodies().bone(bone)]

    @cached_property
    def joints(self) -> Floats:
        return np.array([self.joint(bone) for bone in BONES])

    @cached_property
    def limbs(self) -> dict[Side, Limb]:
        return {side: self._limb(SUFFIX[side]) for side in Side}

    @cached_property
    def shoulder_width_m(self) -> float:
        return length(self.joint("upperarm01.L") - self.joint("upperarm01.R"))

    @cached_property
    def keypoint_terms(self) -> Floats:
        """Times the stacked bone transforms, these give the COCO joints of the skinned mesh."""
        regressor = load_bodies().regressor
        used = np.flatnonzero(regressor.any(0))
        points = np.c_[self.skin[used], np.ones(len(used))]
        terms = bone_weights()[used, :, None] * points[:, None]
        return regressor[:, used] @ terms.reshape(len(used), -1)

    def _limb(self, suffix: str) -> Limb:
        shoulder, elbow, wrist, index, middle, little = (
            self.joint(bone + suffix)
            for bone in ("upperarm01", "lowerarm01", "wrist", "finger2-1", "finger3-1", "finger5-1")
        )
        upper, lower = elbow - shoulder, wrist - elbow
        hinge = cross(upper, lower)
        joints = np.array([self.joint(bone + suffix) for bone in ARM])
        hand = axes(middle - wrist, index - little)
        return Limb(joints, length(upper), length(lower), axes(upper, hinge), axes(lower, hinge), hand)


@cache
def bone_weights() -> Floats:
    """Vertex by BONES. Legs, fingers and eyes are carried by the nearest bone above them."""
    bodies = load_bodies()
    weights = np.zeros((len(bodies.template), len(BONES)), "f4")
    for bone, column in enumerate(bodies.weights.T):
        while bodies.bones[bone] not in BONES:
            bone = bodies.parents[bone]
        weights[:, BONES.index(bodies.bones[bone])] += column
    return weights


def make_figure(build: Build) -> Figure:
    bodies, chosen, shares = load_bodies(), list(build.mix), np.array(list(build.mix.values()), "f4")
    shape, drape, joints = (
        np.tensordot(shares, table[chosen], 1) for table in (bodies.shapes, bodies.drapes, bodies.joints)
    )
    skin = (bodies.template + shape + bodies.smile * build.smile) * build.scale
    figure = Figure(skin, skin + drape, joints * np.array(build.scale))
    halves = {bone: vector / 2 for side in Side for bone, vector in _sitting(figure, build, side).items()}
    return _bend(_bend(figure, halves), halves)  # in one step, the hips and knees would collapse


def _sitting(figure: Figure, build: Build, side: Side) -> dict[str, Floats]:
    """The rotation vectors that seat one leg and relax one hand."""
    suffix, outward = SUFFIX[side], OUTWARD[side]
    hip, knee, ankle = (figure.joint(bone + suffix) for bone in ("upperleg01", "lowerleg01", "foot"))
    thigh = turn(UP, outward * build.knees_apart_deg) @ turn(LEFT, build.thighs_down_deg) @ FORWARD
    at_hip = swing(knee - hip, thigh)
    shin = rotation(at_hip).T @ turn(LEFT, -build.feet_forward_deg) @ -UP
    bends = {"upperleg01": at_hip, "lowerleg01": swing(ankle - knee, shin)}
    _, thumbward, normal = figure.limbs[side].hand_axes
    curl = thumbward * -outward * np.radians(build.finger_curl_deg[side is Side.RIGHT])
    for finger, closing_deg in zip("2345", (-9, -1, 6, 14), strict=True):
        bends |= {f"finger{finger}-{bone}": curl for bone in "123"}
        bends[f"finger{finger}-1"] = curl + unit(normal) * np.radians(closing_deg)
    if side is build.pointing:
        bends |= {f"finger2-{bone}": curl * 0 for bone in "123"}
    bends["finger1-1"] = normal * np.radians(-14)
    return {bone + suffix: vector for bone, vector in bends.items()}


def _bend(figure: Figure, bends: dict[str, Floats]) -> Figure:
    bodies, joints = load_bodies(), figure.all_joints
    moves = np.tile(np.eye(4), (len(joints), 1, 1))
    for bone, (name, parent) in enumerate(zip(bodies.bones, bodies.parents, strict=True)):
        if name in bends:
            moves[bone, :3, :3] = turned = rotation(bends[name])
            moves[bone, :3, 3] = joints[bone] - turned @ joints[bone]
        moves[bone] = moves[max(parent, 0)] @ moves[bone]
    blended = (bodies.weights @ moves[:, :3].reshape(-1, 12).astype("f4")).reshape(-1, 3, 4)
    return Figure(_carry(blended, figure.skin), _carry(blended, figure.cloth), _carry(moves[:, :3], joints))


def _carry(moves: Floats, points: Floats) -> Floats:
    return np.einsum("nij,nj->ni", moves[:, :, :3], points) + moves[:, :, 3]


def random_build(rng: np.random.Generator, *, standing: bool = False) -> Build:
    first, second = rng.choice(len(load_bodies().ages) // 2, 2, replace=False) * 2 + rng.integers(2)
    share, girth = rng.uniform(0.5, 1), rng.normal(0, 0.04) + rng.exponential(0.03)
    return Build(
        mix={int(first): share, int(second): 1 - share},
        scale=(1 + girth, rng.uniform(0.96, 1.03), 1 + 1.5 * girth),
        smile=rng.choice([0, rng.uniform()]),
        knees_apart_deg=rng.uniform(-2, 16),
        thighs_down_deg=STANDING_DEG if standing else rng.uniform(2, 12),
        feet_forward_deg=rng.uniform(-10, 15),
        finger_curl_deg=tuple(rng.uniform(-12, 45, 2) * rng.uniform()),
    )
