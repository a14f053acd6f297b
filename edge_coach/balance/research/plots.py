"""Pictures of a recording, of the simulation study, and of an evaluation."""

from dataclasses import astuple
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from edge_coach.balance.analysis import Analysis
from edge_coach.balance.recording import CHANGES_S, ellipse_scale
from edge_coach.balance.research.evaluation import Evaluation
from edge_coach.balance.research.simulation import Study
from edge_coach.balance.research.wording import describe
from edge_coach.balance.style import Style

GREY = "0.35"
FIT = "λ {:.2f}, μ {:.1f}, \N{GREEK SMALL LETTER SIGMA} {:.2f}"


def plot_analysis(figure: Figure, analysis: Analysis) -> None:
    path, series = figure.subplots(1, 2, width_ratios=(1, 2))
    points_cm, measures = analysis.path_cm - analysis.path_cm.mean(axis=0), analysis.measures
    times_s = analysis.recording.times_s - analysis.recording.times_s[0]
    for part in np.split(points_cm, np.searchsorted(times_s, analysis.style.change_points_s)):
        path.plot(*part.T, linewidth=0.6)
    variances, directions = np.linalg.eigh(np.cov(points_cm.T))
    angles = np.linspace(0, 2 * np.pi, 100)
    radii_cm = np.sqrt(np.abs(variances) * ellipse_scale(len(points_cm)))
    path.plot(*(directions * radii_cm) @ [np.cos(angles), np.sin(angles)], color=GREY, linestyle="--")
    path.set_aspect("equal", "datalim")
    title = f"95% ellipse {measures.area_cm2:.2f} cm², velocity {measures.velocity_cm_s:.2f} cm/s"
    across, along = (f"{axis.upper()} (cm)" for axis in analysis.recording.axes)
    path.set(title=title, xlabel=across, ylabel=along)
    _plot_style(series, analysis.style)
    series.set_title(f"Sway C ({analysis.centre} centre), with each change point's 95% interval beneath")


def _plot_style(axes: Axes, style: Style) -> None:
    sway_mm, rate_hz = style.sway.distances_mm, style.sway.rate_hz
    for phase, (start, end) in zip(style.phases, pairwise([0, *style.cuts, len(sway_mm)]), strict=True):
        fit = FIT.format(*astuple(phase))
        label = "not a valid CIR" if phase.flaw else fit
        axes.plot(np.arange(start, end) / rate_hz, sway_mm[start:end], linewidth=0.7, label=label)
        axes.hlines(sway_mm[start:end].mean(), start / rate_hz, end / rate_hz, GREY, zorder=3)
    top_mm = sway_mm.max() or 1
    for row, (time_s, ends_s) in enumerate(zip(style.change_points_s, style.change_intervals_s, strict=True)):
        height_mm = -0.04 * top_mm * (row + 1)
        axes.axvline(time_s, color=GREY, linewidth=0.6, linestyle=":")
        axes.plot(ends_s, [height_mm] * 2, "|-", [time_s], [height_mm], ".", color=GREY)
    axes.set(xlabel="Time (s)", ylabel="C (mm)", ylim=(-0.12 * top_mm, 1.18 * top_mm))
    axes.legend(ncols=3, loc="upper center", fontsize=9)


def plot_study(figure: Figure, study: Study) -> None:
    axes = figure.subplot_mosaic("aa;bc")
    _plot_style(axes["a"], study.example)
    axes["a"].set_title(f"One of {len(study.thetas)} runs of {study.mixing} sway")
    for number, found_s in enumerate(study.change_points_s.T, 1):
        axes["b"].hist(found_s, np.arange(0, 70.5, 0.5).tolist(), alpha=0.7, label=f"Change point {number}")
        axes["b"].axvline(CHANGES_S[number - 1], color=GREY, linewidth=0.6, linestyle=":")
    axes["b"].set(title="Estimated change points (dotted: true)", xlabel="Time (s)", ylabel="Runs")
    axes["b"].legend()
    errors = [100 * each[np.isfinite(each)] for each in study.errors.reshape(-1, 3).T]
    axes["c"].boxplot(errors, showfliers=False, tick_labels=["θ₁", "θ₂", "θ₃"])
    axes["c"].axhline(0, color=GREY, linewidth=0.6, linestyle=":")
    axes["c"].set(title="Error of the estimates, all phases", ylabel="%")


def plot_evaluation(figure: Figure, evaluation: Evaluation) -> None:
    axes = figure.subplots()
    rows, scores = np.arange(len(evaluation.scores)), evaluation.scores
    lows, highs = 100 * np.array([score.accuracy_interval for score in scores]).T
    axes.hlines(rows, lows, highs, alpha=0.4, linewidth=3)
    axes.plot(
        [100 * score.accuracy for score in scores], rows, "o", label="Leaving one person out, 95% interval"
    )
    axes.plot([100 - 100 * score.error_632_plus for score in scores], rows, "x", label=".632+ bootstrap")
    axes.axvline(100 * evaluation.chance, color=GREY, linestyle=":", label="Always the largest group")
    axes.set_yticks(rows, [", ".join(describe(score.variant)) for score in scores])
    title = f"{evaluation.subjects} people: {', '.join(evaluation.groups)}"
    axes.set(title=title, xlabel="Classified correctly (%)", xlim=(0, 101), ylim=(len(rows) - 0.5, -0.5))
    figure.legend(loc="outside lower center", ncols=3)
