"""Tries each part that a profile names, one after another."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from edge_coach.app.hardware import open_camera
from edge_coach.appliance.doctor import interface, system, vision
from edge_coach.appliance.doctor.finding import Finding
from edge_coach.devices.board import Board
from edge_coach.devices.profile import Profile
from edge_coach.errors import CoachError


def examine(profile: Profile, folder: Path, camera_choice: str | None) -> Iterator[Finding]:
    with closing(open_camera(profile.camera, camera_choice)) as camera:
        yield vision.check_camera(camera)
    for part, check in _checks(profile, folder).items():
        try:
            yield check()
        except CoachError as error:
            yield Finding.of(part, error)


def _checks(profile: Profile, folder: Path) -> dict[str, Callable[[], Finding]]:
    board = Board() if profile.appliance else None
    checks: dict[str, Callable[[], Finding]] = {
        "pose": partial(vision.check_pose, profile),
        "display": partial(interface.check_framebuffer, profile.tv) if profile.tv else interface.check_window,
        "speaker": partial(interface.check_speaker, profile),
        "storage": partial(system.check_storage, folder),
        "plan": partial(system.check_plan, folder),
        "clock": partial(system.check_clock, board),
    }
    if profile.tv and profile.tv.cec:
        checks["tv"] = partial(interface.check_tv, profile.tv.cec)
    if profile.pins:
        checks["buttons"] = partial(interface.check_buttons, profile.pins)
    if board:
        checks |= {"power": partial(system.check_power, board), "heat": partial(system.check_heat, board)}
    if board and board.wifi_joined is not None:
        checks["wifi"] = partial(system.check_wifi, board)
    return checks
