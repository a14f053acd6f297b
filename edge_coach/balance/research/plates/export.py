"""What a reader is told about a file, and what it finds there, whatever the format."""

from dataclasses import dataclass
from math import inf
from typing import Self

import numpy as np

from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Centre, Length, Load

AXES = "xyz"
MAX_ROWS = 2_000_000  # half an hour at 1 kHz
MIN_RATE_HZ = 5
MAX_RATE_HZ = 20_000


@dataclass(frozen=True)
class Reading:
    """Options for reading files: what they do not state, and which part of them is wanted."""

    units: Length | str | None = None
    rate_hz: float | None = None
    centre: Centre | None = None
    load_units: Load | str | None = None
    columns: str | None = None  # headings with commas between, for a table that has none of use
    plate: int | None = None  # counted from 1
    from_s: float | None = None  # after the first row
    to_s: float | None = None

    def __post_init__(self) -> None:
        if self.rate_hz is not None and not MIN_RATE_HZ <= self.rate_hz <= MAX_RATE_HZ:
            remedy = f"Give {MIN_RATE_HZ} to {MAX_RATE_HZ:,} samples a second"
            raise CoachError(f"--rate {self.rate_hz:g}", "that is not a force plate's rate", remedy)
        if not 0 <= self.span_s[0] < self.span_s[1]:
            remedy = "Give seconds after the first row, with --from before --to"
            raise CoachError("--from {:g} --to {:g}".format(*self.span_s), "that leaves nothing", remedy)
        for option, unit, known in (("--units", self.units, Length), ("--load-units", self.load_units, Load)):
            if unit is not None and unit not in list(known):
                raise CoachError(f"{option} {unit}", "that unit is not known", f"Give {', '.join(known)}")

    @property
    def span_s(self) -> tuple[float, float]:
        return self.from_s or 0, inf if self.to_s is None else self.to_s


@dataclass(frozen=True, eq=False)
class Plate:
    centre_cm: Floats  # samples x 2; anything at all while the plate is empty
    load_n: Floats | None
    axes: tuple[str, str]
    is_placed: bool = True  # False if the centre is known to be from the plate's own origin

    def during(self, rows: slice) -> Self:
        load_n = None if self.load_n is None else self.load_n[rows]
        return type(self)(self.centre_cm[rows], load_n, self.axes, self.is_placed)


@dataclass(frozen=True, eq=False)
class Export:
    times_s: Floats
    plates: list[Plate]
    net: Plate | None = None  # the file's own sum of its plates
    notes: tuple[str, ...] = ()
    assumed_unit: str | None = None  # of length, by the custom of the format


def centre_of_pressure(moments: Floats, force: Floats, vertical: int = 2) -> Floats:
    """Where a vertical force acts, as samples x 3, from its moments about a point in the surface."""
    return np.asarray(np.cross(np.eye(3)[vertical], moments) / force[:, None])


def too_many_rows(path: object) -> CoachError:
    return CoachError(path, f"it has over {MAX_ROWS:,} rows", "Export one trial at a time")
