"""Reads a table of recordings, recognising its columns by the names that people give them."""

import re
from collections.abc import Collection
from enum import StrEnum
from itertools import islice
from math import isnan
from operator import itemgetter
from pathlib import Path
from typing import Any

from edge_coach.analysis.inputs import Recording, picture_size
from edge_coach.analysis.readers.headings import CENTIMETRES, SECONDS, name_and_unit, plain_name
from edge_coach.analysis.readers.keypoint_columns import column_names
from edge_coach.analysis.readers.keypoints import has_keypoints
from edge_coach.analysis.readers.lines import TABLE_SUFFIXES
from edge_coach.analysis.readers.table import Row, Table
from edge_coach.errors import CoachError
from edge_coach.terms import Position, Side, View

MAX_RECORDINGS = 100_000
REQUIRED = ("file", "exercise", "side")
# The headings of each field of `Recording`, without spaces or a unit. An earlier pattern is preferred.
HEADINGS = {
    "file": ["file", "(video|input)?(file(name|path)?|path)", "video(name)?", "recording|clip|input"],
    "subject": ["subject", "(subject|participant|patient)(id|code|no|number)?", "id"],
    "exercise": ["exercise", "(exercise|task|movement)(name|type)?"],
    "side": ["side", "(exercis(e|ed|ing)|tested)?(side|arm)", "(affected|paretic|weak)(side|arm)"],
    "view": ["view", "camera(view|angle|position)|viewpoint"],
    "person": ["person", "(person|patient)position"],
    "mirrored": ["mirrored", "(is)?(mirror(ed|ing)?(image|video)?|flip(ped)?)"],
    "from_s": ["from", "(trim|clip)?(from|start|begin)(time|at)?|time(from|start)|tstart"],
    "to_s": ["to", "(trim|clip)?(to|end|stop|until)(time|at)?|time(to|end)|tend"],
    "shoulder_width_cm": ["shoulders?(width|breadth)|biacromial(width|breadth)"],
    "rate_hz": ["rate", "fps|hz|(frame|sampl(e|ing))rate|framesper"],
    "layout": ["(keypoint)?layout"],
    "picture_px": ["picture(size)?"],
}
FIELD = re.compile(
    "|".join(
        f"(?P<{name}{rank}>{each})"
        for name, patterns in HEADINGS.items()
        for rank, each in enumerate(patterns)
    )
)
UNITS: dict[str, dict[Any, float]] = {  # that each number may be in
    "from_s": {None: 1.0, **SECONDS},
    "to_s": {None: 1.0, **SECONDS},
    "shoulder_width_cm": {None: 1.0, **CENTIMETRES},
    "rate_hz": {None: 1.0, "hz": 1.0, "s": 1.0},  # frames per second
}
# What a heading such as "Start (mm:ss)" says of how to fill it in.
HINT = re.compile(r"_((hh?_)?(mm?|min)_(ss?|sec)|y_n|yes_no|true_false|0_1|1_0|l_r|left_right)$")
IN_FRAMES = re.compile(r"frames?(from|to|start|end|stop)|(from|to|start|end|stop|first|last)(time)?frames?")
CHOICES: dict[str, type[StrEnum]] = {"side": Side, "view": View, "person": Position}
OTHER_WORDS = {
    "left": "l|left_(arm|hand|side)",
    "right": "r|right_(arm|hand|side)",
    "middle": "cent(re|er)",
    "front": "frontal",
    "side": "lateral|sagittal",
}
# Excel writes TRUE and FALSE in its own language.
YES = re.compile(r"y|yes|x|1(_0+)?|true|wahr|vrai|verdadero|vero|waar|verdadeiro|ja|oui|mirrored")
NO = re.compile(r"n|no|0(_0+)?|false|falsch|faux|falso|onwaar|nein|non")


def is_table_of_recordings(path: Path, sheet: str | None = None) -> bool:
    """Tells it from a table of keypoints, and refuses a table that is neither."""
    if path.suffix.lower() not in TABLE_SUFFIXES or path.is_dir():
        return False
    neither = {"file (for a table of recordings) or left_shoulder_x (for keypoints)"}
    try:
        Table(
            path, lambda names: set() if has_keypoints(names) else neither, naming=column_names, sheet=sheet
        )
    except CoachError:
        Table(path, lambda names: set() if _columns(names)["file"] else neither, sheet=sheet)
        return True
    return False


