"""Results as lines of text for a terminal."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge_coach.balance.research.cohort import Variant
    from edge_coach.balance.research.evaluation import Evaluation

Document = Mapping[str, Any]


def analysis_lines(result: Document) -> Iterator[str]:
    filtered = f"filtered at {result['low_pass_hz']:g} Hz" if result["low_pass_hz"] else "unfiltered"
    yield f"{result['duration_s']:.1f} s at {result['rate_hz']:.5g} Hz, {filtered}"
    yield "Area {area_cm2:.2f} cm2, velocity {velocity_cm_s:.2f} cm/s, RMS {rms_cm:.2f} cm".format_map(result)
    along = "Along {}: range {range_cm:.2f} cm, velocity {velocity_cm_s:.2f} cm/s, RMS {rms_cm:.2f} cm"
    yield from (along.format(axis, **measures) for axis, measures in result["axes"].items())
    yield f"\nStyle of the {result['centre']} centre"
    yield f"Phase{'Begins, s':>11}{'95% interval':>15}{'lambda, /s':>12}{'mu, mm':>9}{'sigma':>8}"
    intervals = ["", *(f"{low:.1f} to {high:.1f}" for low, high in result["change_intervals_s"])]
    for index, start_s in enumerate([0, *result["change_points_s"]]):
        fit = (result["phases"][index][name] for name in ("lambda", "mu", "sigma"))
        cells = ("-" if value is None else f"{value:.2f}" for value in fit)
        yield "{:<5}{:>11.2f}{:>15}{:>12}{:>9}{:>8}".format(index + 1, start_s, intervals[index], *cells)
    if result["warnings"]:
        yield from ["", *result["warnings"]]


def study_lines(study: Document) -> Iterator[str]:
    yield f"{study['runs']} runs of {study['mixing']} sway"
    yield f"{'':<18}{'True':>9}{'Mean':>9}{'SD':>9}"
    for index in range(2):
        cells = (f"{values[index]:>9.2f}" for values in study["change_points_s"].values())
        yield f"Change point {index + 1}, s " + "".join(cells)
    for theta in range(3):
        for phase in range(3):
            cells = (f"{values[phase][theta]:>9.4f}" for values in study["theta"].values())
            yield f"theta_{theta + 1}, phase {phase + 1}  " + "".join(cells)
    yield f"\nBoth change points within 2 s: {study['both_within_2_s']:.1%} of runs"
    yield "Their 95% intervals hold the truth in {:.1%} and {:.1%}".format(*study["interval_coverage"])
    yield "Median width of those intervals: {:.1f} s and {:.1f} s".format(*study["median_interval_s"])
    yield "Median error: theta_1 {:.1%}, theta_2 {:.1%}, theta_3 {:.1%}".format(*study["median_theta_error"])


def describe(variant: "Variant") -> tuple[str, str, str]:
    changes, summary = "fixed" if variant.fixed else "estimated", "X and U" if variant.extended else "X"
    return changes, summary, f"protocol {' + '.join(variant.protocols)}"


def evaluation_lines(evaluation: "Evaluation") -> Iterator[str]:
    yield f"{evaluation.cases} cases from {evaluation.subjects} people: {', '.join(evaluation.groups)}"
    yield "Change points  Summary  Leave one out (95%)  .632+ error  Recordings"
    for score in evaluation.scores:
        changes, summary, protocols = describe(score.variant)
        accuracy = "{:.0%} ({:.0%} to {:.0%})".format(score.accuracy, *score.accuracy_interval)
        yield f"{changes:<15}{summary:<9}{accuracy:<21}{score.error_632_plus:<13.2f}{protocols}"
    yield f"Always naming the largest group scores {evaluation.chance:.0%}."
    if len(evaluation.scores) > 1:
        yield "The best row is optimistic, since it is picked after seeing them all."
