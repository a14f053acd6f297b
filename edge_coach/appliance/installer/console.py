"""The TV and the two buttons, as the installer's pages use them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from edge_coach.app.hardware import Hardware, open_camera, open_panel, open_screen
from edge_coach.appliance.installer.pages import Page, PagePainter
from edge_coach.body import Frame
from edge_coach.coaching.signals import Button, Light
from edge_coach.devices.profile import Profile, as_installed

UNATTENDED_S = 600.0


class UnattendedError(Exception):
    """Ends the installer's screen when nobody is there any more, so that the coach may start."""


@dataclass(frozen=True)
class Installation:
    """The appliance that is being installed."""

    profile: Profile
    data: Path
    camera_choice: str | None = None

    @property
    def installed(self) -> Profile:
        return as_installed(self.profile, self.data)


class Console:
    def __init__(self, hardware: Hardware) -> None:
        self.hardware = hardware
        self.frame: Frame | None = None  # new at the last step
        self._painter = PagePainter(keys=hardware.keys_only)
        self._attended_s = hardware.camera.time_s
        if hardware.window:
            hardware.window.button_at = self._painter.button_at

    @property
    def time_s(self) -> float:
        return self.hardware.camera.time_s

    def show(self, page: Page) -> None:
        if self.hardware.display:
            self.hardware.display.show(Frame(self._painter.draw(page), self.time_s))

    def step(self, page: Page) -> Button | None:
        """Shows the page for a frame or a moment. Returns the press of a button that it offers."""
        hardware = self.hardware
        self.show(page)
        self.frame = hardware.camera.next_frame()
        presses = hardware.presses()
        hardware.set_light(Light.WAITING)
        if hardware.tv:
            hardware.tv.follow(awake=True, pressed=bool(presses))
        if presses:
            self._attended_s = self.time_s
        if self.time_s - self._attended_s > UNATTENDED_S or (hardware.window and hardware.window.closed):
            raise UnattendedError
        offered = {Button.STOP: page.stop, Button.GO: page.go}
        return next((button for button, label in offered.items() if label and button in presses), None)

    def ask(self, page: Page) -> bool:
        """Shows the page until a button is pressed. Returns True for the go button."""
        while (press := self.step(page)) is None:
            pass
        return press is Button.GO


@contextmanager
def open_console(device: Installation, *, buttons: bool = True) -> Iterator[Console]:
    """Opens the screen, camera and buttons for one task.

    They are closed between tasks, since the self-test needs the camera and the pins to itself.
    """
    profile = device.installed
    with ExitStack() as stack:
        camera = stack.enter_context(closing(open_camera(profile.camera, device.camera_choice)))
        hardware = open_screen(profile, camera, stack)
        yield Console(open_panel(hardware, profile, stack) if buttons else hardware)
