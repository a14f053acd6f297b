"""Computes the symmetry, intensity and speed of one movement, and sums up a check-up."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from statistics import mean
from typing import Any

import numpy as np

from edge_coach.body import Floats
from edge_coach.face.measurement import Curve, Curves, Flaw, Measurement
from edge_coach.face.points import LIDS_DOWN, Action, Point, Region
from edge_coach.face.registration import GRID, LANDMARKS, warp
from edge_coach.terms import Expression, Side

EVEN_FROM = 0.85
REST_S = 0.5  # at the start of a take, and around the movement in its curves
HOLD_S = 0.3  # longer than a blink
ONSET = 0.2  # as a share of the movement
TOP = 0.9
SETTLED_S = 0.1  # so long before its onset, a movement has not begun
OUTWARD = np.array([[[1, 1]], [[-1, 1]]])  # for each side, from leftward and upward
MOVING = np.isclose(GRID, GRID.clip(LANDMARKS[1], LANDMARKS[4]))  # from onset to back
DECIMALS = 4

# The single movements that one camera measures well.
RELIABLE_EXPRESSIONS = {
    Region.UPPER: (Expression.RAISING, Expression.FROWNING, Expression.CLOSING),
    Region.LOWER: (Expression.SMILING,),
}


@dataclass(frozen=True, eq=False)
class PointPaths:
    times_s: Floats
    moves: Floats  # by time and `Point`: from rest, to the patient's left and up, in eye spans


def measure(track: PointPaths, action: Action) -> Measurement:
    times_s = track.times_s
    vectors = np.stack([track.moves[:, action.points(side)] for side in Side], 1) * OUTWARD
    vectors = _from_rest(times_s, vectors, action)
    effort = _effort(vectors, action)
    top, level = _highest_hold(times_s, effort)
    if level < action.min_spans or not (effort[:top] < ONSET * level).any():
        return Measurement(Flaw.NO_MOVEMENT)
    moments_s = _moments_s(times_s, effort / level, top)
    held = (times_s >= moments_s[2]) & (times_s <= moments_s[3]) & (effort >= TOP * level)
    sides = _along_their_heading(vectors, np.median(vectors[held], axis=0), action)
    peak = np.median(sides[held], axis=0)
    compared = _lid_travel(times_s, sides, moments_s) if action is LIDS_DOWN else peak
    if not compared.any():  # its points went opposite ways
        return Measurement(Flaw.NO_MOVEMENT)
    symmetry = round(float(compared.min() / compared.max()), 3)
    lesser = list(Side)[int(compared.argmin())]
    left, right = peak.round(DECIMALS).tolist()
    moved = np.median(track.moves[held], axis=0).round(DECIMALS).tolist()
    return Measurement(
        region=action.region,
        symmetry=symmetry,
        lesser_side=lesser,
        weak_side=lesser if symmetry < EVEN_FROM else None,
        borderline=abs(symmetry - EVEN_FROM) < action.doubt,
        intensity=round((left + right) / 2, DECIMALS),
        speed=round((TOP - ONSET) / float(moments_s[2] - moments_s[1]), 2),
        left=left,
        right=right,
        points={point.name.lower(): moved[point] for point in Point},
        curves=_curves(times_s, sides, moments_s),
    )


def _effort(vectors: Floats, action: Action) -> Floats:
    """In each frame, how far the point that has moved most has gone the right way."""
    return np.asarray((vectors @ action.heading).max((1, 2)))


def _from_rest(times_s: Floats, vectors: Floats, action: Action) -> Floats:
    """Subtracts the rest just before the movement, when the head lay most as it does during it."""
    effort = _effort(vectors, action)
    top, level = _highest_hold(times_s, effort)
    onset_s = times_s[np.flatnonzero(effort[:top] < ONSET * level).max(initial=0)]
    early, late = np.searchsorted(times_s, [onset_s - REST_S, onset_s - SETTLED_S])
    return np.asarray(vectors - np.median(vectors[early : max(late, early + 1)], axis=0))


def _highest_hold(times_s: Floats, effort: Floats) -> tuple[int, float]:
    """The frame from which the most effort is kept up for `HOLD_S`, and that effort."""
    ends = np.searchsorted(times_s, times_s + HOLD_S - 1e-6)
    kept = [effort[start : end + 1].min() for start, end in enumerate(ends) if end < len(times_s)] or [0.0]
    return int(np.argmax(kept)), float(max(kept))


def _moments_s(times_s: Floats, shares: Floats, top: int) -> Floats:
    """The times of `LANDMARKS`. The last two are left out if the face is not seen to relax."""

    def crossing(index: int, share: float) -> float:
        pair = np.array([index, index + 1])[np.argsort(shares[index : index + 2])]
        return float(np.interp(share, shares[pair], times_s[pair]))

    low = np.flatnonzero(shares < ONSET)
    before, after = int(low[low < top].max()), int(low[low > top].min(initial=len(shares)))
    high = before + 1 + np.flatnonzero(shares[before + 1 : after] >= TOP)
    onset_s = crossing(before, ONSET)
    release_s = crossing(high[-1], TOP) if high[-1] + 1 < len(shares) else times_s[-1]
    moments_s = [max(times_s[0], onset_s - REST_S), onset_s, crossing(high[0] - 1, TOP), release_s]
    if after < len(shares):
        back_s = crossing(after - 1, ONSET)
        moments_s += [back_s, min(times_s[-1], back_s + REST_S)]
    apart_s = 1e-3 * np.arange(len(moments_s))  # a warp needs them to rise strictly
    return np.asarray(np.maximum.accumulate(moments_s - apart_s) + apart_s)


def _along_their_heading(vectors: Floats, at_top: Floats, action: Action) -> Floats:
    """Each side's movement in the direction they share, so a side that is only dragged along scores 0."""
    headings = np.where((at_top @ action.heading)[..., None] > 0, at_top, 0).sum(0)
    weights = headings / max(np.linalg.norm(headings, axis=1).sum(), 1e-9)  # points that move more count more
    return np.asarray(np.einsum("tspd,pd->ts", vectors, weights).clip(0))


