"""The measurements that are given, and those of them that can be compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from edge_coach.analysis.face.cohort.curves import FUNCTIONS
from edge_coach.analysis.face.cohort.features import Indicator
from edge_coach.analysis.readers.table import plain_name
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.face.registration import GRID
from edge_coach.terms import Expression

KINDS = ("symmetry", "intensity", "speed")
NAMES = {f"{exercise}_{kind}": f"{exercise}.{kind}" for exercise in Expression for kind in KINDS}
PAPERS_INDICATOR = "smiling.symmetry"
MAX_MEASUREMENTS = 5_000  # their distances take 200 MB
KNOWN_IN_SHARE = 0.9  # of the curves, for a moment to be compared
MIN_SPREAD = 1e-9


@dataclass(frozen=True, eq=False)
class Entry:
    """One person, measured once."""

    name: str
    curves: Mapping[str, Floats] = field(default_factory=dict)  # by indicator, on `GRID`; NaN if unknown
    grade: int | None = None  # House-Brackmann, from a clinician
    patient: str | None = None  # this and the day are known of an export's check-ups
    day: date | None = None


@dataclass(frozen=True, eq=False)
class FaceCohort:
    indicators: Sequence[Indicator]
    entries: Sequence[Entry]
    left_out: Mapping[str, str]  # why, by name

    @property
    def series(self) -> list[Floats]:
        return [
            np.array([entry.curves[each.name][each.span] for entry in self.entries]) / each.spread
            for each in self.indicators
        ]


def indicator_name(text: str) -> str:
    return NAMES.get(plain_name(text), plain_name(text))


def sole_indicator(words: Sequence[str]) -> str:
    """What a table that names no indicator is taken to hold."""
    return indicator_name(words[0]) if len(words) == 1 else PAPERS_INDICATOR


def indicators_in(entries: Sequence[Entry]) -> list[str]:
    return sorted({name for entry in entries for name in entry.curves})


def choose_indicators(entries: Sequence[Entry], words: Sequence[str] = ()) -> list[str]:
    """Expands words into indicators. A word is an indicator, an exercise, a kind of curve, or `all`."""
    if not (offered := indicators_in(entries)):
        raise CoachError("The cohort", "it has no measured curve", "Give files with face check-ups in them")
    chosen: list[str] = []
    for word in map(indicator_name, words or (offered if len(offered) == 1 else [PAPERS_INDICATOR])):
        if not (meant := [name for name in offered if word in ("all", name, *name.split("."))]):
            raise CoachError("The cohort", f"it has no {word}", f"Give --indicator {' or '.join(offered)}")
        chosen += meant
    return list(dict.fromkeys(chosen))


def assemble(entries: Sequence[Entry], names: Sequence[str]) -> FaceCohort:
    if len(entries) > MAX_MEASUREMENTS:
        cause = f"it has over {MAX_MEASUREMENTS:,} measurements"
        raise CoachError("The cohort", cause, "Give fewer, or add --latest")
    return comparable(entries, [_indicator(name, entries) for name in names])


def comparable(entries: Sequence[Entry], indicators: Sequence[Indicator]) -> FaceCohort:
    left_out = {entry.name: reason for entry in entries if (reason := _missing_part(entry, indicators))}
    return FaceCohort(indicators, [entry for entry in entries if entry.name not in left_out], left_out)


def _indicator(name: str, entries: Sequence[Entry]) -> Indicator:
    curves = np.array([entry.curves[name] for entry in entries if name in entry.curves])
    known = np.flatnonzero(np.isfinite(curves).mean(0) >= KNOWN_IN_SHARE)
    if len(known) < FUNCTIONS:
        cause = f"its curves have under {FUNCTIONS / len(GRID):.0%} of their length in common"
        raise CoachError(name, cause, "Leave out the short ones")
    start, stop = int(known[0]), int(known[-1]) + 1
    spread = float(np.sqrt(np.nanvar(curves[:, known], axis=0).mean()))
    return Indicator(name=name, start=start, stop=stop, spread=spread if spread > MIN_SPREAD else 1)


def _missing_part(entry: Entry, indicators: Sequence[Indicator]) -> str | None:
    for indicator in indicators:
        if indicator.name not in entry.curves:
            return f"{indicator.name} was not measured"
        if np.isnan(entry.curves[indicator.name][indicator.span]).any():
            return f"part of {indicator.name} is missing"
    return None
