"""Opens the devices that a profile names. Each library is imported only where it is wanted."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from edge_coach.coaching.signals import Button, Light, Notice
from edge_coach.devices.framebuffer import Framebuffer
from edge_coach.devices.keyboard import Keyboards
from edge_coach.devices.profile import CameraSettings, Profile
from edge_coach.devices.protocols import Camera, Controls, Display, Lamp, Speaker
from edge_coach.devices.tv import Cec, Tv
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.devices.webcam import Webcam
from edge_coach.errors import CoachError

if TYPE_CHECKING:
    from edge_coach.devices.gpio import RetryingPanel
    from edge_coach.devices.window import Window


@dataclass(frozen=True)
class Hardware:
    """The open devices. All but the camera are optional."""

    camera: Camera
    display: Display | None = None
    speaker: Speaker | None = None
    controls: Sequence[Controls] = ()
    lamp: Lamp | None = None
    tv: Tv | None = None
    keys_only: bool = False  # there are no buttons, so the screen names the keys
    window: "Window | None" = None
    panel: "RetryingPanel | None" = None

    @property
    def refusal(self) -> CoachError | None:
        """Why the buttons have not opened yet."""
        return self.panel.refusal if self.panel else None

    @property
    def faults(self) -> set[Notice]:
        devices = (self.camera, self.display, self.speaker, self.tv)
        return {fault for device in devices if device and (fault := device.fault)}

    def presses(self) -> list[Button]:
        return [button for controls in self.controls for button in controls.presses()]

    def set_light(self, light: Light) -> None:
        if self.lamp:
            self.lamp.set_light(light)


def open_camera(settings: CameraSettings, choice: str | None) -> Camera:
    """Opens `choice`: a camera's number, a path under /dev, or a video. By default, the profile's camera."""
    if choice is None:
        return Webcam(settings)
    if choice.isdecimal() or choice.startswith(("/dev/video", "/dev/v4l/")):
        return Webcam(settings.model_copy(update={"device": int(choice) if choice.isdecimal() else choice}))
    return VideoCamera(Video(Path(choice), mirrored=settings.mirrored))


def open_hardware(profile: Profile, camera: Camera, stack: ExitStack) -> Hardware:
    hardware = open_panel(open_screen(profile, camera, stack), profile, stack)
    return replace(hardware, speaker=stack.enter_context(closing(open_speaker(profile))))


def open_panel(hardware: Hardware, profile: Profile, stack: ExitStack) -> Hardware:
    """Adds the profile's keyboards, buttons and LED to `hardware`."""
    if profile.keyboards:
        hardware = replace(
            hardware,
            controls=[*hardware.controls, stack.enter_context(closing(Keyboards(profile.keyboards)))],
        )
    if profile.pins:
        require("gpiozero")
        from edge_coach.devices.gpio import RetryingPanel

        panel = stack.enter_context(closing(RetryingPanel(profile.pins, lambda: hardware.camera.time_s)))
        if panel.refusal and not profile.appliance:  # on an appliance a keyboard still works
            raise panel.refusal
        controls, keys_only = [*hardware.controls, panel], panel.refusal is not None
        hardware = replace(hardware, controls=controls, lamp=panel, panel=panel, keys_only=keys_only)
    return hardware


def open_speaker(profile: Profile) -> Speaker:
    if profile.speakers:
        require("pyaudio")
        from edge_coach.devices.pyaudio_speaker import PyAudioSpeaker

        return PyAudioSpeaker(profile.speakers)
    require("pygame")
    from edge_coach.devices.window import DesktopSpeaker

    return DesktopSpeaker()


def require(package: str) -> None:
    """Raises `CoachError` unless an optional package is installed."""
    if not find_spec(package):
        remedy = "Install it with `pip install 'edge-coach[appliance]'`, or choose another profile"
        raise CoachError(package, "this profile needs it, and it is not installed", remedy)


def open_screen(profile: Profile, camera: Camera, stack: ExitStack) -> Hardware:
    """Opens the profile's TV, or else a window."""
    hardware = Hardware(camera, keys_only=True)
    if profile.tv:
        display = stack.enter_context(closing(Framebuffer(profile.tv.framebuffer, profile.tv.geometry)))
        tv = stack.enter_context(closing(Tv(Cec(profile.tv.cec)))) if profile.tv.cec else None
        return replace(hardware, display=display, tv=tv)
    require("pygame")
    from edge_coach.devices.window import Window

    window = stack.enter_context(closing(Window()))
    return replace(hardware, display=window, controls=[window], window=window)
