"""The orders in which pose networks number their points, and how to tell two of one length apart."""

from collections.abc import Sequence
from itertools import combinations
from math import dist
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from edge_coach.analysis.readers.headings import plain_name
from edge_coach.body import SHOULDERS, Floats, Joint
from edge_coach.errors import CoachError

ABSENT = -1
COCO_ORDER = tuple(range(len(Joint)))
FACE = [Joint.NOSE, Joint.LEFT_EYE, Joint.RIGHT_EYE]
MAX_FACE_SIZE = 0.6  # of its distance from the nearer shoulder: about 0.25 in people, and 1 in a wrong order


class Layout(NamedTuple):
    name: str
    length: int
    numbers: tuple[int, ...]  # of each `Joint`

    def joints(self, body: Floats) -> Floats:
        """Picks a row for each `Joint`. One that the body lacks is NaN."""
        if self.numbers == COCO_ORDER and len(body) >= len(Joint):
            return body[: len(Joint)]
        rows = [number if number < len(body) else ABSENT for number in self.numbers]
        return np.vstack([body, np.full(body.shape[1], np.nan)])[rows]


LAYOUTS = [
    Layout("BODY_25", 25, (0, 16, 15, 18, 17, 5, 2, 6, 3, 7, 4, 12, 9)),
    Layout("BODY_25B", 25, COCO_ORDER),
    Layout("BODY_135", 135, COCO_ORDER),
    Layout("COCO_17", 17, COCO_ORDER),
    Layout("COCO_18", 18, (0, 15, 14, 17, 16, 5, 2, 6, 3, 7, 4, 11, 8)),
    Layout("COCO_133", 133, COCO_ORDER),
    Layout("HALPE_26", 26, COCO_ORDER),
    Layout("HALPE_68", 68, COCO_ORDER),
    Layout("HALPE_136", 136, COCO_ORDER),
    Layout("MPI_15", 15, (*[ABSENT] * 5, 5, 2, 6, 3, 7, 4, 11, 8)),
    Layout("MPII_16", 16, (*[ABSENT] * 5, 13, 12, 14, 11, 15, 10, 3, 2)),
    Layout("BLAZEPOSE_33", 33, (0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24)),
]
NAME_ONE = f"Name their order with --layout: {', '.join(layout.name for layout in LAYOUTS)}"


def layout_named(name: str) -> Layout:
    for layout in LAYOUTS:
        if plain_name(layout.name).replace("_", "") == plain_name(name).replace("_", ""):
            return layout
    raise CoachError(f"--layout {name[:40]}", "no order of points has that name", NAME_ONE)


def recognise_layout(path: Path, bodies: Sequence[Floats]) -> Layout:
    """The one layout of the bodies' length in which they look most like people."""
    count = len(bodies[0])
    fits = {layout: _fit(layout, bodies) for layout in LAYOUTS if layout.length == count}
    best = [layout for layout, fit in fits.items() if fit == max(0, *fits.values())]
    if not best:
        raise CoachError(path, f"its {count} points for a person are in no known order", NAME_ONE)
    if len(best) > 1:
        names = [layout.name for layout in best]
        cause = f"no face is seen, so its points could be {' or '.join(names)}"
        raise CoachError(path, cause, f"Say which with --layout {' or --layout '.join(names)}")
    return best[0]


def _fit(layout: Layout, bodies: Sequence[Floats]) -> int:
    """1 if the nose and eyes make a face in this layout, -1 if they cannot, and 0 if they are not seen."""
    sizes, noses = [], 0
    for joints in (layout.joints(body) for body in bodies):
        face, shoulders = (_seen(joints[part]) for part in (FACE, SHOULDERS))
        if len(face) > 1 and shoulders:
            gap = min(dist(np.mean(face, axis=0), shoulder) for shoulder in shoulders)
            sizes.append(max(dist(*pair) for pair in combinations(face, 2)) / (gap or 1e-9))
            noses += bool(_seen(joints[[Joint.NOSE]]))
    if sizes and median(sizes) > MAX_FACE_SIZE:
        return -1
    return int(noses > 0)  # without one, two ankles would pass for eyes


def _seen(points: Floats) -> list[list[float]]:
    return [point[:2] for point in points.tolist() if point[0] == point[0]]
