"""The `edge-coach` command. Each command imports its heavy parts when it runs."""

import signal
import sys
from collections.abc import Callable

import typer

from edge_coach.cli import (
    analyze,
    balance,
    clinic,
    demo,
    doctor,
    face,
    history,
    models,
    provision,
    report,
    run,
    sync,
    training,
    update,
)
from edge_coach.errors import CoachError

app = typer.Typer(
    help="An offline coach for arm exercises after a stroke.",
    epilog="New here? Try `edge-coach demo`. Each command has its own --help.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

COACHING, CLINIC, INSTALLING, RESEARCH = "Coaching", "For the clinic", "For the installer", "For research"
COMMANDS: dict[str, list[Callable[..., None]]] = {
    COACHING: [demo.demo, run.run, history.history],
    CLINIC: [report.clinic_page, report.report, clinic.enrol, clinic.export, clinic.open_, clinic.restore],
    INSTALLING: [doctor.doctor, provision.installer, provision.provision, sync.sync, provision.wipe],
    RESEARCH: [analyze.analyze, training.train, training.evaluate],
}
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_").replace("_", "-"), rich_help_panel=panel)(command)
app.add_typer(models.app, name="models", rich_help_panel=INSTALLING)
app.add_typer(balance.app, name="balance", rich_help_panel=RESEARCH)
app.add_typer(face.app, name="face", rich_help_panel=RESEARCH)

# Only the appliance's own units run these.
app.command(hidden=True)(provision.set_date)
app.command(hidden=True)(clinic.release)
app.add_typer(update.app, name="update", hidden=True)


class _Terminated(BaseException):
    """Raised on SIGTERM. It unwinds as Ctrl-C does, so that drafts are removed."""


def _unwind(number: int, _frame: object) -> None:
    signal.signal(number, signal.SIG_DFL)
    raise _Terminated


def main() -> None:
    signal.signal(signal.SIGTERM, _unwind)
    try:
        app(prog_name="edge-coach")
    except CoachError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except _Terminated:
        signal.raise_signal(signal.SIGTERM)  # systemd takes this end for a clean stop, and 143 for a failure
