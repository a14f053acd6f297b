"""Recognises a table's columns by the names that plates and people give them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, permutations
from typing import NamedTuple

from edge_coach.analysis.readers.headings import CENTIMETRES, MOMENTS, NEWTONS, name_and_unit, plain_name

TIME = re.compile(r"t|sec(ond)?s|millis|(abs|rel|mocap|elapsed|date|unix|clock)?time(stamp)?(h*m+s+f*)?")
RAW_CHANNEL = re.compile(r"(ch|chan|channel|analog|ai)\d+|f[xy](12|34|14|23)|fz[34]")
# A name is a plate, a quantity and an axis, in any order.
NET = "net|total|combined|resultant"
PLATE = rf"l|left|r|right|(fp|plate|forceplate|platform)?\d\d?|{NET}|"
AXIS = "x|y|z|ml|ap"
QUANTITIES = {  # the least doubtful spelling first
    "centre": ("cop|cent(er|re)ofpressure", "c", "a", "p", ""),
    "force": ("f|grf|force",),
    "moment": ("m|moment",),
}
UNITS = {"centre": {*CENTIMETRES}, "force": {*NEWTONS}, "moment": {*MOMENTS, "lb"}, "corner": {*NEWTONS}}
PATTERNS = [
    (quantity, doubt, re.compile("".join(order)))
    for quantity, spellings in QUANTITIES.items()
    for doubt, spelling in enumerate(spellings)
    for order in permutations((f"(?P<plate>{PLATE})", f"({spelling})", f"(?P<axis>{AXIS})"))
]
ALIASES = {
    r"(total|vertical)?(weight|mass|load|force)|fv|vgrf|fvert(ical)?": "fz",
    # OpenSim's flattened vectors: `p2_1` is x of the second plate's centre.
    **{rf"([fpm]\d){number}": rf"\1{axis}" for number, axis in enumerate("xyz", 1)},
}
OPENSIM = re.compile(r"(.*)force(.*)([vp])([xyz])")
CORNERS = {  # in the order of a Wii board's sensors
    name: re.compile(rf"(sensor|weight|force|load|raw)?({end}{side}|{side}{end})(sensor|weight|force|load)?")
    for name, end, side in (
        ("front right", "(top|upper|front|t|f)", "(right|r)"),
        ("back right", "(bottom|lower|back|rear|b|r)", "(right|r)"),
        ("front left", "(top|upper|front|t|f)", "(left|l)"),
        ("back left", "(bottom|lower|back|rear|b|r)", "(left|l)"),
    )
}
MARKER = re.compile(r"[xyz]\d+")
MAX_NAME_CHARS = 100
MAX_COLUMNS = 2_000  # that are looked at


class Meaning(NamedTuple):
    plate: str
    quantity: str
    axis: str
    doubt: int = 0


@dataclass
class PlateColumns:
    """The names of one plate's columns, by axis or corner."""

    centre: dict[str, str] = field(default_factory=dict)
    force: dict[str, str] = field(default_factory=dict)
    moment: dict[str, str] = field(default_factory=dict)
    corner: dict[str, str] = field(default_factory=dict)

    @property
    def has_centre(self) -> bool:
        return len(self.centre) >= 2

    @property
    def has_corners(self) -> bool:
        return len(self.corner) == len(CORNERS)

    @property
    def has_moments(self) -> bool:
        return any({*"xyz"} - {axis} <= self.moment.keys() for axis in self.force)

    @property
    def is_marker(self) -> bool:
        """Whether it is a bare `X1` and `Y1`, which beside a centre of pressure are no foot's."""
        return not self.force and any(MARKER.fullmatch(split_name(name)[0]) for name in self.centre.values())

    @property
    def names(self) -> list[str]:
        """The columns that are needed to find its centre and load."""
        source = self.centre if self.has_centre else self.moment
        return [*source.values(), *self.force.values(), *(self.corner.values() if self.has_corners else ())]


@dataclass(frozen=True)
class Layout:
    time: str | None
    plates: list[PlateColumns]
    net: PlateColumns | None
    repeated: list[str]  # centres that come twice along one axis only, and so are no other plate's

    @property
    def sources(self) -> list[PlateColumns]:
        return [*self.plates, *filter(None, [self.net])]


