"""The root: the base system, the Python packages, the coach, its models and its units."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import yaml

from edge_coach import __version__
from edge_coach.errors import CoachError
from edge_coach.pose.weights.fetching import UnreachableError, copy
from edge_coach.pose.weights.manifest import manifest
from edge_coach.pose.weights.store import cache_folder, model_path
from image.shell import CONFIGS, RECIPE, run, run_inside
from image.wheels import SITE, unpack, unpack_coach

UNITS = Path("etc/systemd/system")
RELEASE = Path("etc/edge-coach/release")
CERTIFICATE = Path("etc/rauc/owner.pem")
RAUC_CONFIG = Path("etc/rauc/system.conf")
MODELS = Path("usr/share/edge-coach/models")
TRY_CORAL_PAIR = f"""
import ctypes, ctypes.util, numpy, pathlib
from edge_coach.pose.runtime import TFLITE, Runtime
ctypes.CDLL(ctypes.util.find_library("edgetpu")).tflite_plugin_create_delegate
model = pathlib.Path("/{MODELS}/{manifest()["movenet"].file_name}")
Runtime(TFLITE).load(model).run(numpy.zeros((192, 192, 3), "uint8"))
"""


def new_release() -> str:
    """Names a release, so that later builds sort higher as dpkg compares them."""
    return f"{__version__}-{datetime.now(UTC):%Y%m%d.%H%M%S}"


def gather_models(folder: Path | None) -> list[Path]:
    """Collects the models through the coach's own cache. What is not in it or in `folder` is downloaded."""
    brought = [model for model in manifest().values() if folder and (folder / model.original_name).exists()]
    if brought:
        copy(brought, folder, cache_folder(), need_all=True)
    try:
        return [model_path(name) for name in manifest()]
    except UnreachableError as error:
        remedy = "Check the connection, or put a copy in the folder named by --files"
        raise CoachError(error.subject, error.cause, remedy) from error


def lay_out(root: Path, base: Path, dependencies: Path, debian_boot: Path, models: list[Path]) -> None:
    """Puts the root together from the stages.

    They are linked, not copied, so a file of theirs is replaced here and never written into.
    """
    run("cp", "-al", base, root)
    run("cp", "-alT", dependencies, root / SITE)
    run("cp", "-rnT", debian_boot / "lib/firmware", root / "usr/lib/firmware")
    unpack_coach(root / SITE)
    (root / MODELS).mkdir(parents=True)
    run("install", "--mode=644", *models, root / MODELS)


def add_coral(root: Path, driver: Path, runtime: Path) -> None:
    """Unpacks the Coral's driver and runtime.

    Installing would run scripts that reload the udev of the machine that builds.
    """
    run("dpkg-deb", "--extract", driver, root / "tmp/driver")
    run("cp", "-aT", root / "tmp/driver/usr", root / "usr")
    shutil.rmtree(root / "tmp/driver")
    unpack(root / SITE, runtime)
    run_inside(root, "ldconfig")
    run_inside(root, "python3", "-c", TRY_CORAL_PAIR)


def configure(root: Path, release: str, certificate: Path | None, kind: str) -> None:
    """Adds the units and settings. `kind` is cpu, coral or stand-ins, and none takes another's updates."""
    add_units(root)
    (root / RELEASE).parent.mkdir()
    (root / RELEASE).write_text(f"{release}\n")
    for board in ("pi4.yaml", "pi5.yaml"):
        profile = yaml.safe_load((CONFIGS / "profiles" / board).read_text())
        profile["pose"]["coral"] = kind != "cpu"
        (root / RELEASE).with_name(board).write_text(yaml.safe_dump(profile))
    rauc = (root / RAUC_CONFIG).read_text()
    (root / RAUC_CONFIG).write_text(rauc.replace("=edge-coach", f"=edge-coach-{kind}"))
    if certificate:  # written out by OpenSSL, so that a private key in the same file stays behind
        (root / CERTIFICATE).write_text(run("openssl", "x509", "-in", certificate))
    shutil.copy(CONFIGS / "asound.conf", root / "etc")
    run("systemd-sysusers", f"--root={root}", RECIPE / "users.conf")
    run("systemd-tmpfiles", f"--root={root}", "--create", "--remove", RECIPE / "links.conf")


def add_units(root: Path) -> None:
    """Copies the systemd units and the rest of the overlay.

    A unit that has only a folder of differences starts as the coach's.
    """
    run("cp", "-rT", "--remove-destination", CONFIGS / "root", root)
    for differences in (root / UNITS).glob("edge-coach-*.service.d"):
        shutil.copy(root / UNITS / "edge-coach.service", differences.with_suffix(""))


def run_inference(root: Path) -> None:
    environment = ["env", "-i", f"EDGE_COACH_MODELS=/{MODELS}", "PYTHONDONTWRITEBYTECODE=1"]
    run_inside(root, *environment, "/usr/lib/edge-coach/see-patient", user="coach")
