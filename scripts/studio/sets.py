"""The people, props and room of the shipped videos."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from edge_coach.terms import Side
from studio.figure import Build, Figure
from studio.geometry import FORWARD, LEFT, UP, Vector, turn
from studio.look import Look, Weave
from studio.room import Light, chair
from studio.solids import Solid, ball, box, ring, rod

WOOD, CREAM, WHITE = (0.66, 0.47, 0.3), (0.97, 0.93, 0.86), (0.98, 0.97, 0.95)
AMBER = (0.95, 0.66, 0.16)  # of every prop
DAYLIGHT = Light((-0.35, 0.55, 0.76), (0.42, 0.4, 0.37), (0.7, 0.69, 0.68), shadow=0.6, softness_m=0.025)

TEACHER = Build({3: 0.15, 25: 0.3, 5: 0.45, 24: 0.1}, smile=1.1, knees_apart_deg=-2, thighs_down_deg=4)
TEACHER_LOOK = Look(
    skin=(0.85, 0.66, 0.54),
    hair=(0.76, 0.75, 0.75),
    top=(0.13, 0.48, 0.54),
    trousers=(0.27, 0.3, 0.38),
    creases=0.2,
    looseness_m=0.013,
    hem_m=0.12,
    hair_m=0.017,
    hair_length_m=0.03,
    receding_m=-0.004,
    neckline_m=0.012,
)
PATIENT = Build({14: 0.5, 24: 0.3, 5: 0.2}, smile=0.85, knees_apart_deg=-1, thighs_down_deg=5)
PATIENT_LOOK = Look(
    skin=(0.66, 0.47, 0.35),
    hair=(0.74, 0.74, 0.74),
    top=(0.3, 0.45, 0.68),
    trousers=(0.36, 0.33, 0.3),
    weave=Weave.CHECKED,
    weave_colour=(0.5, 0.63, 0.8),
    creases=0.4,
    looseness_m=0.012,
    hem_m=0.12,
    receding_m=0.012,
    collar_m=0.008,
    glasses=True,
)


@dataclass(frozen=True)
class Prop:
    """What the right hand holds or touches, and how. Its solids may depend on where the fingertips end."""

    solids: Callable[[Figure, np.ndarray], list[Solid]] = lambda *_: []
    curl_deg: float = 4.0
    pointing: Side | None = None
    held_at_m: Vector | None = None  # at rest, from where the wrist would lie on the thigh
    level: float = 0.0
    palm_down_deg: float = 0.0


def _grip(figure: Figure, radius_m: float) -> tuple[np.ndarray, np.ndarray]:
    """The centre of a round thing in the right hand, and the hand's axes."""
    hand = figure.limbs[Side.RIGHT].hand_axes
    return figure.joint("finger3-1.R") - hand[0] * 0.008 - hand[2] * (radius_m + 0.016), hand


def _cup(figure: Figure, _: np.ndarray) -> list[Solid]:
    centre, hand = _grip(figure, 0.032)
    foot, brim = centre - hand[1] * 0.04, centre + hand[1] * 0.072
    return [
        rod(foot, brim, (0.028, 0.038), AMBER, bone="wrist.R"),
        ring(brim, (0.036, 0.036), 0.006, WHITE, turned=hand.T, bone="wrist.R"),
        rod(brim, brim + hand[1] * 0.001, (0.034, 0.034), (0.7, 0.46, 0.1), bone="wrist.R"),
    ]


def _cane(figure: Figure, _: np.ndarray) -> list[Solid]:
    centre, hand = _grip(figure, 0.01)
    top, walnut = centre + hand[1] * 0.075, (0.42, 0.24, 0.13)
    return [
        rod(centre - hand[1] * 0.72, top, (0.011, 0.013), walnut, bone="wrist.R"),
        box(
            top + hand[0] * 0.025, (0.12, 0.028, 0.028), walnut, radius_m=0.014, turned=hand.T, bone="wrist.R"
        ),
    ]


def _switch(_: Figure, fingertips: np.ndarray) -> list[Solid]:
    """Its wall is at an angle, so that both the camera and the figure can see it."""
    wall = turn(UP, 68)
    centre = fingertips + wall @ FORWARD * 0.022
    return [
        box(centre, (0.15, 0.15, 0.012), (0.55, 0.57, 0.6), turned=wall),
        box(centre, (0.135, 0.135, 0.016), WHITE, turned=wall, glow=0.7),
        box(centre, (0.05, 0.075, 0.03), AMBER, turned=wall @ turn(LEFT, 10), glow=0.4),
    ]


