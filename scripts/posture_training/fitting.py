"""Fits the regressor's weights with torch, and measures them."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product

import numpy as np
import torch
from tqdm import trange

from edge_coach.assessment.estimation.flow import MOVE_GAIN, SLIP_GAIN, SPOTS
from edge_coach.assessment.estimation.regressor import CONSTANTS, ODDS, POSTURE, UNITS, Answer, regress
from edge_coach.assessment.setup import ADULT_SHOULDER_WIDTH_CM
from edge_coach.terms import View
from posture_training.examples import SOURCES, Examples

BODY, BODY_DEEP, SPOT, REGIONS, SUMMARY, HIDDEN = 192, 128, 40, 16, 2, 256
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
BATCH = 2048 if DEVICE == "cuda" else 192
IMPORTANCE = (1, 1.3, 1.8, 0.8, 0.3, 0.3, 0.3, 0.2, 0.3)  # of each quantity; a shrug is the hardest to see
MOVED_SHARES = (0.2, 0.1, 0.5, 0.3, 0.5, 0.5, 0, 0.5, 0)
JOINTS_ALONE_SHARE = 0.5
REFINING_EPOCHS = 2.5

Weights = dict[str, torch.Tensor]
Loss = Callable[[Answer, Examples], torch.Tensor]


def on_device(examples: Examples) -> Examples:
    return Examples(*(torch.from_numpy(column).to(DEVICE) for column in examples))


def fit(with_pixels: Examples, without: Examples, epochs: float) -> Weights:
    """Fits the weights, and then refines them with faults weighted up.

    Most quantities in most examples are near zero, so a plain fit understates a fault.
    """
    torch.manual_seed(0)
    torch.set_float32_matmul_precision("high")
    torch.set_flush_denormal(True)
    weights = _initial(with_pixels.joints.shape[1], with_pixels.spots.shape[2])
    _train(weights, with_pixels, without, epochs, 2.5e-3, _loss)
    _train(weights, with_pixels, without, REFINING_EPOCHS, 8e-4, partial(_loss, stress_faults=True))
    return weights


def _train(
    weights: Weights, with_pixels: Examples, without: Examples, epochs: float, rate: float, loss: Loss
) -> None:
    steps = int(epochs * len(with_pixels.joints) / BATCH)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    complete = _with_constants(weights)
    for _ in trange(steps, desc="Fitting", mininterval=30):
        seen, bare = _batch(with_pixels), _batch(without)
        from_joints, from_all = regress(complete, seen.joints, _with_loose_cloth(seen.spots), torch)
        from_keypoints, _ = regress(complete, bare.joints, None, torch)
        alone = (loss(from_joints, seen) + loss(from_keypoints, bare)) * JOINTS_ALONE_SHARE
        optimiser.zero_grad()
        (loss(from_all, seen) + alone).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.step()
        schedule.step()


@torch.no_grad()
def report(weights: Weights, examples: Examples) -> str:
    """Gives a line for each source and view, with the answer's errors on these examples."""
    complete = _with_constants(weights)
    answers = [
        regress(complete, joints.float(), spots.float() if spots.numel() else None, torch)[1]
        for joints, spots in zip(examples.joints.split(BATCH), examples.spots.split(BATCH), strict=True)
    ]
    means, sigmas, odds = (torch.cat(parts).cpu().numpy() for parts in zip(*answers, strict=True))
    truth, flags, source, view = (column.float().cpu().numpy() for column in examples[2:])
    errors, units = means - truth, UNITS.copy()
    units[2] *= ADULT_SHOULDER_WIDTH_CM
    lines = []
    for index, (view_index, view_name) in product(np.unique(source), enumerate(View)):
        chosen = (source == index) & (view == view_index)
        stayed = chosen & (flags[:, 0] == 0)
        rms = " ".join(f"{each:.2f}" for each in np.sqrt((errors[stayed] ** 2).mean(0)) * units)
        seat, helped = (
            ", ".join(f"{(odds[among & (flags[:, flag] == true), flag] > 0).mean():.1%}" for true in (1, 0))
            for flag, among in ((0, chosen), (2, stayed))
        )
        covered = (abs(errors) < 2 * sigmas)[stayed].mean()
        lines.append(f"{SOURCES[int(index)]}, {view_name}: {rms}; {covered:.0%}; {seat}; {helped}")
    return "\n".join(lines)


