"""The installer's menu."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from edge_coach.appliance.installer.aiming import aim_camera
from edge_coach.appliance.installer.console import Abandoned, Device, open_console
from edge_coach.appliance.installer.dating import set_date
from edge_coach.appliance.installer.next_patient import offer_wipe
from edge_coach.appliance.installer.pages import Page, Tiles, Words
from edge_coach.appliance.installer.self_test import self_test
from edge_coach.errors import CoachError
from edge_coach.screens.theme import ALERT


class Task(NamedTuple):
    icon: str
    name: str
    do: Callable[[Device], None] | None


# In the order of a first installation: each is offered when the one before is done.
TASKS = (
    Task("checklist", "Self-test", self_test),
    Task("clock_loader_40", "Date", set_date),
    Task("frame_person", "Camera", aim_camera),
    FINISH := Task("home", "Finish", None),
    Task("group", "Next patient", offer_wipe),
)


def attend(device: Device, *, wipe_first: bool = False) -> None:
    with suppress(Abandoned):
        if wipe_first:
            _do(offer_wipe, device)
        offered = TASKS.index(FINISH) if wipe_first else 0
        while task := TASKS[chosen := _choose(device, offered)].do:
            _do(task, device)
            offered = min(chosen + 1, TASKS.index(FINISH))


def _choose(device: Device, offered: int) -> int:
    tiles = tuple((task.icon, task.name) for task in TASKS)
    with open_console(device) as console:
        while not console.ask(Page("For the installer", Tiles(tiles, offered), go="Choose", stop="Another")):
            offered = (offered + 1) % len(TASKS)
    return offered


def _do(task: Callable[[Device], None], device: Device) -> None:
    try:
        task(device)
    except CoachError as error:
        words = Words(ALERT, (f"{error.subject}: {error.cause}.", f"{error.remedy}."), warning=True)
        with open_console(device) as console:
            console.ask(Page("That could not be done", words))
