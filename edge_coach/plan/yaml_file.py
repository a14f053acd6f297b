"""Reads a YAML file that a person typed into a pydantic model, and names any mistake by its line."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar, get_args

import webencodings
import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from edge_coach.errors import CoachError

MAX_BYTES = 64_000
MAX_NESTING = 8
MAX_VALUES = 1_000  # the fullest plan has about 150
BLANKS = {"", "~", "null"}
SECONDARY_ERRORS = {
    "missing",
    "too_short",
}  # often only the result of another mistake, which is the better clue

Schema = TypeVar("Schema", bound=BaseModel)
Place = tuple[str | int, ...]


class Section(BaseModel):
    """A group of settings, in which a misspelt name is a mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def as_word(typed: Any) -> Any:
    """Normalises a name: `Side raise` and `side-raise` are both `side_raise`."""
    return re.sub(r"[\s_-]+", "_", typed.strip().lower()) if isinstance(typed, str) else typed


def as_number(typed: Any) -> Any:
    """Turns a decimal comma into a point, but not in `1,000`, which could be either."""
    return re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", typed.strip()) if isinstance(typed, str) else typed


WORD = BeforeValidator(as_word)
NUMBER = BeforeValidator(as_number)


def read_yaml(path: Path, model: type[Schema]) -> Schema:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CoachError(path, f"it cannot be read ({error.strerror})", "Check the file's name") from error
    return parse_yaml(content, model, str(path))


def parse_yaml(content: bytes, model: type[Schema], name: str) -> Schema:
    """Validates YAML as `model`.

    Every value reaches the model as text, so `no` stays a word and `000` a phone number.
    """
    if len(content) > MAX_BYTES:
        raise CoachError(name, f"it is over {MAX_BYTES // 1000} kB", "Check that this is the right file")
    document = _Document(name)
    settings = document.read(_tidied(content))
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        mistake = min(
            error.errors(), key=lambda each: (each["type"] in SECONDARY_ERRORS, document.line(each["loc"]))
        )
        raise document.mistake(document.line(mistake["loc"]), *_explain(mistake, model)) from error


def _tidied(content: bytes) -> str:
    """Decodes a file, and repairs what YAML refuses: tabs, pasted spaces, a colon with no space after it."""
    text = unicodedata.normalize("NFKC", webencodings.decode(content, "utf-8")[0])
    return re.sub(r"(?m)^( *\w+):(?=\S)", r"\1: ", text.expandtabs(2))


class _Document:
    """Builds plain values from the parser's events, and remembers the line of each."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lines: dict[Place, int] = {(): 1}

    def read(self, text: str) -> Any:
        self._events = yaml.parse(text, yaml.BaseLoader)
        try:
            starts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
            documents = [(start, value) for start in starts if (value := self._value(start, ())) is not None]
        except yaml.MarkedYAMLError as error:
            raise self._bad_syntax(error) from error
        except yaml.YAMLError as error:
            raise CoachError(self._name, "it is not plain text", "Save it as UTF-8 text") from error
        if not documents:
            raise CoachError(self._name, "it holds no settings", "Write one `name: value` on each line")
        if len(documents) > 1:
            raise self.mistake(_line(documents[1][0]), "a second document begins", "Remove the `---` above")
        return documents[0][1]

    def line(self, place: Place) -> int:
        return self._lines.get(place) or self.line(place[:-1])

    def mistake(self, line: int, cause: str, remedy: str) -> CoachError:
        return CoachError(f"{self._name}, line {line}", cause, remedy)

    def _value(self, event: yaml.Event, place: Place) -> Any:
        self._lines.setdefault(place, _line(event))
        if len(place) > MAX_NESTING:
            raise self.mistake(_line(event), "the settings are nested too deeply", "Check the indentation")
        if len(self._lines) - 1 > MAX_VALUES:
            cause = f"there are over {MAX_VALUES:,} values"
            raise self.mistake(_line(event), cause, "Check that this is the right file")
        if isinstance(event, yaml.ScalarEvent):
            return None if event.value.strip().lower() in BLANKS else event.value.strip()
        if isinstance(event, yaml.SequenceStartEvent):
            return [self._value(item, (*place, index)) for index, item in enumerate(self._children())]
        if isinstance(event, yaml.MappingStartEvent):
            return self._mapping(place)
        raise self.mistake(_line(event), "a `*` reference is not allowed", "Write the value out in full")

    def _mapping(self, place: Place) -> dict[str, Any]:
        settings: dict[str, Any] = {}
        for event in self._children():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.mistake(_line(event), "a setting has no name", "Write it as `name: value`")
            if (key := as_word(event.value)) in settings:
                raise self.mistake(_line(event), f"{_quoted(key)} is given twice", "Keep one of them")
            self._lines[*place, key] = _line(event)
            settings[key] = self._value(next(self._events), (*place, key))
        # A blank setting is left at its default; but the 5 of `{cm: 2,5}` is no setting.
        return {key: value for key, value in settings.items() if value is not None or not key.isidentifier()}

    def _children(self) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _bad_syntax(self, error: yaml.MarkedYAMLError) -> CoachError:
        # What was left unfinished (a quote, a bracket, a name with no colon) began before it was noticed.
        unfinished = error.context and "block" not in error.context
        mark = (error.context_mark if unfinished else None) or error.problem_mark
        line = mark.line + 1 if mark else 1
        remedy = "Write `name: value` with a space after the colon, and line it up with its neighbours"
        return self.mistake(line, f"the layout is broken ({error.problem})", remedy)


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 1


def _quoted(typed: object) -> str:
    return repr(str(typed)[:40])


def _explain(mistake: ErrorDetails, model: type[BaseModel]) -> tuple[str, str]:
    """Returns a mistake's cause and remedy."""
    names = [part for part in mistake["loc"] if isinstance(part, str)]
    name = names[-1] if names else "the file"
    if mistake["type"] == "missing":
        return f"{name} is missing", f"Add a line `{name}: ...`"
    if mistake["type"] == "extra_forbidden":
        known = _settings_within(model, names[:-1])
        guesses = get_close_matches(name, known, n=1)
        remedy = f"Write {guesses[0]}" if guesses else f"Use one of {', '.join(known)}"
        return f"there is no setting {_quoted(name)} here", remedy
    typed = mistake["input"]
    cause = f"{name} cannot be {_quoted(typed)}" if isinstance(typed, str) else f"{name} has the wrong form"
    return cause, remedy_for(mistake)


def remedy_for(mistake: ErrorDetails) -> str:
    remedies = {
        "enum": "Choose {expected}",
        "literal_error": "Choose {expected}",
        "greater_than_equal": "Use {ge:g} or more",
        "less_than_equal": "Use {le:g} or less",
        "int_parsing": "Write a whole number, with no unit",
        "float_parsing": "Write a number such as 2.5, with no unit",
        "finite_number": "Write a number such as 2.5",
        "bool_parsing": "Write yes or no",
        "model_type": "Write its settings as `name: value`, one on each line",
        "tuple_type": "Write a list, with `- ` before each item",
        "too_short": "List at least {min_length}",
        "too_long": "List at most {max_length}",
        "value_error": "{error}",
    }
    remedy = remedies.get(mistake["type"])
    return remedy.format(**mistake.get("ctx", {})) if remedy else mistake["msg"]


def _settings_within(model: type[BaseModel], names: list[str]) -> list[str]:
    for name in names:
        annotation: Any = model.model_fields[name].annotation
        kinds = (annotation, *get_args(annotation))
        model = next((kind for kind in kinds if hasattr(kind, "model_fields")), model)
    return list(model.model_fields)
