"""A wheelchair and a sling."""

import numpy as np

from edge_coach.terms import Side
from studio.figure import OUTWARD, SUFFIX, Figure
from studio.geometry import FORWARD, Vector, turn
from studio.room import chair
from studio.solids import Solid, ring, rod

WHEEL_M = 0.3
STEEL, RUBBER = (0.6, 0.6, 0.62), (0.08, 0.08, 0.08)


def wheelchair(figure: Figure, cushion: Vector) -> list[Solid]:
    x, y, z = figure.skin.T
    half_m = abs(x[(y < 0) & (z < 0.1)]).max() + 0.07
    solids = chair(figure, STEEL, cushion, back_m=0.42, arms=True)
    for edge_m in (-half_m, half_m):
        hub = np.array((edge_m, y.min() + WHEEL_M, -0.05))
        solids.append(ring(hub, (WHEEL_M, WHEEL_M), 0.035, RUBBER, turned=turn(FORWARD, 90)))
        solids.append(ring(hub * (1.15, 1, 1), (0.9 * WHEEL_M,) * 2, 0.018, STEEL, turned=turn(FORWARD, 90)))
        handle = np.array((0.75 * edge_m, 0.46, z.min() - 0.1))
        solids.append(rod(handle, handle - 0.14 * FORWARD, (0.018, 0.018), RUBBER))
    return solids


def sling(figure: Figure, side: Side, colour: Vector) -> list[Solid]:
    """A sleeve around that side's forearm, and a strap from it over the other shoulder."""
    forearm = "lowerarm01" + SUFFIX[side]
    x, y, z = figure.cloth.T
    top_m, across_m = figure.joint("neck01")[1] - 0.03, -OUTWARD[side] * 0.08
    top, bottom = (
        (across_m * share, height_m, z[(abs(x) < 0.1) & (abs(y - height_m) < 0.04)].max() + 0.015)
        for share, height_m in ((1, top_m - 0.02), (0, top_m - 0.3))
    )
    return [
        rod(
            figure.joint(forearm), figure.joint("wrist" + SUFFIX[side]), (0.068, 0.055), colour, bone=forearm
        ),
        rod(top, bottom, (0.016, 0.016), colour, bone="spine01"),
    ]
