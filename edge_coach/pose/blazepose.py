"""MediaPipe's BlazePose: a detector finds people, and a landmark network reads one of them."""

from collections.abc import Sequence
from math import atan2, degrees, hypot
from pathlib import Path

import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.pose.crop import Crop
from edge_coach.pose.detector import MIN_CONFIDENCE, Detector, rgb, sigmoid
from edge_coach.pose.masking import without
from edge_coach.pose.network import RawPose, refine_crop
from edge_coach.pose.runtime import Runtime

DETECTOR_SIDE = 224
LANDMARK_SIDE = 256
HEATMAP_SIDE = 64
COCO_LANDMARKS = np.array([0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24])
# The centre and the rim of the circle around the whole body.
CENTRE_LANDMARK = 33
RIM_LANDMARK = 34
MAX_PEOPLE = 4
SURE_CONFIDENCE = 0.8
# The centre and the size of the crop that is tried without a face, in heights of the picture.
MIDDLE_Y_HEIGHTS = 0.8
MIDDLE_HEIGHTS = 2.2
ANOTHER_CONFIDENCE = 0.87  # with the patient painted out, furniture and arms score up to 0.8

# These follow MediaPipe's own graphs.
ANCHOR_GRIDS = [(28, 2), (14, 2), (7, 6)]  # cells a side, anchors a cell
CROP_MARGIN = 1.25
HEAT_RADIUS = 3


class BlazePose:
    def __init__(self, runtime: Runtime, detector: Path, landmarks: Path) -> None:
        self._detector = Detector(runtime.load(detector), DETECTOR_SIDE, ANCHOR_GRIDS)
        self._landmarks = runtime.load(landmarks)

    def search(self, image: Image) -> list[Crop]:
        height, width = image.shape[:2]
        # The detector works from the face, which is too small in a wide room until we look closer.
        closer = Crop(width / 2, height / 2, min(height, width) * 0.8)
        found = self._detector.find(image, Crop.around(image)) or self._detector.find(image, closer)
        crops = [_crop_of_circle(detection.points[:2]) for detection in found[:MAX_PEOPLE]]
        if found and found[0].confidence >= SURE_CONFIDENCE:
            return crops
        # An unclear face, behind a mask or against a window, gives no crop or one that cuts the body short.
        # The landmark network needs no face, so it also tries a whole person in the middle.
        return [*crops, Crop(width / 2, MIDDLE_Y_HEIGHTS * height, MIDDLE_HEIGHTS * height)]

    def locate(self, image: Image, crop: Crop) -> RawPose | None:
        outputs = self._landmarks.run(rgb(crop.cut(image, LANDMARK_SIDE)) * np.float32(1 / 255))
        if outputs["Identity_1"][0] < MIN_CONFIDENCE:
            return None
        landmarks = outputs["Identity"].reshape(-1, 5).astype(float)  # x, y, z, visibility, presence
        joints = landmarks[COCO_LANDMARKS]
        circle = crop.to_frame(landmarks[[CENTRE_LANDMARK, RIM_LANDMARK], :2] / LANDMARK_SIDE)
        return RawPose(
            points=crop.to_frame(_refined_by_heatmap(joints[:, :2] / LANDMARK_SIDE, outputs["Identity_3"])),
            scores=sigmoid(joints[:, 3:].min(1)),
            depths_px=joints[:, 2] * crop.size_px / LANDMARK_SIDE,
            crop=_crop_of_circle(circle),
        )

    def recheck_arms(self, image: Image, raw_pose: RawPose) -> RawPose:
        return raw_pose  # it was trained on one size of crop

    def find_another(self, image: Image, known: Sequence[RawPose]) -> RawPose | None:
        masked = without(image, known)  # the detector tends to report only the most prominent person
        found = self._detector.find(masked, Crop.around(image), ANOTHER_CONFIDENCE)
        return refine_crop(self, masked, _crop_of_circle(found[0].points[:2])) if found else None


def _crop_of_circle(circle: Floats) -> Crop:
    (x, y), (right, down) = circle[0].tolist(), (circle[1] - circle[0]).tolist()
    return Crop(x, y, max(2 * hypot(right, down) * CROP_MARGIN, 1.0), degrees(atan2(right, -down)))


def _refined_by_heatmap(shares: Floats, heatmap: Image) -> Floats:
    """Each joint moved to the centre of the heat around it, where there is enough."""
    cells = (shares * HEATMAP_SIDE).astype(int)[:, :, None] + np.arange(-HEAT_RADIUS, HEAT_RADIUS + 1)
    inside = (cells >= 0) & (cells < HEATMAP_SIDE)
    columns, rows = cells.clip(0, HEATMAP_SIDE - 1).transpose(1, 0, 2)
    heat = sigmoid(heatmap[rows[:, :, None], columns[:, None], COCO_LANDMARKS[:, None, None]])
    heat = heat * inside[:, 1, :, None] * inside[:, 0, None]
    centres = np.column_stack([(heat.sum(1) * columns).sum(1), (heat.sum(2) * rows).sum(1)])
    centres /= heat.sum((1, 2)).clip(1e-9)[:, None] * HEATMAP_SIDE
    return np.where(heat.max((1, 2))[:, None] >= MIN_CONFIDENCE, centres, shares)