def _lid_travel(times_s: Floats, sides: Floats, moments_s: Floats) -> Floats:
    """Each lid's mean movement while closing and opening.

    A lid stops when the eye is shut, which would let a weak one catch up at the peak.
    """
    ways_s = np.concatenate(
        [np.linspace(*pair) for pair in zip(moments_s[1::2], moments_s[2::2], strict=False)]
    )
    return np.array([np.interp(ways_s, times_s, side).mean() for side in sides.T])


def _curves(times_s: Floats, sides: Floats, moments_s: Floats) -> Curves:
    warped_s, slopes_s = warp(LANDMARKS[: len(moments_s)], moments_s)
    left, right = (np.interp(warped_s, times_s, side) for side in sides.T)
    symmetry = np.minimum(left, right) / np.maximum(left, right).clip(1e-9)
    return Curves(
        symmetry=_plain(np.where(MOVING, symmetry, np.nan)),
        intensity=_plain((left + right) / 2),
        speed=_plain((TOP - ONSET) / LANDMARKS[1] / slopes_s),
        left=_plain(left),
        right=_plain(right),
        time_s=_plain(warped_s - warped_s[0]),
    )


def _plain(curve: Floats) -> Curve:
    return [None if np.isnan(value) else value for value in curve.round(DECIMALS).tolist()]


def columns_of(measurements: Mapping[Expression, Measurement]) -> dict[str, Any]:
    """A check-up's measurements as the columns of its row, with the upper and lower face apart."""
    columns: dict[str, Any] = {
        "takes": {expression: asdict(found) for expression, found in measurements.items()},
        "measured": sum(not found.not_measured for found in measurements.values()),
    }
    for region, expressions in RELIABLE_EXPRESSIONS.items():
        found = [measurements[each] for each in expressions if each in measurements]
        # Signed, so that errors to the left and to the right cancel instead of adding up to a weakness.
        deficits = [
            (1 - each.symmetry) * (1 if each.lesser_side is Side.LEFT else -1)
            for each in found
            if each.symmetry is not None
        ]
        if deficits:
            symmetry, side = (
                round(1 - abs(mean(deficits)), 3),
                Side.LEFT if mean(deficits) > 0 else Side.RIGHT,
            )
            columns[f"{region}_symmetry"] = symmetry
            columns[f"{region}_weak_side"] = side if symmetry < EVEN_FROM else None
    return columns
