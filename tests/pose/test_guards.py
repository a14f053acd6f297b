from dataclasses import replace

import numpy as np
import pytest
from simulated.stick_figure import AT_REST

from edge_coach.body import OPPOSITE_JOINTS, SHOULDERS, Joint
from edge_coach.pose.crop import Crop
from edge_coach.pose.guards import (
    ARMS,
    BODY,
    plausible_scores,
    undo_arm_swap,
    undo_back_view,
    undo_shoulder_collapse,
    undo_twin_jumps,
)
from edge_coach.pose.network import RawPose

SEATED = RawPose(AT_REST, np.ones(len(Joint)), None, Crop(320, 240, 400))
IMAGE = np.zeros((480, 640, 3))


def with_swapped(joints):
    points = AT_REST.copy()
    points[joints] = AT_REST[OPPOSITE_JOINTS][joints]
    return replace(SEATED, points=points)


def test_a_body_labelled_as_seen_from_behind_is_turned_to_match_its_face():
    assert (undo_back_view(with_swapped(BODY)).points == AT_REST).all()
    assert undo_back_view(SEATED) is SEATED


def test_arms_that_trade_places_between_frames_are_traded_back():
    assert (undo_arm_swap(with_swapped(ARMS), AT_REST).points == AT_REST).all()
    assert undo_arm_swap(SEATED, AT_REST + 10) is SEATED


def test_a_joint_outside_the_picture_is_unseen():
    scores = plausible_scores(SEATED, IMAGE[:310])
    assert np.flatnonzero(scores == 0).tolist() == [Joint.LEFT_HIP, Joint.RIGHT_HIP]


def test_a_wrist_at_the_end_of_an_impossible_forearm_is_unseen():
    points = AT_REST.copy()
    points[Joint.LEFT_WRIST] = (600, 100)
    scores = plausible_scores(replace(SEATED, points=points), IMAGE)
    assert np.flatnonzero(scores == 0).tolist() == [Joint.LEFT_WRIST]


def test_a_wrist_that_jumps_onto_the_other_is_put_back_only_if_flow_still_has_it():
    points = AT_REST.copy()
    points[Joint.LEFT_WRIST] = AT_REST[Joint.RIGHT_WRIST]
    jumped, trusted = replace(SEATED, points=points), np.ones(len(Joint), bool)
    assert (undo_twin_jumps(jumped, AT_REST, trusted).points == AT_REST).all()
    assert undo_twin_jumps(jumped, AT_REST, ~trusted) is jumped


def narrowed(points, share):
    points = points.copy()
    points[SHOULDERS] += (1 - share) * (SEATED.neck - points[SHOULDERS])
    return points


def test_shoulders_that_collapse_are_put_back_only_if_flow_still_has_both():
    collapsed, trusted = replace(SEATED, points=narrowed(AT_REST, 0.7)), np.ones(len(Joint), bool)
    assert (undo_shoulder_collapse(collapsed, AT_REST, trusted).points == AT_REST).all()
    trusted[Joint.LEFT_SHOULDER] = False
    assert undo_shoulder_collapse(collapsed, AT_REST, trusted) is collapsed


@pytest.mark.parametrize(("by_flow", "by_network"), [(0.75, 0.7), (0.7, 1), (0.4, 0.1)])
def test_shoulders_are_believed_in_a_turn_that_flow_saw_when_they_open_and_side_on(by_flow, by_network):
    seen = replace(SEATED, points=narrowed(AT_REST, by_network))
    assert undo_shoulder_collapse(seen, narrowed(AT_REST, by_flow), np.ones(len(Joint), bool)) is seen
