"""Stand-ins for the Coral image's pinned files, laid out as those are, so that its recipe can be tried.

They are made from Debian's kernel and firmware, PyPI's runtime and an empty driver. The card is of no use.
"""

import shutil
from pathlib import Path

from image import boot, debian, wheels
from image.shell import require, run
from image.stages import staged

VERSION = "0.0.0+rpt-rpi-v8"
MODULE_FOLDERS = ("drivers/block", "drivers/mmc", "fs/squashfs", "lib")  # enough to show that they are packed
CONTROL = "Package: stand-in\nVersion: 0\nArchitecture: arm64\nMaintainer: none\nDescription: none\n"
DRIVER = ".globl tflite_plugin_create_delegate\ntflite_plugin_create_delegate: mov x0, 0\nret\n"


def stand_in_files(work: Path) -> dict[str, Path]:
    """Returns a file for each role of pinned.yaml."""
    require({"aarch64-linux-gnu-ld": "binutils-aarch64-linux-gnu"})
    unpacked = debian.boot_packages(work)

    def make(folder: Path) -> None:
        for role, fill in {"driver": _driver, "kernel": _kernel, "firmware": _firmware}.items():
            (tree := folder / role / "DEBIAN").mkdir(parents=True)
            (tree / "control").write_text(CONTROL)
            fill(tree.parent, unpacked)
            run("dpkg-deb", "--build", "-Znone", tree.parent, folder / f"{role}.deb")
            shutil.rmtree(tree.parent)
        wheels.download(folder, "tflite-runtime==2.14.0")

    folder = staged(work, "stand-ins", [Path(__file__), boot.kernel_of(unpacked)], make)
    return {"runtime": next(folder.glob("*.whl")), **{path.stem: path for path in folder.glob("*.deb")}}


def _driver(tree: Path, _unpacked: Path) -> None:
    library = _place(tree / "usr/lib/aarch64-linux-gnu/libedgetpu.so.1.0")
    run("aarch64-linux-gnu-as", "-o", tree / "driver.o", input=DRIVER)
    run("aarch64-linux-gnu-ld", "-shared", "-soname=libedgetpu.so.1", "-o", library, tree / "driver.o")
    (tree / "driver.o").unlink()
    library.with_suffix("").symlink_to(library.name)
    _place(tree / "lib/udev/rules.d/60-libedgetpu1-std.rules").touch()


def _kernel(tree: Path, unpacked: Path) -> None:
    """Lays a kernel out as Raspberry Pi does: under /usr, with packed modules and the trees beside them."""
    shutil.copy(boot.kernel_of(unpacked), _place(tree / f"boot/vmlinuz-{VERSION}"))
    (source,), modules = unpacked.glob("lib/modules/*"), tree / "usr/lib/modules" / VERSION
    for folder in MODULE_FOLDERS:
        shutil.copytree(source / "kernel" / folder, modules / "kernel" / folder)
    for listing in source.glob("modules.*"):
        shutil.copy(listing, modules)
    run("find", modules, "-name", "*.ko", "-exec", "xz", "-0", "--check=crc32", "{}", "+")
    (device_tree,) = unpacked.rglob("bcm2711-rpi-4-b.dtb")
    for name in ("bcm2711-rpi-4-b", "bcm2712-rpi-5-b", "bcm2712d0-rpi-5-b"):
        shutil.copy(device_tree, _place(modules / f"dtb/broadcom/{name}.dtb"))
    for name in ("overlay_map.dtb", "vc4-kms-v3d-pi4.dtbo", "vc4-kms-v3d-pi5.dtbo"):
        shutil.copy(device_tree, _place(modules / "dtb/overlays" / name))
    (tree / f"usr/lib/linux-image-{VERSION}").symlink_to(f"modules/{VERSION}/dtb")


def _firmware(tree: Path, unpacked: Path) -> None:
    shutil.copytree(unpacked / "usr/lib/raspi-firmware", tree / "usr/lib/raspi-firmware")


def _place(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
