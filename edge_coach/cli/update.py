"""`edge-coach update`, which the appliance's units run as root."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from edge_coach.coaching.messages import Message

app = typer.Typer(help="Take a signed update. The appliance does this by itself.", no_args_is_help=True)


@app.command()
def install(stick: Path) -> None:
    """Install the newest bundle in this folder, to be tried at the next boot."""
    from edge_coach.appliance.update import Updater

    Updater().install_newest(stick, _report)


@app.command()
def conclude() -> None:
    """Tell whether the installed version passed its trial."""
    from edge_coach.appliance.update import Updater

    Updater().conclude(_report)


def _report(message: "Message") -> None:
    from edge_coach.devices.mailbox import post
    from edge_coach.devices.profile import load_profile

    typer.echo(f"{message.phrase} {message.note}")
    data = load_profile(None).data
    post(data, "stick")  # the export's "I am copying" would stand before it
    post(data, "update", message)
