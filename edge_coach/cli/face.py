"""`edge-coach face`."""

import json
from math import inf
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.cohort import cluster
from edge_coach.cli.options import AsJson, Plot, optional_figure
from edge_coach.cli.progress import progress_bar
from edge_coach.errors import CoachError
from edge_coach.terms import Expression

app = typer.Typer(help="Measure how evenly a face moves.", no_args_is_help=True)


@app.command()
def analyze(
    videos: Annotated[
        list[Path],
        Argument(help="Videos of one face that begins at rest, or folders of them.", readable=False),
    ],
    exercise: Annotated[
        Expression | None,
        Option(
            case_sensitive=False, help="By default, what the file's name ends with, as in ann-smiling.mp4."
        ),
    ] = None,
    from_s: Annotated[float, Option("--from", metavar="SECONDS", help="Leave out what is earlier.")] = 0,
    to_s: Annotated[
        float, Option("--to", metavar="SECONDS", help="Leave out what is later.", show_default=False)
    ] = inf,
    mirrored: Annotated[
        bool, Option("--mirrored", help="It is a mirror image, as some selfies are.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write faces.csv, and each video's JSON.", readable=False)
    ] = None,
    annotate: Annotated[bool, Option("--video", help="With --out, also write annotated copies.")] = False,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Measure the symmetry, intensity and speed of one exercise in each video."""
    use_one_blas_thread()
    from edge_coach.analysis.face import study, wording

    several = len(videos) > 1 or videos[0].is_dir()
    if annotate and not out:
        raise CoachError("--video", "the annotated copy has nowhere to go", "Add --out DIR")
    if plot and several:
        raise CoachError("--plot", "it draws one video's curves", "Give one video, or leave it out")
    request = study.Request(exercise, from_s, to_s, mirrored, annotate)
    with optional_figure(plot, (11, 6.5)) as figure, progress_bar() as progress:
        results, skipped = study.measure_videos(videos, request, out, progress)
        if figure:
            from edge_coach.analysis.face.plots import plot_curves

            plot_curves(figure, results[0].headline, results[0].finding.measurement)
    for error in skipped.values():
        typer.echo(f"Skipped {error}", err=True)
    if as_json:
        listed = {"version": 1, "videos": study.rows_of(results, skipped)}
        typer.echo(json.dumps(listed if several else results[0].document))
    else:
        for result in results:
            typer.echo(f"{result.file}: {result.headline}" if several else result.headline)
            for line in wording.details(result.finding.measurement, result.finding.caution):
                typer.echo(f"  {line}" if several else line)
        typer.echo(wording.SAFETY)
    if out:
        typer.echo(f"The results are in {out}", err=True)


app.command()(cluster)
