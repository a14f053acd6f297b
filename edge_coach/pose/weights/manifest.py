"""Which third-party models exist, where each comes from and what its bytes must be."""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path, PurePosixPath

import yaml

from edge_coach.errors import CoachError


@dataclass(frozen=True)
class Prepared:
    """How a model is made faster as it is fetched."""

    keep_outputs: list[str]
    calibration: str  # a file beside the manifest
    sha256: str


@dataclass(frozen=True)
class ModelFile:
    name: str
    purpose: str
    licence: str
    path: str  # within the wheel, or below the site
    sha256: str
    wheel: str | None = None
    site: str | None = None
    prepared: Prepared | None = None
    optional: bool = False  # the default coach runs without it

    @property
    def source(self) -> str:
        return self.wheel or str(self.site)

    @property
    def original_name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def file_name(self) -> str:
        """The name of the file that the coach loads."""
        return f"{self.name}_prepared.tflite" if self.prepared else self.original_name

    def is_original(self, content: bytes) -> bool:
        return sha256(content).hexdigest() == self.sha256

    def is_ready_in(self, folder: Path) -> bool:
        return _has_checksum(folder / self.file_name, (self.prepared or self).sha256)

    def has_original_in(self, folder: Path) -> bool:
        return _has_checksum(folder / self.original_name, self.sha256)


def _has_checksum(path: Path, checksum: str) -> bool:
    try:
        return sha256(path.read_bytes()).hexdigest() == checksum
    except OSError:
        return False


@cache
def manifest() -> dict[str, ModelFile]:
    entries = yaml.safe_load(files("edge_coach.models").joinpath("manifest.yaml").read_bytes())["models"]
    for entry in entries.values():
        if "prepared" in entry:
            entry["prepared"] = Prepared(**entry["prepared"])
    return {name: ModelFile(name, **entry) for name, entry in entries.items()}


def find_model(name: str) -> ModelFile:
    if name not in manifest():
        raise CoachError(name, "there is no such model", f"Choose from {', '.join(manifest())}")
    return manifest()[name]
