"""What the coach wants shown. Words are keys of the phrasebook."""

from dataclasses import dataclass
from enum import Enum, auto

from edge_coach.assessment.rest import Rest
from edge_coach.assessment.results import Point
from edge_coach.body import Image, Pose
from edge_coach.coaching.company import Follow
from edge_coach.coaching.events import Event, Site
from edge_coach.coaching.games.view import GameView
from edge_coach.coaching.sets.states import State
from edge_coach.coaching.signals import Light
from edge_coach.terms import Pattern, Side


@dataclass(frozen=True)
class Week:
    """The week's days with exercise. No day is ever shown as missed."""

    today: int
    active: frozenset[int]


@dataclass(frozen=True)
class Progress:
    """All that the patient has done so far, today included."""

    days: int
    movements: int
    best_day: int
    best_reach: float | None = None  # in a reach test, as a share of a healthy arm's
    goal: str | None = None  # these two are not keys: they are shown as they are
    message: str | None = None


@dataclass(frozen=True)
class Greeting:
    week: Week | None
    progress: Progress | None = None


@dataclass(frozen=True)
class BodyMap:
    """A figure, as in a mirror, with a mark where it hurts."""

    side: Side
    site: Site


@dataclass(frozen=True)
class Task:
    exercise: str
    sets: int
    repetitions: int
    done: bool


@dataclass(frozen=True)
class Agenda:
    tasks: tuple[Task, ...]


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


@dataclass(frozen=True)
class Target:
    place_px: Point
    reached: bool = False


@dataclass(frozen=True, eq=False)
class Mirror:
    """The camera's picture, with the marks that go on it."""

    state: State
    side: Side
    score: Score
    pose: Pose | None
    rest: Rest | None  # once the exercise has begun
    targets: tuple[Target, ...]
    fault: Pattern | None
    misplaced: bool = False
    choosing: bool = False  # the question is whether this is the patient
    game: GameView | None = None


@dataclass(frozen=True)
class Countdown:
    left_s: int
    total_s: int


@dataclass(frozen=True, eq=False)
class LiveView:
    """A picture that an activity draws for itself. It is shown afresh whenever it is another array."""

    image: Image
    countdown: Countdown | None = None


@dataclass(frozen=True)
class Achievement:
    repetitions: int  # today's
    week: Week | None
    progress: Progress | None = None
    minutes: int = 0  # of practice, which is shown if no movement was seen


class Backdrop(Enum):
    PICTURE = auto()  # the title's own
    ANSWERS = auto()  # each button's own, above it
    DARK = auto()


MovingPicture = Demonstration | Mirror | LiveView
Body = (
    Backdrop
    | Greeting
    | BodyMap
    | Agenda
    | Options
    | Telephone
    | Note
    | MovingPicture
    | Countdown
    | Achievement
)


class Urgency(Enum):
    NONE = auto()
    SERIOUS = auto()  # about pain or a warning sign, so notices wait
    EMERGENCY = auto()  # nothing may cover it, speak over it or time it out


@dataclass(frozen=True)
class Scene:
    title: str
    body: Body = Backdrop.PICTURE
    detail: str | None = None
    go: str | None = "yes"  # what each button does now
    stop: str | None = "no"
    notice: str | None = None  # a phrase for the banner
    trying: bool = False
    urgency: Urgency = Urgency.NONE


@dataclass(frozen=True)
class Step:
    """What the loop is to show, say and store now."""

    scene: Scene
    speak: str | None  # a phrase to start now
    hush: bool  # first cut off the one that is playing
    events: tuple[Event, ...]
    camera_wanted: bool
    light: Light
    over: bool  # the patient wants a new visit
    follow: Follow | None = None
    chime: int | None = None  # a note to strike now
