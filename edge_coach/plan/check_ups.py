"""What a plan says of each check-up."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field, model_validator

from edge_coach.plan.yaml_file import WORD, Section


class CheckUpPlan(Section):
    enabled: bool
    every_days: Annotated[int, Field(ge=1, le=365)] = 7

    @model_validator(mode="before")
    @classmethod
    def _yes_or_no_alone(cls, typed: Any) -> Any:
        return {"enabled": typed} if isinstance(typed, str | bool) else typed


class ReachTestPlan(CheckUpPlan):
    """The patient reaches along five lines, in about a minute. It follows recovery, and fits the games."""


class Condition(StrEnum):
    """What the patient does in the middle phase of the balance check-up."""

    EYES_CLOSED = "eyes_closed"
    HEAD_TURNS = "head_turns"
    COUNTING = "counting"  # backwards and aloud
    NO_CHANGE = "no_change"


class BalancePlan(CheckUpPlan):
    """The patient steps onto a Wii Balance Board, 5 cm high, and stands for 70 s. They could fall.

    Offer it only to someone whom you have seen do this safely, and who has a helper and a firm support.
    """

    condition: Annotated[Condition, WORD] = Condition.EYES_CLOSED
    show_sway: bool = True  # while recording; people who see their sway may steer it


class FacePlan(CheckUpPlan):
    """The patient sits within a metre of the camera. It follows a weakness, and cannot detect a stroke."""

    short: bool = False  # brows, eyes and smile, in place of all nine exercises
