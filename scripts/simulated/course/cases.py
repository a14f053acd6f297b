"""The four patients: how each one is on each day of a course, and the plan that they start on."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simulated.course.patient import Condition

COURSE_DAYS = 42
TIRED_SHARE = 0.04  # of days, on which a patient sits down tired
MILD_PAIN_SHARE = 0.15
STRONG_PAIN_EVERY_DAYS = 21


def _over_course(day: int, first: float, last: float) -> float:
    return first + (last - first) * min(day / (COURSE_DAYS - 1), 1)


def _condition(
    rng: np.random.Generator, reach: float, stamina: float, tired_share: float = TIRED_SHARE, **more
) -> Condition:
    return Condition(reach, stamina * rng.uniform(0.8, 1.2), rng.random() < tired_share, **more)


def improving(rng: np.random.Generator, days: int) -> list[Condition]:
    """Gains reach and stamina, and after the first weeks no longer sits down tired."""
    return [
        _condition(
            rng, _over_course(day, 0.4, 0.7), _over_course(day, 150, 520), _over_course(day, 0.1, -0.05)
        )
        for day in range(days)
    ]


def steady(rng: np.random.Generator, days: int) -> list[Condition]:
    return [_condition(rng, 0.55, 300) for _ in range(days)]


def severe(rng: np.random.Generator, days: int) -> list[Condition]:
    return [_condition(rng, 0.12, 120) for _ in range(days)]


def sore(rng: np.random.Generator, days: int) -> list[Condition]:
    """Has mild pain now and then, and strong pain once in three weeks. Half of it begins during the visit."""
    strong_day, conditions = rng.integers(4, STRONG_PAIN_EVERY_DAYS - 3), []
    for day in range(days):
        mild = rng.random() < MILD_PAIN_SHARE
        pain = "strong" if day % STRONG_PAIN_EVERY_DAYS == strong_day else "mild" if mild else "none"
        reach = _over_course(day, 0.5, 0.6)
        conditions.append(_condition(rng, reach, 300, pain=pain, pain_after=10 * int(rng.integers(2))))
    return conditions


class Case(NamedTuple):
    conditions: Callable[[np.random.Generator, int], list[Condition]]
    plan: str  # one of the starting plans


PATIENTS = {
    "improving": Case(improving, "moderate"),
    "steady": Case(steady, "moderate"),
    "severe": Case(severe, "severe"),
    "sore": Case(sore, "moderate"),
}
