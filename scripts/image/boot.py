"""The boot partition: the Pi's firmware, a kernel, and an initramfs that holds the kernel's modules."""

import re
import shutil
from pathlib import Path

from edge_coach.errors import CoachError
from image.shell import CONFIGS, RECIPE, SQUASH, run
from image.stages import staged

BOOT_SLOT = CONFIGS / "root/usr/lib/edge-coach/boot-slot"
INIT = RECIPE / "init"
UNUSED_MODULES = RECIPE / "unused-modules.txt"
DEVICE_TREES = ("bcm2711-rpi-4-b.dtb", "bcm2711-rpi-400.dtb", "bcm2712*-rpi-5-b.dtb")
NEEDED = ("start4.elf", "fixup4.dat", "bcm2711-rpi-4-b.dtb")
NEEDED_WITH_CORAL = ("bcm2712-rpi-5-b.dtb", "overlays/vc4-kms-v3d-pi4.dtbo", "overlays/vc4-kms-v3d-pi5.dtbo")
CARD_DRIVERS = r"block|clk|dma|firmware|gpio|mailbox|mmc|pinctrl|pmdomain|regulator|reset|soc|virtio"


def unpack_kernel(work: Path, packages: list[Path]) -> Path:
    def unpack(folder: Path) -> None:
        (folder / "usr/lib").mkdir(parents=True)
        for package in packages:
            run("dpkg-deb", "--extract", package, folder)

    return staged(work, "Pi kernel", packages, unpack)


def kernel_of(unpacked: Path) -> Path:
    (kernel,) = unpacked.glob("boot/vmlinuz-*")
    return kernel


def write_settings(folder: Path, *, coral: bool) -> None:
    """Makes the boot partition's folder with its text files, which differ between the two kernels."""
    shutil.copytree(CONFIGS / "boot", folder)
    with (folder / "config.txt").open("a") as file:
        file.write((RECIPE / f"config-{'raspberrypi' if coral else 'debian'}.txt").read_text())
    if not coral:  # in Debian's device tree serial0 is wired to Bluetooth, and the header has the next port
        line = folder / "cmdline.txt"
        line.write_text(line.read_text().replace("console=serial0", "console=ttyS1"))


def fill_boot(folder: Path, work: Path, unpacked: Path, busybox: Path) -> None:
    """Adds the kernel, the initramfs and the firmware to the boot partition's folder."""
    kernel = kernel_of(unpacked)
    inputs = [kernel, busybox, INIT, BOOT_SLOT, UNUSED_MODULES, Path(__file__)]
    initramfs = staged(work, "initramfs", inputs, lambda draft: _pack(draft, unpacked, busybox))
    shutil.copy(kernel, folder / "kernel8.img")
    shutil.copy(initramfs / "initramfs.img", folder)
    for pattern in ("raspi-firmware/*4.*", *DEVICE_TREES):
        for path in (unpacked / "usr/lib").rglob(pattern):
            shutil.copy(path, folder)
    for overlays in (unpacked / "usr/lib").rglob("overlays"):
        shutil.copytree(overlays, folder / "overlays", dirs_exist_ok=True)


def check_boot(folder: Path, *, coral: bool) -> None:
    """Raises unless the boot partition has what each board needs, as packages move their files about."""
    needed = (*NEEDED, *(NEEDED_WITH_CORAL if coral else ()))
    if missing := [name for name in needed if not (folder / name).is_file()]:
        cause = f"the kernel's and the firmware's packages gave it no {', '.join(missing)}"
        raise CoachError("The boot partition", cause, "Check those packages, and their layout")


def _pack(draft: Path, unpacked: Path, busybox: Path) -> None:
    tree = draft / "tree"
    for name in ("bin", "dev", "early", "lib/modules", "proc", "root", "run", "sys"):
        (tree / name).mkdir(parents=True)
    shutil.copy(INIT, tree)
    shutil.copy(busybox, tree / "bin")
    shutil.copy(BOOT_SLOT, tree / "bin")
    _add_modules(tree, unpacked)
    names = "\n".join(str(path.relative_to(tree)) for path in sorted(tree.rglob("*")))
    run("cpio", "-o", "--format=newc", "--owner=0:0", "-O", draft / "initramfs.img", input=names, cwd=tree)
    shutil.rmtree(tree)


def _add_modules(tree: Path, unpacked: Path) -> None:
    """Adds the kernel's modules. Those that mount the rest lie loose, numbered in the order of loading."""
    version = kernel_of(unpacked).name.removeprefix("vmlinuz-")
    (modules,) = {path.resolve() for path in unpacked.glob(f"**/lib/modules/{version}")}
    prefix = modules.parents[2]
    run("find", modules, "-name", "*.ko.xz", "-exec", "unxz", "{}", "+")
    run("depmod", "--basedir", prefix, version)
    _keep_card_aliases(modules)
    steps = run("modprobe", "-d", prefix, "-S", version, "-a", "--show-depends", "loop", "squashfs")
    early = dict.fromkeys(re.findall(r"(?m)^insmod (.*\.ko)\b", steps))  # the path may hold spaces
    for number, path in enumerate(early):
        shutil.copy(path, tree / f"early/{number}.ko")
    run("mksquashfs", modules.parent, tree / "modules.squashfs", *SQUASH, "-wildcards", "-ef", UNUSED_MODULES)


def _keep_card_aliases(modules: Path) -> None:
    """Cuts the list of module aliases down to the card's.

    BusyBox reads this list slowly, and needs only to reach the card. udev has an index of its own.
    """
    paths = re.findall(
        rf"(?m)^kernel/drivers/(?:{CARD_DRIVERS})/[^:]*", (modules / "modules.dep").read_text()
    )
    names = {Path(path).stem.replace("-", "_") for path in paths}
    aliases = (modules / "modules.alias").read_text().splitlines(keepends=True)
    (modules / "modules.alias").write_text("".join(line for line in aliases if line.split()[-1] in names))
