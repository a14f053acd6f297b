"""The states and transitions of the Virtual Coach paper (its Tables 1 and 2), which drive every set."""

from collections.abc import Iterator, Set
from enum import Enum, auto
from typing import NamedTuple


class State(Enum):
    OUT = "o"
    IN = "i"
    EXERCISE = "e"
    NORMAL = "n"
    TRUNK_ROTATION = "tr"
    SHOULDER_ELEVATION = "se"
    TRUNK_DISPLACEMENT = "td"
    TARGET = "tg"


class Trigger(Enum):
    STILL_OUT = auto()
    MOVED_OUT = auto()
    IN_PLACE = auto()
    AT_START = auto()  # the rest posture is known, and no repetition is half done
    STOPPED = auto()  # the hand is back, or has long been at rest
    TRIAL_OPEN = auto()  # the coach has finished speaking, or the hand is off already
    SLOW = auto()
    REACHED = auto()
    ROTATES = auto()
    SHRUGS = auto()
    LEANS = auto()


class Action(Enum):
    REPOSITION = auto()
    DIRECT = auto()
    SHOW_TARGET = auto()
    PROPOSE_REPETITION = auto()
    ASK_TO_REACH = auto()
    ENCOURAGE = auto()
    PRAISE = auto()
    CORRECT = auto()


class Transition(NamedTuple):
    number: int
    sources: frozenset[State]
    trigger: Trigger
    target: State | None  # None stays where it is
    action: Action


def _among(symbols: str) -> frozenset[State]:
    return frozenset(map(State, symbols.split()))


# The paper has no way out of `tg`. Here it is a source of 2, 4 and 9 to 11, since faults peak at the target.
# fmt: off
TRANSITIONS = (
    Transition( 1, _among("o"),               Trigger.STILL_OUT,  State("o"),  Action.REPOSITION),
    Transition( 2, _among("i n tr se td tg"), Trigger.MOVED_OUT,  State("o"),  Action.REPOSITION),
    Transition( 3, _among("o"),               Trigger.IN_PLACE,   State("i"),  Action.DIRECT),
    Transition( 4, _among("i tg"),            Trigger.AT_START,   State("e"),  Action.SHOW_TARGET),
    Transition( 5, _among("e n tr se td"),    Trigger.STOPPED,    State("e"),  Action.PROPOSE_REPETITION),
    Transition( 6, _among("e"),               Trigger.TRIAL_OPEN, State("n"),  Action.ASK_TO_REACH),
    Transition( 7, _among("n tr se td"),      Trigger.SLOW,       None,        Action.ENCOURAGE),
    Transition( 8, _among("n tr se td"),      Trigger.REACHED,    State("tg"), Action.PRAISE),
    Transition( 9, _among("n tr se td tg"),   Trigger.ROTATES,    State("tr"), Action.CORRECT),
    Transition(10, _among("n tr se td tg"),   Trigger.SHRUGS,     State("se"), Action.CORRECT),
    Transition(11, _among("n tr se td tg"),   Trigger.LEANS,      State("td"), Action.CORRECT),
)
# fmt: on


def follow(state: State, triggers: Set[Trigger]) -> Iterator[tuple[State, Action]]:
    """Yields the transitions of one pass down the table. A slow camera's frame may make several."""
    for row in TRANSITIONS:
        if state in row.sources and row.trigger in triggers:
            state = row.target or state
            yield state, row.action
