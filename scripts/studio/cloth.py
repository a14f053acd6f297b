"""How a top rides up, slides and wrinkles as its wearer moves."""

import numpy as np

from edge_coach.terms import Side
from studio.geometry import ease
from studio.look import Look
from studio.skeleton import Skeleton
from studio.stance import Stance

PULLS_FROM_DEG, PULLS_FULLY_DEG = 10, 175  # the upper arm's angle from hanging
FULL_BEND_DEG = 40  # a trunk that bends or turns this far disturbs the cloth as much as an arm overhead


def cloth_uniforms(skeleton: Skeleton, look: Look, stance: Stance) -> dict[str, object]:
    """Gives the shaders' values for how the top has moved since rest."""
    now, at_rest = (
        np.array([skeleton.arm_pose(each, side).raise_deg for side in (Side.LEFT, Side.RIGHT)])
        for each in (stance, Stance())
    )
    lifts = ease(now, PULLS_FROM_DEG, PULLS_FULLY_DEG) - ease(at_rest, PULLS_FROM_DEG, PULLS_FULLY_DEG)
    bend = np.linalg.norm([stance.forward_deg, stance.rotation_deg, stance.tilt_deg]) / FULL_BEND_DEG
    disturbed = min(abs(lifts).max() ** 0.7 + 0.5 * bend + stance.ruffled, 1.2)
    return {
        "ride_m": tuple(look.ride_m * lifts),
        "drag_m": look.ride_m * 0.35 * (lifts[0] - lifts[1]),
        "rumple": look.rumple * disturbed,
        "folds_seed": stance.folds_seed,
    }
