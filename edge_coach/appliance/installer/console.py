"""The TV and the two buttons, as the installer's pages use them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from edge_coach.app.hardware import Hardware, open_camera, open_panel, open_screen
from edge_coach.appliance.installer.pages import Page
from edge_coach.appliance.installer.painter import PagePainter
from edge_coach.body import Frame
from edge_coach.coaching.signals import Button, Light
from edge_coach.devices.profile import Profile, as_installed

UNATTENDED_S = 600.0


class Abandoned(Exception):  # noqa: N818
    """Nobody is there any more, so the coach may start."""


@dataclass(frozen=True)
class Device:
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
        """Shows it for a frame or a moment. Gives the press of a button that it offers."""
        hardware = self.hardware
        self.show(page)
        self.frame, presses = hardware.camera.next_frame(), hardware.presses()
        hardware.shine(Light.WAITING)
        if hardware.tv:
            hardware.tv.follow(awake=True, pressed=bool(presses))
        if presses:
            self._attended_s = self.time_s
        if self.time_s - self._attended_s > UNATTENDED_S or (hardware.window and hardware.window.closed):
            raise Abandoned
        offered = {Button.STOP: page.stop, Button.GO: page.go}
        return next((button for button, label in offered.items() if label and button in presses), None)

    def ask(self, page: Page) -> bool:
        """True for the go button."""
        while (press := self.step(page)) is None:
            pass
        return press is Button.GO


@contextmanager
def open_console(device: Device, *, buttons: bool = True) -> Iterator[Console]:
    """It is opened afresh for each task, since the self-test needs the camera and the pins to itself."""
    profile = device.installed
    with ExitStack() as stack:
        camera = stack.enter_context(closing(open_camera(profile.camera, device.camera_choice)))
        hardware = open_screen(profile, camera, stack)
        yield Console(open_panel(hardware, profile, stack) if buttons else hardware)
