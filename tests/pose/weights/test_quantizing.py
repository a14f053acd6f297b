import shutil

import cv2
import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter
from peer import DEMO_CLIP

from edge_coach.pose.blazepose import BlazePose
from edge_coach.pose.runtime import open_runtime
from edge_coach.pose.weights.manifest import manifest
from edge_coach.pose.weights.store import model_path

MODEL = manifest()["pose_landmark"]


def original():
    return model_path(MODEL.name).with_name(MODEL.original_name)


def errors_trunks(clips):
    """How far the prepared model puts each seen joint from where the original does."""
    paths = original(), model_path(MODEL.name)
    whole, small = (
        BlazePose(open_runtime(coral=False), model_path("pose_detection"), path) for path in paths
    )
    errors = []
    for clip in clips:
        image = cv2.VideoCapture(str(clip)).read()[1]
        crop = whole.search(image)[0]
        if truth := whole.locate(image, crop):
            apart_px = np.hypot(*(small.locate(image, crop).points - truth.points).T)
            errors += (apart_px[truth.scores > 0.5] / truth.trunk_px).tolist()
    return errors


def test_most_weights_are_8_bits_and_the_joints_hardly_move():
    tensors = Interpreter(str(model_path(MODEL.name))).get_tensor_details()
    by_channel = [each for each in tensors if len(each["quantization_parameters"]["scales"]) > 1]
    all_weights = original().stat().st_size / 2
    assert sum(each["shape"].prod() for each in by_channel if each["dtype"] == np.int8) > all_weights / 2
    assert 0 < np.median(errors_trunks([DEMO_CLIP])) < 0.01


def test_the_joints_of_real_people_hardly_move_either(reference):
    errors = errors_trunks(sorted((reference / "data/people").glob("*.mp4")))
    assert len(errors) > 150
    assert np.median(errors) < 0.01
    assert np.percentile(errors, 95) < 0.05


@pytest.mark.parametrize("stale", [None, b"prepared by another version"])
def test_a_cache_with_the_originals_is_prepared_offline_to_the_manifests_bytes(tmp_path, monkeypatch, stale):
    for model in manifest().values():
        if model.wheel:
            shutil.copy(model_path(model.name).with_name(model.original_name), tmp_path)
    if stale:
        (tmp_path / MODEL.file_name).write_bytes(stale)
    monkeypatch.setenv("EDGE_COACH_MODELS", str(tmp_path))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.delenv("PIP_FIND_LINKS", raising=False)
    model_path(MODEL.name)
    assert MODEL.is_ready_in(tmp_path)
