"""Finds and measures excursions: each going out and coming back of the hand."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from math import dist

import numpy as np

from edge_coach.assessment.hand import Hand
from edge_coach.body import Floats

# Shares of the excursion's own size, which is why they hold for a weak arm too.
HALFWAY = 0.5  # the hand must come back at least this much
TURNED_SHARE = 0.3  # going out again by this much begins the next excursion
EDGE_SHARE = 0.05  # within it, the hand is at its start or its top
CREEP_SHARE = 0.02  # coming back by less is keeping still
ELBOW_SHARE = 0.25  # an elbow that moves less says nothing about the hand

SETTLE_S = 1.5  # times the share of the way still to go: how long a hand that stops short must stay
TAIL_SHARE = 0.3  # of the time between the edges: a smooth movement spends that much more within each
MAX_DEPARTURE_S = 5.0  # a hand that takes longer to cover the smallest excursion is drifting
REPOSITION_S = 3.0  # a hand that stays so long and then goes further was getting into position
MAX_WRONG_HAND_S = 2.0
MAX_HOLD_S = 12.0
MAX_EXCURSION_S = 60.0

ARM_SHARE = 0.25  # of the distance: the hand must move this much both in the room and against the shoulder
MIN_EXCURSION_S = 0.35  # briefer is a glitch; a brisk person takes twice as long
RESTED_S = 1.5
REBOUND_WITHIN_S = 0.3
MAX_REBOUND_S = 1.0


@dataclass(frozen=True)
class Excursion:
    """A finished excursion, and what it measured."""

    start_s: float
    end_s: float
    outward_s: tuple[float, float]  # the way out, with its slow beginning and end
    top: Hand
    size_px: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


class OpenExcursion:
    """An excursion under way, measured from its base on the gauge by which the hand has gone furthest."""

    def __init__(self, base: Hand, hand: Hand, min_size_px: float, *, from_rest: bool) -> None:
        self._min_size_px = min_size_px
        self.base = base
        self.from_rest = from_rest  # the hand lay at the base, and did not just turn there
        self._latest = hand
        self._pause = hand  # where the hand has stayed since
        self.top = hand
        self._low = hand  # the furthest back since the top
        self._rise_to(hand)

    def is_wrong_hand(self, hand: Hand) -> bool:
        """Whether the network has probably taken the other hand for this one.

        A hand cannot come back while its elbow stays out.
        """
        at_base, at_top, now = (each.elbow_gauges_px[self._gauge] for each in (self.base, self.top, hand))
        return (
            self._out_px(hand) < HALFWAY * self.size_px
            and at_top - at_base > ELBOW_SHARE * self.size_px
            and at_top - now < TURNED_SHARE * (at_top - at_base)
            and hand.time_s - self._latest.time_s < MAX_WRONG_HAND_S
        )

    def follow(self, hand: Hand) -> None:
        self._update_pause(hand)
        if max(self._gains_px(hand)) > self.size_px and not self.is_back:
            self._rise_to(hand)
        elif self._out_px(hand) < self._out_px(self._low) - CREEP_SHARE * self.size_px:
            self._low = hand
        self._latest = hand

    @property
    def is_back(self) -> bool:
        back_px = self.size_px - self._out_px(self._low)
        return back_px >= max(HALFWAY * self.size_px, (1 - TURNED_SHARE) * self._min_size_px)

    def is_over(self, time_s: float) -> bool:
        if not self.is_back:
            return False
        low_px = self._out_px(self._low)
        turned = self._out_px(self._latest) - low_px > max(TURNED_SHARE * self.size_px, self._min_size_px)
        return turned or time_s - self._low.time_s >= SETTLE_S * low_px / self.size_px

    def is_stale(self, time_s: float, *, at_target: bool) -> bool:
        """Whether the hand has only gone to rest somewhere else. At the target it is holding a reach."""
        held_s = 0 if at_target else time_s - self._pause.time_s
        return held_s > MAX_HOLD_S or time_s - self.base.time_s > MAX_EXCURSION_S

    def measured(self, history: Iterable[Hand]) -> Excursion:
        edge_px, drift_px_s = EDGE_SHARE * self.size_px, self._min_size_px / MAX_DEPARTURE_S
        rise = {h.time_s: self._out_px(h) for h in history if self.base.time_s <= h.time_s <= self.top.time_s}
        low = {time_s: out_px for time_s, out_px in rise.items() if out_px < HALFWAY * self.size_px}
        foot_s = min(low, key=lambda time_s: low[time_s] - drift_px_s * time_s)
        start_s = max(time_s for time_s, out_px in low.items() if out_px <= low[foot_s] + edge_px)
        there_s = (time_s for time_s, out_px in rise.items() if out_px >= self.size_px - edge_px)
        arrival_s = min(time_s for time_s in there_s if time_s > start_s)  # it may have been there before
        tail_s = TAIL_SHARE * (arrival_s - start_s)
        outward_s = max(start_s - tail_s, self.base.time_s), min(arrival_s + tail_s, self.top.time_s)
        return Excursion(start_s, self._low.time_s, outward_s, self.top, self.size_px)

    def _gains_px(self, hand: Hand) -> list[float]:
        return [now - then for now, then in zip(hand.gauges_px, self.base.gauges_px, strict=True)]

    def _out_px(self, hand: Hand) -> float:
        return hand.gauges_px[self._gauge] - self.base.gauges_px[self._gauge]

    def _rise_to(self, hand: Hand) -> None:
        gains_px = self._gains_px(hand)
        self.size_px = max(gains_px)
        self._gauge = gains_px.index(self.size_px)
        self.top = hand
        self._low = hand

    def _update_pause(self, hand: Hand) -> None:
        further_px = self._out_px(hand) - self._out_px(self._pause)
        repositioned = self._latest.time_s - self._pause.time_s >= REPOSITION_S and further_px > 0
        if abs(further_px) < (self._min_size_px if repositioned else self._min_size_px / 2):
            return
        if repositioned:
            self.base = self._pause
            self.from_rest = True
            self._rise_to(hand)
        self._pause = hand


class ExcursionFinder:
    """Opens an excursion when the hand sets off, and returns it once the hand is back."""

    def __init__(self) -> None:
        self.current: OpenExcursion | None = None
        self._history: deque[Hand] = deque()
        self._previous: Excursion | None = None

    def forget(self) -> None:
        self._history.clear()
        self.current = None

    def update(
        self, time_s: float, hand: Hand | None, home_px: Floats, min_size_px: float, *, at_target: bool
    ) -> Excursion | None:
        """The excursion that this moment ends. An unseen hand is taken to stay where it was."""
        if hand:
            self._history.append(hand)
        if self.current is None:
            self._forget_before(time_s - MAX_DEPARTURE_S)
            self.current = self._departure(hand, home_px, min_size_px) if hand else None
            return None
        if hand:
            self.current.follow(hand)
        if self.current.is_over(time_s):
            return self.finish()
        if self.current.is_stale(time_s, at_target=at_target):
            self.forget()
        return None

    def finish(self) -> Excursion | None:
        """Ends the excursion under way, if the hand is far enough back."""
        if self.current is None or not self.current.is_back:
            return None
        excursion = self.current.measured(self._history)
        self.current = None
        self._forget_before(excursion.end_s)
        if excursion.duration_s < MIN_EXCURSION_S or self._is_rebound(excursion):
            return None
        self._previous = excursion
        return excursion

    def _departure(self, hand: Hand, home_px: Floats, min_size_px: float) -> OpenExcursion | None:
        gains_px = np.subtract(hand.gauges_px, [past.gauges_px for past in self._history])
        if gains_px.max() < min_size_px:
            return None
        # At the edge of the fan of directions, coming home can read as going out.
        from_home_px = np.hypot(*([past.places_px[0] for past in self._history] - home_px).T)
        gains_px[from_home_px > from_home_px[-1], 1:] = 0
        base, gone_px = self._history[int(gains_px.max(axis=1).argmax())], gains_px.max()
        # A swaying trunk moves the hand in the room or against the shoulder, but not both.
        both_px = np.hypot(*(hand.places_px - base.places_px).T).min()
        if gone_px < min_size_px or both_px < max(ARM_SHARE * gone_px, min_size_px / 2):
            return None
        near_s = [
            h.time_s for h in self._history if dist(h.places_px[0], base.places_px[0]) < min_size_px / 2
        ]
        return OpenExcursion(base, hand, min_size_px, from_rest=near_s[-1] - near_s[0] >= RESTED_S)

    def _is_rebound(self, excursion: Excursion) -> bool:
        """Whether this is a quick bounce on the way back, which belongs to the excursion before it."""
        if self._previous is None or excursion.start_s - self._previous.end_s > REBOUND_WITHIN_S:
            return False
        return excursion.duration_s < min(MAX_REBOUND_S, self._previous.duration_s / 2)

    def _forget_before(self, time_s: float) -> None:
        while self._history and self._history[0].time_s < time_s:
            self._history.popleft()
