"""Regresses posture and the arm's pose from the joints, and from the spots that it learns to trust.

It sees movement rather than appearance, so there is little of an avatar's look to learn.
The same lines run on numpy here and on torch in training, which is why `xp` is a parameter.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from edge_coach.assessment.estimation.flow import SPOTS
from edge_coach.body import Floats

# The network answers in these units of a `Posture`, with elevation in shoulder widths, and an `ArmPose`.
# They are fixed with the weights.
UNITS = np.array([8, 10, 2 / 36, 7, 30, 30, 0.3, 0.3, 0.3])
POSTURE, ARM = slice(0, 4), slice(4, None)
ODDS = 3  # how many an answer has
_PLANE = np.column_stack([np.ones(len(SPOTS)), SPOTS.real * 2, SPOTS.imag * 2]).astype(np.float32)
CONSTANTS = {
    "zero": np.zeros(1, np.float32),
    "plane": _PLANE,
    "plane_products": (_PLANE[:, :, None] * _PLANE[:, None]).reshape(-1, 9),
    "ridge": np.diag([1e-4, 0.01, 0.01]).astype(np.float32),
}


@cache
def shipped_weights() -> dict[str, Floats]:
    with files("edge_coach.models").joinpath("posture.npz").open("rb") as file, np.load(file) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays} | CONSTANTS


class Answer(NamedTuple):
    """One of the regressor's two answers, with a row for each example."""

    means: Any  # in `UNITS`
    sigmas: Any
    odds: Any  # the logarithms of those of a moved seat, a moved camera and a helping hand


def regress(weights: Mapping[str, Any], joints: Any, spots: Any, xp: Any = np) -> tuple[Answer, Answer]:
    """Gives the answer from the joints alone, and that from all the evidence. Without spots they are one."""

    def layer(name: str, inputs: Any) -> Any:
        return inputs @ weights[name] + weights[f"{name}_bias"]

    def relu(inputs: Any) -> Any:
        return xp.maximum(inputs, weights["zero"])

    def answer(outputs: Any) -> Answer:
        means, log_sigmas = outputs[:, : len(UNITS)], outputs[:, len(UNITS) : 2 * len(UNITS)]
        return Answer(means, xp.exp(log_sigmas.clip(-4, 3)), outputs[:, 2 * len(UNITS) :])

    count = len(joints)
    body = relu(layer("body", joints))
    body_deep = relu(layer("body_deep", body))
    body_deep = body_deep + relu(layer("body_deeper", body_deep))
    from_joints = answer(layer("body_answer", body_deep))
    if spots is None:
        return from_joints, from_joints
    each = relu(layer("spot", spots) + layer("context", body)[:, None])
    each = relu(layer("spot_deep", each))
    # Each region chooses its own spots, and an affine movement is fitted to them by weighted least squares.
    trust = xp.exp(layer("trust", each).clip(-15, 15)).swapaxes(1, 2)
    total = trust.sum(2)[..., None]
    trust = trust / total
    spread = trust @ weights["plane_products"]
    moments = trust @ (weights["plane"][..., None] * spots[:, :, None, :2]).reshape(count, -1, 6)
    fits = xp.linalg.solve(
        spread.reshape(count, -1, 3, 3) + weights["ridge"], moments.reshape(count, -1, 3, 2)
    )
    parts = [
        body,
        body_deep,
        fits,
        moments[..., :2],
        spread[..., 1:3],
        xp.log(total) / 4,
        layer("summary", each),
    ]
    hidden = relu(layer("joined", xp.concatenate([part.reshape(count, -1) for part in parts], 1)))
    hidden = hidden + relu(layer("deep", hidden))
    hidden = hidden + relu(layer("deeper", hidden))
    return from_joints, answer(layer("answer", hidden))
