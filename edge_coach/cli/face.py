"""`edge-coach face`."""

import json
from math import inf
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.cohort import cluster
from edge_coach.cli.options import AsJson, Jobs, Plot, optional_figure
from edge_coach.cli.progress import progress_bar
from edge_coach.errors import CoachError
from edge_coach.terms import Expression

app = typer.Typer(help="Measure how evenly a face moves.", no_args_is_help=True)


@app.command()
def analyze(
    videos: Annotated[
        list[Path],
        Argument(help="Videos that begin at rest, their folders, or a table of them.", readable=False),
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
    jobs: Jobs = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Measure the symmetry, intensity and speed of one exercise in each video."""
    use_one_blas_thread()
    from edge_coach.analysis.face import listing, study, wording

    one = listing.is_one_video(videos)
    if annotate and not out:
        raise CoachError("--video", "the annotated copy has nowhere to go", "Add --out DIR")
    if plot and not one:
        raise CoachError("--plot", "it draws one video's curves", "Give one video, or leave it out")
    if out and (out / study.TABLE).resolve() == videos[0].resolve():
        raise CoachError(videos[0], "the results would replace it", "Give another folder to --out")
    listed, unused = listing.list_videos(videos, listing.Request(exercise, from_s, to_s, mirrored))
    with optional_figure(plot, (11, 6.5)) as figure, progress_bar() as progress:
        outcomes = study.measure_videos(listed, out, progress, annotate=annotate, jobs=jobs)
        results = [
            (video, each)
            for video, each in zip(listed, outcomes, strict=True)
            if isinstance(each, study.Result)
        ]
        _, first = results[0]
        if figure:
            from edge_coach.analysis.face.plots import plot_curves

            plot_curves(figure, first.headline, first.finding.measurement)
    if as_json:
        typer.echo(
            json.dumps(first.document if one else {"version": 1, "videos": study.rows_of(listed, outcomes)})
        )
    else:
        for video, result in results:
            lines = [result.headline, *wording.details(result.finding.measurement, result.finding.caution)]
            typer.echo("\n".join(lines) if one else f"{video.file}: " + "\n  ".join(lines))
        typer.echo(wording.SAFETY)
    notes = [f"Skipped {each}" for each in outcomes if isinstance(each, CoachError)]
    notes += [f"These columns were not used: {', '.join(unused)}"] if unused else []
    for note in notes + ([f"The results are in {out}"] if out else []):
        typer.echo(note, err=True)


app.command()(cluster)
