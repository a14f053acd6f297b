"""Results as lines of text, as JSON and as a table."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from edge_coach.analysis.face.cohort.agreement import grade_columns
from edge_coach.analysis.face.cohort.clustering import METHODS
from edge_coach.analysis.face.cohort.model import Placement
from edge_coach.analysis.face.cohort.study import CohortStudy
from edge_coach.spreadsheet import write_sheet

CAUTION = (
    "Clusters run from A, the least affected in this cohort, to the most affected. "
    "A cluster is not a clinical grade or a diagnosis."
)
UNLIKE = "It is unlike anything in the fitted cohort, so no cluster describes it well."
MAX_LISTED = 10


def placement_document(placement: Placement) -> dict[str, Any]:
    cohort, letters = placement.cohort, placement.letters
    measurements = [
        {
            "id": entry.name,
            "clinician_grade": entry.grade,
            "unlike_cohort": placement.unlike[index],
            "clusters": {name: letters[each[index].argmax()] for name, each in placement.memberships.items()},
            "memberships": {
                name: dict(zip(letters, each[index].round(4).tolist(), strict=True))
                for name, each in placement.memberships.items()
                if METHODS[name].is_soft
            },
        }
        for index, entry in enumerate(cohort.entries)
    ]
    return {
        "version": 1,
        "caution": CAUTION,
        "indicators": [each.name for each in cohort.indicators],
        "clusters": list(letters),
        "measurements": measurements,
        "left_out": dict(cohort.left_out),
    }


def study_document(study: CohortStudy) -> dict[str, Any]:
    components = study.model.components
    return placement_document(study.placement) | {
        "variance_shares": components.shares[: components.kept].tolist(),
        "grade_columns": grade_columns(study.model.clusters),
        "methods": {name: asdict(quality) for name, quality in study.qualities.items()},
        "ranking": [asdict(each) for each in study.ranking],
    }


def placement_lines(document: dict[str, Any]) -> Iterator[str]:
    for each in document["measurements"]:
        yield f"{each['id']}, among clusters A to {document['clusters'][-1]}:"
        for name, letter in each["clusters"].items():
            share = f"  membership {each['memberships'][name][letter]:.2f}" if METHODS[name].is_soft else ""
            yield f"  {METHODS[name].title:18}{letter}{share}"
        if each["unlike_cohort"]:
            yield f"  {UNLIKE}"
    yield from _closing_lines(document)


def study_lines(document: dict[str, Any]) -> Iterator[str]:
    shares, methods = document["variance_shares"], document["methods"]
    yield f"{len(document['measurements'])} measurements of {', '.join(document['indicators'])}"
    yield f"Principal components kept: {len(shares)}, with {sum(shares):.1%} of the variance\n"
    yield f"{'':18}{'Silhouette':>10}{'CCR':>7}{'Approx. CCR':>13}  Sizes, from A"
    for name, each in methods.items():
        silhouette, ccr, approximate = (figure(each[key]) for key in ("silhouette", "ccr", "approximate_ccr"))
        sizes = " ".join(f"{size:3}" for size in each["sizes"])
        yield f"{METHODS[name].title:18}{silhouette:>10}{ccr:>7}{approximate:>13}  {sizes}"
    if commonest := methods["dtw"]["commonest_share"]:
        yield f"Always answering the commonest grade has a CCR of {figure(commonest)}"
    if document["ranking"]:
        yield "\nSpearman correlation with the grades:"
    for each in document["ranking"][:MAX_LISTED]:
        yield f"  {each['spearman']:+.2f}  {each['indicator']} ({each['measurements']} graded)"
    yield from _closing_lines(document)


def write_table(document: dict[str, Any], path: Path) -> None:
    rows = [
        {"id": each["id"], "clinician_grade": each["clinician_grade"]}
        | {f"{name}_cluster": letter for name, letter in each["clusters"].items()}
        | {
            f"{name}_membership_{letter}": share
            for name, shares in each["memberships"].items()
            for letter, share in shares.items()
        }
        for each in document["measurements"]
    ]
    write_sheet(path, list(rows[0]), rows)


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


def _closing_lines(document: dict[str, Any]) -> Iterator[str]:
    yield ""
    left_out = [f"Left out {name}: {reason}" for name, reason in document["left_out"].items()]
    yield from left_out[:MAX_LISTED]
    if len(left_out) > MAX_LISTED:
        yield f"and {len(left_out) - MAX_LISTED} more"
    yield CAUTION
