"""What comes from Debian's archive."""

from pathlib import Path

from image.shell import RECIPE, listed, run_arm64
from image.stages import staged

SOURCES = RECIPE / "sources.list"
PACKAGES = RECIPE / "packages.txt"
DPKG_OPTIONS = RECIPE / "dpkg.cfg"
UNPACKED = ("bluez-firmware", "busybox-static", "linux-image-arm64", "raspi-firmware")


def base_system(work: Path) -> Path:
    def install(folder: Path) -> None:
        _bootstrap(folder, "essential", listed(PACKAGES), f"--dpkgopt={DPKG_OPTIONS}")

    return staged(work, "base", [SOURCES, PACKAGES, DPKG_OPTIONS], install)


def boot_packages(work: Path) -> Path:
    """Unpacks, without installing them, the kernel, the Pi's firmware and the initramfs's shell."""

    def extract(folder: Path) -> None:
        _bootstrap(folder, "extract", list(UNPACKED))

    return staged(work, "kernel", [SOURCES], extract)


def _bootstrap(folder: Path, variant: str, packages: list[str], *options: str) -> None:
    choice = [f"--variant={variant}", f"--include={','.join(packages)}", *options]
    run_arm64("mmdebstrap", "--mode=root", "--architectures=arm64", *choice, "bookworm", folder, SOURCES)
