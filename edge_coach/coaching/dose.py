"""How much the coach asks for: what is left of today's dose, and how that dose grows from day to day."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from statistics import fmean

from edge_coach.coaching.dialogue import Dialogue
from edge_coach.coaching.events import Answer, DoseChange
from edge_coach.coaching.history import Done, DoseStep, Slot
from edge_coach.coaching.scenes import Task
from edge_coach.plan.model import Dose, Plan

TRYING_REPETITIONS = 5
PAIN_FREE_DAYS = 3  # of exercise, before the dose may grow again
ABSENCE_DAYS = 7
STEPS_BACK = 2  # after strong pain or an absence; mild pain takes one
COMPARED_DAYS = 3
MAX_COMPENSATION_RISE = 0.1  # in the share of repetitions, over the mean of those days
MAX_COMPENSATED_SHARE = 0.5
NO_EXTRA_ROUNDS = (DoseChange.TIRED, DoseChange.COMPENSATING, DoseChange.ABSENCE)


@dataclass(frozen=True)
class DayOutcome:
    """How a day with some exercise or pain went."""

    step: int | None  # of its dose; None if it had no exercise under the present prescriptions
    finished: bool  # every exercise, at the whole dose
    pain: bool
    strong_pain: bool
    tired: bool
    compensated_share: float | None


def task_of(dialogue: Dialogue, slot: Slot) -> Task:
    """Gives what is left of an exercise. With pain or little energy, that is one set and half at most."""
    prescription = dialogue.plan.exercises[slot.exercise_index]
    dose = prescription.dose(dialogue.dose.step)
    if slot.extra_round:
        dose = Dose(1, dose.repetitions)
    if dialogue.shorter or dialogue.gentle:
        dose = Dose(1, min(prescription.ceiling.repetitions, ceil(dose.total / 2)))
    if dialogue.trying:
        dose = Dose(1, min(dose.repetitions, TRYING_REPETITIONS))
    done = dialogue.done.get(slot, Done())
    left = dose.total - done.repetitions
    if done.finished or left <= 0:
        return Task(prescription.name, *dose, done=True)
    sets = ceil(left / dose.repetitions)
    return Task(prescription.name, sets, left // sets, done=False)


def tasks(dialogue: Dialogue, extra_round: int) -> tuple[Task, ...]:
    return tuple(task_of(dialogue, Slot(extra_round, index)) for index in range(len(dialogue.plan.exercises)))


def next_round(dialogue: Dialogue) -> int | None:
    """Gives today's first round with something left. Extra rounds are for a patient who is and was well."""
    held_back = dialogue.history.recovering or dialogue.dose.change in NO_EXTRA_ROUNDS
    well = dialogue.feels_well and not (dialogue.gentle or dialogue.shorter or held_back)
    rounds = range(1 + (dialogue.plan.extra_rounds if well and not dialogue.trying else 0))
    return next((each for each in rounds if not all(task.done for task in tasks(dialogue, each))), None)


def withhold_growth(dialogue: Dialogue) -> None:
    """Takes back a step that nobody has yet exercised at, if the patient turns out to be sore or tired."""
    tired = Answer.TIRED in dialogue.answers.values()
    if dialogue.dose.change is DoseChange.GROWN and not dialogue.done and (dialogue.gentle or tired):
        dialogue.dose = DoseStep(
            dialogue.dose.step - 1, DoseChange.PAIN if dialogue.gentle else DoseChange.TIRED
        )


def todays_step(plan: Plan, days: Sequence[DayOutcome], days_away: int | None) -> DoseStep:
    """Decides a new day's dose from the days before it, the latest first."""
    step = next((day.step for day in days if day.step is not None), None)
    if step is None or all(each.ceiling == each.dose(0) for each in plan.exercises):
        return DoseStep()
    last = days[0]
    if any(day.pain for day in days[:PAIN_FREE_DAYS]):
        back = STEPS_BACK if last.strong_pain else int(last.pain)
        return DoseStep(max(step - back, 0), DoseChange.PAIN)
    if days_away is not None and days_away >= ABSENCE_DAYS:
        return DoseStep(max(step - STEPS_BACK, 0), DoseChange.ABSENCE)
    obstacles = {
        DoseChange.TIRED: last.tired,
        DoseChange.UNFINISHED: not last.finished,
        DoseChange.COMPENSATING: _compensates_more(last, days[1 : 1 + COMPARED_DAYS]),
        DoseChange.CEILING: all(each.dose(step) == each.ceiling for each in plan.exercises),
    }
    obstacle = next((change for change, holds in obstacles.items() if holds), None)
    return DoseStep(step, obstacle) if obstacle else DoseStep(step + 1, DoseChange.GROWN)


def _compensates_more(last: DayOutcome, before: Sequence[DayOutcome]) -> bool:
    """Whether compensation is high or rising. A day that could not be judged is not known to be fine."""
    shares = [day.compensated_share for day in before if day.compensated_share is not None]
    limit = (
        min(fmean(shares) + MAX_COMPENSATION_RISE, MAX_COMPENSATED_SHARE) if shares else MAX_COMPENSATED_SHARE
    )
    return last.compensated_share is None or last.compensated_share > limit
