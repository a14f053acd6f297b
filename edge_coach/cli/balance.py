"""`edge-coach balance`."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from edge_coach.cli.options import AsJson, Data, Jobs, Plot, optional_figure
from edge_coach.cli.progress import progress_bar
from edge_coach.errors import CoachError
from edge_coach.terms import Centre, Length, Load, Mixing

if TYPE_CHECKING:
    from edge_coach.balance.research.plates.export import Reading

app = typer.Typer(help="Postural style from a force plate or balance board.", no_args_is_help=True)

CentreOption = Annotated[
    Centre | None, Option(help="Whose sway is modelled. By default feet, if the file has both.")
]
CohortTable = Annotated[Path, Argument(help="A table of subject, group, file and perhaps protocol.")]
Seed = Annotated[int, Option(min=0, max=2**31)]
Trees = Annotated[int, Option(min=1, max=5_000, help="In a forest.")]
LowPass = Annotated[
    float | None,
    Option(metavar="HZ", help="The filter's cut-off; 0 for none. By default 11, if the rate is over 40."),
]
READING_OPTIONS = {  # the fields of a `Reading`
    "units": Annotated[
        Length | None, Option(case_sensitive=False, help="Of length, if the file does not say.")
    ],
    "load_units": Annotated[
        Load | None, Option(case_sensitive=False, help="Of load, if the file does not say.")
    ],
    "rate_hz": Annotated[
        float | None, Option("--rate", metavar="HZ", help="Samples a second, if the file does not say.")
    ],
    "columns": Annotated[
        str | None,
        Option(metavar="NAMES", help="Headings for a file that lacks them, such as time,copx,copy."),
    ],
    "plate": Annotated[
        int | None, Option(min=1, help="The only plate to use. By default all that are stood on.")
    ],
    "from_s": Annotated[float | None, Option("--from", metavar="SECONDS", help="Leave out what is earlier.")],
    "to_s": Annotated[float | None, Option("--to", metavar="SECONDS", help="Leave out what is later.")],
}


def reads_plates(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the reading options, and hands them to it as its `reading`."""

    @wraps(command)
    def with_reading(**given: Any) -> None:
        from edge_coach.balance.research.plates.export import Reading

        reading = Reading(**{name: given.pop(name) for name in READING_OPTIONS})
        command(reading=reading, **given)

    own = [each for each in signature(command).parameters.values() if each.name != "reading"]
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in READING_OPTIONS.items()
    ]
    with_reading.__signature__ = Signature([*own, *added])  # type: ignore[attr-defined]
    with_reading.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
    return with_reading


