"""Whether the installer's screen is due. It is asked at every start, so it loads little."""

import time
from contextlib import closing, suppress
from pathlib import Path

from edge_coach.appliance.durable import put
from edge_coach.coaching.signals import Button
from edge_coach.devices.profile import Pins
from edge_coach.errors import CoachError

# The settings that open it. Each leaves a file of its own name in the data folder, until it has.
SCREEN = "installer_screen"
NEXT_PATIENT = "next_patient"
REQUESTS = (SCREEN, NEXT_PATIENT)
HOLD_S = 2.0
PINS_DUE_S = 5.0  # this early in a start, udev may not have granted them


def request_screen(data: Path, request: str) -> None:
    put(data / request, b"")


def take_requests(data: Path) -> set[str]:
    """Removes the waiting requests and returns them.

    One that cannot be removed does not count, or a patient would meet it at every start.
    """
    taken = set()
    for request in REQUESTS:
        with suppress(OSError):
            (data / request).unlink()
            taken.add(request)
    return taken


def both_buttons_held(pins: Pins | None) -> bool:
    if pins is None:
        return False
    from edge_coach.devices.gpio import ButtonPanel

    due_s = time.monotonic() + PINS_DUE_S
    while time.monotonic() < due_s:
        with suppress(CoachError), closing(ButtonPanel(pins)) as panel:
            until_s = time.monotonic() + HOLD_S
            while set(panel.held) == set(Button):
                if time.monotonic() >= until_s:
                    return True
                time.sleep(HOLD_S / 20)
            return False
        time.sleep(PINS_DUE_S / 20)
    return False
