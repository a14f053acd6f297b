"""One patient's own way of sitting and bending."""

from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from edge_coach.body import Floats
from edge_coach.terms import Side
from studio.bodies import load_bodies
from studio.figure import OUTWARD, Figure
from studio.geometry import Vector, blend
from studio.stance import Head

TABLE_ABOVE_HIPS_M = 0.2


class Hands(StrEnum):
    LAP = "lap"
    THIGHS = "thighs"
    HANGING = "hanging"
    TABLE = "table"
    BENT = "bent"  # held across the belly, as a stiff arm or one in a sling is


@dataclass(frozen=True)
class RestingArm:
    wrist: Floats
    elbow: Vector = (0.45, -0.3, -1.0)
    palm_down_deg: float = 75.0
    level: float = 0.9
    drop_cm: float = 0.0
    follows_trunk: float = 0.0  # 0: the resting hand stays put when the trunk moves; 1: it is carried along


@dataclass(frozen=True)
class Habit:
    arms: dict[Side, RestingArm]
    lean_deg: float = 0.0
    list_deg: float = 0.0  # away from the exercising side
    turn_deg: float = 0.0
    stoop_deg: float = 0.0  # the upper back's curve
    head: Head = field(default_factory=Head)
    bend_shares: tuple[float, ...] = (0.8, 0.2, 0, 0, 0)  # along the spine, from the pelvis up
    twist_shares: tuple[float, ...] = (0.1, 0.2, 0.3, 0.3, 0.1)
    line_share: float = 0.97  # of a lean or tilt, shown by the line from mid-hip to mid-shoulder
    deltoid_share: float = 0.0  # of the upper arm's swing, taken by the flesh on top of the shoulder
    rhythm: float = 0.0  # how far the shoulder follows the arm; 1 is a typical person


def resting_wrist(figure: Figure, side: Side, hands: Hands) -> Floats:
    shoulder, arm_m = figure.joint("upperarm01.L"), figure.limbs[side].length_m
    if hands is Hands.HANGING:
        return (shoulder + np.array((0.2, -0.95, 0.08)) * arm_m) * (OUTWARD[side], 1, 1)
    hip, knee = figure.joint("upperleg01.L"), figure.joint("lowerleg01.L")
    x, y, z = figure.skin.T
    belly_m = z[(abs(x) < 0.05) & (y > 0.1) & (y < 0.25)].max()
    on_thigh = blend(hip, knee, 0.5)
    on_thigh[1] = (
        y[(abs(z - on_thigh[2] - 0.03) < 0.03) & (load_bodies().weight_of("upperleg") > 0.8)].max() + 0.03
    )
    place = {
        Hands.LAP: (0.11, on_thigh[1] + 0.015, max(belly_m + 0.04, 0.17)),
        Hands.THIGHS: on_thigh + np.array((0.025, 0, 0)),
        Hands.BENT: (0.03, 0.21, belly_m + 0.07),
        Hands.TABLE: (0.17, TABLE_ABOVE_HIPS_M + 0.03, belly_m + 0.17),
    }[hands]
    return np.multiply(place, (OUTWARD[side], 1, 1))


def random_habit(
    rng: np.random.Generator, figure: Figure, side: Side, hands: dict[Side, Hands], weak: bool
) -> Habit:
    drops_cm = {side: rng.uniform(0.8, 3) if weak else rng.normal(0, 0.5), side.other: rng.normal(0, 0.5)}
    curved = rng.random() < 0.4
    return Habit(
        arms={each: _random_arm(rng, figure, each, hands[each], drops_cm[each]) for each in Side},
        lean_deg=rng.normal(0, 3.5),
        list_deg=rng.uniform(-7, 7) if weak else rng.normal(0, 1),
        turn_deg=rng.normal(0, 2),
        stoop_deg=rng.choice([0, rng.uniform(0, 16)]),
        head=Head(*rng.normal(0, (5, 4, 2)), poke_cm=rng.uniform(-0.5, 2)),
        bend_shares=tuple(rng.dirichlet([4, 2.5, 1.5, 1, 0.5] if curved else [8, 1.2, 0.4, 0.1, 0.05])),
        twist_shares=tuple(rng.dirichlet([1.2, 1.5, 1.5, 1.2, 0.4])),
        line_share=rng.uniform(0.93, 1),
        deltoid_share=rng.choice([0, rng.uniform(0, 0.1), rng.uniform(0, 0.25)]),
        rhythm=rng.uniform(0.4, 1.3) * (rng.random() < 0.7),
    )


def _random_arm(rng: np.random.Generator, figure: Figure, side: Side, hands: Hands, drop_cm: float):
    hanging = hands is Hands.HANGING
    lift_m = 0 if hands is Hands.TABLE else rng.choice([0, rng.uniform(0, 0.06)])
    return RestingArm(
        wrist=resting_wrist(figure, side, hands)
        + np.array((rng.normal(0, 0.02), lift_m, rng.normal(0, 0.02))),
        elbow=(rng.uniform(0.25, 1), -0.3, -1.0),
        palm_down_deg=rng.uniform(0, 40) if hanging else rng.uniform(35, 85),
        level=0.0 if hanging or hands is Hands.BENT else rng.uniform(0.4, 1),
        drop_cm=drop_cm,
        follows_trunk={Hands.TABLE: 0, Hands.BENT: 1}.get(hands, rng.choice([0, 1, rng.uniform()])),
    )