class RecordingTable:
    """`defaults` are fields of `Recording`, for the cells left empty."""

    def __init__(self, path: Path, defaults: dict[str, Any]) -> None:
        self._defaults = dict(defaults)
        required = [name for name in REQUIRED if name not in defaults]
        table = Table(
            path,
            lambda names: {name for name, found in _columns(names).items() if name in required and not found},
            sheet=self._defaults.pop("sheet", None),
        )
        self._columns = _columns(table.columns)
        used = {column for columns in self._columns.values() for column in columns}
        unused = {name: table.headings[index] for name, index in table.columns.items() if name not in used}
        self.unused_columns = tuple(" ".join(heading.split()) for heading in unused.values())
        in_frames = [
            heading for name, heading in unused.items() if IN_FRAMES.fullmatch(name.replace("_", ""))
        ]
        if in_frames and not (self._columns["from_s"] or self._columns["to_s"]):
            cause = f"its column {in_frames[0]!r} looks like a trim in frames"
            raise CoachError(path, cause, "Give seconds under from_s and to_s, or rename it")
        self.rows = list(islice(table, MAX_RECORDINGS + 1))
        if not self.rows:
            raise CoachError(path, "it lists no recordings", "Add a row for each one under the header")
        if len(self.rows) > MAX_RECORDINGS:
            raise CoachError(path, f"it lists over {MAX_RECORDINGS:,} recordings", "Split it")

    def text(self, row: Row, name: str) -> str:
        return next(filter(None, map(row.text, self._columns[name])), "")

    def value(self, row: Row, name: str) -> Any:
        """What a row gives for one field, or None."""
        values = (_value(row, name, column) for column in self._columns[name] if row.text(column))
        return next((each for each in values if each is not None), None)

    def path(self, row: Row) -> Path:
        return row.table.path.parent / self.text(row, "file").replace("\\", "/")

    def recording(self, row: Row) -> Recording:
        given = dict(self._defaults)
        given |= {name: value for name in self._columns if (value := self.value(row, name)) is not None}
        if missing := [name for name in REQUIRED if name not in given]:
            raise row.error(f"{missing[0]} is empty", "Fill it in")
        del given["file"]
        return Recording(self.path(row), **given)


def _columns(names: Collection[str]) -> dict[str, list[str]]:
    """The columns that give each field. Only a number has several, of which a row may fill any."""
    matches = ((FIELD.fullmatch(_bare_name_and_unit(column)[0]), column) for column in names if column)
    found: dict[str, list[str]] = {name: [] for name in HEADINGS}
    for group, column in sorted(
        ((str(m.lastgroup), column) for m, column in matches if m), key=itemgetter(0)
    ):
        found[group[:-1]].append(column)
    return {name: columns if name in UNITS else columns[:1] for name, columns in found.items()}


def _bare_name_and_unit(column: str) -> tuple[str, str | None]:
    return name_and_unit(HINT.sub("", column))


def _value(row: Row, name: str, column: str) -> Any:
    text = row.text(column)
    if name in UNITS:
        if (scale := UNITS[name].get(_bare_name_and_unit(column)[1])) is None:
            raise row.error(f"{column} is in an unsuitable unit", f"Name the column {name}")
        number = row.seconds(column, scale) if name.endswith("_s") else row.number(column) * scale
        return None if isnan(number) else round(number, 9)
    if name in CHOICES:
        meant = (
            each for each in CHOICES[name] if re.fullmatch(OTHER_WORDS.get(each, each), plain_name(text))
        )
        return next(meant, None) or row.choice(column, CHOICES[name])
    if name == "mirrored":
        if not (YES.fullmatch(word := plain_name(text)) or NO.fullmatch(word)):
            raise row.error(f"{column} is {text[:40]!r}", "Write yes or no")
        return bool(YES.fullmatch(word))
    return picture_size(text) if name == "picture_px" else text
