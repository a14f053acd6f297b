"""What a game wants shown on the mirror. Places are in the camera's pixels."""

from dataclasses import dataclass

from edge_coach.assessment.results import Point


@dataclass(frozen=True)
class Fruit:
    """Something to reach for and bring back."""

    place_px: Point
    picked: bool

    @property
    def end_px(self) -> Point:
        return self.place_px


@dataclass(frozen=True)
class Drift:
    """A strip to sweep clear, from the resting hand to its end."""

    end_px: Point
    cleared: float  # the share of its length


@dataclass(frozen=True)
class Flight:
    """Something to follow along a path, which rests on a flower at its end."""

    path_px: tuple[Point, ...]
    guide_px: Point
    held: float  # the share of its rest for which the hand has stayed with it

    @property
    def end_px(self) -> Point:
        return self.path_px[-1]


@dataclass(frozen=True)
class Fan:
    """The reach test's lines, and how far the hand has come along each."""

    ends_px: tuple[Point, ...]
    best_px: tuple[Point | None, ...]
    asked: int | None  # the line to reach along now


Piece = Fruit | Drift | Flight | Fan


@dataclass(frozen=True)
class Field:
    """One moment of play."""

    move: int  # its number, from 0
    piece: Piece | None  # None once the set is over
    home_px: Point
    magnification: float = 1.0  # of every distance from home, so that a small reach shows
    spoiled: bool = False  # by a compensation, until the hand is back


@dataclass(frozen=True)
class GameView:
    day: int  # chooses the landscape and what grows in it
    time_s: float
    wins: tuple[bool, ...]  # of each movement counted in this set
    field: Field | None = None  # None until the patient is in place
