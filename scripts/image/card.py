"""Builds the card's image from its stages."""

import os
from pathlib import Path

from edge_coach.atomic import atomic_folder
from edge_coach.errors import CoachError
from image import boot, debian, root, wheels
from image.bundle import load_certificate
from image.pinned import pinned_files, sha256
from image.shell import RECIPE, SQUASH, require, run
from image.stages import emptied
from image.stand_ins import stand_in_files

TOOLS = {
    "arch-test": "arch-test",
    "cpio": "cpio",
    "depmod": "kmod",
    "genimage": "genimage",
    "mcopy": "mtools",
    "mkdosfs": "dosfstools",
    "mksquashfs": "squashfs-tools",
    "mmdebstrap": "mmdebstrap",
    "openssl": "openssl",
    "qemu-aarch64-static": "qemu-user-static",
    "systemd-sysusers": "systemd",
    "unxz": "xz-utils",
    "zstd": "zstd",
}


def build(
    out: Path, work: Path, files: Path | None, certificate: Path | None, *, coral: bool, stand_ins: bool
) -> Path:
    """Builds the card's image. Whatever is missing is refused before the slow steps begin."""
    pinned = pinned_files(files) if coral and not stand_ins else {}
    _check_machine(certificate)
    wheels.check_lock()
    models = root.gather_models(files)
    release = root.new_release()
    kind = "stand-ins" if stand_ins else "coral" if coral else "cpu"
    name = f"edge-coach-{release}-{kind}"
    with atomic_folder(out) as draft:
        pinned = stand_in_files(work) if stand_ins else pinned
        base, debian_boot = debian.base_system(work), debian.boot_packages(work)
        unpacked = boot.unpack_kernel(work, [pinned["kernel"], pinned["firmware"]]) if coral else debian_boot
        parts = emptied(work / "parts")
        boot.write_settings(parts / "card/boot", coral=coral)
        boot.fill_boot(parts / "card/boot", work, unpacked, debian_boot / "bin/busybox")
        boot.check_boot(parts / "card/boot", coral=coral)

        print("Adding the coach", flush=True)
        root.lay_out(parts / "root", base, wheels.dependencies(work), debian_boot, models)
        if coral:
            root.add_coral(parts / "root", pinned["driver"], pinned["runtime"])
        root.configure(parts / "root", release, certificate, kind)
        root.run_inference(parts / "root")

        print("Packing the card", flush=True)
        others = [boot.kernel_of(unpacked), *pinned.values(), *models]
        (draft / f"{name}.packages.txt").write_text(_package_list(base, others))
        _pack(parts, draft / f"{name}.img.zst", draft / f"{name}.squashfs")
        sums = [f"{sha256(path)}  {path.name}\n" for path in sorted(draft.iterdir())]
        (draft / f"{name}.sha256").write_text("".join(sums))
    return out / f"{name}.img.zst"


def _check_machine(certificate: Path | None) -> None:
    require(TOOLS)
    if os.geteuid():
        raise CoachError("The build", "it makes files that belong to root", "Run it with sudo")
    if certificate:
        load_certificate(certificate)


def _package_list(base: Path, others: list[Path]) -> str:
    debs = run("dpkg-query", f"--admindir={base}/var/lib/dpkg", "-Wf", "debian ${Package} ${Version}\n")
    python = (f"pypi {name} {version}\n" for name, version in wheels.locked().items())
    return "".join([debs, *python, *(f"file {path.name} {sha256(path)}\n" for path in others)])


def _pack(parts: Path, image: Path, squashed_root: Path) -> None:
    (parts / "card/data").mkdir()
    run("mksquashfs", parts / "root", parts / "root.squashfs", *SQUASH)
    paths = ["--rootpath=card", "--inputpath=.", "--outputpath=.", "--tmppath=tmp"]
    run("genimage", f"--config={RECIPE / 'genimage.cfg'}", *paths, cwd=parts)
    run("zstd", "-T0", parts / "card.img", "-o", image)
    run("mv", parts / "root.squashfs", squashed_root)
