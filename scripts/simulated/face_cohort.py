"""Made-up cohorts with four known groups, from the least affected to the most."""

import csv

import numpy as np

from edge_coach.analysis.face.cohort.cohort import Entry
from edge_coach.face.registration import GRID

LEVELS = (0.9, 0.68, 0.45, 0.2)
GRADES = (1, 2, 4, 6)
SHARES = (0.4, 0.25, 0.2, 0.15)


def planted_groups(count):
    return np.searchsorted(np.cumsum(SHARES), (np.arange(count) + 0.5) / count)


def planted_curves(levels, seed=0, scatter=0.025):
    random = np.random.default_rng(seed)
    waves = np.cos(np.pi * np.arange(4)[:, None] * GRID)
    wander = random.normal(0, scatter, (len(levels), len(waves))) @ waves
    return np.array(levels)[:, None] + wander + random.normal(0, 0.02, wander.shape)


def planted_entries(count, seed=0, scatter=0.025, indicators=("smiling.symmetry",)):
    groups = planted_groups(count)
    levels = np.take(LEVELS, groups)
    curves = {name: planted_curves(levels, seed + at, scatter) for at, name in enumerate(indicators)}
    return [
        Entry(f"P-{at:03}", {name: each[at] for name, each in curves.items()}, GRADES[group])
        for at, group in enumerate(groups)
    ]


def write_curves(path, entries):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "indicator", "grade", *(f"t{at}" for at in range(len(GRID)))])
        for entry in entries:
            for name, curve in entry.curves.items():
                writer.writerow([entry.name, name, entry.grade, *curve.round(4)])
    return path
