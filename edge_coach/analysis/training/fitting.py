"""Fits the paper's network, with the settings of its Table 10 or by searching its grid."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, product
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GroupShuffleSplit
from sklearn.neural_network import MLPClassifier

from edge_coach.analysis.progress import Progress, no_progress
from edge_coach.analysis.training.samples import LabelledSample, grouped
from edge_coach.analysis.workers import map_on_cores
from edge_coach.assessment.paper.network import C1_ACTIVATION, C2_ACTIVATION, Cascade, Perceptron, logits
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Pattern, View


class Design(NamedTuple):
    layers: int
    units: int
    learning_rate: float


TABLE_10 = {  # C1, C2
    "cup": (Design(1, 16, 0.001), Design(1, 64, 0.001)),
    "switch": (Design(2, 16, 0.001), Design(1, 16, 0.01)),
    "cane": (Design(1, 96, 0.01), Design(1, 16, 0.001)),
}
GRID = [
    Design(*point)
    for point in product(
        (1, 2, 3),
        (16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512),
        (0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1),
    )
]
MAX_EPOCHS = 550
MAX_FRAMES = 8000  # for one network; neighbouring frames are nearly the same
MIN_SPREAD = 0.01  # spine lengths; scaling up a joint that hardly moves would only magnify its noise
SEARCH_FRAMES = 2000
SEARCH_EPOCHS = (4, 16, 64, 256)  # of each round; the best quarter of the designs go on to the next


@dataclass(frozen=True)
class TrainingOptions:
    search: bool
    batch_size: int
    seed: int
    jobs: int | None = None  # processes; by default one a core


@dataclass(frozen=True)
class Trained:
    cascade: Cascade
    c1: Design
    c2: Design
    frames: int
    subjects: int


@dataclass(frozen=True)
class _Frames:
    inputs: Floats
    targets: NDArray[np.bool_]  # a column for each network to fit
    subjects: NDArray[np.str_]

    def pick(self, rows: Any) -> "_Frames":
        return _Frames(self.inputs[rows], self.targets[rows], self.subjects[rows])

    def at_most(self, count: int) -> "_Frames":
        return self.pick(slice(None, None, ceil(len(self.inputs) / count)))


def train_each(
    samples: Sequence[LabelledSample], options: TrainingOptions, progress: Progress = no_progress
) -> dict[tuple[str, View], Trained]:
    """Trains a network for each exercise and view."""
    groups = dict(sorted(grouped(samples, lambda sample: (sample.exercise, sample.view)).items()))
    work = partial(_train_or_refuse, options=options)
    networks = map_on_cores(
        work,
        list(groups.values()),
        options.jobs,
        work_here=partial(work, progress=progress),
        progress=lambda done: progress("Training", done, len(groups)),
    )
    return dict(zip(groups, networks, strict=True))


def _train_or_refuse(
    samples: Sequence[LabelledSample], options: TrainingOptions, progress: Progress = no_progress
) -> Trained:
    if trained := train(samples, options, progress):
        return trained
    cause = "among the frames that show the nose, eyes and shoulders, there is nothing to tell apart"
    remedy = "Add recordings with and without compensation, or take these out"
    raise CoachError(f"{samples[0].exercise}, from the {samples[0].view} view", cause, remedy)


def train(samples: Sequence[LabelledSample], options: TrainingOptions, progress: Progress) -> Trained | None:
    """Trains one cascade on samples of one view.

    None unless they show frames both with and without compensation.
    """
    frames = _seen_frames(samples)
    compensating, shown = frames.targets.sum(axis=1) > 0, frames.targets.sum(axis=0) > 0
    if compensating.all() or not compensating.any():
        return None
    c1_frames = _Frames(frames.inputs, compensating[:, None], frames.subjects)
    c2_frames = _Frames(frames.inputs, frames.targets[:, shown], frames.subjects).pick(compensating)
    c1, c2 = TABLE_10.get(samples[0].exercise) or TABLE_10["cup" if samples[0].view is View.FRONT else "cane"]
    if options.search:
        c1, c2 = (
            _search(c1_frames, C1_ACTIVATION, options, progress),
            _search(c2_frames, C2_ACTIVATION, options, progress),
        )
    [gate] = _fit(c1_frames.at_most(MAX_FRAMES), c1, C1_ACTIVATION, options, MAX_EPOCHS)
    heads = _fit(c2_frames.at_most(MAX_FRAMES), c2, C2_ACTIVATION, options, MAX_EPOCHS)
    cascade = Cascade(gate, dict(zip(compress(Pattern, shown), heads, strict=True)))
    return Trained(cascade, c1, c2, len(frames.inputs), len(set(frames.subjects)))


def _seen_frames(samples: Sequence[LabelledSample]) -> _Frames:
    inputs = np.concatenate([sample.inputs for sample in samples])
    subjects = np.concatenate([[sample.subject] * len(sample.truth) for sample in samples])
    frames = _Frames(inputs, np.concatenate([sample.truth for sample in samples]), subjects)
    return frames.pick(np.isfinite(inputs).all(axis=1))


def _search(frames: _Frames, activation: str, options: TrainingOptions, progress: Progress) -> Design:
    """Picks a design by successive halving, judged on a held-out quarter of the training subjects."""
    if len(set(frames.subjects)) < 2:
        cause = "it needs two subjects who compensate, besides any being tested, for each exercise and view"
        raise CoachError("--search", cause, "Add recordings, or leave it out")
    splitter = GroupShuffleSplit(1, test_size=0.25, random_state=options.seed)
    rows = next(splitter.split(frames.inputs, groups=frames.subjects))
    fitting, checking = (frames.pick(part).at_most(SEARCH_FRAMES) for part in rows)
    designs = GRID
    for epochs in SEARCH_EPOCHS:
        losses = {}
        for done, design in enumerate(designs):
            progress(f"Trying designs for {epochs} epochs", done, len(designs))
            losses[design] = _loss(_fit(fitting, design, activation, options, epochs), activation, checking)
        designs = sorted(designs, key=losses.__getitem__)[: ceil(len(designs) / 4)]
    return designs[0]


def _loss(perceptrons: list[Perceptron], activation: str, frames: _Frames) -> float:
    predicted = np.column_stack([logits(each, frames.inputs, activation) > 0 for each in perceptrons])
    return float(np.mean(predicted != frames.targets))


def _fit(
    frames: _Frames, design: Design, activation: str, options: TrainingOptions, epochs: int
) -> list[Perceptron]:
    """Fits a network for each column of the targets, one against the rest."""
    mean, spread = frames.inputs.mean(axis=0), np.maximum(frames.inputs.std(axis=0), MIN_SPREAD)
    standardised = ((frames.inputs - mean) / spread).astype(np.float32)
    perceptrons: list[Perceptron] = []
    for target in frames.targets.T:
        if target.all() or not target.any():
            perceptrons.append([np.vstack([np.zeros((len(mean), 1)), [1 if target[0] else -1]])])
            continue
        network = MLPClassifier(
            (design.units,) * design.layers,
            activation=activation,
            batch_size=min(options.batch_size, len(target)),
            learning_rate_init=design.learning_rate,
            max_iter=epochs,
            random_state=options.seed,
        )
        perceptrons.append(_unstandardised(_fitted_layers(network, standardised, target), mean, spread))
    return perceptrons


def _fitted_layers(network: MLPClassifier, inputs: Floats, target: NDArray[np.bool_]) -> Perceptron:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the limit on epochs is meant
        # scikit-learn turns Ctrl-C into this warning, and would hand back a half-trained network.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            network.fit(inputs, target)
        except UserWarning as warning:
            raise KeyboardInterrupt from warning
    return [np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)]


def _unstandardised(layers: Perceptron, mean: Floats, spread: Floats) -> Perceptron:
    """Folds the scaling of the inputs into the first layer."""
    weights = layers[0][:-1] / spread[:, None]
    return [np.vstack([weights, layers[0][-1] - mean @ weights]), *layers[1:]]
