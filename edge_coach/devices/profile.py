"""A device profile: which hardware this machine has, and where."""

from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import Field, model_validator

from edge_coach.atomic import atomic_file
from edge_coach.plan.yaml_file import WORD, Section, parse_yaml, read_yaml
from edge_coach.terms import PoseModel

PROFILES = files("edge_coach.firmware_configs") / "profiles"
INSTALLED = Path("/etc/edge-coach/profile.yaml")
MIRRORED_FILE = "camera-mirrored"  # in the data folder, since an appliance's profile is read-only

Pin = Annotated[int, Field(ge=0, le=27)]  # BCM numbering


class CameraSettings(Section):
    # An index, or a path whose file name may hold a *.
    device: Annotated[int | str, Field(union_mode="left_to_right")] = 0
    width: Annotated[int, Field(ge=160, le=1920)] = 640
    height: Annotated[int, Field(ge=120, le=1080)] = 480
    rate_hz: Annotated[int, Field(ge=5, le=60)] = 30
    format: Annotated[Literal["yuyv", "mjpg"], WORD] = "yuyv"
    mirrored: bool = False  # the camera itself flips its picture


class TvSettings(Section):
    framebuffer: Path = Path("/dev/fb0")
    geometry: Path = Path("/sys/class/graphics/fb0")
    cec: Path | None = None


class Pins(Section):
    go: Pin
    stop: Pin
    light: Pin

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        if len({self.go, self.stop, self.light}) < len(type(self).model_fields):
            raise ValueError("Give each of go, stop and light a pin of its own")
        return self


class PoseSettings(Section):
    coral: bool = True
    cpu_model: Annotated[PoseModel, WORD] = PoseModel.BLAZEPOSE
    threads: Annotated[int, Field(ge=1, le=8)] = 1


class Profile(Section):
    version: Annotated[int, Field(ge=1, le=1)] = 1  # of this format
    appliance: bool = False  # downloads nothing, watches supply and heat, and doubts its own clock
    data: Path = Field(default_factory=lambda: user_data_path("edge-coach", appauthor=False))
    camera: CameraSettings = Field(default_factory=CameraSettings)
    tv: TvSettings | None = None  # without one, a window
    speakers: tuple[str, ...] = ()  # PyAudio outputs, the best first; without any, the desktop's sound
    keyboards: Path | None = None  # event devices, for a TV; the file name may hold a *
    pins: Pins | None = None
    balance_board: Path | None = None  # a saved stream of its events, played in place of a real one
    pose: PoseSettings = Field(default_factory=PoseSettings)


def save_mirrored(data: Path, mirrored: bool) -> None:
    with atomic_file(data / MIRRORED_FILE) as draft:
        draft.write_bytes(b"yes" if mirrored else b"no")


def as_installed(profile: Profile, data: Path) -> Profile:
    """Returns the profile with what the installer found out about the camera."""
    with suppress(OSError):
        camera = profile.camera.model_copy(update={"mirrored": (data / MIRRORED_FILE).read_bytes() == b"yes"})
        return profile.model_copy(update={"camera": camera})
    return profile


def profile_names() -> list[str]:
    return sorted(entry.name.removesuffix(".yaml") for entry in PROFILES.iterdir())


def load_profile(choice: Path | None) -> Profile:
    """Loads a profile from a file, or by the name of one that ships.

    With neither, this machine's own, or the laptop's.
    """
    choice = choice or (INSTALLED if INSTALLED.exists() else None)
    if choice and (choice.is_file() or str(choice) not in profile_names()):
        return read_yaml(choice, Profile)
    shipped = PROFILES / f"{choice or 'laptop'}.yaml"
    return parse_yaml(shipped.read_bytes(), Profile, shipped.name)
