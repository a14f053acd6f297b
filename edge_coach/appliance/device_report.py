"""The self-test's report, for whoever has to help from afar.

It must be safe to send to anyone. So it lists what may go in, and takes no name, code, plan, result, secret,
serial number or logged message.
"""

import os
import platform
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from itertools import islice
from pathlib import Path

from edge_coach import __version__
from edge_coach.appliance.findings import Finding
from edge_coach.appliance.unit_requests import ask_unit
from edge_coach.atomic import atomic_file
from edge_coach.devices.board import Board
from edge_coach.devices.clock import Clock
from edge_coach.errors import CoachError
from edge_coach.records.database import read_records
from edge_coach.records.rows import HealthRow

FILE_NAME = "self-test.txt"
PACKAGES = ("ai-edge-litert", "tflite-runtime", "numpy", "opencv-python-headless", "pyaudio", "gpiozero")
PRIVATE_PARTS = {"plan", "storage", "server"}  # their words may quote the plan, a user's folder or a server
RECENT_ROWS = 500
CRASH_FRAMES = 6
CRASH_FRAME = re.compile(r'(?m)^  File "(?:.*[/\\])?(\w+\.py)", line (\d+), in (\w+)$')
CRASH_KIND = re.compile(r"(?m)^((?:\w+\.)*\w*(?:Error|Exception))\b")
# Each kind of device's folders, and the files in each that describe it.
DEVICES = {
    "Board": ("sys/firmware/devicetree/base", ("model",)),
    "Card": ("sys/block/mmcblk?/device", ("name", "date")),
    "USB": ("sys/bus/usb/devices/[0-9]*", ("idVendor", "idProduct", "product", "speed", "bMaxPower")),
    "Camera": ("sys/class/video4linux/video*", ("name",)),
    "Screen": ("sys/class/drm/card*-*", ("status", "modes")),
    "Framebuffer": ("sys/class/graphics/fb?", ("name", "virtual_size", "bits_per_pixel")),
    "Sound": ("sys/class/sound/card*", ("id",)),
    "Pins": ("sys/class/gpio/gpiochip*", ("label", "ngpio")),
    "Clock": ("sys/class/rtc/rtc*", ("name", "date", "time")),
    "Sensor": ("sys/class/hwmon/hwmon*", ("name",)),
    "Network": ("sys/class/net/[ew]*", ("operstate",)),
}


def report_text(findings: Sequence[Finding] | None, folder: Path, board: Board, *, appliance: bool) -> str:
    """Returns the report. `findings` is None while the self-test has yet to finish."""
    clock = Clock(board if appliance else None)
    sections = {
        "Self-test": map(_public_text, findings) if findings else ["It began, and did not finish."],
        "Versions": _versions(board),
        "Devices (USB: maker, product, name, Mbit/s, current)": _devices(board),
        f"Faults in the coach's last {RECENT_ROWS} notes on itself": _recent_faults(folder),
    }
    lines = [
        f"Edge Coach self-test, {clock.now():%Y-%m-%d %H:%M %Z}{'' if clock.trusted else ' (date unsure)'}",
        "This holds no patient's data and no secret. Send it with any question about this device.",
    ]
    for title, section in sections.items():
        lines += ["", f"== {title}", *(list(section) or ["None."])]
    return "\n".join([*lines, ""])


def save_report(findings: Sequence[Finding] | None, folder: Path, board: Board, *, appliance: bool) -> str:
    """Saves the report on the image's boot partition, or else in the data folder. Returns where, in words."""
    text = report_text(findings, folder, board, appliance=appliance)
    if not (appliance and board.release):
        with atomic_file(folder / FILE_NAME) as draft:
            draft.write_text(text, "utf-8")
        return str(folder / FILE_NAME)
    if ask_unit(board, "report", text) is None:
        raise CoachError(FILE_NAME, "it could not be saved on the card", "Photograph these pages instead")
    return f"{FILE_NAME} on the card's EDGECOACH drive"


def _public_text(finding: Finding) -> str:
    if finding.part in PRIVATE_PARTS:
        figures = ", ".join(f"{name} {value}" for name, value in finding.figures.items())
        finding = replace(finding, detail=figures or "(details are on the screen only)", remedy=None)
    return finding.as_text().replace(f"{Path.home()}{os.sep}", f"~{os.sep}")  # it may hold a user's name


def _versions(board: Board) -> Iterator[str]:
    yield f"Edge Coach {__version__}" + (f", release {board.release}" if board.release else "")
    yield f"{platform.system()} {platform.release()} on {platform.machine()}"
    yield f"Python {platform.python_version()}"
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            yield f"{package} {version(package)}"


def _devices(board: Board) -> Iterator[str]:
    for kind, (pattern, names) in DEVICES.items():
        for device in sorted(board.root.glob(pattern)):
            if values := list(filter(None, (_first_line(device / name) for name in names))):
                yield f"{kind:<12}{device.name:<16}{', '.join(values)}"
    yield f"{'Bluetooth':<12}{'present' if board.has_bluetooth else 'absent'}"
    if memory := _first_line(board.root / "proc/meminfo"):
        yield f"{'Memory':<12}{memory.removeprefix('MemTotal:').strip()}"


def _first_line(path: Path) -> str:
    with suppress(OSError):
        return "".join(filter(str.isprintable, path.read_text(errors="replace").partition("\n")[0])).strip()
    return ""


def _recent_faults(folder: Path) -> Iterable[str]:
    if not folder.is_dir():
        return []
    try:
        with read_records(folder) as database:
            rows = list(islice(database.newest_first(HealthRow), RECENT_ROWS))
    except CoachError:
        return ["The records cannot be read."]
    faults = [_fault(row) for row in rows if not row.cleared and row.kind != "stopped"]
    return [f"{count:>4} x {fault}" for fault, count in Counter(faults).items()]


def _fault(row: HealthRow) -> str:
    """Names a fault. Of a crash it gives the place and the kind, but no message, which may quote anything."""
    if row.kind != "crashed":
        return {"log": "a logged warning", "started": "started (no fault)"}.get(row.kind, row.kind)
    places = [f"{file}:{line} {name}" for file, line, name in CRASH_FRAME.findall(row.detail)]
    kind = CRASH_KIND.search(row.detail)
    return f"crashed with {kind[1] if kind else 'an error'} in {' > '.join(places[-CRASH_FRAMES:])}"