@app.command()
@reads_plates
def analyze(
    reading: "Reading",
    file: Annotated[Path, Argument(help="A force plate's export.", readable=False)],
    centre: CentreOption = None,
    low_pass: LowPass = None,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Measure one recording's sway, and find its three phases."""
    from edge_coach.balance import analysis
    from edge_coach.balance.research import plate_file, wording

    if file.is_dir():
        raise CoachError(file, "it is a folder", "Give one recording, or use `edge-coach balance table`")
    with optional_figure(plot, (12, 4.2)) as figure:
        result = analysis.analyze(plate_file.read_recording(file, **asdict(reading)), centre, low_pass)
        if figure:
            from edge_coach.balance.research.plots import plot_analysis

            plot_analysis(figure, result)
    document = result.document()
    _print(document, wording.analysis_lines(document), as_json)


@app.command()
@reads_plates
def table(
    reading: "Reading",
    trials: Annotated[
        list[Path], Argument(help="Force plates' exports, or folders of them.", readable=False)
    ],
    out: Annotated[Path, Option(metavar="FILE", help="The table, as .csv.")],
    centre: CentreOption = None,
    low_pass: LowPass = None,
    jobs: Jobs = None,
) -> None:
    """Analyze many recordings into one table, with a row for each."""
    from edge_coach.balance.research.trials import tabulate

    with progress_bar() as show:
        rows = tabulate(trials, out, replace(reading, centre=centre), low_pass, show, jobs)
    problems = [row["problem"] for row in rows if "problem" in row]
    for problem in problems:
        typer.echo(f"Skipped {problem}", err=True)
    typer.echo(f"Wrote {out}: {len(rows) - len(problems)} of {len(rows)} trials analyzed")


@app.command()
def simulate(
    runs: Annotated[int, Option(min=1, max=100_000)] = 1000,
    mixing: Annotated[Mixing, Option(help="Slow is as real quiet standing.")] = Mixing.FAST,
    cohort: Annotated[
        Path | None, Option(metavar="DIR", help="Write a made-up cohort there instead.")
    ] = None,
    seed: Seed = 0,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Repeat the paper's simulation study, or make a cohort to try the classifiers on."""
    from edge_coach.balance.research import simulation, wording

    if cohort and plot:
        raise CoachError("--plot", "it draws the study, and not a cohort", "Leave out --plot or --cohort")
    if cohort:
        listing = str(simulation.write_cohort(cohort, seed))
        _print({"cohort": listing}, [f"Next: edge-coach balance evaluate {listing}"], as_json)
        return
    with optional_figure(plot, (11, 7)) as figure, progress_bar() as show:
        study = simulation.Study(runs, mixing, seed, show)
        if figure:
            from edge_coach.balance.research.plots import plot_study

            plot_study(figure, study)
    document = study.document()
    _print(document, wording.study_lines(document), as_json)


@app.command()
@reads_plates
def evaluate(
    reading: "Reading",
    cohort: CohortTable,
    centre: CentreOption = None,
    shuffle: Annotated[
        bool, Option("--shuffle", help="Shuffle the groups, to see what chance gives.")
    ] = False,
    trees: Trees = 200,
    resamples: Annotated[int, Option(min=1, max=2_000, help="For the .632+ bootstrap.")] = 50,
    jobs: Jobs = None,
    seed: Seed = 0,
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Score every kind of classifier on a cohort, by leave-one-out and the .632+ bootstrap."""
    from edge_coach.balance import api
    from edge_coach.balance.research import wording

    with optional_figure(plot, (9, 5)) as figure, progress_bar() as show:
        people = api.read_cohort(cohort, replace(reading, centre=centre), show, jobs)
        effort = api.Effort(trees, resamples, jobs, seed)
        evaluation = api.evaluate(people, None, effort, show, shuffle=shuffle)
        if figure:
            from edge_coach.balance.research.plots import plot_evaluation

            plot_evaluation(figure, evaluation)
    _print(asdict(evaluation) | {"shuffled": shuffle}, wording.evaluation_lines(evaluation), as_json)


@app.command()
@reads_plates
def train(
    reading: "Reading",
    cohort: CohortTable,
    out: Annotated[Path, Option(metavar="FILE", help="The model, as JSON.")],
    protocol: Annotated[list[str] | None, Option(help="One to use; may be repeated. By default all.")] = None,
    fixed: Annotated[bool, Option("--fixed", help="Take the change points to be 15 and 50 s.")] = False,
    with_u: Annotated[bool, Option("--with-u", help="Add the summary U to X.")] = False,
    centre: CentreOption = None,
    trees: Trees = 500,
    jobs: Jobs = None,
    seed: Seed = 0,
) -> None:
    """Grow a random forest on your own cohort."""
    from edge_coach.balance import api
    from edge_coach.balance.research import wording
    from edge_coach.balance.research.cohort import protocol_name

    with progress_bar() as show:
        people = api.read_cohort(cohort, replace(reading, centre=centre), show, jobs)
    protocols = tuple(dict.fromkeys(map(protocol_name, protocol or people.protocols)))
    model = api.train(people, api.Variant(protocols, fixed, with_u), trees, seed)
    model.save(out)
    changes, summary, used = wording.describe(model.variant)
    typer.echo(f"Wrote {out}: {model.subjects} people, {used}, {summary}, {changes} change points")


@app.command()
@reads_plates
def classify(
    reading: "Reading",
    model: Annotated[Path, Argument(help="From `balance train`.", readable=False)],
    files: Annotated[list[Path], Argument(help="One recording for each of its protocols.", readable=False)],
    as_json: AsJson = False,
) -> None:
    """Say which of a model's groups one person is most like. It is not a diagnosis."""
    from edge_coach.balance.research.model import load_model

    votes = load_model(model).classify(files, **asdict(reading))
    lines = [f"{share:4.0%} of the trees: {group}" for group, share in votes.items()]
    caution = "This is likeness to the cohort that the model was trained on, and not a diagnosis."
    _print({"group": next(iter(votes)), "votes": votes}, [*lines, caution], as_json)


@app.command()
def extract(out: Annotated[Path, Option(metavar="DIR")], data: Data = None) -> None:
    """Write the recordings made at home as files that the other commands read."""
    from edge_coach.atomic import atomic_folder
    from edge_coach.balance.research.extract import write_recordings
    from edge_coach.devices.profile import load_profile
    from edge_coach.records.database import read_records

    with read_records(data or load_profile(None).data) as database, atomic_folder(out) as draft:
        count = write_recordings(database, draft)
    typer.echo(f"Complete recordings written to {out}: {count}")


def _print(document: object, lines: Iterable[str], as_json: bool) -> None:
    typer.echo(json.dumps(document) if as_json else "\n".join(lines))
