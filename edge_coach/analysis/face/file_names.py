"""Reads names such as `ann-smiling`, which say whose face it is and which exercise."""

import re

from edge_coach.terms import Expression


def exercise_in(stem: str) -> Expression | None:
    named = [each for each in Expression if without_exercise(stem, each) != stem]
    return max(named, key=len, default=None)  # closing_baring also ends with baring


def without_exercise(stem: str, exercise: Expression) -> str:
    return re.sub(rf"(?i)(^|[-_. ]){exercise.replace('_', '[-_ ]')}$", "", stem)
