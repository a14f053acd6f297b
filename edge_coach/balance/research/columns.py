"""Recognises a force plate's columns by the names that plates and people give them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import permutations

UNITS = {
    "m": "m|met(re|er)s?",
    "cm": "cm|centimet(re|er)s?",
    "mm": "mm|millimet(re|er)s?",
    "in": "in|inch(es)?",
    "s": "s|secs?|seconds",
    "ms": "ms|msecs?|milliseconds",
    "us": "us|microseconds",
    "min": "min|minutes",
    "n": "n|newtons?",
    "kg": "kg",
    "nm": "n_?m",
    "ncm": "n_?cm",
    "nmm": "n_?mm",
    "v": "v|volts?",
    "mv": "mv",
}
WITH_UNIT = re.compile(f"(?P<name>.+?)_(in_)?(?P<unit>{'|'.join(UNITS.values())})")
TIME = re.compile(r"t|(abs|mocap|elapsed)?time(stamp)?")
RAW_CHANNEL = re.compile(r"(ch|chan|channel|analog|ai)\d+|f[xy](12|34|14|23)|fz[34]")
PLATES = ("l|left|(fp|plate)?1", "r|right|(fp|plate)?2", "net|total|")
CENTRE = ("cop", "cent(er|re)ofpressure", "c", "a", "")  # the least doubtful first
FORCE = ("f", "grf", "force")
MOMENT = ("m", "moment")
AXES = {"x": "x|ml", "y": "y|ap", "z": "z"}


@dataclass
class Plate:
    """Column names by axis."""

    centre: dict[str, str] = field(default_factory=dict)
    force: dict[str, str] = field(default_factory=dict)
    moment: dict[str, str] = field(default_factory=dict)

    @property
    def has_centre(self) -> bool:
        return len(self.centre) >= 2

    @property
    def has_moments(self) -> bool:
        return "z" in self.force and {"x", "y"} <= self.moment.keys()


@dataclass(frozen=True)
class Layout:
    time: str | None
    net: Plate
    feet: tuple[Plate, ...]  # both, or none
    raw: bool  # it has amplifier channels

    @property
    def columns(self) -> list[str]:
        parts = (axes for plate in (self.net, *self.feet) for axes in vars(plate).values())
        return [*(column for axes in parts for column in axes.values()), *filter(None, [self.time])]

    @property
    def readable(self) -> bool:
        return bool(self.net.has_centre or self.net.has_moments or self.feet)


def name_and_unit(column: str) -> tuple[str, str | None]:
    """`cop_x_mm` is `copx` in `mm`."""
    if not (found := WITH_UNIT.fullmatch(column)):
        return column.replace("_", ""), None
    unit = next(unit for unit, spellings in UNITS.items() if re.fullmatch(spellings, found["unit"]))
    return found["name"].replace("_", ""), unit


def recognise(columns: Iterable[str]) -> Layout:
    names = {column: name_and_unit(column)[0] for column in columns}
    left, right, net = (
        Plate(*(_by_axis(names, plate, quantity) for quantity in (CENTRE, FORCE, MOMENT))) for plate in PLATES
    )
    feet = tuple(plate for plate in (left, right) if plate.has_centre)
    if len(feet) == 1 and not net.has_centre:  # the only plate, whatever it is called
        net = feet[0]
    time = next((column for column, name in names.items() if TIME.fullmatch(name)), None)
    return Layout(time, net, feet if len(feet) == 2 else (), any(map(RAW_CHANNEL.fullmatch, names.values())))


def _by_axis(names: dict[str, str], plate: str, quantities: tuple[str, ...]) -> dict[str, str]:
    """The first spelling of the quantity that two axes have, or else one. The parts may come in any order."""
    options = (
        {
            axis: column
            for axis, spelling in AXES.items()
            for column, name in names.items()
            if re.fullmatch(_pattern(plate, quantity, spelling), name)
        }
        for quantity in quantities
    )
    return max(options, key=lambda found: min(len(found), 2))


def _pattern(plate: str, quantity: str, axis: str) -> str:
    return "|".join("({})({})({})".format(*order) for order in permutations((plate, quantity, axis)))
