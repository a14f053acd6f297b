import csv

import cv2
import numpy as np
import pytest

from edge_coach.body import Frame, Joint
from edge_coach.devices.video import Video
from edge_coach.pose.crop import Crop
from edge_coach.pose.movenet import SIDE, MoveNet
from edge_coach.pose.runtime import open_runtime
from edge_coach.pose.tracker import open_tracker
from edge_coach.terms import PoseModel


def test_movenet_gives_googles_reference_keypoints(reference):
    folder = reference / "models"
    network = MoveNet(open_runtime(coral=False), folder / "movenet_single_pose_lightning_ptq.tflite")
    picture = cv2.resize(cv2.imread(str(folder / "squat.bmp")), (SIDE, SIDE))
    with (folder / "movenet_single_pose_lightning_ptq_reference.csv").open() as file:
        expected = [(float(row["keypoint_x"]), float(row["keypoint_y"])) for row in csv.DictReader(file)]

    errors = np.hypot(*(network.keypoints(picture)[:, :2] - expected).T)

    # Runtimes round int8 differently; Google's own CPU and Edge TPU answers differ by 0.02.
    assert np.median(errors) < 0.015
    assert errors.max() < 0.04


@pytest.mark.parametrize("model", PoseModel)
def test_an_empty_room_is_nobody(reference, model):
    video, tracker = Video(reference / "data/video/one-by-one-person-detection.mp4"), open_tracker(model)
    empty = next(iter(video)).image
    assert all(tracker.track(Frame(empty, time_s)) is None for time_s in np.arange(0, 2, 0.2))


@pytest.mark.parametrize("model", PoseModel)
@pytest.mark.parametrize("scale", [1, 4])
def test_joints_land_on_the_body_at_any_picture_size(reference, model, scale):
    clip = reference / "data/rendered-body/001_switch_front_left.mp4"
    truth = np.genfromtxt(clip.with_suffix(".csv"), delimiter=",", skip_header=1, max_rows=1)[12:].reshape(
        -1, 2
    )
    image = cv2.resize(next(iter(Video(clip))).image, None, fx=scale, fy=scale)

    pose = open_tracker(model).track(Frame(image, 0))

    errors_px = np.hypot(*(pose.points / scale - truth).T)
    assert errors_px[: Joint.LEFT_HIP].max() < 25


@pytest.mark.parametrize("crop", [Crop(300, 200, 128), Crop(320, 240, 700), Crop(280, 210, 300, 40)])
def test_a_crop_maps_its_pixels_back_to_the_frame(crop):
    image = np.zeros((480, 640), np.uint8)
    cv2.circle(image, (310, 190), 12, 255, cv2.FILLED)

    moments = cv2.moments(crop.cut(image, 64))

    share = (np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5) / 64
    assert crop.to_frame(share) == pytest.approx((310.5, 190.5), abs=0.5)


@pytest.mark.parametrize("crop", [Crop(31, 17, 70), Crop(200, 130, 300, 40), Crop(-500, 900, 130)])
def test_a_crop_is_black_only_beyond_the_frame(crop):
    shares = (np.indices((64, 64))[::-1].reshape(2, -1).T + 0.5) / 64
    inside_px = np.minimum(crop.to_frame(shares), (321, 243) - crop.to_frame(shares)).min(axis=1)

    pixels = crop.cut(np.full((243, 321, 3), 200, np.uint8), 64, grey=True).ravel()

    assert (pixels[inside_px > 6] == 200).all()
    assert (pixels[inside_px < -6] == 0).all()
