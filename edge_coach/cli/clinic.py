"""`edge-coach enrol`, `export`, `release`, `open` and `restore`."""

import sys
from collections.abc import Iterable
from getpass import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from edge_coach.cli.options import Data
from edge_coach.errors import CoachError

if TYPE_CHECKING:
    from edge_coach.clinic.contents import Contents
    from edge_coach.clinic.usb.outcomes import FileOutcome

MAX_PASSPHRASE_CHARACTERS = 1_000

Export = Annotated[Path, Argument(metavar="EXPORT", help="An export, from a stick.", readable=False)]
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
        echo("This patient was enrolled already")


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

    sticks.release(_folder(data), sticks.Stick(stick, out))


def open_(export: Export, out: Out) -> None:
    """Decrypt an export to CSV and JSON. The passphrase is asked for, or read from standard input."""
    from edge_coach.atomic import atomic_folder
    from edge_coach.clinic.tables import write_tables
    from edge_coach.clinic.usb.export_file import read_export_file

    export_file = read_export_file(export)
    with atomic_folder(out) as draft:
        contents = export_file.contents(export_file.keys_from(ask_passphrase()))
        write_tables(contents, draft)
    echo(f"{_summary(contents)} are in {out}, not encrypted")


def restore(export: Export, data: Data = None) -> None:
    """Put an export onto a replacement device. The passphrase is asked for, or read from standard input."""
    from edge_coach.clinic.usb import restore as restoring
    from edge_coach.clinic.usb.export_file import read_export_file

    export_file, folder = read_export_file(export), _folder(data)
    echo(f"{_summary(restoring.restore(folder, export_file, ask_passphrase()))} are restored to {folder}")


def _folder(data: Path | None) -> Path:
    from edge_coach.devices.profile import load_profile

    return data or load_profile(None).data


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


def _summary(contents: "Contents") -> str:
    counts = contents.summary.counts
    return (
        f"{contents.summary.patient}: {counts['visits']:,} visits and {counts['repetitions']:,} repetitions"
    )


def _print_outcomes(outcomes: Iterable["FileOutcome"]) -> None:
    for outcome in outcomes:
        echo(outcome.text, err=outcome.error is not None)