def _table(figure: Figure, fingertips: np.ndarray) -> list[Solid]:
    """A table under the sliding hand, with a cloth that goes with it."""
    under_palm, hand = _grip(figure, 0.024)
    top = np.array((-0.2, fingertips[1] - 0.025, 0.5))
    legs = (top + np.array((x, 0, z)) for x in (-0.46, 0.46) for z in (-0.2, 0.2))
    return [
        box(top, (1.04, 0.025, 0.54), WOOD),
        box(under_palm, (0.24, 0.17, 0.012), AMBER, turned=hand.T, bone="wrist.R"),
        *(rod(leg, leg - UP * 0.75, (0.022, 0.016), WOOD) for leg in legs),
    ]


SLIDING = Prop(_table, curl_deg=2, level=1, palm_down_deg=90)
PROPS = {
    "table_slide": SLIDING,
    "table_push": SLIDING,
    "cup": Prop(_cup, curl_deg=24, held_at_m=(-0.015, 0.03, -0.02), level=0.9, palm_down_deg=18),
    "cane": Prop(_cane, curl_deg=50, held_at_m=(-0.17, 0.12, 0.04), level=1),
    "switch": Prop(_switch, curl_deg=55, pointing=Side.RIGHT, level=0.6, palm_down_deg=45),
}


def dining_chair(figure: Figure) -> list[Solid]:
    return chair(figure, WOOD, (0.8, 0.68, 0.52), back_m=0.42)


def living_room(floor_m: float) -> list[Solid]:
    """Measured from the floor, with the wall 1.1 m behind the chair."""

    def against_wall(x, y, size, colour, **more):
        return box((x, floor_m + y, size[2] / 2 - 1.1), size, colour, **more)

    solids = [
        box((0, floor_m + 1.5, -1.15), (8, 3.2, 0.1), (0.9, 0.86, 0.77)),
        box((0, floor_m - 0.05, 0), (8, 0.1, 4), (0.66, 0.52, 0.38)),
        against_wall(0, 0.05, (8, 0.12, 0.02), WHITE),
        against_wall(-1.15, 1.45, (0.9, 1.2, 0.04), WHITE),
        against_wall(-1.15, 0.84, (1.0, 0.04, 0.12), WHITE),
        against_wall(1.0, 1.5, (0.56, 0.44, 0.03), WOOD),
        against_wall(1.0, 1.5, (0.51, 0.39, 0.034), WHITE),
        against_wall(1.0, 1.55, (0.42, 0.2, 0.038), (0.68, 0.8, 0.86)),
        against_wall(1.0, 1.41, (0.42, 0.11, 0.042), (0.5, 0.63, 0.45)),
        ball((1.1, floor_m + 1.56, -1.06), (0.035, 0.035, 0.004), (0.98, 0.82, 0.45)),
        against_wall(1.15, 0.36, (1.0, 0.72, 0.36), WOOD),
        against_wall(1.15, 0.73, (1.05, 0.03, 0.4), (0.58, 0.4, 0.25)),
    ]
    for x in (-0.205, 0.205):
        solids += [
            against_wall(x - 1.15, y, (0.37, 0.52, 0.05), (0.8, 0.9, 0.98), glow=1) for y in (1.17, 1.73)
        ]
        solids += [
            against_wall(1.15 + 1.17 * x, y, (0.44, 0.28, 0.38), (0.72, 0.53, 0.35)) for y in (0.2, 0.53)
        ]
    for x in np.arange(-0.78, -0.58, 0.055):
        solids.append(
            rod((x, floor_m + 0.7, -1.0), (x, floor_m + 2.3, -1.0), (0.034, 0.03), (0.62, 0.7, 0.6))
        )
    return solids + _pot_plant(np.array((0.88, floor_m + 0.745, -0.9)))


def _pot_plant(foot: np.ndarray) -> list[Solid]:
    solids = [rod(foot, foot + UP * 0.13, (0.055, 0.075), (0.76, 0.43, 0.3))]
    for leaf in range(13):
        turned = turn(UP, 137.5 * leaf) @ turn(LEFT, 8 + 3.5 * leaf)
        green = (0.22, 0.42 + 0.04 * (leaf % 3), 0.26)
        solids.append(ball(foot + UP * 0.11 + turned @ UP * 0.14, (0.026, 0.15, 0.006), green, turned=turned))
    return solids
