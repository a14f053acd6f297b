"""The centres of pressure in a sheet, in centimetres. They are NaN where nobody is on the plate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from edge_coach.balance.research.columns import Plate
from edge_coach.balance.research.sheet import Sheet
from edge_coach.body import Floats
from edge_coach.errors import CoachError

CENTIMETRES = {"m": 100.0, "cm": 1.0, "mm": 0.1, "in": 2.54}
LOADED_SHARE = 0.5  # of the standing load
FOOT_LOADED_SHARE = 0.1  # a foot may hand most of its load to the other, and still be down
CLOSEST_FEET_CM = 3.0


@dataclass(frozen=True, eq=False)
class _Pressure:
    centre_cm: Floats
    load: Floats | None


def net_and_feet_cm(sheet: Sheet, units: str | None) -> tuple[Floats | None, Floats | None]:
    net = sheet.layout.net
    net_cm = _read(sheet, net, units, LOADED_SHARE).centre_cm if net.has_centre or net.has_moments else None
    if not sheet.layout.feet:
        return net_cm, None
    left, right = (_read(sheet, foot, units, FOOT_LOADED_SHARE) for foot in sheet.layout.feet)
    return _weighted_cm(left, right) if net_cm is None else net_cm, (left.centre_cm + right.centre_cm) / 2


def _weighted_cm(left: _Pressure, right: _Pressure) -> Floats | None:
    """Feet that seem to overlap are each measured from their own plate, and cannot be put together."""
    across_cm = right.centre_cm - left.centre_cm
    if left.load is None or right.load is None or np.mean(np.hypot(*across_cm.T) < CLOSEST_FEET_CM) > 0.5:
        return None
    with np.errstate(invalid="ignore"):
        return np.asarray(left.centre_cm + across_cm * (right.load / (left.load + right.load))[:, None])


def _read(sheet: Sheet, plate: Plate, units: str | None, loaded_share: float) -> _Pressure:
    level = _level_axes(sheet, plate)
    columns = plate.centre if plate.has_centre else plate.moment
    centre_cm = np.column_stack([_in_cm(sheet, columns[axis], units) for axis in level])
    vertical = next((sheet[column] for axis, column in plate.force.items() if axis not in level), None)
    if vertical is None:
        return _Pressure(np.where(_jumps_to_zero(centre_cm)[:, None], np.nan, centre_cm), None)
    load = np.abs(np.nan_to_num(vertical))
    loaded = np.where(load > loaded_share * np.percentile(load, 95), 1, np.nan)
    if not plate.has_centre:
        centre_cm = centre_cm[:, ::-1] * (-1, 1) / (loaded * vertical)[:, None]
    return _Pressure(centre_cm * loaded[:, None], load)


def _level_axes(sheet: Sheet, plate: Plate) -> list[str]:
    """Of three, the one along which the centre stays put is the vertical."""
    spans = {axis: np.ptp(np.nan_to_num(sheet[column])) for axis, column in plate.centre.items()}
    return sorted(sorted(spans, key=lambda axis: -spans[axis])[:2]) if plate.has_centre else ["x", "y"]


def _jumps_to_zero(centre_cm: Floats) -> NDArray[np.bool_]:
    """An empty plate writes zeros. A path may pass through zero too, but it gets there in ordinary steps."""
    zero = (centre_cm == 0).all(axis=1)
    steps_cm = np.nan_to_num(np.hypot(*np.diff(centre_cm, axis=0).T))
    edges = zero[1:] != zero[:-1]
    jumps = np.flatnonzero(edges & (steps_cm > steps_cm[~edges].max(initial=0)))
    runs = np.concatenate([[0], np.cumsum(edges)])
    return np.asarray(zero & (np.isin(runs, runs[[*jumps, *(jumps + 1)]]) | zero.all()))


def _in_cm(sheet: Sheet, column: str, asked: str | None) -> Floats:
    """A moment's unit of length follows its newtons."""
    stated = (sheet.units[column] or "").removeprefix("n") or sheet.stated_unit
    if stated and asked and stated != asked:
        raise CoachError(sheet.path, f"it says {column} is in {stated}, not {asked}", "Leave out --units")
    if (unit := stated or asked or "") not in CENTIMETRES:
        cause = f"it does not say whether {column} is in m, cm or mm"
        raise CoachError(sheet.path, cause, "Give the unit with --units m, --units cm or --units mm")
    return sheet[column] * CENTIMETRES[unit]
