"""Sway drawn from the model itself: the paper's simulation study, and a cohort to try the classifiers on."""

import csv
from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from edge_coach.analysis.own_files import starts_with
from edge_coach.analysis.progress import Progress, no_progress
from edge_coach.atomic import atomic_folder
from edge_coach.balance.recording import CHANGES_S, DURATION_S, RATE_HZ, Recording
from edge_coach.balance.research.plate_file import write_recording
from edge_coach.balance.style import MM_PER_CM, Cir, Sway
from edge_coach.body import Floats
from edge_coach.errors import CoachError
from edge_coach.terms import Mixing

SUBSTEPS = 10  # Euler steps to a sample, as in the paper
BATCH = 250  # runs held in memory
NEAR_S = 2.0
# Theta in the quiet and the perturbed phases. The slow ones are medians of real trials on a firm floor with
# eyes open, and on foam with eyes closed. The fast ones have much the same means and noise.
THETAS = {
    Mixing.FAST: ((0.95, 0.32, 0.104), (0.95, 0.75, 0.219)),
    Mixing.SLOW: ((0.9953, 0.030, 0.104), (0.9897, 0.154, 0.219)),
}
# Invented, but for the paper's group sizes: size, change points, and how much each protocol raises sway.
GROUPS = {
    "early": (22, (14.5, 43.0), (2.0, 2.4)),
    "visual": (16, (16.0, 50.5), (2.0, 3.1)),
    "typical": (32, (16.0, 50.5), (1.8, 2.1)),
}
TURNS_PER_S = 0.5
OWN_START = "subject,group,protocol,file\r\ns01,early,1,s01-1.csv"


def simulate(phases: ArrayLike, changes_s: ArrayLike, rng: np.random.Generator) -> Floats:
    """C in mm, runs x samples, from runs x 3 phases x (lambda, mu, sigma) and runs x 2 change points."""
    parameters, step_s = np.asarray(phases), 1 / RATE_HZ / SUBSTEPS
    runs = np.arange(len(parameters))
    sway_mm = np.empty((len(runs), round(DURATION_S * RATE_HZ)))
    now_mm = parameters[:, 0, 1]
    for sample in range(sway_mm.shape[1]):
        sway_mm[:, sample] = now_mm
        phase = (sample / RATE_HZ >= np.asarray(changes_s)).sum(axis=1)
        reversion, mean_mm, volatility = parameters[runs, phase].T
        for noise in rng.normal(0, np.sqrt(step_s), (SUBSTEPS, len(runs))) * volatility:
            now_mm = np.abs(now_mm + reversion * step_s * (mean_mm - now_mm) + np.sqrt(now_mm) * noise)
    return sway_mm


def true_thetas(mixing: Mixing) -> list[tuple[float, float, float]]:
    quiet, perturbed = THETAS[mixing]
    return [quiet, perturbed, quiet]


def draw_runs(runs: int, mixing: Mixing, seed: int) -> Iterator[Sway]:
    rng = np.random.default_rng(seed)
    phases = [astuple(Cir.from_theta(theta, 1 / RATE_HZ)) for theta in true_thetas(mixing)]
    for done in range(0, runs, BATCH):
        count = min(BATCH, runs - done)
        yield from map(Sway, simulate([phases] * count, [CHANGES_S] * count, rng))


class Study:
    """How well the two-step procedure finds what was simulated."""

    def __init__(
        self, runs: int = 1000, mixing: Mixing = Mixing.FAST, seed: int = 0, progress: Progress = no_progress
    ) -> None:
        self.mixing = mixing
        self.seed = seed
        self.truth = np.array(true_thetas(mixing))
        found = []
        for done, sway in enumerate(draw_runs(runs, mixing, seed), 1):
            self.example = style = sway.style()
            thetas = [phase.theta(1 / RATE_HZ) for phase in style.phases]
            found.append((style.change_points_s, style.change_intervals_s, thetas))
            progress("Simulating", done, runs)
        self.change_points_s, self.intervals_s, self.thetas = map(np.array, zip(*found, strict=True))

    @property
    def errors(self) -> Floats:
        """The estimates' relative errors, runs x phases x theta."""
        return np.asarray(self.thetas / self.truth - 1)

    def document(self) -> dict[str, Any]:
        lows_s, highs_s = self.intervals_s.transpose(2, 0, 1)
        return {
            "runs": len(self.thetas),
            "mixing": self.mixing,
            "seed": self.seed,
            "both_within_2_s": (np.abs(self.change_points_s - CHANGES_S) <= NEAR_S).all(axis=1).mean(),
            "change_points_s": _spread(CHANGES_S, self.change_points_s),
            "interval_coverage": ((lows_s <= CHANGES_S) & (highs_s >= CHANGES_S)).mean(axis=0).tolist(),
            "median_interval_s": np.median(highs_s - lows_s, axis=0).tolist(),
            "theta": _spread(self.truth, self.thetas),
            "median_theta_error": np.nanmedian(np.abs(self.errors), axis=(0, 1)).tolist(),
        }


def _spread(truth: ArrayLike, estimates: Floats) -> dict[str, Any]:
    summaries = {"true": np.asarray(truth), "mean": np.nanmean(estimates, 0), "sd": np.nanstd(estimates, 0)}
    return {name: values.tolist() for name, values in summaries.items()}


def write_cohort(folder: Path, seed: int = 0) -> Path:
    """Writes seventy made-up people in three groups, with two protocols each, and returns their table."""
    listing = folder / "cohort.csv"
    if not starts_with(listing, OWN_START) and (
        real := [*folder.glob("cohort.csv"), *folder.glob("s??-?.csv")]
    ):
        raise CoachError(real[0], "a made-up cohort could replace it", "Give --cohort another folder")
    with atomic_folder(folder) as draft:
        _write_people(draft, seed)
    return listing


def _write_people(folder: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    people = [group for group, (size, *_) in GROUPS.items() for _ in range(size)]
    trials = [
        (f"s{number:02}", group, protocol, *_personal(group, protocol, quiet, rng))
        for number, group in enumerate(people, 1)
        for quiet in [rng.lognormal(0, 0.2, 3)]
        for protocol in (1, 2)
    ]
    sways_mm = simulate([trial[3] for trial in trials], [trial[4] for trial in trials], rng)
    with (folder / "cohort.csv").open("w", newline="") as file:
        cohort = csv.writer(file)
        cohort.writerow(["subject", "group", "protocol", "file"])
        for (subject, group, protocol, *_), sway_mm in zip(trials, sways_mm, strict=True):
            cohort.writerow([subject, group, protocol, name := f"{subject}-{protocol}.csv"])
            _write_path(folder / name, sway_mm)


def _personal(group: str, protocol: int, own: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    _, changes_s, rises = GROUPS[group]
    quiet = own * astuple(Cir.from_theta(THETAS[Mixing.FAST][0], 1 / RATE_HZ))
    rise = rises[protocol - 1] * rng.lognormal(0, 0.15)
    return np.array([quiet, quiet * (1, rise, rise), quiet]), rng.normal(changes_s, (1.0, 3.5))


def _write_path(path: Path, sway_mm: Floats) -> None:
    """Writes a sway series as a circling path, which keeps its median at the origin.

    The model has a distance but no direction.
    """
    times_s = np.arange(len(sway_mm)) / RATE_HZ
    angles = 2 * np.pi * TURNS_PER_S * times_s
    write_recording(path, Recording(times_s, (sway_mm / MM_PER_CM * [np.cos(angles), np.sin(angles)]).T))
