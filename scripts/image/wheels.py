"""The Python packages. pip unpacks arm64 wheels on the host, so nothing here is emulated."""

import json
import shutil
import sys
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from edge_coach.errors import CoachError
from image.shell import CHECKOUT, RECIPE, listed, run
from image.stages import staged

LOCK = RECIPE / "requirements.lock"
SITE = Path("usr/local/lib/python3.11/dist-packages")
DESKTOP_ONLY = {
    "av",
    "c3d",
    "charset-normalizer",
    "openpyxl",
    "matplotlib",
    "pip",
    "pygame-ce",
    "scikit-learn",
    "scipy",
}
PROJECT = ("edge_coach", "firmware_configs", "models", "LICENSE", "README.md", "pyproject.toml", "setup.cfg")
GLIBC_MINORS = range(17, 37)  # from manylinux2014 to Debian 12
PLATFORMS = ["manylinux2014_aarch64", "linux_aarch64", *(f"manylinux_2_{n}_aarch64" for n in GLIBC_MINORS)]


def wanted() -> list[Requirement]:
    setup = ConfigParser()
    setup.read(CHECKOUT / "setup.cfg")
    lines = [*setup["options"]["install_requires"].strip().splitlines(), *listed(RECIPE / "requirements.in")]
    return [each for each in map(Requirement, lines) if each.name not in DESKTOP_ONLY]


def locked() -> dict[str, str]:
    return dict(line.split()[0].split("==") for line in listed(LOCK))


def check_lock() -> None:
    versions = locked()
    for requirement in wanted():
        version = versions.get(canonicalize_name(requirement.name))
        if version is None or version not in requirement.specifier:
            raise CoachError(LOCK, f"it does not provide {requirement}", "Run scripts/lock-image")


def relock() -> None:
    with TemporaryDirectory() as unused:
        report = json.loads(_install(Path(unused), "--dry-run", "--report=-", *wanted()))
    lines = sorted(
        f"{canonicalize_name(each['metadata']['name'])}=={each['metadata']['version']} "
        f"--hash=sha256:{each['download_info']['archive_info']['hashes']['sha256']}\n"
        for each in report["install"]
    )
    LOCK.write_text("".join(["# Written by scripts/lock-image, for Python 3.11 on arm64.\n", *lines]))


def dependencies(work: Path) -> Path:
    def install(folder: Path) -> None:
        unpack(folder, "--require-hashes", f"--requirement={LOCK}")

    return staged(work, "wheels", [LOCK], install)


def unpack_coach(folder: Path) -> None:
    """Installs the coach from a copy, because setuptools leaves its build folder beside the source."""
    with TemporaryDirectory() as copy:
        run("cp", "-r", *(CHECKOUT / name for name in PROJECT), copy)
        unpack(folder, copy)


def unpack(folder: Path, *what: object) -> None:
    """Installs and compiles packages.

    The root is read-only, so whatever is not compiled now would be compiled at every start.
    """
    with TemporaryDirectory() as name:
        new = Path(name)
        _install(new, "--no-deps", "--no-compile", *what)
        shutil.rmtree(new / "bin", ignore_errors=True)  # these name the host's Python
        for origin in new.glob("*.dist-info/direct_url.json"):
            origin.unlink()
        paths = ["-s", new, "-p", "/" / SITE]
        run(sys.executable, "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", *paths, new)
        run("cp", "-r", *new.iterdir(), folder)


def download(folder: Path, requirement: str) -> None:
    _pip("download", f"--dest={folder}", "--no-deps", requirement)


def _install(folder: Path, *what: object) -> str:
    return _pip("install", f"--target={folder}", *what)


def _pip(command: str, *what: object) -> str:
    target = ["--python-version=3.11", *(f"--platform={each}" for each in PLATFORMS)]
    return run(sys.executable, "-m", "pip", command, "--quiet", "--only-binary=:all:", *target, *what)
