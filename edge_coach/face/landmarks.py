"""MediaPipe's Face Mesh, which says where the parts of a face are. How they move is not asked of it."""

from dataclasses import astuple, dataclass, replace
from math import atan2, degrees

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.face.points import Point
from edge_coach.pose.crop import Crop
from edge_coach.pose.detector import MIN_CONFIDENCE, Detector, rgb, sigmoid
from edge_coach.pose.runtime import open_runtime
from edge_coach.pose.weights.store import model_path

# These follow MediaPipe's own graphs.
DETECTOR_SIDE = 128
MESH_SIDE = 192
ANCHOR_GRIDS = [(16, 2), (8, 6)]
CROP_MARGIN = 1.5

# The mesh's number for each `Point`. A brow is taken at its upper edge, clear of any glasses.
IN_MESH = np.array(
    [374, 386, 362, 263, 336, 334, 145, 159, 133, 33, 107, 105, 1, 17, 291, 61, 0, 152, 151, 427, 207]
)
OPPOSITE_POINTS = [point.opposite for point in Point]


@dataclass(frozen=True, eq=False)
class Face:
    """A face's landmarks: rows of x, y and depth away from the camera, in the frame's pixels."""

    points: Floats  # one for each `Point`
    mesh: Floats

    @property
    def across(self) -> Floats:
        """The vector from the outer corner of the right eye to that of the left."""
        return np.asarray(self.points[Point.LEFT_EYE_OUTER] - self.points[Point.RIGHT_EYE_OUTER])

    @property
    def span_px(self) -> float:
        """The distance between the eyes' outer corners, about 9 cm: the unit of every distance on a face."""
        return float(np.linalg.norm(self.across))

    @property
    def roll_deg(self) -> float:
        return degrees(atan2(self.across[1], self.across[0]))

    @property
    def yaw_deg(self) -> float:
        return degrees(np.arcsin(self.across[2] / self.span_px))

    @property
    def pitch_deg(self) -> float:
        down = self.points[Point.CHIN] - self.points[Point.FOREHEAD]
        return degrees(np.arcsin(down[2] / np.linalg.norm(down)))

    def crop(self, spans: float) -> Crop:
        """A square crop, upright and centred between the eyes and the mouth."""
        corners = [Point.LEFT_EYE_OUTER, Point.RIGHT_EYE_OUTER] * 2
        x_px, y_px, _ = self.points[[*corners, Point.LEFT_MOUTH_CORNER, Point.RIGHT_MOUTH_CORNER]].mean(0)
        return Crop(float(x_px), float(y_px), spans * self.span_px, self.roll_deg)


class FaceFinder:
    def __init__(self, *, fetch: bool = True) -> None:
        runtime = open_runtime(coral=False)
        detector = runtime.load(model_path("face_detection", fetch=fetch))
        self._mesh = runtime.load(model_path("face_landmark", fetch=fetch))
        self._detector = Detector(detector, DETECTOR_SIDE, ANCHOR_GRIDS)

    def find(self, image: Image) -> Face | None:
        """Finds the nearest face. Each network also sees the mirror image, so that none favours a side."""
        plain = self._detect(image)
        mirrored = plain and self._detect(cv2.flip(image, 1))
        if not plain or not mirrored:
            return self._read(image, plain) if plain else None
        back = replace(mirrored, x_px=image.shape[1] - mirrored.x_px, turn_deg=-mirrored.turn_deg)
        agree = plain.following(back) is plain  # with two people, each picture may have chosen its own
        rough = self._read(
            image, Crop(*np.mean([astuple(plain), astuple(back)], 0).tolist()) if agree else plain
        )
        return rough and self._read(image, _crop_of_mesh(rough))

    def _detect(self, image: Image) -> Crop | None:
        """The nearest face, since a helper may stand behind the patient."""
        found = self._detector.find(image, Crop.around(image))
        if not found:
            return None
        nearest = max(found, key=lambda detection: detection.box.size_px)
        box, (right, down) = nearest.box, nearest.points[1] - nearest.points[0]  # from eye to eye
        return Crop(box.x_px, box.y_px, box.size_px * CROP_MARGIN, degrees(atan2(down, right)))

    def _read(self, image: Image, crop: Crop) -> Face | None:
        picture = rgb(crop.cut(image, MESH_SIDE)) * np.float32(1 / 255)
        plain, mirrored = self._shares(picture), self._shares(picture[:, ::-1].copy())
        if plain is None or mirrored is None:
            return None
        mirrored[:, 0] = 1 - mirrored[:, 0]
        plain, mirrored = (
            np.column_stack([crop.to_frame(shares[:, :2]), shares[:, 2] * crop.size_px])
            for shares in (plain, mirrored)
        )
        points = (plain[IN_MESH] + mirrored[IN_MESH[OPPOSITE_POINTS]]) / 2
        return Face(points, np.vstack([plain, mirrored]))

    def _shares(self, picture: Image) -> Floats | None:
        presence, mesh = sorted(self._mesh.run(picture).values(), key=np.size)
        return (
            mesh.reshape(-1, 3).astype(float) / MESH_SIDE
            if sigmoid(presence).item() > MIN_CONFIDENCE
            else None
        )


def _crop_of_mesh(face: Face) -> Crop:
    low, high = face.mesh[:, :2].min(0), face.mesh[:, :2].max(0)
    x_px, y_px = ((low + high) / 2).tolist()
    return Crop(x_px, y_px, float((high - low).max()) * CROP_MARGIN, face.roll_deg)
