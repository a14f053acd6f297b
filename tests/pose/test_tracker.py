from importlib.resources import files
from itertools import islice

import cv2
import numpy as np
import pytest

from edge_coach.body import SHOULDERS, Frame, Joint
from edge_coach.devices.video import Video
from edge_coach.pose.blazepose import BlazePose
from edge_coach.pose.tracker import open_tracker

RATE_HZ = 10


@pytest.fixture(scope="module")
def room():
    return next(iter(Video(files("edge_coach.app") / "demo_patient.mp4"))).image


def follow(tracker, images):
    return [tracker.track(Frame(image, index / RATE_HZ)) for index, image in enumerate(images)]


def neck_x(pose):
    return np.nanmean(pose.points[SHOULDERS, 0])


def with_visitor(room, x, patient_x):
    """The patient's double, in a top of another colour, in front of everything."""
    double = room[:, int(patient_x) - 90 : int(patient_x) + 90].copy()
    double[200:] = double[200:, :, [1, 2, 0]]
    wide = cv2.copyMakeBorder(room, 0, 0, 200, 200, cv2.BORDER_CONSTANT)
    wide[:, x + 110 : x + 290] = double
    return wide[:, 200:-200]


def test_it_keeps_to_the_patient_while_someone_walks_past_in_front(tracker, room):
    patient_x = neck_x(open_tracker().track(Frame(room, 0)))
    walk = [with_visitor(room, x, patient_x) for x in range(-90, 570, 22)]

    poses = follow(tracker, [room] * 25 + walk + walk[-1:] * 8)

    assert all(abs(neck_x(pose) - patient_x) < 100 for pose in poses if pose)
    assert neck_x(poses[-1]) == pytest.approx(patient_x, abs=10)


def test_a_patient_who_leaves_is_soon_nobody_and_is_found_again(tracker, room):
    wall = np.full_like(room, 140)
    seen = [pose is not None for pose in follow(tracker, [room] * 5 + [wall] * 10 + [room] * 8)]
    assert seen[:5] == [True] * 5
    assert not any(seen[8:15])
    assert seen[-1]


def test_the_patient_is_found_again_when_the_picture_changes_size(tracker, room):
    poses = follow(tracker, [room] * 3 + [cv2.resize(room, None, fx=1.05, fy=1.05)] * 50)
    assert neck_x(poses[3]) == pytest.approx(1.05 * neck_x(poses[2]), abs=4)
    assert all(poses)


def test_a_still_patient_in_a_noisy_picture_hardly_jitters(tracker, room):
    noise = np.random.default_rng(0).normal(0, 4, (20, *room.shape))
    images = (room + noise).clip(0, 255).astype(np.uint8)

    filtered = follow(tracker, images)
    raw = [
        tracker.track(Frame(image, 10 + second)) for second, image in enumerate(images)
    ]  # too slow for flow

    def jitter(poses):
        return np.diff([pose.points[SHOULDERS] for pose in poses[5:]], axis=0).std()

    assert jitter(filtered) < max(0.6 * jitter(raw), 0.25)  # BlazePose is steady by itself


def test_blazepose_runs_less_often_on_a_still_patient_and_at_once_when_they_move(room, monkeypatch):
    runs, locate = [], BlazePose.locate
    monkeypatch.setattr(BlazePose, "locate", lambda *given: runs.append(1) or locate(*given))
    tracker, noise = open_tracker(), np.random.default_rng(0).normal(0, 1, (7, *room.shape))
    images = (room + noise).clip(0, 255).astype(np.uint8)

    def runs_in(numbers, shift_px=0):
        runs.clear()
        for number in numbers:
            tracker.track(Frame(np.roll(images[number % 7], shift_px, axis=1), number / 30))
        return len(runs)

    runs_in(range(60))
    assert runs_in(range(60, 150)) == 5
    assert runs_in(range(150, 153), shift_px=30) == 1


def test_flow_follows_a_moving_hand_between_runs_of_the_network():
    frames = list(islice(Video(files("edge_coach.app") / "demo_patient.mp4"), 150, 215))
    quick, thorough = open_tracker(), open_tracker()

    carried = np.array([quick.track(frame).points[Joint.RIGHT_WRIST] for frame in frames])
    measured = np.array(
        [thorough.track(Frame(f.image, 10 * f.time_s)).points[Joint.RIGHT_WRIST] for f in frames]
    )

    assert np.ptp(measured[:, 1]) > 80
    assert np.hypot(*(carried - measured).T).mean() < 5
