"""What the coach can say in each language: the words, their picture, and how long they take."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

MAX_COUNT = 30
EMPHASIS = "*"  # around the key words of a phrase
LANGUAGES = files("edge_coach.speech") / "languages"
# Ten times as quick as the pure-Python parser, which the first screen would wait for.
FastLoader = yaml.CBaseLoader


class Pace(StrEnum):
    NORMAL = "normal"
    SLOW = "slow"


@dataclass(frozen=True)
class Phrasebook:
    """One language's words by key. Phrases are spoken and shown; labels are only shown."""

    phrases: Mapping[str, str]
    labels: Mapping[str, str]
    pictures: Mapping[str, list[str]]
    durations_s: Mapping[str, float]
    font: str | None  # a file beside the phrases, for an alphabet that the coach's own font lacks

    def text(self, key: str) -> str:
        return key if key.isdigit() else self.phrases.get(key) or self.labels[key]

    def about(self, exercise: str, topic: str) -> str:
        """The key of an exercise's own words on a topic, or of words that suit any exercise."""
        key = f"{exercise}_{topic}"
        return key if key in self.phrases else f"exercise_{topic}"


@cache
def languages() -> list[str]:
    names = (entry.name for entry in LANGUAGES.iterdir())
    return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def read_language(language: str) -> Any:
    return yaml.load((LANGUAGES / f"{language}.yaml").read_bytes(), FastLoader)


def read_pictures() -> dict[str, list[str]]:
    pictures = yaml.load((files("edge_coach.speech") / "pictures.yaml").read_bytes(), FastLoader)
    return {key: icons.split() for key, icons in pictures.items()}


def script_of(phrases: Mapping[str, str]) -> dict[str, str]:
    """All that the voice records. It reads numerals in its own language, for counts and phone numbers."""
    numerals = {str(number): f"{number}." for number in range(MAX_COUNT + 1)}
    return numerals | {key: text.replace(EMPHASIS, "") for key, text in phrases.items()}


@cache
def load_phrasebook(language: str = "en", pace: Pace = Pace.NORMAL) -> Phrasebook:
    words = read_language(language)
    rendered = json.loads((LANGUAGES / language / "rendered.json").read_bytes())
    durations_s = {key: entry[pace] for key, entry in rendered.items()}
    return Phrasebook(words["phrases"], words["labels"], read_pictures(), durations_s, words.get("font"))
