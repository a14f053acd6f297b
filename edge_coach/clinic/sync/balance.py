"""Describes a balance check-up as a FHIR reading."""

from collections.abc import Iterator, Mapping
from typing import Any

from edge_coach.clinic.sync.reading import Json, Reading, choice, count, flag, quantity, text
from edge_coach.records.database import Database
from edge_coach.records.rows import BalanceRow


def describe_balance(check: BalanceRow, _: Database) -> Reading:
    components = (
        choice("condition", check.condition),
        flag("sway_shown", check.sway_shown),
        quantity("time_recorded", check.recorded_s, "s"),
        quantity("load", check.weight_kg, "kg"),
        *_sway(vars(check)),
        text("packed_path", check.path),
        text("software_version", check.software_version),
        text("visit_id", check.visit_id),
    )
    members = (
        *(
            Reading(count("prescribed_phase", number), tuple(_sway(period)), category="exam")
            for number, period in enumerate(check.periods or (), 1)
        ),
        *(_estimated_phases(check.style) if check.style else ()),
    )
    ending = choice("balance_check", check.stop_reason or "completed")
    return Reading(ending, components, members, category="exam")


def _sway(measures: Mapping[str, Any]) -> Iterator[Json]:
    yield quantity("sway_area", measures["area_cm2"], "cm2")
    yield quantity("sway_velocity", measures["velocity_cm_s"], "cm/s")
    yield quantity("sway_rms", measures["rms_cm"], "cm")


def _estimated_phases(style: Mapping[str, Any]) -> Iterator[Reading]:
    starts_s, bounds_s = [0, *style["change_points_s"]], [(0, 0), *style["change_intervals_s"]]
    for index, phase in enumerate(style["phases"]):
        components = (
            quantity("start", starts_s[index], "s"),
            quantity("earliest_start", bounds_s[index][0], "s"),
            quantity("latest_start", bounds_s[index][1], "s"),
            quantity("cir_lambda", phase["lambda"], "/s"),
            quantity("cir_mu", phase["mu"], "mm"),
            # Squared, since UCUM has no half powers.
            quantity("cir_sigma_squared", phase["sigma"] and phase["sigma"] ** 2, "mm/s"),
            flag("cir_valid", phase["valid"]),
        )
        yield Reading(count("estimated_phase", index + 1), components, category="exam")
