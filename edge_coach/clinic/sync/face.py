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
        quantity("upper_face_symmetry", check.upper_symmetry, UNITS["symmetry"]),
        _weak_side("upper_face_weak_side", check.upper_weak_side, check.upper_symmetry),
        quantity("lower_face_symmetry", check.lower_symmetry, UNITS["symmetry"]),
        _weak_side("lower_face_weak_side", check.lower_weak_side, check.lower_symmetry),
        text("software_version", check.software_version),
        text("visit_id", check.visit_id),
    )
    members = tuple(_exercise(name, take) for name, take in check.takes.items())
    return Reading(
        choice("face_check", check.stop_reason or "completed"), components, members, category="exam"
    )


def _exercise(name: str, take: Mapping[str, Any]) -> Reading:
    components = (
        choice("outcome", take["not_measured"] or "measured"),
        choice("face_region", take["region"]),
        *(quantity(indicator, take[indicator], unit) for indicator, unit in UNITS.items()),
        _weak_side("weak_side", take["weak_side"], take["symmetry"]),
        flag("borderline", take["borderline"]),
        *(_curve(indicator, take["curves"][indicator]) for indicator in UNITS if take["curves"]),
        text("measurement", json.dumps(take)),  # whole, since a wipe may follow the server's answer
    )
    return Reading(choice("face_exercise", name), components, category="exam")


def _weak_side(code: str, side: str | None, symmetry: float | None) -> Json:
    return choice(code, None if symmetry is None else side or "neither")


def _curve(indicator: str, values: Sequence[float | None]) -> Json:
    unit = UNITS[indicator]
    samples = {
        "origin": {"value": 0, "unit": unit, "system": UCUM, "code": unit},
        "period": REGISTERED_MS / (len(values) - 1),
        "dimensions": 1,
        "data": " ".join("E" if value is None else f"{value:.4f}" for value in values),
    }
    return {"code": concept(f"{indicator}_curve"), "valueSampledData": samples}
