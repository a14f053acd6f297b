"""Finds when someone stands on a plate: not before they step on, as they do, or after they step off."""

import numpy as np
from numpy.typing import NDArray

from edge_coach.balance.recording import resampled
from edge_coach.balance.research.plates.clock import GAP_S
from edge_coach.balance.research.plates.export import Plate
from edge_coach.body import Floats

Mask = NDArray[np.bool_]

MIN_PERSON_N = 100.0
MIN_STAY_S = 2.0  # anything shorter is a knock, or a foot that tries the plate
UNUSUAL = 5  # times what is usual for the recording itself
PARKED_S = 1.0
SURELY_PARKED_S = 5.0
WILD_STEP_CM = 2.0  # from one sample to the next
WILD_CM_S = 100.0

# Stepping on is judged against the standing that follows it, and stepping off against that before it.
NEARBY_S = 15.0
STEP_S = 0.1
CALM_S = 1.5  # without a sign of stepping
MARGIN_S = 0.3
STEPPING_CM_S = 3.0
STEPPING_CM = 3.0
STEPPING_LOAD_SHARE = 0.1
FIRST_FOOT_SPREADS = 3  # median deviations, towards that foot
ARRIVED_CM_S = 0.5  # well under the pace of a frail person who takes 5 s to share their weight
BLATANT = 2  # times those, which is a step even where the plate is never seen empty


def standing_load_n(load_n: Floats, rate_hz: float) -> float:
    """The usual load of whoever stood there, however long the plate was empty."""
    descending = np.sort(np.nan_to_num(load_n))[::-1]
    held_n = descending[min(round(MIN_STAY_S * rate_hz), len(descending) // 2)]
    return float(np.median(descending[descending >= held_n / 2]))


def is_pressed(plate: Plate, rate_hz: float, load_share: float) -> Mask:
    """Marks the samples whose centre is a person's. With no load to go by, its path tells."""
    pressed: Mask = np.isfinite(plate.centre_cm).all(axis=1) & ~_is_parked(plate.centre_cm, rate_hz)
    if plate.load_n is None:
        return pressed & ~_is_wild(np.where(pressed[:, None], plate.centre_cm, np.nan), rate_hz)
    return pressed & (plate.load_n > load_share * standing_load_n(plate.load_n, rate_hz))


def _is_parked(centre_cm: Floats, rate_hz: float) -> Mask:
    """Marks the one place, such as zero or its middle, that some plates give while they are empty.

    A person's centre gets to a place in ordinary steps, and does not stay exactly there.
    """
    starts = np.flatnonzero(np.append(True, np.diff(centre_cm, axis=0).any(axis=1)))
    if len(starts) == 1:
        return np.ones(len(centre_cm), bool)
    lengths, places = np.diff(starts, append=len(centre_cm)), centre_cm[starts] @ (1, 1j)
    steps_cm = np.nan_to_num(np.abs(np.diff(places)))
    jumps = steps_cm > UNUSUAL * np.percentile(steps_cm, 95)
    by_jump = np.append(jumps, False) | np.append(False, jumps)
    held = (lengths >= UNUSUAL * np.percentile(lengths, 95)) & (by_jump | (lengths >= PARKED_S * rate_hz))
    held |= lengths >= SURELY_PARKED_S * rate_hz
    return np.repeat(held | (by_jump & np.isin(places, [0, *places[held]])), lengths)


def _is_wild(centre_cm: Floats, rate_hz: float) -> Mask:
    """Marks the leaps of an empty plate that divides noise by noise, and the samples among them."""
    steps_cm = np.hypot(*np.diff(centre_cm, axis=0).T)
    if not (moves := steps_cm > 0).any():
        return np.zeros(len(centre_cm), bool)
    limit_cm = max(WILD_STEP_CM, WILD_CM_S / rate_hz, UNUSUAL**2 * np.percentile(steps_cm[moves], 5))
    leaps, rows = np.flatnonzero(steps_cm > limit_cm), np.arange(len(centre_cm))
    reach = max(round(STEP_S * rate_hz), 1)
    return np.searchsorted(leaps, rows + reach) > np.searchsorted(leaps, rows - reach)


def is_settled(
    times_s: Floats, path_cm: Floats, load_n: Floats | None, pressed: Mask, chosen_ends: tuple[bool, bool]
) -> Mask:
    """Takes the stepping on and off out of each stretch of pressed samples.

    Where the user chose an end and the plate is pressed there, that end stays.
    """
    rows, settled = np.flatnonzero(pressed), np.zeros(len(pressed), bool)
    table = np.column_stack([path_cm, np.ones(len(path_cm)) if load_n is None else load_n])
    stays = np.split(rows, np.flatnonzero(np.diff(times_s[rows]) > GAP_S) + 1) if len(rows) else []
    for stay in stays:
        stay_s = times_s[stay]
        if stay_s[-1] - stay_s[0] < MIN_STAY_S:
            continue
        seen_empty = stay[0] > 0, stay[-1] < len(pressed) - 1
        keep = np.ones(len(stay), bool)
        for way, was_empty, is_chosen in zip((1, -1), seen_empty, chosen_ends, strict=True):
            if was_empty or not is_chosen:
                inwards_s = np.abs(stay_s - stay_s[::way][0])
                keep &= inwards_s >= _stepping_s(inwards_s[::way], table[stay[::way]], was_empty)
        settled[stay[keep]] = True
    return settled


def _stepping_s(times_s: Floats, table: Floats, was_empty: bool) -> float:
    """How long the centre and load, in the columns of `table`, take to settle after time 0."""
    grid_s, nearby = np.arange(0, min(times_s[-1], NEARBY_S), STEP_S), times_s <= NEARBY_S
    points = resampled(times_s[nearby], table[nearby], grid_s, STEP_S)
    usual = np.median(points, axis=0)
    away_cm = np.hypot(*(points - usual)[:, :2].T)
    speeds_cm_s = np.hypot(*np.gradient(points[:, :2], STEP_S, axis=0).T)
    displaced = np.maximum(
        away_cm / max(STEPPING_CM, UNUSUAL * np.median(away_cm)),
        np.abs(points[:, 2] / usual[2] - 1) / STEPPING_LOAD_SHARE,
    )
    stepping = (displaced > 1) | (speeds_cm_s > max(STEPPING_CM_S, UNUSUAL * np.median(speeds_cm_s)))
    if not (was_empty or (displaced[0] > 1 and away_cm[0] > BLATANT * STEPPING_CM) or displaced[0] > BLATANT):
        return 0
    stepping |= _is_on_first_foot(points[:, :2] - usual[:2])
    moments_s = np.append(-MARGIN_S, grid_s[stepping])
    return float(moments_s[np.argmax(np.diff(moments_s, append=np.inf) > CALM_S)] + MARGIN_S)


def _is_on_first_foot(offsets_cm: Floats) -> Mask:
    """Marks the way from a distant first place to the usual one, which wide sway would otherwise hide.

    Past halfway, it ends where the centre stops coming: a lean that stays is part of standing.
    """
    first_cm = np.hypot(*offsets_cm[0])
    towards_cm = offsets_cm @ offsets_cm[0] / max(first_cm, STEPPING_CM)
    spread_cm = np.median(np.abs(towards_cm))
    is_distant = first_cm > max(STEPPING_CM, FIRST_FOOT_SPREADS * spread_cm)
    is_coming = (towards_cm > first_cm / 2) | (-np.gradient(towards_cm, STEP_S) > ARRIVED_CM_S)
    return np.logical_and.accumulate(is_distant & is_coming & (towards_cm > spread_cm))
