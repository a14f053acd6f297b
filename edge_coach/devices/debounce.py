"""Turns the edges of two switches into presses. A bouncing, slow or double press is one.

So is a hand that lands on stop and then on go, which would answer a question that nobody has seen.
Stop is never ignored for the sake of go.
"""

from collections import deque
from dataclasses import dataclass
from math import inf

from edge_coach.coaching.signals import Button

CONTACT_S = 0.02  # anything shorter on a wire is bounce or interference
QUIET_S = 0.4  # after a press is let go, before the same button counts again
STUCK_S = 3.0  # a stop button that is down for longer no longer shuts out the other


@dataclass
class _Switch:
    down_since_s: float | None = None
    counted: bool = False
    ignored_until_s: float = -inf


class Debouncer:
    """Collects edges and gives presses.

    Edges carry their own times, so a slow loop misses none. They may come from another thread.
    """

    def __init__(self, contact_s: float = CONTACT_S) -> None:
        self._contact_s = contact_s
        self._edges: deque[tuple[Button, bool, float]] = deque()
        self._switches = {button: _Switch() for button in Button}

    def edge(self, button: Button, down: bool, time_s: float) -> None:
        self._edges.append((button, down, time_s))

    def presses(self, now_s: float) -> list[Button]:
        presses = []
        while self._edges:
            button, down, time_s = self._edges.popleft()
            presses += self._count(time_s)
            self._move(button, down, time_s)
        return presses + self._count(now_s)

    def _count(self, time_s: float) -> list[Button]:
        presses = []
        for button, switch in self._switches.items():
            since_s = switch.down_since_s
            if since_s is None or switch.counted or since_s < switch.ignored_until_s:
                continue
            if time_s - since_s >= self._contact_s:
                switch.counted = True
                presses.append(button)
                self._ignore_after(button, until_s=since_s + STUCK_S)
        return presses

    def _ignore_after(self, button: Button, until_s: float) -> None:
        for each in {button, Button.GO}:
            self._switches[each].ignored_until_s = until_s

    def _move(self, button: Button, down: bool, time_s: float) -> None:
        switch = self._switches[button]
        if not down:
            if switch.counted:
                self._ignore_after(button, until_s=time_s + QUIET_S)
            switch.down_since_s = None
            switch.counted = False
        elif switch.down_since_s is None:
            switch.down_since_s = time_s
