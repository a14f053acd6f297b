"""The installer's menu, with its self-test and its wipe for the next patient."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from math import inf
from typing import NamedTuple

from edge_coach.appliance.device_report import save_report
from edge_coach.appliance.discharge import discharge, refuse_to_lose_results
from edge_coach.appliance.doctor import examine
from edge_coach.appliance.findings import CheckStatus, Finding, worst_first
from edge_coach.appliance.installer.aiming import aim_camera
from edge_coach.appliance.installer.clock_setting import set_date
from edge_coach.appliance.installer.console import Installation, UnattendedError, open_console
from edge_coach.appliance.installer.pages import MARKS, Checklist, Page, Tiles, Words, part_name
from edge_coach.clinic.usb.owner import patient_of
from edge_coach.coaching.signals import Button
from edge_coach.devices.board import Board
from edge_coach.errors import CoachError
from edge_coach.screens.theme import ALERT, TICK

VERDICTS = {
    CheckStatus.FAILED: "Not ready: a part has failed",
    CheckStatus.WARNING: "Ready to coach, with warnings",
    CheckStatus.UNKNOWN: "Ready, with parts to check by eye",
    CheckStatus.OK: "Ready to coach",
}
UNASKED_TEST_AFTER_S = 60.0


def self_test(device: Installation) -> None:
    """Runs `doctor`'s checks, shows them on the TV, and saves their report."""
    findings: tuple[Finding, ...] = ()
    _show_progress(device, findings)
    _save_report(device, None)  # a weak supply may not outlast the test
    for finding in examine(device.installed, device.data, device.camera_choice):
        findings += (finding,)
        _show_progress(device, findings)
    findings += (_save_report(device, findings),)
    ranked = worst_first(findings)
    with open_console(device) as console:
        if console.ask(Page(VERDICTS[ranked[0].status], Checklist(findings), go="Details", stop="Back")):
            for finding in ranked:
                if not console.ask(_details(finding)):
                    break


def _save_report(device: Installation, findings: tuple[Finding, ...] | None) -> Finding:
    try:
        place = save_report(findings, device.data, Board(), appliance=device.profile.appliance)
    except CoachError as error:
        return replace(Finding.of("report", error), status=CheckStatus.WARNING)
    return Finding("report", CheckStatus.OK, f"it is saved as {place}, with no patient's data")


def _show_progress(device: Installation, findings: tuple[Finding, ...]) -> None:
    """Shows the checks so far, and frees the devices for the next. A framebuffer keeps its picture."""
    with open_console(device, buttons=False) as console:
        console.show(Page("Testing. Listen for a greeting", Checklist(findings), go=None))


def _details(finding: Finding) -> Page:
    sentences = (f"{text[0].upper()}{text[1:]}." for text in (finding.detail, finding.remedy) if text)
    words = Words(MARKS[finding.status][0], tuple(sentences), warning=finding.status is not CheckStatus.OK)
    return Page(f"{part_name(finding)}: {finding.status}", words, go="Next", stop="Back")


WIPE_EXPLANATION = (
    "The clinic has every result.",
    "Results, plan and keys will be erased from this device. The installer's settings stay.",
)
AFTER_WIPE_ADVICE = (
    "Plug in a stick with the next patient's set-up file. If that is on the card, switch off and on."
)


def offer_wipe(device: Installation) -> None:
    """Erases the patient.

    It is confirmed with one button and then the other, so that no run of presses can do it.
    """
    whom = patient_of(device.data) or "all records"
    with open_console(device) as console:
        console.show(Page("Counting the results", Words("group", ("This may take a minute.",)), go=None))
        refuse_to_lose_results(device.data)
        if not console.ask(Page(f"Erase {whom}?", Words("group", WIPE_EXPLANATION), go="Yes", stop="No")):
            return
        warning = Words(ALERT, ("This cannot be undone. To erase, press the red button.",), warning=True)
        if console.ask(Page(f"Really erase {whom}?", warning, go="Keep", stop="Erase")):
            return
        console.show(Page("Erasing", Words("group", ("Leave the power on.",)), go=None))
        discharge(device.data)
        console.ask(Page("The device is free", Words(TICK, (AFTER_WIPE_ADVICE,))))


class Task(NamedTuple):
    icon: str
    name: str
    do: Callable[[Installation], None] | None


# In the order of a first installation: each is offered when the one before is done.
TASKS = (
    Task("checklist", "Self-test", self_test),
    Task("clock_loader_40", "Date", set_date),
    Task("frame_person", "Camera", aim_camera),
    FINISH := Task("home", "Finish", None),
    Task("group", "Next patient", offer_wipe),
)


def run_menu(device: Installation, *, wipe_first: bool = False) -> None:
    """Offers the tasks until the installer finishes or goes away.

    If no press comes at all, the TV or the buttons may be dead. The self-test then runs unasked, so that its
    report can tell why.
    """
    with suppress(UnattendedError):
        if wipe_first:
            _do(offer_wipe, device)
        offered = TASKS.index(FINISH) if wipe_first else 0
        patience_s = inf if wipe_first else UNASKED_TEST_AFTER_S
        while task := TASKS[chosen := _choose(device, offered, patience_s)].do:
            _do(task, device)
            patience_s = inf
            offered = min(chosen + 1, TASKS.index(FINISH))


def _choose(device: Installation, offered: int, patience_s: float) -> int:
    """Returns the task that the installer chooses, or the first offered if no press comes in time."""
    tiles = tuple((task.icon, task.name) for task in TASKS)
    with open_console(device) as console:
        due_s = console.time_s + patience_s
        while console.time_s < due_s:
            press = console.step(
                Page("For the installer", Tiles(tiles, offered), go="Choose", stop="Another")
            )
            if press is Button.GO:
                break
            if press is Button.STOP:
                offered, due_s = (offered + 1) % len(TASKS), inf
    return offered


def _do(task: Callable[[Installation], None], device: Installation) -> None:
    try:
        task(device)
    except CoachError as error:
        words = Words(ALERT, (f"{error.subject}: {error.cause}.", f"{error.remedy}."), warning=True)
        with open_console(device) as console:
            console.ask(Page("That could not be done", words))
