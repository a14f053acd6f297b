"""One result's values in FHIR's data types. None becomes a reason for absence, never zero."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from edge_coach.terms import Side

Json = dict[str, Any]

CODES = "urn:edge-coach:code"
UCUM = "http://unitsofmeasure.org"
ABSENT_REASONS = "http://terminology.hl7.org/CodeSystem/data-absent-reason"
DECIMALS = 4


@dataclass(frozen=True)
class Reading:
    """An Observation without its patient, device, identifier and time."""

    value: Json  # from one of the functions below; its code is the Observation's
    components: tuple[Json, ...] = ()  # likewise
    members: tuple["Reading", ...] = ()  # contained, so that they arrive with it or not at all
    side: Side | None = None  # the arm
    category: str = "activity"  # or another of HL7's observation categories: survey, exam


def quantity(code: str, value: float | None, unit: str) -> Json:
    """A number with its unit, which is a UCUM code."""
    if value is None:
        return _absent(code)
    amount = {"value": round(value, DECIMALS), "unit": unit, "system": UCUM, "code": unit}
    return {"code": concept(code), "valueQuantity": amount}


def count(code: str, value: int | None) -> Json:
    return quantity(code, value, "{count}")


def percent(code: str, share: float | None) -> Json:
    return quantity(code, None if share is None else 100 * share, "%")


def flag(code: str, value: bool | None) -> Json:
    return _absent(code) if value is None else {"code": concept(code), "valueBoolean": value}


def choice(code: str, value: str | None) -> Json:
    return {"code": concept(code), "valueCodeableConcept": concept(value)} if value else _absent(code)


def text(code: str, value: str | None) -> Json:
    return {"code": concept(code), "valueString": value} if value else _absent(code)


@cache
def concept(code: str, system: str = CODES) -> Json:
    """A code with its text. Every use shares one object, which must not be changed."""
    return {"coding": [{"system": system, "code": str(code)}], "text": code.replace("_", " ").capitalize()}


def _absent(code: str) -> Json:
    return {"code": concept(code), "dataAbsentReason": concept("unknown", ABSENT_REASONS)}
