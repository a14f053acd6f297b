"""The exercises, one YAML file each."""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from math import hypot, inf
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from edge_coach.errors import CoachError
from edge_coach.terms import View

SETS = "sets"
FILM_S = 5.2  # each demonstration is one repetition, which is furthest out halfway through
GAMES = files(__name__) / "games"


class Offset(BaseModel):
    """A place or direction from the exercising shoulder, in arm lengths (shoulder to wrist)."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    outward: float
    up: float
    forward: float


class Bounds(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    min: float = -inf
    max: float = inf


class Exercise(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    activity: str = SETS  # what runs it in a visit
    view: View
    target: Offset  # where the wrist ends a full repetition
    elbow: Offset  # which way the elbow points there, for the demonstration
    any_direction: bool = False  # the hand may go anywhere around its resting place, as in a game
    on_table: bool = False  # the hand rests and slides on one
    two_handed: bool = False  # the other hand is meant to help
    picks_up: bool = False  # the hand may fetch an object first, and put it down after
    # What makes it this exercise: how the arm is held when the hand is furthest out, in a partial try too.
    at_top: dict[Literal["raise_deg", "elbow_deg", "outward", "up", "forward"], Bounds] = {}

    @property
    def views(self) -> list[View]:
        """Those that it can be done in.

        From any other than its own, a slide on a table runs towards the camera, and a game is out of sight.
        """
        return [self.view] if self.on_table or self.any_direction else list(View)

    @field_validator("target")
    @classmethod
    def _within_reach(cls, target: Offset) -> Offset:
        if hypot(target.outward, target.up, target.forward) > 1:
            raise ValueError("it is more than an arm's length away, so the patient would have to lean")
        return target


@cache
def exercise_names() -> list[str]:
    """Lists the exercises that are one movement, which `analyze` can judge and an avatar can show."""
    return _names_in(files(__name__))


def unaided_names() -> list[str]:
    """Lists the exercises in which the arm carries its own weight."""
    exercises = map(load_exercise, exercise_names())
    return [each.name for each in exercises if not (each.on_table or each.two_handed)]


@cache
def game_names() -> list[str]:
    return _names_in(GAMES)


def prescribable_names() -> list[str]:
    return [*exercise_names(), *game_names()]


def _names_in(folder: Traversable) -> list[str]:
    entries = (entry.name for entry in folder.iterdir())
    return sorted(name.removesuffix(".yaml") for name in entries if name.endswith(".yaml"))


@cache
def load_exercise(name: str) -> Exercise:
    if name in game_names():
        return parse_exercise(name, (GAMES / f"{name}.yaml").read_bytes())
    if name not in exercise_names():
        raise CoachError(name, "there is no such exercise", f"Choose one of {', '.join(exercise_names())}")
    return parse_exercise(name, files(__name__).joinpath(f"{name}.yaml").read_bytes())


def parse_exercise(name: str, content: bytes) -> Exercise:
    try:
        return Exercise(name=name, **yaml.safe_load(content))
    except ValidationError as error:
        mistake = error.errors()[0]
        cause = f"{'.'.join(map(str, mistake['loc']))}: {mistake['msg'].removeprefix('Value error, ')}"
    except (yaml.YAMLError, TypeError):
        cause = "it is not a list of settings in YAML"
    raise CoachError(f"{name}.yaml", cause, "Give it a view, a target and an elbow, as in cup.yaml")
