"""Avatars that pull faces, with one side as weak as is asked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Expression, Side, View
from studio.bodies import actions_path, load_bodies
from studio.camera import Camera
from studio.figure import BONES, OUTWARD, Figure
from studio.geometry import FORWARD, UP, ease, turn
from studio.scene import Scene, random_scene
from studio.solids import Solid, ball
from studio.stance import Head, Stance

RAISING = {"browInnerUp": 0.8, "browOuterUp": 1.0}
CLOSING = {"eyeBlink": 1.0}
BARING = {"mouthUpperUp": 0.6, "mouthLowerDown": 0.7, "mouthStretch": 0.6, "mouthSmile": 0.3}
GRINNING = {"mouthUpperUp": 0.9, "mouthLowerDown": 0.9}
PURSING = {"mouthPucker": 1.0}
ACTIONS = {
    Expression.RAISING: RAISING,
    Expression.FROWNING: {"browDown": 1.0},
    Expression.CLOSING: CLOSING,
    Expression.SMILING: {"mouthSmile": 1.0, "cheekSquint": 0.3},
    Expression.BARING: BARING,
    Expression.PURSING: PURSING,
    Expression.BLOWING: {"cheekPuff": 1.0},
    Expression.CLOSING_BARING: CLOSING | BARING,
    Expression.RAISING_PURSING: RAISING | PURSING,
}
MIN_EFFORTS = {"browInnerUp": 0, "browOuterUp": 0.7, "browDown": 0.7, "mouthSmile": 0.6}
MAX_SWAY_DEG = 6
TOSS_DEG = 2.5  # a standard deviation
MIDLINE_M = 0.008  # an action with no sides of its own passes from one to the other within this
REST_S, TRAVEL_S, HOLD_S, TAKE_S = 0.8, 0.4, 0.6, 2.4
PICTURE_PX = 256


@dataclass(frozen=True)
class Sitter:
    scene: Scene
    weak_side: Side | None
    strength: float  # of the weak side, as a share of the other's
    efforts: dict[str, float]  # by action, where it is not the usual
    sway_deg: Floats  # yaw, pitch and roll
    sway_hz: Floats
    toss_deg: Floats  # the same, which the head does in time with the face
    grin: float  # how far a smile parts the lips
    lined: float  # how deeply the skin folds
    thinning: float  # how much colour the ends of the lips lose as they stretch

    def take(self, expression: Expression, start_s: float, fps: int) -> Iterator[tuple[Scene, Stance]]:
        strengths = {side: self.strength if side is self.weak_side else 1.0 for side in Side}
        amounts = {name: usual * self.efforts.get(name, 1) for name, usual in ACTIONS[expression].items()}
        if expression is Expression.SMILING:
            amounts |= {name: usual * self.grin for name, usual in GRINNING.items()}
        full, shares = movement(amounts, strengths), np.array(list(strengths.values()))

        @cache
        def posed(level: float) -> Scene:
            smile, brows = (level * amounts.get(name, 0) * shares for name in ("mouthSmile", "browOuterUp"))
            look = replace(
                self.scene.look,
                cheek_folds=tuple(self.lined * smile),
                furrows=tuple(self.lined * brows),
                thin_lips=tuple(self.thinning * smile),
            )
            return pulling(replace(self.scene, look=look), full * level)

        for time_s in np.arange(round(TAKE_S * fps)) / fps:
            top_s = REST_S + TRAVEL_S
            level = ease(time_s, REST_S, top_s) - ease(time_s, top_s + HOLD_S, top_s + HOLD_S + TRAVEL_S)
            angles_deg = self.sway_deg * np.sin(2 * np.pi * self.sway_hz * (start_s + time_s))
            yield posed(round(float(level), 3)), Stance(head=Head(*angles_deg + self.toss_deg * level))


def random_sitter(rng: np.random.Generator, weak_side: Side | None, strength: float) -> Sitter:
    scene = random_scene(rng, View.FRONT, Side.RIGHT, weak=False)
    scene = replace(
        scene,
        camera=portrait(scene, rng.uniform(0.26, 0.4), *rng.normal(0, 4, 2)),
        solids=[teeth(scene.skeleton.figure, glow=0.1)],
        look=replace(scene.look, whiskers=rng.uniform(0.7, 1) * (rng.random() < 0.4)),
        light=replace(scene.light, shadow=rng.uniform(0.5, 1) * (rng.random() < 0.6)),
        carer=None,
    )
    return Sitter(
        scene,
        weak_side,
        strength,
        efforts={name: rng.uniform(least, 1) for name, least in MIN_EFFORTS.items()},
        sway_deg=rng.uniform(-MAX_SWAY_DEG, MAX_SWAY_DEG, 3),
        sway_hz=rng.uniform(0.08, 0.25, 3),
        toss_deg=rng.normal(0, TOSS_DEG, 3),
        grin=rng.uniform(0.5, 1) * (rng.random() < 0.5),
        lined=rng.uniform(0.3, 1),
        thinning=rng.uniform(0, 1),
    )


def teeth(figure: Figure, glow: float = 0.6) -> Solid:
    """Anny's mesh has none."""
    lips = figure.skin[load_bodies().regions[:, 0] > 0.5].mean(0)
    return ball(lips - 0.0215 * FORWARD, (0.026, 0.03, 0.019), (0.97, 0.96, 0.92), bone="head", glow=glow)


def portrait(scene: Scene, width_m: float, aside_deg: float = 0, above_deg: float = 0) -> Camera:
    """A metre in front of the face, however the head is held."""
    skeleton = scene.skeleton
    head = skeleton.transforms(Stance())[BONES.index("head")]
    eyes = (skeleton.figure.joint("eye.L") + skeleton.figure.joint("eye.R")) / 2
    aim = np.r_[eyes - 0.015 * UP, 1] @ head
    ahead = (turn(UP, aside_deg) @ FORWARD + UP * np.tan(np.radians(above_deg))) @ head[:3]
    return Camera(aim + ahead, aim, 2 * np.degrees(np.arctan(width_m / 2)), size_px=(PICTURE_PX, PICTURE_PX))


def movement(amounts: dict[str, float], strengths: dict[Side, float]) -> Floats:
    """Of every vertex."""
    return sum(
        amount * strength * _one_sided(name, side)
        for name, amount in amounts.items()
        for side, strength in strengths.items()
    )


def pulling(scene: Scene, moves: Floats) -> Scene:
    figure = scene.skeleton.figure
    figure = replace(figure, skin=figure.skin + moves, cloth=figure.cloth + moves)
    return replace(scene, skeleton=replace(scene.skeleton, figure=figure))


@cache
def _one_sided(name: str, side: Side) -> Floats:
    if not actions_path().exists():
        remedy = "Run `python -m studio.bake_actions` in scripts/"
        raise CoachError(actions_path(), "the avatars' facial actions have not been baked", remedy)
    with np.load(actions_path()) as actions:
        if name not in actions:
            return actions[name + side.title()]
        return actions[name] * ease(load_bodies().template[:, :1] * OUTWARD[side], -MIDLINE_M, MIDLINE_M)
