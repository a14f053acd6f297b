"""The patient's tree. Each day with exercise makes it taller and fuller, and movements bring it fruit."""

from collections.abc import Iterator
from functools import lru_cache
from math import cos, exp, radians, sin
from typing import NamedTuple

import cv2

from edge_coach.body import Image
from edge_coach.screens import theme
from edge_coach.screens.games.landscape import paint_landscape
from edge_coach.screens.games.looks import LOOKS

DEPTH = 6  # forks from the trunk to the last twig
GROWN_DAYS = 16  # it is then two thirds grown, and never quite stops
MOVEMENTS_PER_FRUIT = 250
LEAVES_PER_TWIG = 6
TRUNK = 0.235  # this and the rest are in the picture's height
TRUNK_WIDTH = 0.05
LEAF = 0.024
FRUIT = 0.016
GROUND = 0.92
SHORTER = 0.75  # each branch, than the one that it springs from
FRACTION_BITS = 4
GARDEN = LOOKS[0]._replace(sky=("a6d0dd", "dcece4", "fdf2d6"), ground=("c5dcc0", "74a468"))  # pale, behind it


class Branch(NamedTuple):
    start: tuple[float, float]
    end: tuple[float, float]
    depth: int
    number: int  # its own for life, so that it keeps its shape from day to day


@lru_cache(maxsize=2)
def draw_tree(width_px: int, height_px: int, days: int, movements: int) -> Image:
    image = paint_landscape(GARDEN, 0, width_px, height_px).copy()
    unit_px = min(height_px, width_px * 0.9)  # a narrow picture has more sky, and still the whole tree
    scale = unit_px * 2**FRACTION_BITS

    def place(point: tuple[float, float]) -> tuple[int, int]:
        return round(width_px * 2**FRACTION_BITS / 2 + point[0] * scale), round(
            (height_px - unit_px) * 2**FRACTION_BITS + point[1] * scale
        )

    def oval(
        centre: tuple[float, float], radii: tuple[float, float], angle_deg: float, colour: theme.Colour
    ) -> None:
        axes = round(radii[0] * scale), round(radii[1] * scale)
        cv2.ellipse(image, place(centre), axes, angle_deg, 0, 360, colour, -1, cv2.LINE_AA, FRACTION_BITS)

    grown = 1 - exp(-(days + 1) / GROWN_DAYS)
    size = 0.7 + 0.3 * grown
    branches = list(_branches((0.0, GROUND), 0.0, TRUNK * size, 1, 0, 1 + DEPTH * grown**0.75))
    oval((0, GROUND + 0.01), (0.03 + 0.2 * grown, 0.008 + 0.02 * grown), 0, theme.SHADOW)
    for branch in branches:
        width = max(round(TRUNK_WIDTH * (0.15 + 0.85 * grown) * 0.64**branch.depth * unit_px), 1)
        cv2.line(image, place(branch.start), place(branch.end), theme.BARK, width, cv2.LINE_AA, FRACTION_BITS)
    outermost = max(branch.depth for branch in branches)
    twigs = sorted(
        (each for each in branches if each.depth >= max(outermost - 2, 1)),
        key=lambda each: _chance(each.number),
    )
    for twig in twigs:
        oval(twig.end, (2.2 * LEAF * grown,) * 2, 0, theme.SHADE)
    for twig in twigs:
        for leaf in range(LEAVES_PER_TWIG):
            angle_deg = 360 * _chance(twig.number * LEAVES_PER_TWIG + leaf, 1)
            centre = _along(twig.end, angle_deg + 90, LEAF * (1 + grown * (leaf % 2)))
            oval(centre, (LEAF, LEAF / 2), angle_deg, theme.LEAVES[(twig.number + leaf) % len(theme.LEAVES)])
    for twig in twigs[: movements // MOVEMENTS_PER_FRUIT]:
        oval(_along(twig.end, 180, FRUIT), (FRUIT, FRUIT), 0, theme.FRUIT)
    return image


def _branches(
    start: tuple[float, float], lean_deg: float, length: float, number: int, depth: int, depths_grown: float
) -> Iterator[Branch]:
    end = _along(start, lean_deg, length * min(depths_grown - depth, 1))
    yield Branch(start, end, depth, number)
    if depth + 1 < depths_grown:
        for child, side in ((2 * number, -1), (2 * number + 1, 1)):
            lean = 0.88 * lean_deg + side * (18 + 22 * _chance(child))
            shorter = SHORTER + 0.2 * (_chance(child, 2) - 0.5)
            yield from _branches(end, lean, length * shorter, child, depth + 1, depths_grown)


def _along(start: tuple[float, float], lean_deg: float, length: float) -> tuple[float, float]:
    return start[0] + length * sin(radians(lean_deg)), start[1] - length * cos(radians(lean_deg))


def _chance(number: int, purpose: int = 0) -> float:
    """Gives a share that looks random, and is always the same for these numbers."""
    return sin(number * 12.9898 + purpose * 78.233) * 43758.5453 % 1
