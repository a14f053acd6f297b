"""The Coral image's files that the owner fetches by hand."""

import hashlib
from pathlib import Path

import yaml

from edge_coach.errors import CoachError
from image.shell import RECIPE

PINS = RECIPE / "pinned.yaml"


def pinned_files(folder: Path | None, pins_file: Path = PINS) -> dict[str, Path]:
    """Returns each pinned file by its role, checked against its hash."""
    pins = yaml.safe_load(pins_file.read_text())
    missing = [pin for pin in pins.values() if folder is None or not (folder / pin["file"]).is_file()]
    if missing:
        addresses = "".join(f"\n  {pin['site']}/{pin['file']}" for pin in missing)
        remedy = f"Build with --cpu-only, or fetch these into the folder named by --files:{addresses}\n"
        cause = f"{len(missing)} of the Coral image's files are missing"
        raise CoachError(folder or "--files", cause, f"{remedy}Then run this again")
    for pin in pins.values():
        found = sha256(folder / pin["file"])
        if found != pin["sha256"]:
            cause = f"its SHA-256 is {found}, and {pins_file.name} says {pin['sha256']}"
            raise CoachError(folder / pin["file"], cause, f"Fetch it again from {pin['site']}")
    return {role: folder / pin["file"] for role, pin in pins.items()}


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
