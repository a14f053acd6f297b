"""`edge-coach analyze`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.options import Jobs
from edge_coach.cli.progress import progress_bar
from edge_coach.errors import CoachError
from edge_coach.terms import Classifier, PoseModel, Position, Side, View

if TYPE_CHECKING:
    from edge_coach.analysis import RecordingResult, Summary

INPUT_HELP = "A video, keypoints (CSV, .xlsx, TRC, or OpenPose or AlphaPose JSON), or a table of recordings."


def analyze(
    source: Annotated[Path, Argument(metavar="INPUT", help=INPUT_HELP, readable=False)],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go.", readable=False)],
    exercise: Annotated[str | None, Option(metavar="NAME", help="Such as cup, switch or cane.")] = None,
    side: Annotated[
        Side | None, Option(case_sensitive=False, help="The patient's own exercising arm.")
    ] = None,
    view: Annotated[View | None, Option(case_sensitive=False, help="By default, the exercise's own.")] = None,
    model: Annotated[
        PoseModel | None, Option(case_sensitive=False, help="By default blazepose, or movenet with a Coral.")
    ] = None,
    classifier: Annotated[
        Classifier, Option(case_sensitive=False, help="What judges posture.")
    ] = Classifier.RULES,
    weights: Annotated[
        Path | None, Option(metavar="FILE", help="Your own, for --classifier network.")
    ] = None,
    plan: Annotated[
        Path | None,
        Option(metavar="FILE", help="Take thresholds and shoulder width from it.", readable=False),
    ] = None,
    mirrored: Annotated[bool, Option("--mirrored", help="The recording is a mirror image.")] = False,
    video: Annotated[bool, Option("--video", help="Also write annotated.mp4.")] = False,
    shoulder_width: Annotated[
        float | None, Option(metavar="CM", help="Between the shoulder joints. By default, an adult's.")
    ] = None,
    from_s: Annotated[
        float | None, Option("--from", metavar="SECONDS", help="Leave out what is earlier.")
    ] = None,
    to_s: Annotated[float | None, Option("--to", metavar="SECONDS", help="Leave out what is later.")] = None,
    rate: Annotated[
        float | None, Option(metavar="HZ", help="For keypoints without times. JSON's is 30 by default.")
    ] = None,
    person: Annotated[
        Position | None,
        Option(case_sensitive=False, help="The patient among several, as seen in the picture."),
    ] = None,
    layout: Annotated[
        str | None, Option(metavar="NAME", help="The order of numbered keypoints, such as BODY_25B.")
    ] = None,
    picture: Annotated[
        str | None, Option(metavar="WxH", help="The picture's size, for keypoints that run from 0 to 1.")
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="Which of a workbook's tables to read.")] = None,
    jobs: Jobs = None,
) -> None:
    """Count the repetitions in a recording, and measure posture in every frame."""
    use_one_blas_thread()
    from edge_coach import analysis
    from edge_coach.analysis.inputs import picture_size
    from edge_coach.analysis.readers.recordings import is_table_of_recordings

    method = analysis.Method(model, classifier, weights, annotate=video, plan=plan)
    options: dict[str, Any] = {
        "exercise": exercise,
        "side": side,
        "view": view,
        "mirrored": mirrored,
        "rate_hz": rate,
    }
    options |= {"shoulder_width_cm": shoulder_width, "from_s": from_s, "to_s": to_s, "person": person}
    options |= {"layout": layout, "picture_px": picture_size(picture) if picture else None, "sheet": sheet}
    given = {name: value for name, value in options.items() if value is not None}
    if is_table_of_recordings(source, sheet):
        with progress_bar() as progress:
            outcomes = analysis.analyze_table(source, out, method, progress, jobs=jobs, **given)
        _report_table(outcomes)
    elif exercise is None or side is None:
        cause = (
            "it is not a table of recordings (with a column named file), so it needs an exercise and a side"
        )
        raise CoachError(source, cause, "Add, for example, --exercise cup --side left")
    else:
        with progress_bar() as progress:
            summary = analysis.analyze(analysis.Recording(source, **given), out, method, progress)
        typer.echo(_in_words(summary))
        if video and summary.model is None:
            typer.echo("Keypoints have no picture, so there is no annotated video.")
    typer.echo(f"The results are in {out}")


def _report_table(outcomes: "list[RecordingResult]") -> None:
    for outcome in outcomes:
        if outcome.summary:
            typer.echo(f"{outcome.file}: {_in_words(outcome.summary)}")
    problems = [outcome for outcome in outcomes if outcome.problem]
    for outcome in problems:
        typer.echo(f"Skipped line {outcome.line}. {outcome.problem}", err=True)
    if unused := outcomes[0].unused_columns:
        typer.echo(f"These columns were not used: {', '.join(unused)}.")
    typer.echo(f"Analyzed {len(outcomes) - len(problems)} of {_counted(len(outcomes), 'recording')}.")


def _in_words(summary: "Summary") -> str:
    repetitions = summary.repetitions
    words = f"{_counted(len(repetitions), 'repetition')} in {_counted(summary.frames, 'frame')}"
    if repetitions:
        reached = sum(each.reached for each in repetitions)
        compensated = sum(bool(each.compensations) for each in repetitions)
        words += f": {reached} reached the target, {compensated} showed compensation"
        if different := sum(bool(each.different_movement) for each in repetitions):
            words += f", {different} looked like another movement"
        if helped := sum(bool(each.helped) for each in repetitions):
            words += f", {helped} had help from the other hand"
    return f"{words}. {summary.caution}".strip()


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
