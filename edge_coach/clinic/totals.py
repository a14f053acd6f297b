"""What the page needs of a session's repetitions besides their summary, so that it need not open them."""

from collections import Counter
from collections.abc import Sequence
from math import floor

from edge_coach.records.nested import Document
from edge_coach.records.rows import RepetitionRow
from edge_coach.records.verdicts import MAX_FIGURE

MEASURES = ("range_deg", "smoothness", "score")


def totals_of(repetitions: Sequence[RepetitionRow], corrections: int) -> Document:
    """Gives sums and counts, which the page can add up over any period."""
    elbows_deg = [each.elbow_deg for each in repetitions if each.elbow_deg is not None]
    return {
        "moving_s": round(sum(each.end_s - each.start_s for each in repetitions), 3),
        "unjudged_s": round(
            sum((each.end_s - each.start_s) * (1 - (each.judged_share or 0)) for each in repetitions), 3
        ),
        "measured": {name: sum(getattr(each, name) is not None for each in repetitions) for name in MEASURES},
        "rest_changes": Counter(each.rest_change for each in repetitions if each.rest_change),
        "elbow_degs": Counter(floor(each + 0.5) for each in elbows_deg if abs(each) < MAX_FIGURE),
        "models": len({each.model for each in repetitions}),
        "corrections": corrections,
    }
