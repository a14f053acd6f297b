"""The kinds of value in a plan, each taken the way people type it."""

import re
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from edge_coach.exercises import prescribable_names
from edge_coach.plan.yaml_file import WORD, as_word
from edge_coach.speech.phrases import languages


class Day(StrEnum):
    MONDAY = "monday"
    TUESDAY = "tuesday"
    WEDNESDAY = "wednesday"
    THURSDAY = "thursday"
    FRIDAY = "friday"
    SATURDAY = "saturday"
    SUNDAY = "sunday"


WEEK = tuple(Day)
RUNS_OF_DAYS = {"daily": WEEK, "every_day": WEEK, "weekdays": WEEK[:5], "weekends": WEEK[5:]}
MAX_DAYS_CHARS = 200


def _day(typed: Any) -> Any:
    word = as_word(str(typed).rstrip("."))
    return next((day for day in WEEK if len(word) > 1 and day.startswith(word)), typed)


def _days(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    if len(typed) > MAX_DAYS_CHARS:
        raise ValueError(f"Use up to {MAX_DAYS_CHARS} characters, such as mon-fri")
    spans = re.sub(r"\s*(-|\N{EN DASH}|\bto\b)\s*", "-", typed.lower())
    parts = [part for part in re.findall(r"[^,;\s]+", spans) if part != "and"]
    return RUNS_OF_DAYS.get(as_word(typed)) or [day for part in parts for day in _span(part)]


def _span(typed: str) -> tuple[Any, ...]:
    """Returns the days of a range. `fri-mon` runs over the weekend."""
    ends = [_day(end) for end in typed.split("-")]
    if len(ends) != 2 or not set(ends) <= set(WEEK):
        return (typed,)
    first, last = map(WEEK.index, ends)
    return (WEEK * 2)[first : first + (last - first) % len(WEEK) + 1]


def _one_of(choices: Callable[[], list[str]]) -> tuple[Any, ...]:
    """Returns a validator of choices, and the same for the JSON schema behind the therapist's form."""

    def check(word: str) -> str:
        if word not in choices():
            raise ValueError(f"Choose one of {', '.join(choices())}")
        return word

    return AfterValidator(check), Field(json_schema_extra=lambda schema: schema.update(enum=[*choices()]))


def _matching(pattern: str, remedy: str) -> tuple[Any, ...]:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(remedy)
        return text

    return AfterValidator(check), Field(description=remedy, json_schema_extra={"pattern": f"^{pattern}$"})


def one_line(most_characters: int) -> tuple[Any, ...]:
    """Returns the validators of a short text. Line breaks and runs of spaces become one space."""
    tidy = BeforeValidator(lambda typed: " ".join(typed.split()) if isinstance(typed, str) else typed)
    return tidy, *_matching(f".{{1,{most_characters}}}", f"Use up to {most_characters} characters")


PERCENT = BeforeValidator(lambda typed: typed.removesuffix("%").strip() if isinstance(typed, str) else typed)
NAMES = BeforeValidator(lambda typed: typed.split(",") if isinstance(typed, str) else typed)
Days = Annotated[tuple[Annotated[Day, BeforeValidator(_day)], ...], BeforeValidator(_days)]
ExerciseName = Annotated[str, WORD, *_one_of(prescribable_names)]
Language = Annotated[str, WORD, *_one_of(languages)]
PatientCode = Annotated[
    str, *_matching(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}", "Use up to 32 letters, digits or dashes")
]
Phone = Annotated[
    str, *_matching(r"(?=.*\d)\+?[0-9 ()./-]{2,22}", "Write only the number, such as 020 7946 0123")
]
