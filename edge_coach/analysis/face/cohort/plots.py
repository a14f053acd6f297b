"""The plots of a study. Users' text stays out of them, in the page's captions."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from edge_coach.analysis.face.cohort.clustering import METHODS
from edge_coach.analysis.face.cohort.curves import FUNCTIONS, KEPT_SHARE, coefficients_of, curves_of
from edge_coach.analysis.face.cohort.study import Study
from edge_coach.analysis.figures import COLOURS
from edge_coach.body import Floats
from edge_coach.face.registration import GRID

CLUSTER_COLOURS = np.array([*COLOURS, "#000000", "#888888"])
MAX_DRAWN = 300
COMPONENTS_DRAWN = 3
SMOOTH_POINTS = 101


def plot_clusters(figure: Figure, study: Study, indicator: int) -> None:
    times, curves = _curves(study, indicator)
    panels = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    smooth_times = np.linspace(times[0], times[-1], SMOOTH_POINTS)
    smooth = curves_of(coefficients_of(curves), SMOOTH_POINTS)
    _faint(panels[0], smooth_times, smooth, np.full(len(curves), "#555555"))
    panels[0].set_title("All, as B-splines")
    for axes, (name, method) in zip(panels[1:], METHODS.items(), strict=True):
        labels = study.placement.labels(name)
        _faint(axes, times, curves, CLUSTER_COLOURS[labels])
        for label in np.unique(labels):
            axes.plot(times, curves[labels == label].mean(0), color=CLUSTER_COLOURS[label], linewidth=2.5)
        axes.set_title(method.title)
    figure.supxlabel("Registered time", fontsize="medium")
    _legend(figure, study)


def plot_components(figure: Figure, study: Study) -> None:
    components, (left, middle, right) = study.model.components, figure.subplots(1, 3)
    shares = components.shares[: max(FUNCTIONS, components.kept)]
    numbers = np.arange(1, len(shares) + 1)
    left.bar(numbers, shares, color=np.where(numbers <= components.kept, "#555555", "#cccccc"))
    left.plot(numbers, shares.cumsum(), ".-", color="black")
    left.axhline(KEPT_SHARE, color="grey", linestyle=":")
    left.set(title="Variance, each and summed", xlabel="Component")
    left.xaxis.set_major_locator(MaxNLocator(integer=True))
    left.yaxis.set_major_formatter(PercentFormatter(1))
    times = _curves(study, 0)[0]
    shapes = curves_of(components.axes[:COMPONENTS_DRAWN, :FUNCTIONS], SMOOTH_POINTS)
    for number, (shape, style) in enumerate(zip(shapes, ("-", "--", ":"), strict=True), 1):
        middle.plot(np.linspace(times[0], times[-1], SMOOTH_POINTS), shape, "k" + style, label=str(number))
    middle.set(title="The first components", xlabel="Registered time")
    middle.legend(ncols=COMPONENTS_DRAWN)
    scores = components.scores(study.features.coefficients)
    right.scatter(*scores.T[:2], s=12, c=CLUSTER_COLOURS[study.placement.labels("k_means")])
    right.set(title="Scores, by k-means cluster", xlabel="Component 1", ylabel="Component 2")
    _legend(figure, study)


def plot_memberships(figure: Figure, study: Study) -> None:
    soft = {name: method for name, method in METHODS.items() if method.is_soft}
    order = np.argsort(-study.features.levels)
    for axes, (name, method) in zip(figure.subplots(len(soft), sharex=True), soft.items(), strict=True):
        shares = study.placement.memberships[name][[*order, order[-1]]]
        axes.stackplot(np.arange(len(shares)), shares.T, colors=CLUSTER_COLOURS, step="post", linewidth=0)
        axes.set(title=method.title, xlim=(0, len(order)), ylim=(0, 1))
    figure.supxlabel("Measurements, from the highest curve to the lowest", fontsize="medium")
    _legend(figure, study)


def _curves(study: Study, index: int) -> tuple[Floats, Floats]:
    indicator = study.model.indicators[index]
    return GRID[indicator.span], study.features.series[index] * indicator.spread


def _faint(axes: Axes, times: Floats, curves: Floats, colours: np.ndarray) -> None:
    some = slice(None, None, len(curves) // MAX_DRAWN + 1)
    lines = [np.column_stack([times, curve]) for curve in curves[some]]
    axes.add_collection(LineCollection(lines, colors=colours[some].tolist(), linewidths=0.6, alpha=0.3))


def _legend(figure: Figure, study: Study) -> None:
    letters = study.placement.letters
    keys = [Patch(color=CLUSTER_COLOURS[at], label=f"Cluster {letter}") for at, letter in enumerate(letters)]
    figure.legend(handles=keys, loc="outside upper right", ncols=len(letters))
