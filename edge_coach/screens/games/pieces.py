"""Draws a game's pieces on the mirror, and moves them gently. Nothing flashes, and no colour is a signal."""

from cmath import phase, rect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import degrees, exp, inf, isfinite, radians, sin

import cv2
import numpy as np

from edge_coach.assessment.results import Point
from edge_coach.body import Floats, Image
from edge_coach.coaching.games.moves import GOLDEN
from edge_coach.coaching.games.view import Drift, Fan, Field, Flight, Fruit, GameView, Piece
from edge_coach.screens.canvas import ring_mask, stamp
from edge_coach.screens.games.looks import BASKET, Look
from edge_coach.screens.games.sprites import Sprite, chevron, dot, glow, leaf, paste, picture, ring, wiper
from edge_coach.screens.overlay import Overlay
from edge_coach.screens.theme import PAGE, WHITE, from_hex

LIGHT = from_hex("ffe9b0")
GOLD = from_hex("ffc44d")
PRIZE_PX = 80
RING_PX = 112
EDGE_PX = 0.7 * RING_PX
MIN_SCALE = 0.5  # for a hand that rests at the very edge
BASKET_PX = 112
BELOW_HAND_PX = 44j
DOT_GAP_PX = 22
DRIFT_PX = 280  # its height
DRIFT_RISE_PX = -85j  # from the resting hand to its middle
DRIFT_LEAVES = 16
MIST_EDGE_PX = 30
MIST_OPACITY = 0.65
APPEAR_S = 0.35
FADE_S = 1.1
SPOILED_OPACITY = 0.3
HAND_LAG_S = 0.04  # for each step of magnification, which magnifies the jitter too


@dataclass(frozen=True)
class _Fading:
    """A sprite that floats away or swells as it fades."""

    sprite: Sprite
    since_s: float
    centre: complex
    size_px: float
    travel_px: complex = 0
    swell: float = 0.0
    turn_deg: float = 0.0
    spin_deg: float = 0.0


