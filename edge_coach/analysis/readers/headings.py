"""Reduces column headings, however people spell them, to a plain name and a unit."""

import re

UNITS = {
    "m": "m|met(re|er)s?",
    "cm": "cm|centimet(re|er)s?",
    "mm": "mm|millimet(re|er)s?",
    "in": "in|inch(es)?",
    "px": "px|pixels?",
    "s": "s|secs?|seconds?",
    "ms": "ms|msecs?|millis(econds?)?",
    "us": "[uμ]s|microseconds?",
    "min": "mins?|minutes?",
    "hz": "hz|fps",
    "n": "n|newtons?",
    "kg": "kgf?|kilograms?",
    "lb": "lb[sf]?|pounds?",
    "nm": "n_?m",
    "ncm": "n_?cm",
    "nmm": "n_?mm",
    "v": "v|volts?",
    "mv": "mv",
}
WITH_UNIT = re.compile(f"(?P<name>.+?)_(in_)?(?P<unit>{'|'.join(UNITS.values())})")
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0}
CENTIMETRES = {"m": 100.0, "cm": 1.0, "mm": 0.1, "in": 2.54}


def plain_name(text: str) -> str:
    """Normalises a heading or a word: `Time (s)` becomes `time_s`."""
    return re.sub(r"[\W_]+", "_", text.casefold()).strip("_")


def name_and_unit(column: str) -> tuple[str, str | None]:
    """Splits a column's plain name from its unit: `cop_x_mm` is `copx` in `mm`."""
    if not (found := WITH_UNIT.fullmatch(column)):
        return column.replace("_", ""), None
    unit = next(unit for unit, spellings in UNITS.items() if re.fullmatch(spellings, found["unit"]))
    return found["name"].replace("_", ""), unit
