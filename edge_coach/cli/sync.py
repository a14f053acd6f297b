"""`edge-coach sync` and `sync-key`."""

import json
import os
from collections import Counter
from contextlib import closing
from dataclasses import asdict
from functools import partial
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from edge_coach.cli.options import AsJson, Data

if TYPE_CHECKING:
    from edge_coach.clinic.sync.status import Status

TRY_LATER = 75  # EX_TEMPFAIL

Settings = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The server's settings, if not sync.yaml in DIR.", readable=False),
]
Retry = Annotated[bool, typer.Option("--retry", help="Try now, even what the server rejected.")]


def sync(data: Data = None, settings: Settings = None, retry: Retry = False, as_json: AsJson = False) -> None:
    """Send new results to the clinic's FHIR server. Exits with 75 if some must wait."""
    from edge_coach.clinic.sync.settings import FILE_NAME, load_settings
    from edge_coach.devices.profile import load_profile

    profile = load_profile(None)
    folder = data or profile.data
    path = settings or folder / FILE_NAME
    if not (settings or path.exists()):
        typer.echo(json.dumps({"configured": False}) if as_json else f"Sync is off: there is no {path}")
        return

    from edge_coach.app.health import SystemMonitor
    from edge_coach.cli.progress import progress_bar
    from edge_coach.clinic.sync.upload import synchronise
    from edge_coach.devices.board import Board

    with closing(SystemMonitor(Board() if profile.appliance else None)) as monitor, progress_bar() as show:
        status = synchronise(
            folder, load_settings(path), monitor.stamp, retry=retry, progress=partial(show, "Sending")
        )
    typer.echo(json.dumps({"configured": True} | asdict(status)) if as_json else _summary(status))
    raise typer.Exit(TRY_LATER if status.waiting or status.rejected else 0)


def sync_key(
    file: Annotated[Path, typer.Argument(help="The private key, made if it is missing.", readable=False)],
    algorithm: Annotated[
        Literal["RS384", "ES384"], typer.Option(help="What a new key signs with.", case_sensitive=False)
    ] = "RS384",
    key_id: Annotated[str | None, typer.Option(metavar="ID", help="As key_id in the settings.")] = None,
) -> None:
    """Print the public key set that a FHIR server registers for SMART Backend Services."""
    from edge_coach.appliance.durable import put
    from edge_coach.clinic.sync.keys import load_key, new_key_file

    if not os.path.lexists(file):
        put(file, new_key_file(algorithm))
        typer.echo(f"Made the private key {file}. Hand over only the public set.", err=True)
    typer.echo(load_key(file, key_id).public_key_set(), nl=False)


def _summary(status: "Status") -> str:
    lines = [
        f"On the server: {status.acknowledged}. Waiting: {status.waiting}. "
        f"Still under way: {status.open}. Rejected: {len(status.rejected)}."
    ]
    if status.failure:
        lines.append(f"Paused for {ceil(status.pause_s / 60)} min, or until --retry: {status.failure}.")
    causes = Counter(rejection.cause for rejection in status.rejected)
    lines += [
        f"{number} rejected, and kept for tomorrow or --retry: {cause}." for cause, number in causes.items()
    ]
    return "\n".join(lines)
