"""MoveNet Lightning, int8: one network that reads whoever is most central in its crop."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from edge_coach.body import FOREARMS, HEAD, HIPS, SHOULDERS, Floats, Image, Joint
from edge_coach.pose.crop import Crop
from edge_coach.pose.guards import SEEN_SCORE
from edge_coach.pose.masking import without
from edge_coach.pose.network import RawPose, refine_crop
from edge_coach.pose.runtime import Runtime
from edge_coach.pose.weights.pruning import bypass

SIDE = 192
IDLE_OPERATOR = 2  # it subtracts zero from each pixel, at a tenth of the cost of the whole network
CROP_TRUNKS = 3.6  # room for a raised arm
OWN_SEEN_SCORE = 0.2  # its scores run lower than BlazePose's, and are rescaled
PERSON_SCORE = 0.33  # it always answers with 17 points, also in an empty room
SURE_SCORE = 0.7  # of a wrist, once rescaled
CLOSER = 0.62  # of the usual crop
WELL_INSIDE = 0.42  # of a crop, from its centre


class MoveNet:
    def __init__(self, runtime: Runtime, path: Path) -> None:
        self._model = runtime.load(path if runtime.on_coral else bypass(path.read_bytes(), IDLE_OPERATOR))

    def search(self, image: Image) -> list[Crop]:
        height, width = image.shape[:2]
        return [Crop(width / 2, height / 2, min(height, width) * 0.9), Crop.around(image)]

    def keypoints(self, picture: Image) -> Floats:
        """COCO's 17 joints in a BGR picture of `SIDE` pixels: x and y as shares of it, and the score."""
        (output,) = self._model.run(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).values()
        keypoints: Floats = output[0][:, [1, 0, 2]].astype(float)
        return keypoints

    def locate(self, image: Image, crop: Crop) -> RawPose | None:
        joints = self.keypoints(crop.cut(image, SIDE))[: len(Joint)]
        points, scores = crop.to_frame(joints[:, :2]), joints[:, 2]
        if scores[SHOULDERS].max() < PERSON_SCORE or scores[HEAD + SHOULDERS].mean() < PERSON_SCORE:
            return None
        rescaled = np.interp(scores, [0, OWN_SEEN_SCORE, 1], [0, SEEN_SCORE, 1])
        return RawPose(points, rescaled, None, _crop_around(points, scores))

    def recheck_arms(self, image: Image, raw_pose: RawPose) -> RawPose:
        """Takes a doubtful arm from a closer crop, if that is surer. From afar, a lifted hand is missed."""
        (x, y), size_px = raw_pose.neck, CLOSER * raw_pose.crop.size_px
        crop = Crop(x, y + 0.1 * size_px, size_px)
        well_inside = np.abs(crop.from_frame(raw_pose.points) - 0.5).max(axis=1) < WELL_INSIDE
        doubtful = [
            arm for arm in FOREARMS if raw_pose.scores[arm[-1]] < SURE_SCORE and well_inside[arm].all()
        ]
        closer = self.locate(image, crop) if doubtful else None
        if closer is None:
            return raw_pose
        points, scores = raw_pose.points.copy(), raw_pose.scores.copy()
        for arm in doubtful:
            if closer.scores[arm[-1]] > scores[arm[-1]]:
                points[arm] = closer.points[arm]
                scores[arm] = closer.scores[arm]
        return replace(raw_pose, points=points, scores=scores)

    def find_another(self, image: Image, known: Sequence[RawPose]) -> RawPose | None:
        return refine_crop(self, without(image, known), Crop.around(image))


def _crop_around(points: Floats, scores: Floats) -> Crop:
    neck = points[SHOULDERS].mean(0)
    trunk_px = max(
        np.hypot(*(neck - points[HIPS].mean(0))) if scores[HIPS].max() > OWN_SEEN_SCORE else 0,
        np.hypot(*(points[Joint.LEFT_SHOULDER] - points[Joint.RIGHT_SHOULDER])) * 1.3,
        np.hypot(*(neck - points[HEAD].mean(0))) * 2.2,
        1.0,
    )
    return Crop(float(neck[0]), float(neck[1] + 0.4 * trunk_px), float(CROP_TRUNKS * trunk_px))
