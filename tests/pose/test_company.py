from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from simulated.stick_figure import pose_at

from edge_coach.body import SHOULDERS, Frame, Joint
from edge_coach.pose.company import Company
from edge_coach.pose.crop import Crop
from edge_coach.pose.masking import OthersMask
from edge_coach.pose.network import RawPose
from edge_coach.pose.runtime import LoadedModel
from edge_coach.terms import Position
from tests.two_people import RATE_HZ, drink, room

NEARER_CARER = {"patient_x": 130, "carer_x": 350, "carer_scale": 1.15}


def follow(tracker, images, from_s=0):
    return [tracker.track(Frame(image, from_s + index / RATE_HZ)) for index, image in enumerate(images)]


def neck_x(pose):
    return pytest.approx(np.nanmean(pose.points[SHOULDERS, 0]), abs=20)


def confirm_patient(tracker):
    (pose,) = follow(tracker, [room(**NEARER_CARER)])
    tracker.keep_to(pose.group.next_px)


def test_both_people_are_seen_at_once_and_the_nearer_is_followed(tracker):
    (pose,) = follow(tracker, [room(**NEARER_CARER)])
    assert (neck_x(pose), pose.group.position) == (350, Position.RIGHT)
    assert [neck[0] for neck in pose.group.necks_px] == pytest.approx([130, 350], abs=20)


def test_a_preferred_person_is_followed_from_the_first_frame(tracker):
    tracker.prefer(Position.LEFT)
    assert [neck_x(pose) for pose in follow(tracker, [room(**NEARER_CARER)] * 12)] == [130] * 12


def test_a_carer_is_noticed_coming_and_going(tracker):
    poses = follow(tracker, [room(320)] * 45 + [room(320, 520)] * 15 + [room(320)] * 15)
    assert [poses[index].group is not None for index in (44, 59, 74)] == [False, True, False]


def test_the_carer_never_stands_in_for_a_confirmed_patient_even_in_their_chair(tracker):
    confirm_patient(tracker)
    assert follow(tracker, [room(carer_x=350, carer_scale=1.15)], from_s=10) == [None]
    assert follow(tracker, [room(carer_x=130)], from_s=20) == [None]
    tracker.forget()
    assert neck_x(*follow(tracker, [room(carer_x=130)], from_s=30)) == 130


def test_a_confirmed_patient_is_known_again_in_another_seat(tracker):
    confirm_patient(tracker)
    assert neck_x(*follow(tracker, [room(520, 300, carer_scale=1.15)], from_s=60)) == 520


def test_a_carer_on_the_weak_side_does_not_disturb_the_hand(tracker):
    def wrists(carer_x):
        tracker.forget()
        poses = follow(tracker, [room(320, carer_x, moment=moment) for moment in range(len(drink()))])
        return np.array([pose.points[Joint.RIGHT_WRIST] for pose in poses])

    alone, accompanied = wrists(None), wrists(140)

    assert np.nanmax(alone[:, 1]) - np.nanmin(alone[:, 1]) > 80
    assert np.nanmax(np.hypot(*(alone - accompanied).T)) < 25
    assert np.isnan(accompanied).sum() <= np.isnan(alone).sum()


def test_looking_for_company_costs_a_patient_alone_few_runs_of_a_network(tracker, monkeypatch):
    runs, run = [], LoadedModel.run
    monkeypatch.setattr(LoadedModel, "run", lambda *given: runs.append(1) or run(*given))
    find_another, looks = tracker._network.find_another, []

    def counted(*given):
        before = len(runs)
        found = find_another(*given)
        looks.append(len(runs) - before)
        return found

    monkeypatch.setattr(tracker._network, "find_another", counted)
    assert not any(pose.group for pose in follow(tracker, drink() * 2))
    assert 0 < sum(looks) < 0.03 * len(runs)


@pytest.mark.parametrize(
    ("beside_trunks", "size", "people"), [(0.9, 0.5, 0), (0.9, 0.9, 1), (2, 0.5, 1), (2, 0.3, 0), (0.2, 1, 0)]
)
def test_neither_a_limb_nor_a_picture_on_the_wall_is_company(beside_trunks, size, people):
    patient = RawPose(pose_at(0).points, np.ones(len(Joint)), None, Crop(320, 240, 480))
    neck = patient.neck + np.array([beside_trunks * patient.trunk_px, 0])
    found = replace(patient, points=neck + size * (patient.points - patient.neck))
    company = Company(SimpleNamespace(find_another=lambda *_: found))
    company.search(Frame(room(), 0), patient)
    assert len(company.others) == people


def test_the_mask_hides_the_carer_but_not_an_arm_that_the_network_has_yet_to_see():
    patient = RawPose(pose_at(0).points, np.ones(len(Joint)), None, Crop(320, 240, 480))
    carer = replace(patient, points=patient.points + np.array([220, 0]))
    still = np.full((480, 640, 3), 200, np.uint8)
    still[:, 480:600] = 30
    shoulder = patient.points[Joint.LEFT_SHOULDER].astype(int)
    raised = cv2.line(still.copy(), shoulder, (560, shoulder[1]), (0, 0, 255), 20)
    raised[440:470, 570:600] = 255  # the carer's foot has moved too

    masked = OthersMask(Frame(still, 0)).apply(Frame(raised, 0.1), patient, [carer])

    assert masked[shoulder[1], 550].tolist() == [0, 0, 255]
    assert (masked[shoulder[1] + 40 :, 480:] == masked[0, -1]).all()
    assert (masked[:, :400] == raised[:, :400]).all()
