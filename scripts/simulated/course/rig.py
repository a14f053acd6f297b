"""The bones of the demo's patient, kept in a small file so that a course needs no avatars.

To renew the file, run `python -m simulated.course.rig` in the simulator's environment.
"""

from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np
from studio.figure import Limb, make_figure
from studio.habit import Hands, resting_wrist
from studio.sets import PATIENT

from edge_coach.body import Floats
from edge_coach.terms import Side

PATH = Path(__file__).with_name("rig.npz")
LIMB_PARTS = [each.name for each in fields(Limb)]


@dataclass(frozen=True)
class Rig:
    """As much of a `Figure` as a `Skeleton` needs, and where its hands rest."""

    joints: Floats
    keypoint_terms: Floats
    shoulder_width_m: float
    limbs: dict[Side, Limb]
    wrists: dict[Side, Floats]
    table_wrists: dict[Side, Floats]


@cache
def load_rig() -> Rig:
    with np.load(PATH) as arrays:
        return Rig(
            arrays["joints"],
            arrays["keypoint_terms"],
            float(arrays["shoulder_width_m"]),
            {side: Limb(*(arrays[f"{side}_{part}"][()] for part in LIMB_PARTS)) for side in Side},
            {side: arrays[f"{side}_wrist"] for side in Side},
            {side: arrays[f"{side}_table_wrist"] for side in Side},
        )


def save_rig() -> None:
    figure = make_figure(PATIENT)
    arrays = {name: getattr(figure, name) for name in ("joints", "keypoint_terms", "shoulder_width_m")}
    for side in Side:
        arrays |= {f"{side}_{part}": getattr(figure.limbs[side], part) for part in LIMB_PARTS}
        arrays[f"{side}_wrist"] = resting_wrist(figure, side, Hands.THIGHS)
        arrays[f"{side}_table_wrist"] = resting_wrist(figure, side, Hands.TABLE)
    np.savez_compressed(PATH, **arrays)


if __name__ == "__main__":
    save_rig()
