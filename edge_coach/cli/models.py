"""`edge-coach models`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from edge_coach.cli.options import AsJson

app = typer.Typer(help="Fetch and list the pose and face models.", no_args_is_help=True)


@app.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="Only these. By default, all.")] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--from", metavar="DIR", help="Take what lies in this folder; use no network."),
    ] = None,
) -> None:
    """Download the models, check them and keep them in the cache."""
    from edge_coach.pose.weights.manifest import find_model, manifest
    from edge_coach.pose.weights.store import cache_folder

    models = [find_model(name) for name in names or manifest()]
    if folder:
        from edge_coach.pose.weights.fetching import copy

        copy(models, folder, cache_folder(), need_all=bool(names))
    elif not all(model.is_ready_in(cache_folder()) for model in models):
        from edge_coach.pose.weights.fetching import download_missing

        for failure in download_missing(models, cache_folder(), need_all=bool(names)):
            typer.echo(f"Optional, and skipped: {failure}", err=True)
    list_models()


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Show which models are ready, and where."""
    from edge_coach.pose.weights.manifest import manifest
    from edge_coach.pose.weights.store import cache_folder

    folder = cache_folder()
    rows = [
        {
            "name": model.name,
            "ready": model.is_ready_in(folder),
            "purpose": model.purpose,
            "file": model.file_name,
            "source": model.source,
            "licence": model.licence,
        }
        for model in manifest().values()
    ]
    if as_json:
        typer.echo(json.dumps({"folder": str(folder), "models": rows}, indent=2))
        return
    typer.echo(f"Models in {folder}")
    for row in rows:
        typer.echo(f"  {row['name']:<17}{'ready' if row['ready'] else 'missing':<9}{row['purpose']}")
