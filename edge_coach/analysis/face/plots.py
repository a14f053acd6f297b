"""Plots one measurement's curves."""

import numpy as np
from matplotlib.figure import Figure

from edge_coach.face.measurement import Measurement
from edge_coach.face.registration import GRID, LANDMARKS
from edge_coach.face.verdicts import EVEN_FROM

GREY = "0.35"
MOMENTS = ("start", "onset", "top", "release", "back", "end")


def plot_curves(figure: Figure, title: str, found: Measurement) -> None:
    figure.suptitle(title, x=0.01, ha="left")
    if found.curves is None or found.region is None:
        return
    known = {name: np.array(curve, float) for name, curve in vars(found.curves).items()}
    sides, *registered = figure.subplots(2, 2).flat
    sides.plot(known["time_s"], known["left"], label="Patient's left")
    sides.plot(known["time_s"], known["right"], label="Patient's right", linestyle="--")
    sides.set(title="Movement of each side (eye spans)", xlabel="Seconds")
    sides.legend()
    titles = {
        "symmetry": "Symmetry (unknown at rest)",
        "intensity": "Intensity (eye spans)",
        "speed": "Speed (movements a second)",
    }
    for axes, (name, heading) in zip(registered, titles.items(), strict=True):
        axes.plot(GRID, known[name], color="C2")
        axes.set(title=heading, xlim=(0, 1), ylim=(0, None), xlabel="Registered time")
        axes.set_xticks(LANDMARKS, MOMENTS)
    registered[0].axhline(EVEN_FROM[found.region], color=GREY, linestyle=":")
    registered[0].set_ylim(0, 1.05)
