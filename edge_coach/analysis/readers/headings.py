"""Reduces column headings, however people spell them, to a plain name and a unit."""

import re

UNITS = {
    "m": "m|met(re|er)s?",
    "cm": "cm|centimet(re|er)s?",
    "mm": "mm|millimet(re|er)s?",
    "in": "in|inch(es)?",
    "ft": "ft|feet",
    "px": "px|pixels?",
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis(econds?)?",
    "us": "[uμ]s|microseconds?",
    "min": "mins?|minutes?",
    "hz": "hz|fps",
    "n": "n|newtons?",
    "kn": "kn",
    "g": "g|grams?",
    "kg": "kgf?|kilograms?",
    "lb": "lb[sf]?|pounds?",
    "v": "v|volts?",
    "mv": "mv",
}
MAX_HEADING_CHARS = 80  # anything longer is prose
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0}
CENTIMETRES = {"m": 100.0, "cm": 1.0, "mm": 0.1, "in": 2.54, "ft": 30.48}
NEWTONS = {"n": 1.0, "kn": 1000.0, "g": 0.00980665, "kg": 9.80665, "lb": 4.4482216}
MOMENTS = {force + length: (force, length) for force in ("n", "kn", "kg", "lb") for length in CENTIMETRES}
UNITS |= {
    moment: f"({UNITS[force]})_?({UNITS[length]})|({UNITS[length]})_({UNITS[force]})"
    for moment, (force, length) in MOMENTS.items()
}
WITH_UNIT = re.compile(f"(?P<name>.+?)_(in_)?(?P<unit>{'|'.join(UNITS.values())})")


def plain_name(text: str) -> str:
    """Normalises a heading or a word: `Time (s)` becomes `time_s`."""
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_")


def name_and_unit(column: str) -> tuple[str, str | None]:
    """Splits a column's plain name from its unit: `cop_x_mm` is `copx` in `mm`."""
    if len(column) > MAX_HEADING_CHARS or not (found := WITH_UNIT.fullmatch(column)):
        return column.replace("_", ""), None
    unit = next(unit for unit, spellings in UNITS.items() if re.fullmatch(spellings, found["unit"]))
    return found["name"].replace("_", ""), unit
