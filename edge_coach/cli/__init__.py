"""The `edge-coach` command. Each command imports its heavy parts when it runs."""

import atexit
import gc
import io
import os
import signal
import sys
import threading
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

OBJECTS_BETWEEN_COLLECTIONS = 20_000

COACHING = "Coaching"
CLINIC = "For the clinic"
INSTALLING = "For the installer"
RESEARCH = "For research"
COMMANDS: dict[str, list[Callable[..., None]]] = {
    COACHING: [demo.demo, run.run, history.history],
    CLINIC: [report.clinic_page, report.report, clinic.enrol, clinic.export, clinic.open_, clinic.restore],
    INSTALLING: [
        doctor.doctor,
        provision.installer,
        provision.provision,
        sync.sync,
        sync.sync_key,
        provision.wipe,
    ],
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
app.command(hidden=True)(provision.match_clocks)
app.command(hidden=True)(doctor.check_server)
app.command(hidden=True)(clinic.release)
app.add_typer(update.app, name="update", hidden=True)


class _Terminated(BaseException):
    """Raised on SIGTERM. It unwinds as Ctrl-C does, so that drafts are removed."""


class _StopSignals:
    """Makes SIGTERM unwind the command, and sees that neither it nor Ctrl-C is lost."""

    RETRY_S = 0.05

    def __init__(self) -> None:
        self._terminated = False
        self._report_unraisable = sys.unraisablehook

    def __enter__(self) -> None:
        signal.signal(signal.SIGTERM, self._unwind)
        sys.unraisablehook = self._retry

    def __exit__(self, *_: object) -> None:
        sys.unraisablehook = self._report_unraisable
        if self._terminated:  # systemd takes death by the signal for a clean stop, and 143 for a failure
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTERM)

    def _unwind(self, number: int, _frame: object) -> None:
        self._terminated = True
        signal.signal(number, signal.SIG_DFL)
        raise _Terminated

    def _retry(self, unraisable: "sys.UnraisableHookArgs") -> None:
        """Sends a signal again if it came where Python must drop exceptions, such as in a finalizer."""
        if unraisable.exc_type is _Terminated:
            signal.signal(signal.SIGTERM, self._unwind)
            threading.Timer(self.RETRY_S, signal.raise_signal, [signal.SIGTERM]).start()
        elif unraisable.exc_type is KeyboardInterrupt:
            threading.Timer(self.RETRY_S, signal.raise_signal, [signal.SIGINT]).start()
        else:
            self._report_unraisable(unraisable)


def _trim_start_up() -> None:
    """Spares a short command a tenth of its time, spent on seeking garbage among modules and on plugins."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")


def main() -> None:
    _trim_start_up()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as stderr does, for a name that is not UTF-8
    try:
        with _StopSignals():
            app(prog_name="edge-coach")
    except CoachError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