class Pieces:
    """Draws one game. It remembers what it drew last, so that things can appear and leave by degrees."""

    def __init__(self, look: Look, prizes: Sequence[str]) -> None:
        self._look = look
        self._prizes = prizes
        self._fading: list[_Fading] = []
        self._time_s = -inf
        self._hand: complex | None = None
        self._move = -1
        self._opacity = 0.0
        self._counted = 0
        self._done = 0.0  # how much of the move had been done at the last picture

    def draw(
        self,
        image: Image,
        view: GameView,
        field: Field,
        wrist_px: Floats | None,
        to_screen: Callable[[Point], Floats],
    ) -> None:
        self._image = image
        self._home = complex(*to_screen(field.home_px))
        self._to_screen = to_screen
        self._magnification = min(field.magnification, self._room_for(field.piece))
        self._advance(view, field, wrist_px)
        match field.piece:
            case Fruit() as fruit:
                self._fruit(fruit, view.wins, spoiled=field.spoiled)
            case Drift() as drift:
                self._drift(drift)
            case Flight() as flight:
                self._flight(flight)
            case Fan() as fan:
                self._fan(fan)
        self._counted = len(view.wins)
        self._draw_fading()
        if self._hand is not None and not isinstance(field.piece, Drift):
            paste(image, glow(LIGHT), self._hand, 76, 0.55)
            paste(image, dot(WHITE), self._hand, 34)

    def _room_for(self, piece: Piece | None) -> float:
        """Gives the greatest magnification at which a target's ring is still wholly in the picture."""
        if piece is None or isinstance(piece, Fan):
            return inf
        home, (height_px, width_px, _) = self._home, self._image.shape
        way = complex(*self._to_screen(piece.end_px)) - home
        rooms = [
            ((size_px - home_px if way_px > 0 else home_px) - EDGE_PX) / abs(way_px)
            for home_px, way_px, size_px in (
                (home.real, way.real, width_px),
                (home.imag, way.imag, height_px),
            )
            if abs(way_px) > 1
        ]
        return max(min(rooms, default=inf), MIN_SCALE)

    def _place(self, place_px: Point) -> complex:
        return self._home + self._magnification * (complex(*self._to_screen(place_px)) - self._home)

    def _advance(self, view: GameView, field: Field, wrist_px: Floats | None) -> None:
        seen = wrist_px is not None and isfinite(wrist_px[0])
        hand = self._place(tuple(wrist_px)) if wrist_px is not None and seen else None
        kept = exp(min(self._time_s - view.time_s, 0) / (HAND_LAG_S * field.magnification))
        self._hand = hand if hand is None or self._hand is None else hand + kept * (self._hand - hand)
        step = min((view.time_s - self._time_s) / APPEAR_S, 1)
        self._time_s = view.time_s
        if field.move != self._move:
            self._move = field.move
            self._opacity = 0.0
            step = 0
            self._done = 0.0
        if field.spoiled:
            self._opacity = max(self._opacity - step, SPOILED_OPACITY)
        else:
            self._opacity = min(self._opacity + step, 1)
        self._prize = picture(self._prizes[field.move % len(self._prizes)])

    def _fruit(self, fruit: Fruit, wins: Sequence[bool], *, spoiled: bool) -> None:
        place, basket = self._place(fruit.place_px), self._home + BELOW_HAND_PX
        gathered = [number for number, win in enumerate(wins) if win][-3:]
        if len(wins) > self._counted and wins[-1]:
            self._ripple(basket)
        for number in gathered:
            inside = basket + complex(22 * (wins[:number].count(True) % 3 - 1), -24)
            paste(self._image, picture(self._prizes[number % len(self._prizes)]), inside, 50)
        paste(self._image, picture(BASKET), basket, BASKET_PX)
        if fruit.picked and not spoiled:
            if not self._done:
                self._ripple(place)
            self._done = 1.0
            paste(self._image, ring(WHITE), basket, 1.25 * RING_PX, 0.9)
            paste(self._image, self._prize, place if self._hand is None else self._hand - 26j, PRIZE_PX)
            return
        sway_deg = 5 * sin(1.3 * self._time_s)
        self._dots([self._home, place], stop_short_px=RING_PX / 2)
        self._ring(place)
        for side, colour in zip((-1, 1), self._look.leaves, strict=True):
            turn_deg = 58 * side + sway_deg
            at = place - 0.4j * RING_PX + rect(21, radians(turn_deg - 90))
            paste(self._image, leaf(colour), at, 58, self._opacity, turn_deg)
        paste(self._image, self._prize, place, PRIZE_PX, self._opacity, sway_deg)

    def _drift(self, drift: Drift) -> None:
        start, way = self._home + DRIFT_RISE_PX, self._place(drift.end_px) - self._home
        end = start + way
        if drift.cleared < 1:
            self._mist(start + drift.cleared * way, end)
        for index, (along, down_px, turn_deg) in enumerate(_scattered_leaves(self._move)):
            sprite, at = leaf(self._look.leaves[index % 2]), start + along * way + 1j * down_px
            if along > drift.cleared:
                paste(self._image, sprite, at, 58, self._opacity, turn_deg + 4 * sin(self._time_s + index))
            elif along > self._done:
                travel_px = 120 * way / abs(way) + 1j * (0.4 * down_px - 50)
                self._fading.append(_Fading(sprite, self._time_s, at, 58, travel_px, 0, turn_deg, down_px))
        if drift.cleared < 1:
            self._ring(end)
            paste(self._image, chevron(WHITE), end, 72, self._opacity, degrees(phase(way)))
        else:
            self._bloom(end, first=self._done < 1)
        self._done = drift.cleared
        if self._hand is not None:  # only its sideways place matters, so the hand is a tall wiper
            paste(self._image, wiper(WHITE), complex(self._hand.real, start.imag), DRIFT_PX + 30)

    def _mist(self, start: complex, end: complex) -> None:
        left, right = sorted((round(start.real), round(end.real)))
        top = round(start.imag - DRIFT_PX / 2)
        _mist(right - left).lay(self._image, left - MIST_EDGE_PX, top - MIST_EDGE_PX, self._opacity)

    def _flight(self, flight: Flight) -> None:
        path = [*map(self._place, flight.path_px)]
        guide, end = self._place(flight.guide_px), path[-1]
        self._dots(path, stop_short_px=RING_PX / 2)
        if flight.held < 1:
            self._ring(end)
            paste(self._image, self._prize, end, PRIZE_PX * (0.55 + 0.45 * flight.held), self._opacity)
        else:
            self._bloom(end, first=self._done < 1)
        if 0 < flight.held < 1:
            corner, arc = end - (1 + 1j) * 54, ring_mask(108, 14, round(flight.held, 2))
            stamp(self._image, arc, int(corner.real), int(corner.imag), GOLD)
        self._done = flight.held
        rightwards = (end.real > self._home.real) != (flight.held == 1)
        sprite, bob_px = picture(self._look.guide, flipped=rightwards), 3j * sin(2.1 * self._time_s) - 50j
        paste(self._image, glow(LIGHT), guide + bob_px, 110, 0.7 * self._opacity)
        paste(self._image, sprite, guide + bob_px, PRIZE_PX, self._opacity, 5 * sin(1.7 * self._time_s))

    def _fan(self, fan: Fan) -> None:
        best = [self._place(place_px) for place_px in fan.best_px if place_px]
        if len(best) > 1:
            outline = tuple((int(each.real), int(each.imag)) for each in (self._home, *best))
            _lit_area(outline, self._image.shape[:2]).lay(self._image)
        for index, end in enumerate(map(self._place, fan.ends_px)):
            if index == fan.asked:
                self._dots([self._home, end], stop_short_px=20, size_px=24)
                paste(self._image, chevron(WHITE), end, 72, self._opacity, degrees(phase(end - self._home)))
        for place in best:
            paste(self._image, picture(self._prizes[0]), place, 46)

    def _ring(self, centre: complex) -> None:
        paste(self._image, glow(LIGHT), centre, 1.5 * RING_PX, 0.6 * self._opacity)
        paste(self._image, ring(WHITE), centre, RING_PX, self._opacity)

    def _dots(self, path: Sequence[complex], stop_short_px: float, size_px: float = 15) -> None:
        """Leads the eye from the hand to the target, which matters most on a neglected side."""
        lengths_px = np.cumsum([0, *(abs(end - start) for start, end in pairwise(path))])
        steps_px = np.arange(1.5 * DOT_GAP_PX, lengths_px[-1] - stop_short_px, DOT_GAP_PX)
        for place in np.interp(steps_px, lengths_px, np.array(path)).tolist():
            paste(self._image, dot(WHITE), place, size_px, self._opacity)

    def _bloom(self, centre: complex, *, first: bool) -> None:
        """Shows the prize at its full size. It lingers after the next target has come."""
        if first:
            self._ripple(centre)
        self._fading = [each for each in self._fading if each.sprite is not self._prize]
        if self._opacity == 1:
            self._fading.append(_Fading(self._prize, self._time_s, centre, 1.1 * PRIZE_PX, -30j))

    def _ripple(self, centre: complex) -> None:
        self._fading.append(_Fading(ring(LIGHT, 0.02), self._time_s, centre, RING_PX, swell=0.9))

    def _draw_fading(self) -> None:
        self._fading = [each for each in self._fading if self._time_s - each.since_s < FADE_S]
        for each in self._fading:
            left = 1 - (self._time_s - each.since_s) / FADE_S
            gone = 1 - left**2
            centre, size_px = each.centre + gone * each.travel_px, each.size_px * (1 + gone * each.swell)
            paste(self._image, each.sprite, centre, size_px, left, each.turn_deg + gone * each.spin_deg)


