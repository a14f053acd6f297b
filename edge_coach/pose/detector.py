"""Reads MediaPipe's single-shot detectors, of people and of faces. Both draw a box around each face."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.pose.crop import Crop
from edge_coach.pose.runtime import LoadedModel

MIN_CONFIDENCE = 0.5
MAX_OVERLAP = 0.3


@dataclass(frozen=True)
class Detection:
    box: Crop
    confidence: float
    points: Floats  # the model's own few, in the frame's pixels


class Detector:
    def __init__(self, model: LoadedModel, side: int, grids: Sequence[tuple[int, int]]) -> None:
        """Builds the anchors from `grids`: for each, its cells a side and its anchors a cell."""
        self._model = model
        self._side = side
        cells = [(np.indices((n, n))[::-1].reshape(2, -1).T + 0.5).repeat(k, 0) / n for n, k in grids]
        self._anchors = np.concatenate(cells)

    def find(self, image: Image, crop: Crop, min_confidence: float = MIN_CONFIDENCE) -> list[Detection]:
        """The detections in the crop, most confident first."""
        outputs = self._model.run(rgb(crop.cut(image, self._side)) * np.float32(2 / 255) - 1)
        logits, regressed = sorted(outputs.values(), key=np.size)
        scores = sigmoid(logits[:, 0])
        hits = scores > min_confidence
        offsets = regressed.reshape(len(scores), -1, 2)[hits] / self._side  # centre, size, then the points
        places, sizes = offsets + self._anchors[hits, None], offsets[:, 1]
        boxes = np.hstack([places[:, 0] - sizes / 2, sizes])
        found = []
        for index in cv2.dnn.NMSBoxes(boxes.tolist(), scores[hits].tolist(), min_confidence, MAX_OVERLAP):
            places_px = crop.to_frame(places[index])
            x_px, y_px = places_px[0].tolist()
            found.append(
                Detection(
                    Crop(x_px, y_px, float(sizes[index].max()) * crop.size_px),
                    float(scores[hits][index]),
                    places_px[2:],
                )
            )
        return found


def rgb(picture: Image) -> Image:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2RGB).astype(np.float32)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)
