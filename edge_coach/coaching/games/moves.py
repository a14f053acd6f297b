"""The rules of each game: what one movement must do to get to its target."""

from abc import ABC, abstractmethod
from math import pi, sin, sqrt

from edge_coach.assessment.results import Point
from edge_coach.assessment.workspace import TEST_BEARINGS_DEG, Spot, Workspace
from edge_coach.coaching.games.view import Drift, Flight, Fruit, Piece

WIDEST_DEG = max(TEST_BEARINGS_DEG.values())
GOLDEN = (sqrt(5) - 1) / 2  # its multiples spread evenly, and never repeat
FAVOUR = 0.55  # a power that puts about 7 targets in 10 on the favoured side
TOUCH_SHARE = 0.8  # of the way to a target; on the screen, the hand's light is then on it
ASIDE_SHARE = 0.3  # of that way: how far to either side the hand may pass
MIN_ASIDE_ARMS = 0.08  # a pose network cannot place a wrist more finely

FLIGHT_S = 1.5
HOLD_S = 1.2
LEAD_SHARE = 0.35  # of the way: any further ahead of the hand, the guide waits
STAY_SHARE = 0.68  # a holding hand may sink this far back
BEND_SHARE = 0.13
PATH_POINTS = 13


class Move(ABC):
    """One target, and the hand's progress to it. A new one is made for each movement."""

    SHOWN_REACH = 0.55  # a smaller reach is magnified on the screen, to look like this one
    WHEN_PASSED = "reach_the_ring"  # the phrase for a hand that went far enough, and still missed

    def __init__(self, workspace: Workspace, target: Spot) -> None:
        self.got = False
        self._reach = target.reach
        self._home_px = complex(*workspace.home_px)
        self._target_px = workspace.place_px(target)
        self._way_px = complex(*self._target_px) - self._home_px
        self._aside = max(ASIDE_SHARE, MIN_ASIDE_ARMS * workspace.arm_px / abs(self._way_px))

    @staticmethod
    def bearing_deg(number: int, favoured: int) -> float:
        """Places the target of this number. `favoured` is 1 for outward, -1 for across and 0 for neither."""
        share = (number * GOLDEN % 1) ** (FAVOUR if favoured else 1)
        return float((2 * share - 1) * WIDEST_DEG * (favoured or 1))

    @abstractmethod
    def update(self, hand_px: Point, elapsed_s: float, *, playing: bool) -> None:
        """Follows the hand. Nothing is got unless it is `playing`: clearly on its way from home."""

    @property
    @abstractmethod
    def piece(self) -> Piece: ...

    def why_missed(self, reach: float) -> str:
        """Gives the phrase for a hand that came so far, in any direction, and did not get the target."""
        return self.WHEN_PASSED if reach >= TOUCH_SHARE * self._reach else "a_little_further"

    def progress(self, hand_px: Point) -> complex:
        """Gives the hand's place along the way to the target (real) and beside it, as shares of that way."""
        return (complex(*hand_px) - self._home_px) / self._way_px

    def _is_at(self, hand_px: Point, share: float) -> bool:
        progress = self.progress(hand_px)
        return progress.real >= share and abs(progress.imag) <= self._aside * max(progress.real, 1)


class Gather(Move):
    """Touch the fruit. It then stays in the hand."""

    def update(self, hand_px: Point, elapsed_s: float, *, playing: bool) -> None:
        self.got |= playing and self._is_at(hand_px, TOUCH_SHARE)

    @property
    def piece(self) -> Piece:
        return Fruit(self._target_px, self.got)


class Sweep(Move):
    """Go sideways to the drift's end. The hand's height does not matter, so it can slide on a table."""

    SHOWN_REACH = 1.45  # sideways there is little of it
    _cleared = 0.0

    @staticmethod
    def bearing_deg(number: int, favoured: int) -> float:
        sides = (favoured, favoured, -favoured) if favoured else (1, -1)
        return 90 * sides[number % len(sides)]

    def update(self, hand_px: Point, elapsed_s: float, *, playing: bool) -> None:
        if playing:
            self._cleared = min(max(self._cleared, self.progress(hand_px).real / TOUCH_SHARE), 1)
            self.got = self._cleared == 1

    @property
    def piece(self) -> Piece:
        return Drift(self._target_px, self._cleared)


class Follow(Move):
    """Go out with the guide, and stay while it rests. It waits for a slow hand, and never hurries."""

    SHOWN_REACH = 0.95  # a path needs length
    WHEN_PASSED = "follow_how"

    def __init__(self, workspace: Workspace, target: Spot) -> None:
        super().__init__(workspace, target)
        self._bend = BEND_SHARE if self._way_px.real > 0 else -BEND_SHARE
        self._path_px = tuple(self._on_path(step / (PATH_POINTS - 1)) for step in range(PATH_POINTS))
        self._flown = 0.0
        self._held_s = 0.0

    def update(self, hand_px: Point, elapsed_s: float, *, playing: bool) -> None:
        step = elapsed_s / FLIGHT_S
        if self.got:
            self._flown = max(self._flown - step, 0)
        elif self._flown < 1:
            near = self._flown < LEAD_SHARE + (self.progress(hand_px).real if playing else 0)
            self._flown = min(self._flown + step * near, 1)
        elif playing and self._is_at(hand_px, STAY_SHARE if self._held_s else TOUCH_SHARE):
            self._held_s = min(self._held_s + elapsed_s, HOLD_S)
            self.got = self._held_s == HOLD_S

    @property
    def piece(self) -> Piece:
        return Flight(self._path_px, self._on_path(self._flown), self._held_s / HOLD_S)

    def _on_path(self, share: float) -> Point:
        place_px = self._home_px + self._way_px * complex(share, -self._bend * sin(pi * share))
        return place_px.real, place_px.imag


MOVES: dict[str, type[Move]] = {each.__name__.lower(): each for each in (Gather, Sweep, Follow)}
