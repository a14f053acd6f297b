"""Decides what a repetition showed, and sums up a session. Every table, page and message uses these answers.

A verdict is True (present), False (absent) or None (unknown).
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import floor
from statistics import fmean, median

from edge_coach.assessment.results import Repetition
from edge_coach.records.rows import RepetitionRow
from edge_coach.terms import Pattern, RestChange

AnyRepetition = Repetition | RepetitionRow

STEPS_PER_UNIT = 1e6  # averages are rounded, so that they do not depend on the order of adding
MAX_FIGURE = 1e9  # only a garbled value is larger, and averaging it could overflow

# The peaks that must have been measured before a pattern can be called absent.
QUANTITIES = {
    Pattern.TRUNK_FORWARD: ("forward_deg",),
    Pattern.TRUNK_ROTATION: ("rotation_deg",),
    Pattern.SHOULDER_ELEVATION: ("elevation_cm",),
    Pattern.OTHER: ("tilt_deg", "backward_deg"),
}
ALL_QUANTITIES = tuple(name for names in QUANTITIES.values() for name in names)


def is_judged(repetition: AnyRepetition) -> bool:
    """Whether posture was judged for enough of it. Only then does it have a score."""
    return repetition.score is not None


def verdict(seen: bool, judged: bool) -> bool | None:
    """What was seen is present. What was not is absent only from a judged repetition."""
    if seen:
        return True
    return False if judged else None


def is_compensated(repetition: AnyRepetition) -> bool | None:
    """The verdict on compensation of any pattern."""
    return verdict(bool(repetition.compensations), is_judged(repetition))


def shows(repetition: AnyRepetition, pattern: Pattern) -> bool | None:
    """The verdict on one pattern. A view may show a lean but not a turn."""
    return verdicts_of(repetition)[pattern]


def verdicts_of(repetition: AnyRepetition) -> Mapping[str, bool | None]:
    """All of them by name: `judged`, `compensated` and each pattern."""
    peaks = repetition.peaks
    unmeasured = [name for name in ALL_QUANTITIES if peaks.get(name) is None]
    return _verdicts(repetition.compensations, is_judged(repetition), *unmeasured)


@cache  # a year's repetitions fall into a few dozen cases
def _verdicts(seen: tuple[Pattern, ...], judged: bool, *unmeasured: str) -> Mapping[str, bool | None]:
    verdicts = {"judged": judged, "compensated": verdict(bool(seen), judged)}
    for pattern, quantities in QUANTITIES.items():
        verdicts[pattern.value] = verdict(pattern in seen, judged and set(quantities).isdisjoint(unmeasured))
    return verdicts


def compensation_names(repetition: AnyRepetition) -> tuple[str, ...]:
    """The patterns seen, or `none`. Empty if that is unknown."""
    return ("none",) if is_compensated(repetition) is False else repetition.compensations


@dataclass(frozen=True)
class Tally:
    judged: int  # repetitions with a verdict
    flagged: int | None  # those in which it was present; None if none has a verdict


@dataclass(frozen=True)
class SessionSummary:
    """A session's figures, each from the repetitions in which it is known."""

    done: int
    reached: int
    compensated: Tally
    patterns: dict[Pattern, Tally]
    helped: Tally  # by the other hand
    different_movement: Tally
    rest_changes: list[RestChange]  # each kind that was seen
    elbow_deg: float | None  # the median
    score: float | None  # the mean: most scores are 100, so a median would hide the rest
    judged_share: float | None  # the mean
    reach: float | None  # this and the rest are medians
    range_deg: float | None
    smoothness: float | None


def summarise(repetitions: Sequence[AnyRepetition]) -> SessionSummary:
    verdicts = list(map(verdicts_of, repetitions))
    return SessionSummary(
        done=len(repetitions),
        reached=sum(each.reached for each in repetitions),
        compensated=_tally([each["compensated"] for each in verdicts]),
        patterns={pattern: _tally([each[pattern] for each in verdicts]) for pattern in QUANTITIES},
        helped=_tally([each.helped for each in repetitions]),
        different_movement=_tally([each.different_movement for each in repetitions]),
        rest_changes=sorted({each.rest_change for each in repetitions if each.rest_change}),
        elbow_deg=_average(median, (each.elbow_deg for each in repetitions)),
        score=_average(fmean, (each.score for each in repetitions)),
        judged_share=_average(fmean, (each.judged_share for each in repetitions)),
        reach=_average(median, (each.reach for each in repetitions)),
        range_deg=_average(median, (each.range_deg for each in repetitions)),
        smoothness=_average(median, (each.smoothness for each in repetitions)),
    )


def _tally(verdicts: list[bool | None]) -> Tally:
    judged = len(verdicts) - verdicts.count(None)
    return Tally(judged, verdicts.count(True) if judged else None)


def _average(average: Callable[[list[float]], float], values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None and abs(value) < MAX_FIGURE]
    return floor(average(known) * STEPS_PER_UNIT + 0.5) / STEPS_PER_UNIT if known else None
