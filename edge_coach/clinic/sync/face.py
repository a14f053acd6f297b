"""Describes a face check-up as a FHIR reading: its figures, and each exercise's curves."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from edge_coach.clinic.sync.reading import UCUM, Json, Reading, choice, concept, count, flag, quantity, text
from edge_coach.records.database import Database
from edge_coach.records.rows import FaceRow

UNITS = {"symmetry": "1", "intensity": "{eye_span}", "speed": "/s"}
REGISTERED_MS = 1000  # FHIR wants a period, so registered time is sent as if it were one second


def describe_face(check: FaceRow, _: Database) -> Reading:
    components = (
        count("exercises_measured", check.measured),
        *_verdict(
            "upper_face_",
            check.upper_symmetry,
            check.upper_uncertainty,
            check.upper_weak_side,
            check.upper_borderline,
        ),
        *_verdict(
            "lower_face_",
            check.lower_symmetry,
            check.lower_uncertainty,
            check.lower_weak_side,
            check.lower_borderline,
        ),
        text("software_version", check.software_version),
        text("visit_id", check.visit_id),
    )
    members = tuple(_exercise(name, take) for name, take in check.takes.items())
    return Reading(
        choice("face_check", check.stop_reason or "completed"), components, members, category="exam"
    )


def _exercise(name: str, take: Mapping[str, Any]) -> Reading:
    curves = take["curves"] or {}
    components = (
        choice("outcome", take["not_measured"] or "measured"),
        choice("face_region", take["region"]),
        *_verdict("", take["symmetry"], take.get("uncertainty"), take["weak_side"], take["borderline"]),
        *(quantity(indicator, take[indicator], UNITS[indicator]) for indicator in ("intensity", "speed")),
        *(
            _curve(indicator, values)
            for indicator in UNITS
            if _any_known(values := curves.get(indicator, ()))
        ),
        text("measurement", json.dumps(take)),  # whole, since a wipe may follow the server's answer
    )
    return Reading(choice("face_exercise", name), components, category="exam")


def _verdict(
    prefix: str, symmetry: float | None, uncertainty: float | None, side: str | None, borderline: bool | None
) -> tuple[Json, ...]:
    """A symmetry and what it shows. Where that is borderline the weak side is unknown, and not `neither`."""
    return (
        quantity(f"{prefix}symmetry", symmetry, UNITS["symmetry"]),
        quantity(f"{prefix}symmetry_uncertainty", uncertainty, UNITS["symmetry"]),
        choice(f"{prefix}weak_side", side or (None if symmetry is None or borderline else "neither")),
        flag(f"{prefix}borderline", borderline),
    )


def _any_known(values: Sequence[float | None]) -> bool:
    return any(value is not None for value in values)


def _curve(indicator: str, values: Sequence[float | None]) -> Json:
    unit = UNITS[indicator]
    samples = {
        "origin": {"value": 0, "unit": unit, "system": UCUM, "code": unit},
        "period": REGISTERED_MS / (len(values) - 1),
        "dimensions": 1,
        "data": " ".join("E" if value is None else f"{value:.4f}" for value in values),
    }
    return {"code": concept(f"{indicator}_curve"), "valueSampledData": samples}
