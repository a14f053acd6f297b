"""Computes the symmetry of one movement with its uncertainty, and its intensity and speed."""

from dataclasses import dataclass
from math import hypot, inf

import numpy as np

from edge_coach.body import Floats
from edge_coach.face.measurement import Curve, Curves, Flaw, Measurement
from edge_coach.face.patches import median, middle_patch
from edge_coach.face.points import Action, Part
from edge_coach.face.registration import GRID, LANDMARKS, warp
from edge_coach.face.verdicts import Balance
from edge_coach.terms import Side

REST_S = 0.5  # before and after the movement
HOLD_S = 0.3  # longer than a blink
ONSET = 0.2  # as a share of the movement
TOP = 0.9
SETTLED_S = 0.1  # so long before its onset, a movement has not begun
MOVING = np.isclose(GRID, GRID.clip(LANDMARKS[1], LANDMARKS[4]))  # from onset to back
DECIMALS = 4

# What a turned head leaves behind once it has been undone, for each radian.
TURN_ERROR_SPANS = 0.06  # turned since rest: the face's depth is only estimated
ASKEW_ERROR = 0.6  # turned from the camera, as a share of the movement: part of it goes back along the head

# A second opinion evens out a lopsided face. It is Face Mesh's of a smile, and the irises' of the lids.
SECOND_ERROR = 0.07  # of its symmetry
SECOND_SHARES = {Part.CORNERS: 0.55, Part.LIDS: 0.4}  # it sees at least so much of an unevenness
# As a multiple of the take's own doubt. The mesh can miss a weak side, so it must not overrule a clear take.
MAX_SECOND_DOUBT = {Part.CORNERS: 2, Part.LIDS: inf}
MIN_SECOND_MOVEMENT = 0.25  # as a share; with less, what moved was a shadow or a hand


@dataclass(frozen=True, eq=False)
class Paths:
    """How one part of the face moved in a take. Moves are outward and up, in eye spans."""

    times_s: Floats
    moves: Floats  # by time, side and patch
    turns_rad: Floats  # by time: the head's nod, and its turn from square on
    second_opinion: Floats | None = None  # by side: the move at its fullest, found in another way


def measure(paths: Paths, action: Action) -> Measurement:
    times_s = paths.times_s
    resting = _just_before_onset(times_s, _effort(paths.moves, action))
    moves = paths.moves - median(paths.moves[resting])
    turned_spans = TURN_ERROR_SPANS * np.hypot(*(paths.turns_rad - paths.turns_rad[resting].mean(0)).T)
    effort = _effort(moves, action)
    top, level = _highest_hold(times_s, effort)
    second = paths.second_opinion
    if (
        level < hypot(action.min_spans, 2 * turned_spans[top])
        or not (effort[:top] < ONSET * level).any()
        or (second is not None and _effort(second[:, None], action) < MIN_SECOND_MOVEMENT * level)
    ):
        return Measurement(Flaw.NO_MOVEMENT)
    moments_s = _moments_s(times_s, effort / level, top)
    held = (times_s >= moments_s[2]) & (times_s <= moments_s[3]) & (effort >= TOP * level)
    askew = ASKEW_ERROR * abs(paths.turns_rad[:, 1]) * (action.part is Part.CORNERS)
    head_errors = np.hypot(turned_spans / level, askew)
    held &= head_errors <= head_errors[held].min() + action.least_uncertainty  # where the head lay best

    heading = _shared_heading(median(moves[held].swapaxes(1, 2).reshape(-1, len(Side), 2)), action)
    patches = moves @ heading
    sides = median(patches, axis=2).clip(0)
    peak = median(sides[held])
    readings = _lid_travel(times_s, sides, moments_s) if action.part is Part.LIDS else sides[held]
    compared = median(readings)
    if not (peak.any() and compared.any()):  # its patches went opposite ways
        return Measurement(Flaw.NO_MOVEMENT)
    deficit = _deficit(compared)
    uncertainty = hypot(
        action.least_uncertainty,
        _scatter(median(patches[held]).T, peak),
        _scatter(readings, compared),
        head_errors[held].mean(),
    )
    if second is not None:
        beyond = _beyond(deficit, _deficit((second @ heading).clip(0)), SECOND_SHARES[action.part])
        uncertainty = hypot(uncertainty, min(beyond, MAX_SECOND_DOUBT[action.part] * uncertainty))
    left, right = peak.round(DECIMALS).tolist()
    return Measurement(
        region=action.region,
        **Balance(deficit, uncertainty, action.region).verdict(),
        intensity=round((left + right) / 2, DECIMALS),
        speed=round((TOP - ONSET) / float(moments_s[2] - moments_s[1]), 2),
        left=left,
        right=right,
        start_s=round(float(moments_s[0] - times_s[0]), 3),
        curves=_curves(times_s, sides, moments_s),
    )


def _effort(moves: Floats, action: Action) -> Floats:
    """How far the side that has moved most has gone the right way.

    Only a widening counts as outward. Both sides slide one way when a turn of the head is not quite undone.
    """
    along = middle_patch(moves) * action.heading
    return np.asarray(along[..., 0].sum(-1) / 2 + along[..., 1].max(-1))


def _just_before_onset(times_s: Floats, effort: Floats) -> slice:
    """The rest that the movement is measured from, when the head lay most as it does during it."""
    top, level = _highest_hold(times_s, effort)
    onset_s = times_s[np.flatnonzero(effort[:top] < ONSET * level).max(initial=0)]
    early, late = np.searchsorted(times_s, [onset_s - REST_S, onset_s - SETTLED_S])
    return slice(early, max(late, early + 1))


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


def _shared_heading(at_top: Floats, action: Action) -> Floats:
    """The direction that the sides share, along which a side that is only dragged scores 0."""
    heading = at_top[at_top @ action.heading > 0].sum(0)
    return np.asarray(heading / max(float(np.linalg.norm(heading)), 1e-9))


def _lid_travel(times_s: Floats, sides: Floats, moments_s: Floats) -> Floats:
    """Each lid's mean movement while closing, and while opening.

    A lid stops when the eye is shut, which would let a weak one catch up at the peak.
    """
    ways_s = [np.linspace(*pair) for pair in zip(moments_s[1::2], moments_s[2::2], strict=False)]
    return np.array([[np.interp(way_s, times_s, side).mean() for side in sides.T] for way_s in ways_s])


def _deficit(sides: Floats) -> float:
    left, right = sides.tolist()
    return float((right - left) / max(left, right, 1e-9))


def _scatter(readings: Floats, sides: Floats) -> float:
    """How far the symmetry would typically differ, had it been taken from one reading of the two sides."""
    misses = (readings[:, 0] * sides[1] - readings[:, 1] * sides[0]) / sides.max() ** 2
    return float(median(abs(misses)))


def _beyond(deficit: float, second: float, least_share: float) -> float:
    """How far a deficit lies from all that the second opinion's could stand for."""
    low, high = sorted((second, second / least_share))
    return max(low - SECOND_ERROR - deficit, deficit - high - SECOND_ERROR, 0)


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
