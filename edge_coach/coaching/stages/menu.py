"""Today's exercises, and which to begin with."""

from math import ceil

from edge_coach.coaching.dialogue import Dialogue, Stage
from edge_coach.coaching.scenes import Agenda, Scene, Task


def tasks(dialogue: Dialogue) -> tuple[Task, ...]:
    """Lists today's exercises. A shorter visit has one set of each, and at most half its repetitions."""
    finished = frozenset() if dialogue.trying else dialogue.history.finished_today
    return tuple(
        Task(each.name, 1, min(each.repetitions, ceil(each.sets * each.repetitions / 2)), index in finished)
        if dialogue.shorter
        else Task(each.name, each.sets, each.repetitions, index in finished)
        for index, each in enumerate(dialogue.plan.exercises)
    )


def agenda(dialogue: Dialogue, offered: int | None = None) -> Agenda:
    return Agenda(tasks(dialogue), offered)


def running_order(dialogue: Dialogue, first: int) -> list[int]:
    """Lists the chosen exercise, then the others still to do. A day's second round has them all."""
    today = tasks(dialogue)
    again = all(task.done for task in today)
    others = [*range(first + 1, len(today)), *range(first)]
    return [first, *(index for index in others if again or not today[index].done)]


def choose_exercise(dialogue: Dialogue) -> Stage[int | None]:
    today = tasks(dialogue)
    while True:
        for index in sorted(range(len(today)), key=lambda index: today[index].done):
            scene = Scene("start_with_this", agenda(dialogue, index), stop="another")
            if (yield from dialogue.ask(scene, dialogue.phrasebook.about(today[index].exercise, "name"))):
                return index
        if (yield from dialogue.ask(Scene("stop_for_today"))):
            return None
