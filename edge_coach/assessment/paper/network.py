"""The paper's network: C1 asks whether there is any compensation, then C2 asks after each pattern.

Its weights are an .npz of plain arrays named `EXERCISE/VIEW/HEAD/LAYER`, and a `version`. HEAD is `c1` or a
pattern's name. Nothing is pickled, so a file from elsewhere cannot run code.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from edge_coach.assessment.paper.kinematics import Normalised, normalise
from edge_coach.assessment.posture import Labels
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.setup import Setup
from edge_coach.body import SHOULDERS, Floats, Joint, Pose
from edge_coach.errors import CoachError
from edge_coach.terms import Pattern, View

# Named after mirroring, so the left eye is the nearer one. The head hides the other from the side.
_ALWAYS_SEEN = [Joint.NOSE, Joint.LEFT_EYE, *SHOULDERS]
INPUT_JOINTS = {
    View.FRONT: [*_ALWAYS_SEEN, Joint.RIGHT_EYE],
    View.SIDE: _ALWAYS_SEEN,
    View.OBLIQUE: _ALWAYS_SEEN,
}

Perceptron = Sequence[Floats]  # a matrix for each layer, whose last row is its bias
ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {"relu": lambda x: np.maximum(x, 0), "tanh": np.tanh}
C1_ACTIVATION = "relu"
C2_ACTIVATION = "tanh"

VERSION = 1
MAX_UNPACKED_BYTES = 256 << 20  # twenty networks of the largest size in the paper's grid

WEIGHTS_FILE = "paper_network.npz"


@dataclass(frozen=True)
class Cascade:
    c1: Perceptron
    c2: Mapping[Pattern, Perceptron]  # only the patterns that it was shown

    def predict(self, inputs: Floats) -> Floats:
        """Labels each row of inputs, with a column for each `Pattern`: 1, 0, or NaN for not judged."""
        compensating = logits(self.c1, inputs, C1_ACTIVATION) > 0
        labels = np.full((len(inputs), len(Pattern)), np.nan)
        for column, pattern in enumerate(Pattern):
            if pattern in self.c2:
                labels[:, column] = compensating & (logits(self.c2[pattern], inputs, C2_ACTIVATION) > 0)
        labels[np.isnan(inputs).any(axis=1)] = np.nan
        return labels


def network_inputs(joints: Normalised, view: View) -> Floats:
    """How far each joint has moved from rest, as a row for each frame."""
    moved = (joints.now - joints.rest)[..., INPUT_JOINTS[view], :]
    return moved.reshape(-1, input_count(view))


def input_count(view: View) -> int:
    return 2 * len(INPUT_JOINTS[view])


def logits(perceptron: Perceptron, inputs: Floats, activation: str) -> Floats:
    *hidden, last = perceptron
    for layer in hidden:
        inputs = ACTIVATIONS[activation](inputs @ layer[:-1] + layer[-1])
    output: Floats = inputs @ last[:-1, 0] + last[-1, 0]
    return output


Cascades = Mapping[tuple[str, View], Cascade]  # by exercise and view


def save_cascades(cascades: Cascades, path: Path) -> None:
    arrays: dict[str, Any] = {
        f"{exercise}/{view}/{head}/{depth}": layer.astype(np.float32)
        for (exercise, view), cascade in cascades.items()
        for head, perceptron in [("c1", cascade.c1), *cascade.c2.items()]
        for depth, layer in enumerate(perceptron)
    }
    with path.open("wb") as stream:
        np.savez_compressed(stream, version=VERSION, **arrays)


def load_cascades(source: Traversable) -> Cascades:
    remedy = "Name a file written by this version's `edge-coach train`"
    try:
        with source.open("rb") as stream, NpzFile(stream, allow_pickle=False) as archive:
            return _read(archive)
    except OSError as error:
        raise CoachError(source, f"cannot be read ({error.strerror})", remedy) from error
    except (BadZipFile, KeyError, ValueError, EOFError, MemoryError, RuntimeError, zlib.error) as error:
        raise CoachError(source, f"does not hold network weights ({error})", remedy) from error


def _read(archive: NpzFile) -> Cascades:
    if archive.zip and sum(entry.file_size for entry in archive.zip.infolist()) > MAX_UNPACKED_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB")
    if not np.array_equal(archive["version"], VERSION):
        raise ValueError(f"its format is version {archive['version']}, not {VERSION}")
    networks: dict[tuple[str, View], dict[str, list[Floats]]] = defaultdict(lambda: defaultdict(list))
    for name in archive.files:
        if name != "version":
            exercise, view, head, _ = name.split("/")
            layers = networks[exercise, View(view)][head]
            layers.append(np.asarray(archive[f"{exercise}/{view}/{head}/{len(layers)}"]))
    return {key: _cascade(heads, input_count(key[1])) for key, heads in networks.items()}


def _cascade(heads: dict[str, list[Floats]], inputs: int) -> Cascade:
    c1 = _checked(heads.pop("c1", []), inputs)
    return Cascade(c1, {Pattern(head): _checked(layers, inputs) for head, layers in heads.items()})


def _checked(layers: Perceptron, width: int) -> Perceptron:
    for layer in layers:
        if layer.dtype.kind != "f" or not np.isfinite(layer).all():
            raise ValueError("a layer is not all finite numbers")
        if layer.ndim != 2 or len(layer) != width + 1:
            raise ValueError("the layers' sizes do not fit together")
        width = layer.shape[1]
    if width != 1:
        raise ValueError("a last layer is missing")
    return layers


class PaperNetwork:
    """Judges a pose with the cascade for the exercise and view."""

    def __init__(self, setup: Setup) -> None:
        source = setup.network_weights or files("edge_coach.models").joinpath(WEIGHTS_FILE)
        cascades = {
            name: cascade for (name, view), cascade in load_cascades(source).items() if view is setup.view
        }
        if not cascades:
            cause = f"holds no network for the {setup.view} view"
            raise CoachError(source, cause, "Train one on recordings from that view")
        # The paper found that a network carries over to another exercise filmed from the same place.
        self._cascade = cascades.get(setup.exercise.name) or next(iter(cascades.values()))
        self._side = setup.side
        self._view = setup.view

    def judge(self, pose: Pose, rest: Rest) -> Labels:
        inputs = network_inputs(normalise(pose, rest, self._side, self._view), self._view)
        labels = zip(Pattern, self._cascade.predict(inputs)[0], strict=True)
        return {pattern: None if np.isnan(label) else bool(label) for pattern, label in labels}