@lru_cache(maxsize=1)
def _scattered_leaves(move: int) -> list[tuple[float, float, float]]:
    """Gives each leaf of a drift its share of the way along, its place down from the middle, and its turn."""
    chances = np.random.default_rng(move).uniform((-0.05, 0), (0.05, 360), (DRIFT_LEAVES, 2)).tolist()
    return [
        (
            0.2 + 0.68 * (index * GOLDEN % 1) + jitter,
            0.8 * DRIFT_PX * (index / (DRIFT_LEAVES - 1) - 0.5),
            turn,
        )
        for index, (jitter, turn) in enumerate(chances)
    ]


@lru_cache(maxsize=1)
def _mist(width_px: int) -> Overlay:
    def softened(length_px: int) -> Floats:
        triangle = np.bartlett(2 * MIST_EDGE_PX + 3)[1:-1]
        return np.convolve(np.ones(max(length_px, 1)), triangle / triangle.sum()).astype(np.float32)

    shares = np.outer(softened(DRIFT_PX), softened(width_px))
    return Overlay.of_mask(cv2.convertScaleAbs(shares, alpha=255 * MIST_OPACITY), PAGE.fill)


@lru_cache(maxsize=1)
def _lit_area(outline_px: tuple[tuple[int, int], ...], shape: tuple[int, int]) -> Overlay:
    mask = cv2.fillPoly(np.zeros(shape, np.uint8), [np.array(outline_px, np.int32)], 110, cv2.LINE_AA)
    return Overlay.of_mask(mask, LIGHT)
