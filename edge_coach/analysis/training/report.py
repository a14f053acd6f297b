"""Formats the results of training and evaluation as text and tables."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rich import box
from rich.table import Table

from edge_coach.analysis.training.fitting import Trained
from edge_coach.terms import Pattern, View

TABLE_9 = {"precision": "Precision", "recall": "Recall", "f1": "F1", "hamming_loss": "Hamming loss"}
SHORT_NAMES = ["Forward", "Rotation", "Elevation", "Other"]
Scored = list[tuple[str, dict[str, dict[str, Any]]]]  # each group of recordings, with its classifiers' scores


def training_summary(networks: Mapping[tuple[str, View], Trained], out: Path) -> dict[str, Any]:
    rows = [
        {
            "exercise": exercise,
            "view": view,
            "subjects": trained.subjects,
            "frames": trained.frames,
            "patterns": list(trained.cascade.c2),
            "c1": trained.c1._asdict(),
            "c2": trained.c2._asdict(),
        }
        for (exercise, view), trained in networks.items()
    ]
    return {"version": 1, "weights": str(out), "networks": rows}


def training_lines(summary: dict[str, Any]) -> Iterator[str]:
    for row in summary["networks"]:
        designs = [
            "{layers} x {units} units at rate {learning_rate}".format(**row[name]) for name in ("c1", "c2")
        ]
        yield "{exercise}, {view}: {frames} frames, subjects: {subjects}. C1 {0}, C2 {1}.".format(
            *designs, **row
        )
        if absent := [pattern for pattern in Pattern if pattern not in row["patterns"]]:
            yield f"  Never shown, so it will not be judged: {', '.join(absent)}."
    yield f"To use it: edge-coach analyze ... --classifier network --weights {summary['weights']}"


def tables(evaluation: dict[str, Any]) -> Iterator[Table]:
    groups = evaluation["exercises"]
    groups = groups | {"all": evaluation["all"]} if len(groups) > 1 else groups
    yield _labels(groups)
    by_subject = [(name, group["leave_one_subject_out"]) for name, group in groups.items()]
    yield from _scores("Leave one subject out", by_subject)
    if by_exercise := evaluation["leave_one_exercise_out"]:
        title = f"Leave one exercise out ({', '.join(by_exercise['exercises'])})"
        yield from _scores(title, [("", {"network": by_exercise["network"]})])


def _labels(groups: dict[str, Any]) -> Table:
    table = _table("Labels, with the IRLbl of each", "Subjects", "Frames", "Multi", *SHORT_NAMES, "Normal")
    for name, group in groups.items():
        counts = str(group["subjects"]), str(group["frames"]), f"{group['multi_label_share']:.1%}"
        table.add_row(name, *counts, *map(_number, group["irlbl"].values()))
    return table


def _scores(title: str, groups: Scored) -> Iterator[Table]:
    micro = _table(f"{title}: micro averages, Normal included", "", *TABLE_9.values())
    patterns = _table(f"{title}: F1 of each pattern", "", *SHORT_NAMES, "Macro", "Judged")
    for name, scores in groups:
        baseline = next(iter(scores.values()))["always_normal"]
        for classifier, score in (scores | {"always Normal": baseline}).items():
            micro.add_row(name, classifier, *(_spread(score[measure]) for measure in TABLE_9))
        for classifier, score in scores.items():
            each = [*(score["pattern_f1"][pattern] for pattern in Pattern), score["macro_f1"]]
            patterns.add_row(name, classifier, *map(_number, each), f"{score['judged_share']:.0%}")
        micro.add_section()
        patterns.add_section()
    yield from (micro, patterns)


def _table(title: str, *headings: str) -> Table:
    table = Table("", title=title, title_justify="left", box=box.SIMPLE_HEAD, collapse_padding=True)
    for heading in headings:
        table.add_column(heading, justify="right" if heading else "left")
    return table


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _spread(measure: dict[str, float | None]) -> str:
    return _number(measure["mean"]) + ("" if measure["sd"] is None else f" ±{measure['sd']:.2f}")
