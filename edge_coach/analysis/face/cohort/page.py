"""Draws a study as one page that needs nothing else and runs no script.

Users' text stays out of the plots, in the page's captions.
"""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from jinja2 import Environment
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from edge_coach.analysis.face.cohort import wording
from edge_coach.analysis.face.cohort.agreement import NUMERALS
from edge_coach.analysis.face.cohort.clustering import METHODS
from edge_coach.analysis.face.cohort.curves import FUNCTIONS, KEPT_SHARE, coefficients_of, curves_of
from edge_coach.analysis.face.cohort.study import CohortStudy
from edge_coach.analysis.figures import COLOURS, figure_file
from edge_coach.body import Floats
from edge_coach.face.registration import GRID

TEMPLATE = Path(__file__).with_name("page.html")
WIDTH_IN = 11
MAX_INDICATORS_PLOTTED = 9  # indicators

CLUSTER_COLOURS = np.array([*COLOURS, "#000000", "#888888"])
MAX_CURVES_DRAWN = 300
COMPONENTS_DRAWN = 3
SMOOTH_POINTS = 101


def render_page(study: CohortStudy, document: dict[str, Any]) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["figure"] = wording.figure
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        document,
        titles={name: method.title for name, method in METHODS.items()},
        numerals=NUMERALS,
        cluster_plots={
            name: _picture(partial(plot_clusters, study=study, indicator=index), 5.5)
            for index, name in enumerate(document["indicators"][:MAX_INDICATORS_PLOTTED])
        },
        components_plot=_picture(partial(plot_components, study=study), 3.6),
        memberships_plot=_picture(partial(plot_memberships, study=study), 4.6),
    )


def _picture(draw: Callable[[Figure], None], height_in: float) -> str:
    with TemporaryDirectory() as folder:
        path = Path(folder, "plot.png")
        with figure_file(path, (WIDTH_IN, height_in)) as figure:
            draw(figure)
        return "data:image/png;base64," + b64encode(path.read_bytes()).decode()


def plot_clusters(figure: Figure, study: CohortStudy, indicator: int) -> None:
    times, curves = _curves(study, indicator)
    panels = figure.subplots(2, 4, sharex=True, sharey=True).ravel()
    smooth_times = np.linspace(times[0], times[-1], SMOOTH_POINTS)
    smooth = curves_of(coefficients_of(curves), SMOOTH_POINTS)
    _plot_faint(panels[0], smooth_times, smooth, np.full(len(curves), "#555555"))
    panels[0].set_title("All, as B-splines")
    for axes, (name, method) in zip(panels[1:], METHODS.items(), strict=True):
        labels = study.placement.labels(name)
        _plot_faint(axes, times, curves, CLUSTER_COLOURS[labels])
        for label in np.unique(labels):
            axes.plot(times, curves[labels == label].mean(0), color=CLUSTER_COLOURS[label], linewidth=2.5)
        axes.set_title(method.title)
    figure.supxlabel("Registered time", fontsize="medium")
    _legend(figure, study)


def plot_components(figure: Figure, study: CohortStudy) -> None:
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


def plot_memberships(figure: Figure, study: CohortStudy) -> None:
    soft = {name: method for name, method in METHODS.items() if method.is_soft}
    order = np.argsort(-study.features.levels)
    for axes, (name, method) in zip(figure.subplots(len(soft), sharex=True), soft.items(), strict=True):
        shares = study.placement.memberships[name][[*order, order[-1]]]
        axes.stackplot(np.arange(len(shares)), shares.T, colors=CLUSTER_COLOURS, step="post", linewidth=0)
        axes.set(title=method.title, xlim=(0, len(order)), ylim=(0, 1))
    figure.supxlabel("Measurements, from the highest curve to the lowest", fontsize="medium")
    _legend(figure, study)


def _curves(study: CohortStudy, index: int) -> tuple[Floats, Floats]:
    indicator = study.model.indicators[index]
    return GRID[indicator.span], study.features.series[index] * indicator.spread


def _plot_faint(axes: Axes, times: Floats, curves: Floats, colours: np.ndarray) -> None:
    some = slice(None, None, len(curves) // MAX_CURVES_DRAWN + 1)
    lines = [np.column_stack([times, curve]) for curve in curves[some]]
    axes.add_collection(LineCollection(lines, colors=colours[some].tolist(), linewidths=0.6, alpha=0.3))


def _legend(figure: Figure, study: CohortStudy) -> None:
    letters = study.placement.letters
    keys = [Patch(color=CLUSTER_COLOURS[at], label=f"Cluster {letter}") for at, letter in enumerate(letters)]
    figure.legend(handles=keys, loc="outside upper right", ncols=len(letters))
