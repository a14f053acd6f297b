"""Takes turns among the things to say, so that no two overlap."""

from collections import deque
from collections.abc import Mapping
from math import inf
from typing import NamedTuple

GAP_S = 0.25  # between phrases; it also covers the speaker's own delay
STALE_S = 2.5  # a later correction or count would be taken for one about the next repetition
LAST_CHIME_S = 0.8  # it is left to ring for so long before the closing words


class _Waiting(NamedTuple):
    phrase: str
    stale_at_s: float = inf


class Voice:
    def __init__(self, durations_s: Mapping[str, float]) -> None:
        self._durations_s = durations_s
        self._waiting: deque[_Waiting] = deque()
        self._time_s = 0.0
        self._free_at_s = -inf
        self._cut = False
        self._in_full = False
        self._sound_at_s = -inf
        self._note: int | None = None
        self.latest: str | None = None

    @property
    def busy(self) -> bool:
        return bool(self._waiting) or self._time_s < self._free_at_s

    @property
    def quiet_s(self) -> float:
        return 0.0 if self.busy else self._time_s - max(self._free_at_s, self._sound_at_s)

    def set_time(self, time_s: float) -> None:
        self._time_s = time_s
        self._in_full &= self.busy

    def chime(self, note: int) -> None:
        """Has a note struck now, unless that would cut off speech."""
        self._note = note

    def take_chime(self) -> int | None:
        """Gives the note to strike. Call it after `take_turn`."""
        note, self._note = self._note, None
        if note is None or self._time_s < self._free_at_s - GAP_S:
            return None
        self._sound_at_s = self._time_s
        self.latest = None
        return note

    def say(self, *phrases: str) -> None:
        """Queues phrases to be spoken in turn, however long that takes."""
        self._waiting.extend(map(_Waiting, phrases))

    def say_in_full(self, *phrases: str) -> None:
        """Queues phrases that `hush` cannot cut off."""
        self.say(*phrases)
        self._in_full = True

    def interject(self, phrase: str) -> None:
        """Queues a phrase ahead of all but earlier interjections. A new count replaces an unspoken one."""
        kept = [each for each in self._waiting if not (phrase.isdigit() and each.phrase.isdigit())]
        kept.append(_Waiting(phrase, self._time_s + STALE_S))
        self._waiting = deque(sorted(kept, key=lambda each: each.stale_at_s))

    def remark(self, phrase: str) -> None:
        """Says a phrase if the voice is free, and otherwise drops it."""
        if not self.busy:
            self.say(phrase)

    def drop_waiting(self, *, interjections: bool = False) -> None:
        self._waiting = deque(each for each in self._waiting if each.stale_at_s < inf and not interjections)

    def hush(self) -> None:
        if self._in_full:
            return
        self._cut |= self._time_s < self._free_at_s
        self._waiting.clear()
        self._free_at_s = min(self._free_at_s, self._time_s)
        self.latest = None

    def take_turn(self) -> tuple[str | None, bool]:
        """Gives the phrase to start now, and whether to cut off the one that is playing."""
        cut = self._cut
        self._cut = False
        while self._waiting and self._time_s >= self._free_at_s:
            phrase, stale_at_s = self._waiting.popleft()
            if self._time_s <= stale_at_s:
                self._free_at_s = self._time_s + self._durations_s[phrase] + GAP_S
                self.latest = phrase
                return phrase, cut
        return None, cut
