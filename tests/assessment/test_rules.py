from math import isnan, nan

import pytest

from edge_coach.assessment.posture import Posture, Thresholds, healthy_rise_cm
from edge_coach.assessment.rules import judged, label
from edge_coach.terms import Pattern


def flagged(posture, limits=Thresholds(), *uncertainty):  # noqa: B008
    return [pattern for pattern, on in label(posture, limits, *uncertainty).items() if on]


@pytest.mark.parametrize(
    ("posture", "patterns"),
    [
        (Posture(9.9, -11.9, 1.9, 7.9), []),
        (Posture(10, 0, 0, 0), [Pattern.TRUNK_FORWARD]),
        (Posture(0, -12, 0, 0), [Pattern.TRUNK_ROTATION]),
        (Posture(0, 0, 2.2, 0), [Pattern.SHOULDER_ELEVATION]),
        (Posture(0, 0, -4, 0), []),
        (Posture(0, 0, 0, -8), [Pattern.OTHER]),
        (Posture(-12, 0, 0, nan), [Pattern.OTHER]),
    ],
)
def test_each_pattern_starts_at_its_threshold(posture, patterns):
    assert flagged(posture) == patterns


def test_the_therapists_threshold_decides():
    assert flagged(Posture(10, 0, 0, 0), Thresholds(forward_deg=12)) == []


@pytest.mark.parametrize(
    ("limits", "raise_deg", "hiked"),
    [
        ({}, 30, True),
        ({}, 90, False),
        ({"elevation_cm": 3}, 90, True),
        ({"elevation_cm": 5}, 30, False),
        ({"elevation_cm": 5, "hike_cm": 2}, 30, True),
    ],
)
def test_a_hike_is_what_the_arm_does_not_explain_and_a_plans_elevation_is_the_whole_rise(
    limits, raise_deg, hiked
):
    labels = label(
        Posture(0, 0, 4, 0), Thresholds.changed(**limits), healthy_rise_cm=healthy_rise_cm(raise_deg, 10)
    )
    assert labels[Pattern.SHOULDER_ELEVATION] is hiked


@pytest.mark.parametrize(("raise_deg", "rise_cm"), [(15, 0), (35, 2), (55, 3), (100, 5.5)])
def test_an_arm_of_unsure_height_earns_the_shoulder_a_bounded_allowance(raise_deg, rise_cm):
    assert healthy_rise_cm(raise_deg, 10, sigma_deg=10) == rise_cm


def test_an_unsure_estimate_gets_the_benefit_of_the_doubt():
    assert flagged(Posture(0, 13, 0, 0), Thresholds(), Posture(1, 1, 1, 1)) == [Pattern.TRUNK_ROTATION]
    assert flagged(Posture(0, 13, 0, 0), Thresholds(), Posture(1, 8, 1, 1)) == []


@pytest.mark.parametrize(("forward_deg", "leaning"), [(2, False), (8, None), (12, None), (16, True)])
def test_an_unsure_estimate_near_the_threshold_is_not_judged(forward_deg, leaning):
    labels = label(Posture(forward_deg, 0, 0, 0), Thresholds(), Posture(5.5, 1, 1, 1))
    assert labels[Pattern.TRUNK_FORWARD] is leaning


def test_what_was_not_measured_is_not_called_normal():
    labels = label(Posture(0, nan, 0, nan), Thresholds())
    assert list(labels.values()) == [False, None, False, None]


def test_a_very_unsure_quantity_is_dropped_unless_it_is_beyond_doubt():
    posture = judged(Posture(3, 40, 1, 0), Posture(9, 12, 0.3, 1))
    assert isnan(posture.forward_deg)
    assert posture[1:] == (40, 1, 0)
