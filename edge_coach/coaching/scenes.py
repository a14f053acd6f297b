"""What the coach wants shown. Words are keys of the phrasebook."""

from dataclasses import dataclass
from enum import Enum, auto

from edge_coach.assessment.rest import Rest
from edge_coach.assessment.results import Movement
from edge_coach.body import Image, Pose
from edge_coach.coaching.events import Event
from edge_coach.coaching.signals import Light
from edge_coach.coaching.states import State
from edge_coach.terms import Pattern, Side


@dataclass(frozen=True)
class Week:
    """Only what was done is marked. No day is ever shown as missed."""

    today: int
    active: frozenset[int]


@dataclass(frozen=True)
class Greeting:
    week: Week | None


@dataclass(frozen=True)
class Task:
    exercise: str
    sets: int
    repetitions: int
    done: bool


@dataclass(frozen=True)
class Agenda:
    tasks: tuple[Task, ...]
    offered: int | None = None


@dataclass(frozen=True)
class Options:
    """A row of choices, of which the scene's title is the one on offer."""

    phrases: tuple[str, ...]


@dataclass(frozen=True)
class Telephone:
    number: str


@dataclass(frozen=True)
class Note:
    text: str  # not a key: it is shown as it is


@dataclass(frozen=True)
class Demonstration:
    exercise: str
    side: Side
    time_s: float


@dataclass(frozen=True)
class Score:
    exercise: str
    count: int
    repetitions: int
    set_number: int
    sets: int


@dataclass(frozen=True, eq=False)
class Mirror:
    state: State
    side: Side
    score: Score
    pose: Pose | None
    rest: Rest | None  # once the exercise has begun
    movement: Movement
    has_target: bool
    fault: Pattern | None
    misplaced: bool = False


@dataclass(frozen=True)
class Countdown:
    left_s: int
    total_s: int


@dataclass(frozen=True, eq=False)
class LiveView:
    """A picture that a check-up draws for itself. It is shown afresh whenever it is another array."""

    image: Image
    countdown: Countdown | None = None


@dataclass(frozen=True)
class Achievement:
    repetitions: int
    week: Week | None


class Backdrop(Enum):
    PICTURE = auto()  # the title's own
    DARK = auto()


MovingPicture = Demonstration | Mirror | LiveView
Body = Backdrop | Greeting | Agenda | Options | Telephone | Note | MovingPicture | Countdown | Achievement


@dataclass(frozen=True)
class Scene:
    title: str
    body: Body = Backdrop.PICTURE
    detail: str | None = None
    go: str | None = "yes"  # what each button does now
    stop: str | None = "no"
    notice: str | None = None  # a phrase for the banner
    trying: bool = False


@dataclass(frozen=True)
class Step:
    scene: Scene
    speak: str | None  # a phrase to start now
    hush: bool  # first cut off the one that is playing
    events: tuple[Event, ...]
    camera_wanted: bool
    light: Light
    over: bool  # the patient wants a new visit
