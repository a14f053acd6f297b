"""`edge-coach train` and `edge-coach evaluate`."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.options import AsJson, Jobs
from edge_coach.cli.progress import progress_bar
from edge_coach.errors import CoachError
from edge_coach.terms import Classifier, PoseModel

if TYPE_CHECKING:
    from edge_coach.analysis import Method
    from edge_coach.analysis.progress import Progress
    from edge_coach.analysis.training.samples import LabelledSample

BATCH_SIZE = 200

Folder = Annotated[
    Path, Argument(help="Labelled recordings: NAME.json, NAME.csv and perhaps NAME.mp4.", readable=False)
]
ModelOption = Annotated[PoseModel | None, Option(case_sensitive=False, help="Finds the joints in videos.")]
Keypoints = Annotated[bool, Option("--keypoints", help="Use each table's keypoints, even beside a video.")]
Search = Annotated[bool, Option("--search", help="Search the paper's grid of 231 designs. Slow.")]
BatchSize = Annotated[int, Option(min=1, metavar="N", help="The paper used 5, which is far slower.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same result.")]


def train(
    folder: Folder,
    out: Annotated[Path, Option(metavar="FILE", help="Where the weights go, as .npz.", readable=False)],
    model: ModelOption = None,
    keypoints: Keypoints = False,
    search: Search = False,
    batch_size: BatchSize = BATCH_SIZE,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Train the paper's network on your own labelled recordings."""
    use_one_blas_thread()
    from edge_coach.analysis import Method
    from edge_coach.analysis.training.fitting import TrainingOptions, train_each
    from edge_coach.analysis.training.report import training_lines, training_summary
    from edge_coach.assessment.paper.network import save_cascades
    from edge_coach.atomic import atomic_file

    if out.suffix.lower() != ".npz":
        raise CoachError(out, "weights are written as an .npz file", "Give a name such as weights.npz")
    with atomic_file(out) as draft, progress_bar() as progress:
        samples = _samples(folder, [Method(model)], keypoints, jobs, progress)
        networks = train_each(samples, TrainingOptions(search, batch_size, seed, jobs), progress)
        save_cascades({key: trained.cascade for key, trained in networks.items()}, draft)
    summary = training_summary(networks, out)
    typer.echo(json.dumps(summary, indent=2) if as_json else "\n".join(training_lines(summary)))


def evaluate(
    folder: Folder,
    classifier: Annotated[
        list[Classifier] | None, Option(case_sensitive=False, help="May be repeated. By default, all three.")
    ] = None,
    shipped: Annotated[bool, Option("--shipped", help="Score the shipped network; train none.")] = False,
    weights: Annotated[Path | None, Option(metavar="FILE", help="Score this network; train none.")] = None,
    model: ModelOption = None,
    keypoints: Keypoints = False,
    search: Search = False,
    batch_size: BatchSize = BATCH_SIZE,
    seed: Seed = 0,
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Score the classifiers on labelled recordings, leaving out each subject and each exercise in turn."""
    use_one_blas_thread()
    from rich.console import Console

    from edge_coach.analysis import Method
    from edge_coach.analysis.training import report, validation
    from edge_coach.analysis.training.fitting import TrainingOptions

    classifiers = list(dict.fromkeys(classifier or Classifier))
    modes = [
        name for name, on in {"--shipped": shipped, "--weights": weights, "--search": search}.items() if on
    ]
    if len(modes) > 1:
        raise CoachError(" and ".join(modes), "each chooses a different network", "Give one of them")
    if modes and Classifier.NETWORK not in classifiers:
        raise CoachError(modes[0], "it applies only to the network", "Add --classifier network")
    methods = [Method(model, each, weights if each is Classifier.NETWORK else None) for each in classifiers]
    options = None if shipped or weights else TrainingOptions(search, batch_size, seed, jobs)
    with progress_bar() as progress:
        evaluation = validation.evaluate(
            _samples(folder, methods, keypoints, jobs, progress), options, progress
        )
    if as_json:
        typer.echo(json.dumps(evaluation, indent=2))
    else:
        Console().print(*report.tables(evaluation))


def _samples(
    folder: Path, methods: "list[Method]", keypoints: bool, jobs: int | None, progress: "Progress"
) -> "list[LabelledSample]":
    from edge_coach.analysis.training.labelled import read_folder
    from edge_coach.analysis.training.samples import take_sample
    from edge_coach.analysis.workers import file_size, map_on_cores, tracking_jobs

    recordings = read_folder(folder, use_videos=not keypoints)
    samples = map_on_cores(
        partial(take_sample, methods=methods),
        recordings,
        tracking_jobs(jobs),
        size=lambda labelled: file_size(labelled.recording.path),
        progress=lambda done: progress("Reading the recordings", done, len(recordings)),
    )
    if not recordings[0].recording.subject:
        typer.echo("No description names a subject, so each recording counts as another person.", err=True)
    return samples