def column_names(rows: Sequence[list[str]]) -> list[str]:
    """Names each heading in the last of the rows, with its device and a count if needed: `fx of left #2`."""
    names = [plain_name(cell) for cell in rows[-1][:MAX_COLUMNS]]
    if names[:2] == ["frame", "sub_frame"] and len(rows) > 1:
        labels = [*map(plain_name, rows[-2]), *[""] * len(names)]
        groups: Iterable[str] = accumulate(labels, lambda last, label: label or last)
        names = list(map(_nexus_name, groups, names))
    seen: Counter[str] = Counter()
    for index, name in enumerate(names):
        seen[name] += 1
        names[index] += f" #{seen[name]}" if name and seen[name] > 1 else ""
    if len(rows[-1]) > MAX_COLUMNS:
        return names + [""] * (len(rows[-1]) - MAX_COLUMNS)
    while names and not names[-1]:
        names.pop()
    return names


def _nexus_name(group: str, name: str) -> str:
    """Adds what Vicon Nexus says in the row above. A marker's X is no centre of pressure."""
    device = plain_name(re.sub("force|moment|cop|raw", "", group))
    if name in {*"xyz"}:
        name = f"{group.rpartition('_')[2] if group.endswith(('cop', 'force')) else 'marker'}_{name}"
    if name and re.search(f"(^|_)({NET})", device):
        return f"net_{name}"
    return f"{name} of {device}" if name and device else name


def split_name(column: str) -> tuple[str, str | None]:
    """A column's heading with no unit, and the unit."""
    heading = column.partition(" ")[0][:MAX_NAME_CHARS]
    name, unit = name_and_unit(re.sub(r"_([a-z]+)_(\d)$", r"_\2_\1", heading))  # pandas writes `Fz (N).1`
    name = name if unit else heading.replace("_", "")
    return (f"{name}px", None) if unit == "px" else (name, unit)  # OpenSim's `force_px` is no pixel


def recognise(units: Mapping[str, str | None]) -> Layout:
    """Sorts columns into plates. One whose unit does not suit its name, such as volts, is passed over.

    A heading that comes again is the next plate's.
    """
    found: dict[tuple[str, str], dict[int, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    seen: Counter[tuple[str, str]] = Counter()
    for column, unit in units.items():
        name, device = split_name(column)[0], "".join(re.findall(r" of \w+", column))
        if (meaning := _meaning(name)) and (unit is None or unit in UNITS[meaning.quantity]):
            plate = meaning.plate + device + (f"#{count}" if (count := seen[name, device]) else "")
            seen[name, device] += 1
            found[plate, meaning.quantity][meaning.doubt].setdefault(meaning.axis, column)
    named: dict[str, PlateColumns] = defaultdict(PlateColumns)
    for (plate, quantity), spellings in found.items():
        best = min(spellings, key=lambda doubt: (len(spellings[doubt]) < 2, doubt))
        setattr(named[plate], quantity, spellings[best])
    plates = {
        name: each for name, each in named.items() if each.has_centre or each.has_corners or each.has_moments
    }
    net = plates.pop("net", None) or (plates.pop("") if _unnamed_is_net(plates) else None)
    if net and not net.force and "" in named:
        net.force = named[""].force if "" not in plates else {}
    if net:
        plates = {name: each for name, each in plates.items() if not each.is_marker}
    time = next((column for column in units if TIME.fullmatch(split_name(column)[0])), None)
    strays = (each.centre for name, each in named.items() if "#" in name and len(each.centre) == 1)
    return Layout(time, list(plates.values()), net, [name for centre in strays for name in centre.values()])


def _unnamed_is_net(plates: Mapping[str, PlateColumns]) -> bool:
    """Whether plain `COPx` sums the other plates, or is the first of them."""
    others = [each for name, each in plates.items() if name and not name.startswith("#")]
    return "" in plates and bool(others) and (len(others) > 1 or not (others[0].force and plates[""].force))


@lru_cache(maxsize=1000)
def _meaning(name: str) -> Meaning | None:
    if found := OPENSIM.fullmatch(name):
        return Meaning(f"{found[1]} {found[2]}", "force" if found[3] == "v" else "centre", found[4])
    if corner := next((corner for corner, pattern in CORNERS.items() if pattern.fullmatch(name)), None):
        return Meaning("", "corner", corner)
    for alias, usual in ALIASES.items():
        if found := re.fullmatch(alias, name):
            return (meaning := _meaning(found.expand(usual))) and meaning._replace(doubt=len(PATTERNS))
    for quantity, doubt, pattern in PATTERNS:
        if found := pattern.fullmatch(name):
            plate = (
                "net"
                if re.fullmatch(NET, found["plate"])
                else re.sub(r"\D+(?=\d)|eft|ight", "", found["plate"])
            )
            return Meaning(plate, quantity, found["axis"], doubt)
    return None
