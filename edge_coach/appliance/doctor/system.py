"""Checks of the disk, the plan, the clock, the supply, the heat and Wi-Fi."""

import os
import shutil
import time
from pathlib import Path
from tempfile import TemporaryFile

from edge_coach.appliance.doctor.finding import Finding, Status
from edge_coach.devices.board import HOT_C, Board
from edge_coach.devices.clock import Clock
from edge_coach.plan.store import PlanStore
from edge_coach.records.database import read_records
from edge_coach.records.writer import RESERVE_BYTES


def check_storage(folder: Path) -> Finding:
    try:
        nearest = next(place for place in (folder, *folder.absolute().parents) if place.exists())
        save_ms, free = _time_a_save(nearest), shutil.disk_usage(nearest).free
    except OSError as error:
        remedy = "Make room, or check the folder's permissions. A card that has turned read-only is worn out"
        return Finding("storage", Status.FAILED, f"{folder} cannot be written ({error.strerror})", remedy)
    if nearest == folder:
        with read_records(folder) as database:
            database.check()
    detail = f"{folder}: {free / 1e9:.1f} GB free, {save_ms} ms to save"
    figures = {"free_mb": round(free / 1e6), "save_ms": save_ms}
    if free < RESERVE_BYTES:
        return Finding("storage", Status.WARNING, f"{detail}, so no replays are kept", "Make room", figures)
    return Finding("storage", Status.OK, detail, None, figures)


def check_plan(folder: Path) -> Finding:
    store = PlanStore(folder)
    names = ", ".join(exercise.name for exercise in store.read().exercises)
    return Finding("plan", Status.OK, f"{store.path if store.path.exists() else 'the default'}: {names}")


def check_clock(board: Board | None) -> Finding:
    clock = Clock(board)
    reading = f"{clock.now():%Y-%m-%d %H:%M %Z}"
    if clock.trusted:
        return Finding("clock", Status.OK, reading)
    remedy = "Fit a battery clock and set it, or connect a network. Until then, dates are marked as unsure"
    return Finding("clock", Status.WARNING, f"{reading}, but nothing vouches for that", remedy)


def check_power(board: Board) -> Finding:
    sagging = board.under_voltage
    if sagging is None:
        return Finding("power", Status.WARNING, "not measured", "Load the raspberrypi-hwmon kernel module")
    if sagging:
        return Finding("power", Status.FAILED, "under-voltage", "Use the official supply for this Pi")
    return Finding("power", Status.OK, "no under-voltage")


def check_heat(board: Board) -> Finding:
    temperature_c = board.temperature_c
    if temperature_c is None:
        return Finding("heat", Status.WARNING, "not measured", "Use a kernel with the board's thermal driver")
    detail, figures = f"{temperature_c:.0f} C", {"temperature_c": temperature_c}
    if temperature_c >= HOT_C:
        return Finding("heat", Status.WARNING, detail, "Uncover the box, or fit a heat sink", figures)
    return Finding("heat", Status.OK, detail, None, figures)


def check_wifi(board: Board) -> Finding:
    if board.wifi_joined:
        return Finding("wifi", Status.OK, "it has joined the network")
    remedy = "Try again in a minute. Then check the signal, and the name and password in edge-coach.txt"
    return Finding("wifi", Status.WARNING, "it has not joined the network", remedy)


def _time_a_save(folder: Path) -> float:
    with TemporaryFile(dir=folder, buffering=0) as file:
        start_s = time.perf_counter()
        file.write(bytes(4096))
        os.fsync(file.fileno())
        return round(1000 * (time.perf_counter() - start_s), 1)
