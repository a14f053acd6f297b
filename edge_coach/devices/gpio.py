"""The two big buttons and the LED, through gpiozero."""

import time
import warnings
from collections.abc import Callable
from functools import partial

import gpiozero

from edge_coach.coaching.signals import Button, Light
from edge_coach.devices.debounce import Debouncer
from edge_coach.devices.profile import Pins
from edge_coach.errors import CoachError

# Seconds lit and dark. None is faster than twice a second, for the sake of photosensitive epilepsy.
RHYTHMS_S = {Light.ASLEEP: (0.2, 4.8), Light.WAITING: (1, 1), Light.ACTIVE: (1, 0), Light.FAULT: (0.25, 0.25)}


class ButtonPanel:
    """The two buttons and the LED.

    Each button joins its pin to ground. gpiozero's debouncing can swallow a press, so it is off.
    """

    def __init__(self, pins: Pins, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._debouncer = Debouncer()
        try:
            with warnings.catch_warnings(action="ignore", category=gpiozero.PinFactoryFallback):
                self._led = gpiozero.LED(pins.light)
            self._switches = {Button.GO: gpiozero.Button(pins.go), Button.STOP: gpiozero.Button(pins.stop)}
        except Exception as error:  # each pin library has errors of its own, with no common base
            remedy = "Install lgpio, let this user into the gpio group, and stop any other coach"
            raise CoachError("The buttons", f"their pins cannot be opened ({error})", remedy) from error
        for button, switch in self._switches.items():
            switch.when_pressed = partial(self._edge, button, True)
            switch.when_released = partial(self._edge, button, False)

    @property
    def held(self) -> list[Button]:
        return [button for button, switch in self._switches.items() if switch.is_pressed]

    def presses(self) -> list[Button]:
        return self._debouncer.presses(self._clock())

    def set_light(self, light: Light) -> None:
        """Sets the LED for this moment of its rhythm.

        The loop does the blinking, so a frozen LED means a frozen coach.
        """
        lit_s, dark_s = RHYTHMS_S[light]
        self._led.value = self._clock() % (lit_s + dark_s) < lit_s

    def close(self) -> None:
        for part in (self._led, *self._switches.values()):
            part.close()

    def _edge(self, button: Button, down: bool) -> None:
        self._debouncer.edge(button, down, self._clock())
