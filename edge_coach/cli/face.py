"""`edge-coach face`."""

import json
from dataclasses import asdict
from math import inf
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.cohort import cluster
from edge_coach.cli.options import AsJson, Plot, optional_figure
from edge_coach.terms import Expression

app = typer.Typer(help="Measure how evenly a face moves.", no_args_is_help=True)


@app.command()
def analyze(
    video: Annotated[Path, Argument(help="One face, which begins at rest.", readable=False)],
    exercise: Annotated[Expression, Option(case_sensitive=False, help="The face that is pulled.")],
    from_s: Annotated[float, Option("--from", metavar="SECONDS", help="Leave out what is earlier.")] = 0,
    to_s: Annotated[
        float, Option("--to", metavar="SECONDS", help="Leave out what is later.", show_default=False)
    ] = inf,
    mirrored: Annotated[
        bool, Option("--mirrored", help="It is a mirror image, as some selfies are.")
    ] = False,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Measure the symmetry, intensity and speed of one exercise in a video."""
    use_one_blas_thread()
    from edge_coach.analysis.face import recording, wording

    with optional_figure(plot, (11, 6.5)) as figure:
        finding = recording.measure_video(video, exercise, from_s, to_s, mirrored=mirrored)
        found = finding.measurement
        if figure:
            from edge_coach.analysis.face.plots import plot_curves

            plot_curves(figure, wording.headline(exercise, found), found.curves)
    document = {"version": 1, "exercise": exercise, "caution": finding.caution, **asdict(found)}
    typer.echo(
        json.dumps(document) if as_json else "\n".join(wording.lines(exercise, found, finding.caution))
    )


app.command()(cluster)
