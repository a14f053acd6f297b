"""The two big buttons and the LED, through gpiozero."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from math import inf
from pathlib import Path

import gpiozero

from edge_coach.coaching.signals import Button, Light
from edge_coach.devices.debounce import Debouncer
from edge_coach.devices.profile import Pins
from edge_coach.devices.protocols import RETRY_S
from edge_coach.errors import CoachError

log = logging.getLogger(__name__)

DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # on a Pi 5, a Pi 4, and older boards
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
            with ExitStack() as opened:
                factory = _open_pin_factory(opened)
                self._led = opened.enter_context(gpiozero.LED(pins.light, pin_factory=factory))
                self._switches = {
                    button: opened.enter_context(gpiozero.Button(pin, pin_factory=factory))
                    for button, pin in ((Button.GO, pins.go), (Button.STOP, pins.stop))
                }
                self._opened = opened.pop_all()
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
        self._opened.close()

    def _edge(self, button: Button, down: bool) -> None:
        self._debouncer.edge(button, down, self._clock())


class RetryingPanel:
    """A `ButtonPanel` that is tried until it opens, since udev may grant the pins after the coach starts."""

    def __init__(self, pins: Pins, clock: Callable[[], float] = time.monotonic) -> None:
        self.refusal: CoachError | None = None
        self._pins = pins
        self._clock = clock
        self._panel: ButtonPanel | None = None
        self._tried_s = -inf
        self._open_if_due()

    def presses(self) -> list[Button]:
        self._open_if_due()
        return self._panel.presses() if self._panel else []

    def set_light(self, light: Light) -> None:
        if self._panel:
            self._panel.set_light(light)

    def close(self) -> None:
        if self._panel:
            self._panel.close()

    def _open_if_due(self) -> None:
        if self._panel or self._clock() < self._tried_s + RETRY_S:
            return
        self._tried_s = self._clock()
        try:
            self._panel = ButtonPanel(self._pins, self._clock)
            self.refusal = None
        except CoachError as error:
            if self.refusal is None:
                log.warning("%s", error)
            self.refusal = error


def _open_pin_factory(stack: ExitStack) -> gpiozero.Factory | None:
    """Opens the header's chip through lgpio. None leaves it to gpiozero, where another factory is chosen."""
    if gpiozero.Device.pin_factory or os.environ.get("GPIOZERO_PIN_FACTORY", "lgpio") != "lgpio":
        return None
    from gpiozero.pins.lgpio import LGPIOFactory

    return stack.enter_context(closing(LGPIOFactory(_header_chip())))


def _header_chip() -> int:
    """Finds the header's chip by its label, since its number depends on the board and the kernel."""
    import lgpio

    cause = "no GPIO chip is a Raspberry Pi's header"
    for node in sorted(DEVICES.glob("gpiochip[0-9]*")):
        number = int(node.name.removeprefix("gpiochip"))
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            cause = f"{node} cannot be opened"
            continue
        *_, label = lgpio.gpio_get_chip_info(handle)
        lgpio.gpiochip_close(handle)
        if label in HEADER_LABELS:
            return number
    raise OSError(cause)
