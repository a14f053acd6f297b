"""Decides when a weak side is named: for one take, for a repeated one, and for the upper and lower face."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from math import hypot
from statistics import mean
from typing import Any

from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.points import MEASURED, Region
from edge_coach.terms import Expression, Side

# A healthy face is uneven too. The ones we have measured go down to about these symmetries.
EVEN_FROM = {Region.UPPER: 0.7, Region.LOWER: 0.75}
MAX_UNCERTAINTY = 0.4  # a take that is less sure was not followed properly, and can be out by any amount
VERDICT = ("symmetry", "uncertainty", "weak_side", "borderline")


@dataclass(frozen=True)
class Balance:
    deficit: float  # 1 less the symmetry: positive if the left moved less, and negative if the right did
    uncertainty: float
    region: Region

    @classmethod
    def of(cls, found: Measurement) -> "Balance | None":
        if found.symmetry is None or found.uncertainty is None or found.region is None:
            return None
        sign = 1 if found.lesser_side is Side.LEFT else -1
        return cls(sign * (1 - found.symmetry), found.uncertainty, found.region)

    def verdict(self, *, may_name: bool = True) -> dict[str, Any]:
        """As fields of a `Measurement`. A side is weak only if it is so across all its uncertainty."""
        symmetry, uncertainty = round(1 - abs(self.deficit), 3), round(min(self.uncertainty, 1), 3)
        lesser = Side.LEFT if self.deficit >= 0 else Side.RIGHT
        sure = may_name and uncertainty <= MAX_UNCERTAINTY
        weak = sure and round(symmetry + uncertainty, 3) < EVEN_FROM[self.region]
        return {
            "symmetry": symmetry,
            "uncertainty": uncertainty,
            "lesser_side": lesser,
            "weak_side": lesser if weak else None,
            "borderline": not weak and round(symmetry - uncertainty, 3) < EVEN_FROM[self.region],
        }


def as_practice(found: Measurement) -> Measurement:
    """Leaves out all that compares the two sides."""
    if not found.curves:
        return found
    unknown: list[float | None] = [None] * len(found.curves.symmetry)
    curves = replace(found.curves, symmetry=unknown, left=unknown, right=unknown)
    return Measurement(
        Flaw.PRACTICE,
        found.region,
        intensity=found.intensity,
        speed=found.speed,
        start_s=found.start_s,
        curves=curves,
    )


def of_takes(takes: Sequence[Measurement]) -> Measurement:
    """One exercise's result at home, where a side is named only if two takes both name it.

    Of two takes the surer is kept, with an uncertainty that reaches to the other.
    """
    measured = [(balance, take) for take in takes if (balance := Balance.of(take))]
    if not measured:
        return takes[-1]
    (balance, kept), *others = sorted(measured, key=lambda each: each[0].uncertainty)
    if not others:
        return replace(kept, **balance.verdict(may_name=False))
    other_balance, other = others[0]
    kept = replace(kept, other_symmetry=other.symmetry, other_lesser_side=other.lesser_side)
    apart = abs(balance.deficit - other_balance.deficit)
    widened = replace(balance, uncertainty=max(balance.uncertainty, apart))
    if kept.weak_side and kept.weak_side is other.weak_side:
        return replace(kept, uncertainty=round(widened.uncertainty, 3))
    return replace(kept, **widened.verdict(may_name=False))


def columns_of(measurements: Mapping[Expression, Measurement]) -> dict[str, Any]:
    """A check-up's measurements as the columns of its row, with the upper and lower face apart."""
    columns: dict[str, Any] = {
        "takes": {expression: asdict(found) for expression, found in measurements.items()},
        "measured": sum(not found.not_measured for found in measurements.values()),
    }
    for region, expressions in MEASURED.items():
        found = [measurements[each] for each in expressions if each in measurements]
        if found := [each for each in found if Balance.of(each)]:
            verdict = _summed_up(found)
            columns |= {f"{region}_{name}": verdict[name] for name in VERDICT}
    return columns


def _summed_up(found: Sequence[Measurement]) -> dict[str, Any]:
    """The verdict on several exercises. It names only a side that one of them names, and hides none."""
    if len(found) == 1:
        return vars(found[0])
    balances = [balance for each in found if (balance := Balance.of(each))]
    # Deficits have signs, so errors to the left and to the right cancel instead of adding up to a weakness.
    deficit = mean(each.deficit for each in balances)
    whole = Balance(
        deficit, hypot(*(each.uncertainty for each in balances)) / len(balances), balances[0].region
    )
    named = {each.weak_side for each in found} - {None}
    verdict = whole.verdict(may_name=named == {whole.verdict()["lesser_side"]})
    return verdict | {"borderline": True} if named and not verdict["weak_side"] else verdict
