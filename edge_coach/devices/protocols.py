"""What the loop asks of each kind of device. No call here waits for hardware."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from edge_coach.body import Frame
from edge_coach.coaching.signals import Button, Light, Notice

Sound = NDArray[np.int16]  # mono
Utterance = Callable[[], Sound]  # decoding takes a while, so the speaker's own thread does it
Part = tuple[slice, slice]  # of a picture: its rows and columns
WHOLE: Part = (slice(None), slice(None))
RETRY_S = 2.0  # between attempts to open a device that is not there


class Device(Protocol):
    @property
    def fault(self) -> Notice | None:
        """What is wrong with it now."""

    def close(self) -> None: ...


class Camera(Device, Protocol):
    """A source of frames.

    It also keeps the loop's time and pace, so that a video can run on a clock of its own.
    """

    @property
    def time_s(self) -> float: ...

    def next_frame(self) -> Frame | None:
        """Returns a frame not given before, or None if there is none within a moment."""

    def switch(self, on: bool) -> None: ...


class Display(Device, Protocol):
    def show(self, frame: Frame, changed: Part = WHOLE) -> None:
        """Shows a picture, which differs from the last only in the part `changed`.

        A new picture must be another array object, though it may be a view of the same memory.
        """


class Speaker(Device, Protocol):
    @property
    def output(self) -> str | None:
        """The name of what it plays on, once that is open."""

    def play(self, utterance: Utterance) -> None:
        """Starts a sound in place of the one that is playing."""

    def hush(self) -> None: ...


class Controls(Protocol):
    def presses(self) -> list[Button]:
        """Returns the presses since the last call, debounced."""


class Lamp(Protocol):
    def set_light(self, light: Light) -> None:
        """Shows the coach's state. It is called at every step."""
