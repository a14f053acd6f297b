"""Recognises the columns of a keypoint table by the names that programs and people give them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from edge_coach.analysis.readers.headings import (
    CENTIMETRES,
    MAX_HEADING_CHARS,
    SECONDS,
    name_and_unit,
    plain_name,
)
from edge_coach.analysis.readers.table import Cells
from edge_coach.body import Joint

AXES = ("x", "y", "z")
# Each name for a score, the likeliest first, and the least that its programs take for seen.
MIN_SCORES = {
    **dict.fromkeys(["score", "confidence", "conf", "c", "probability", "prob", "p"], 0.2),
    **dict.fromkeys(["visibility", "vis", "v", "presence"], 0.5),  # MediaPipe
    "likelihood": 0.6,  # DeepLabCut
}
PARTS = "|".join([*AXES, *MIN_SCORES])
PART = re.compile(rf"({PARTS})(\d{{0,4}})")  # under a joint's name; a TRC file numbers them
PREFIX = r"(?:pose|body)?(?:landmarks?|keypoints?|kpts?|kp|lm|joint|point)?"
PART_LAST = re.compile(rf"{PREFIX}(?P<point>.+?)(?P<part>{PARTS})")
PART_FIRST = re.compile(rf"{PREFIX}(?P<part>{PARTS})(?P<point>.+)")
MIN_JOINTS = 3  # both shoulders and a wrist
POINT_NUMBER = re.compile(r"\d{1,3}")
JOINTS = {"nose": "nose"} | {
    "".join(words): joint.name.lower()
    for joint in list(Joint)[1:]
    for side, part in [joint.name.lower().split("_")]
    for initial in (side, side[0])
    for words in permutations([initial, part])
}
TIME = re.compile(r"t|(frame|video|elapsed)?time(stamp)?")
FRAME = re.compile(r"frame(index|idx|number|num|no|nr|id)?|index|coords")


class Column(NamedTuple):
    """One number of one point. The point is a joint's name, or its number in some layout."""

    point: str
    part: str
    unit: str | None


def column_names(rows: Sequence[Cells]) -> list[str]:
    """Names the columns under a header of one row, or of a row of joints over a row of x, y and so on.

    If such a header repeats its joints, the second person's names end in `#2`.
    """
    names = [plain_name(cell) for cell in rows[-1]]
    above = next((cells for cells in reversed(rows[:-1]) if any(map(str.strip, cells))), [])
    parts = [PART.fullmatch(name) for name in names]
    if len(list(filter(None, above))) < MIN_JOINTS or len(list(filter(None, parts))) <= len(names) / 2:
        return names
    uppers = [*map(plain_name, above), *[""] * len(names)][: len(names)]
    numbers = [int(part[2]) for part in parts if part and part[2]]
    if numbers != sorted(numbers):  # the columns were moved, and the names above may not have been
        return []
    joint, counts = "", Counter[str]()
    for index, (upper, part) in enumerate(zip(uppers, parts, strict=True)):
        if part:
            joint = upper or joint  # a name may stand over only its first column
            counts[name := f"{joint}_{part[1]}"] += 1
            names[index] = name if counts[name] == 1 else f"{name}#{counts[name]}"
        names[index] = names[index] or upper
    return names


@lru_cache(4096)
def recognise(name: str) -> Column | None:
    """Reads `LShoulder_x`, `x_left_shoulder`, `landmark_11_x` and the like."""
    name = name.partition("#")[0]
    if len(name) > MAX_HEADING_CHARS:
        return None
    for bare, unit in ((name.replace("_", ""), None), name_and_unit(name)):
        for found in filter(None, (PART_LAST.fullmatch(bare), PART_FIRST.fullmatch(bare))):
            point = found["point"]
            if (point in JOINTS or POINT_NUMBER.fullmatch(point)) and unit in (None, "px", *CENTIMETRES):
                return Column(JOINTS.get(point) or str(int(point)), found["part"], unit)
    return None


def time_column(names: Collection[str]) -> tuple[str, float | None] | None:
    """The column of times and the seconds in its unit, preferring one that states it."""
    found = [
        (name, SECONDS.get(unit or ""))
        for name in names
        for bare, unit in [name_and_unit("time_s" if name == "seconds" else name)]
        if TIME.fullmatch(bare) and unit in (None, *SECONDS)
    ]
    return min(found, key=lambda each: (each[0] != "time_s", each[1] is None), default=None)


def frame_column(names: Collection[str]) -> str | None:
    return next((name for name in names if FRAME.fullmatch(name.replace("_", ""))), None)
