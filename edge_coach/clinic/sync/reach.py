"""Describes a reach test as a FHIR reading."""

from collections.abc import Mapping
from typing import Any

from edge_coach.assessment.workspace import REACH_TEST_ERROR
from edge_coach.clinic.sync.reading import Reading, choice, percent, quantity, text
from edge_coach.records.database import Database
from edge_coach.records.rows import ReachTestRow


def describe_reach_test(test: ReachTestRow, _: Database) -> Reading:
    components = (
        percent("share_of_healthy_reach", test.reach),
        percent("change_within_error", REACH_TEST_ERROR),
        text("software_version", test.software_version),
        text("visit_id", test.visit_id),
    )
    ending = choice("reach_test", test.stop_reason or "completed")
    return Reading(ending, components, tuple(map(_direction, test.directions)), test.side, "exam")


def _direction(direction: Mapping[str, Any]) -> Reading:
    components = (
        quantity("bearing", direction["bearing_deg"], "deg"),
        quantity("hand_travel", direction["arms"], "{arm_length}"),
        percent("share_of_healthy_reach", direction["share"]),
    )
    return Reading(choice("reach_direction", direction["name"]), components, category="exam")
