"""What the patient is shown and told of their progress. No total or best ever shrinks."""

from collections.abc import Sequence

from edge_coach.assessment.results import Repetition
from edge_coach.assessment.workspace import REACH_TEST_ERROR, ReachResult
from edge_coach.coaching.challenge import won
from edge_coach.coaching.dialogue import Dialogue
from edge_coach.coaching.scenes import Progress, Week


def week(dialogue: Dialogue) -> Week | None:
    today = dialogue.history.weekday
    if today is None or dialogue.trying:
        return None
    return Week(today, dialogue.history.active_weekdays | ({today} if dialogue.exercised_today else set()))


def progress(dialogue: Dialogue) -> Progress | None:
    if dialogue.trying:
        return None
    earlier, today = dialogue.history.earlier, dialogue.tally.total
    return Progress(
        days=earlier.days + dialogue.exercised_today,
        movements=earlier.movements + today,
        best_day=max(earlier.best_day, today),
        best_reach=max((test.reach for test in reach_tests(dialogue)), default=None),
        goal=dialogue.plan.goal,
        message=dialogue.plan.message,
    )


def news(dialogue: Dialogue) -> str | None:
    """Gives the phrase for the best thing that this visit has shown, if there is one."""
    history = dialogue.history
    if dialogue.reach_result and reaches_further(reach_tests(dialogue)):
        return "further_than_before"
    record = history.regular and dialogue.tally.total > max(history.earlier.best_day, history.movements_today)
    return "best_day" if record and not dialogue.trying else None


def reaches_further(tests: Sequence[ReachResult]) -> bool:
    """Whether the last reach test beats, by more than its error, the last one that did so, or else the first.

    Slow gains add up in this way, where from week to week each would be lost in the error.
    """
    mark = tests[0]
    for test in tests[1:]:
        if test.reach - mark.reach > REACH_TEST_ERROR:
            mark = test
    return len(tests) > 1 and mark is tests[-1]


def set_remarks(repetitions: Sequence[Repetition]) -> list[str]:
    """Lists the phrases that are true of a whole set, the most telling first."""
    reached = sum(map(won, repetitions))
    remarks = {
        "all_reached": reached == len(repetitions),
        "all_steady": all(each.score is not None and not each.compensations for each in repetitions),
        "most_reached": len(repetitions) / 2 < reached < len(repetitions),
        "set_done": True,
    }
    return [phrase for phrase, is_true in remarks.items() if is_true]


def reach_tests(dialogue: Dialogue) -> list[ReachResult]:
    tests = [*dialogue.history.reach_tests, *filter(None, [dialogue.reach_result])]
    return [test for test in tests if test.side is (dialogue.plan.side or dialogue.side)]