def _batch(examples: Examples) -> Examples:
    chosen = torch.randint(len(examples.joints), (BATCH,), device=DEVICE)
    return Examples(*(column.index_select(0, chosen).float() for column in examples))


def _initial(joint_cues: int, spot_cues: int) -> Weights:
    outputs = 2 * len(UNITS) + ODDS
    shapes = {
        "body": (joint_cues, BODY),
        "body_deep": (BODY, BODY_DEEP),
        "body_deeper": (BODY_DEEP, BODY_DEEP),
        "body_answer": (BODY_DEEP, outputs),
        "context": (BODY, SPOT),
        "spot": (spot_cues, SPOT),
        "spot_deep": (SPOT, SPOT),
        "trust": (SPOT, REGIONS),
        "summary": (SPOT, SUMMARY),
        "joined": (BODY + BODY_DEEP + 11 * REGIONS + SUMMARY * len(SPOTS), HIDDEN),
        "deep": (HIDDEN, HIDDEN),
        "deeper": (HIDDEN, HIDDEN),
        "answer": (HIDDEN, outputs),
    }
    weights = {name: torch.randn(shape) / (2 * shape[0]) ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    # Every spot has biases of its own, which tell it where it is. Regions start as blobs over the body.
    centres = np.random.default_rng(0).uniform((-0.4, -0.5), (0.4, 0.9), (REGIONS, 2)) @ (1, 1j)
    weights["trust_bias"] = torch.tensor(-((abs(SPOTS[:, None] - centres) / 0.35) ** 2)).float().clip(-6)
    weights["spot_bias"] = torch.randn(len(SPOTS), SPOT) / 10
    return {name: value.to(DEVICE).requires_grad_() for name, value in weights.items()}


def _with_constants(weights: Weights) -> Weights:
    return weights | {name: torch.from_numpy(value).to(DEVICE) for name, value in CONSTANTS.items()}


def _loss(answer: Answer, batch: Examples, *, stress_faults: bool = False) -> torch.Tensor:
    means, sigmas, odds = answer
    # Scaled by its own sigma, the likelihood neither ignores hard cases nor lets them drown the easy ones.
    surprise = (0.5 * ((means - batch.truth) / sigmas) ** 2 + sigmas.log()) * sigmas.detach()
    surprise = surprise * torch.where(batch.flags[:, :1] > 0, *_importances())
    if stress_faults:
        surprise[:, POSTURE] *= 0.5 + 2 * batch.truth[:, POSTURE].abs().clip(0, 1.5) / 1.5
    flags = torch.nn.functional.binary_cross_entropy_with_logits(odds, batch.flags)
    return surprise.sum(1).mean() / 4 + 0.6 * flags


@cache
def _importances() -> tuple[torch.Tensor, torch.Tensor]:
    """Gives those for a seat that has moved, and for one that has not. A turned chair hides a turn."""
    stayed = torch.tensor(IMPORTANCE, device=DEVICE)
    return stayed * torch.tensor(MOVED_SHARES, device=DEVICE), stayed


def _with_loose_cloth(spots: torch.Tensor) -> torch.Tensor:
    """Adds smooth random flow, for the ways in which real clothes slide that the simulator's do not."""
    rows, columns = len(set(SPOTS.imag)), len(set(SPOTS.real))
    folds = torch.randn(len(spots), 2, 6, 5, device=DEVICE)
    slide = torch.nn.functional.interpolate(folds, (rows, columns), mode="bilinear").flatten(2).mT
    slide = slide * torch.rand(len(spots), 1, 1, device=DEVICE) ** 4 * 0.015  # in trunk lengths
    spots[..., :2] += MOVE_GAIN * slide
    spots[..., 2:4] += SLIP_GAIN * slide
    return spots
