"""`edge-coach enrol`, `export`, `release`, `open` and `restore`."""

import sys
from collections.abc import Iterable
from functools import cache
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from edge_coach.cli.options import Data
from edge_coach.errors import CoachError

if TYPE_CHECKING:
    from edge_coach.clinic.contents import Contents
    from edge_coach.clinic.usb.outcomes import FileOutcome
    from edge_coach.clinic.usb.patient_exports import PatientExports

MAX_PASSPHRASE_CHARACTERS = 1_000

Exports = Annotated[
    list[Path], Argument(metavar="EXPORT...", help="Exports, or a stick to search for them.", readable=False)
]
Patient = Annotated[str | None, Option(metavar="CODE", help="Whose to take, if there are several patients'.")]
SamePerson = Annotated[bool, Option("--same-person", help="Join enrolments that share only their code.")]
Out = Annotated[Path, Option(metavar="DIR", help="The folder to write into.", readable=False)]
DEVICE = Option(metavar="DEVICE", help="The stick that is mounted on --out.", readable=False)


def enrol(
    file: Annotated[Path, Argument(help="From the clinic's page. It is then removed.", readable=False)],
    data: Data = None,
) -> None:
    """Take in a patient's set-up file, or new keys after a lost passphrase."""
    from edge_coach.clinic.usb.intake import take_setup

    if outcomes := take_setup(_folder(data), file):
        _print_outcomes(outcomes)
    else:
        echo("This patient was enrolled already, and keeps the plan in force")


def export(out: Out, data: Data = None, stick: Annotated[Path | None, DEVICE] = None) -> None:
    """Write the results as one encrypted file, after taking in any set-up, plan or receipt file there."""
    from edge_coach.clinic.usb.export import export_to_folder
    from edge_coach.clinic.usb.stick import Stick, serve
    from edge_coach.devices.board import Board
    from edge_coach.devices.clock import Clock

    folder = _folder(data)
    _print_outcomes(
        serve(folder, Stick(stick, out), Clock(Board())) if stick else export_to_folder(folder, out)
    )


def release(out: Out, stick: Annotated[Path, DEVICE], data: Data = None) -> None:
    """After `export --stick` and the unmount: have the coach tell how it went."""
    from edge_coach.clinic.usb import stick as sticks
    from edge_coach.devices.profile import load_profile

    sticks.release(data or load_profile(None).data, sticks.Stick(stick, out))


def open_(exports: Exports, out: Out, patient: Patient = None, same_person: SamePerson = False) -> None:
    """Decrypt a patient's exports to CSV and JSON. The passphrase is asked for, or piped in."""
    from edge_coach.atomic import decrypted_folder
    from edge_coach.clinic.tables import write_tables
    from edge_coach.clinic.usb.patient_exports import unlock_exports

    with decrypted_folder(out) as draft:
        found = unlock_exports(exports, ask_passphrase, patient, same_person=same_person)
        write_tables(contents := found.open(), draft)
    _print_result(found, contents, f"are in {out}, not encrypted")


def restore(
    exports: Exports, data: Data = None, patient: Patient = None, same_person: SamePerson = False
) -> None:
    """Put a patient's exports onto a device. The passphrase is asked for, or piped in."""
    from edge_coach.clinic.usb import restore as restoring
    from edge_coach.clinic.usb.patient_exports import unlock_exports

    folder, passphrase = _folder(data), cache(ask_passphrase)
    found = unlock_exports(exports, passphrase, patient, same_person=same_person)
    contents = restoring.restore(folder, found, passphrase(), same_person=same_person)
    _print_result(found, contents, f"are restored to {folder}")


def _folder(data: Path | None) -> Path:
    """The data folder, with any wipe finished: one left for later would take the next patient with it."""
    from edge_coach.appliance.wipe import finish_wipe
    from edge_coach.devices.profile import load_profile

    finish_wipe(folder := data or load_profile(None).data)
    return folder


def ask_passphrase() -> str:
    """Reads the passphrase from the terminal or a pipe. As an argument, other users would see it."""
    sys.stdin.reconfigure(errors="replace")  # type: ignore[union-attr]
    typed = (
        getpass("The clinic's passphrase: ")
        if sys.stdin.isatty()
        else sys.stdin.read(MAX_PASSPHRASE_CHARACTERS)
    )
    if not typed.strip():
        raise CoachError("The passphrase", "none was given", "Type its six words, or pipe them in")
    return typed


def _print_result(found: "PatientExports", contents: "Contents", outcome: str) -> None:
    for refusal in found.refusals:
        echo(str(refusal), err=True)
    patient, counts = contents.summary.patient, contents.summary.counts
    echo(f"{patient}: {counts['visits']:,} visits and {counts['repetitions']:,} repetitions {outcome}")


def _print_outcomes(outcomes: Iterable["FileOutcome"]) -> None:
    for outcome in outcomes:
        echo(outcome.text, err=outcome.error is not None)
