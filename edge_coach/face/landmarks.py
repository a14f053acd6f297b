"""MediaPipe's Face Mesh, which says where the parts of a face are. How they move is not left to it."""

from dataclasses import dataclass, replace
from math import atan2, degrees

import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.face.points import Point
from edge_coach.pose.crop import Crop
from edge_coach.pose.detector import MIN_CONFIDENCE, Detection, Detector, rgb, sigmoid
from edge_coach.pose.runtime import open_runtime
from edge_coach.pose.weights.store import model_path

# These follow MediaPipe's own graphs.
DETECTOR_SIDE = 128
MESH_SIDE = 192
ANCHOR_GRIDS = [(16, 2), (8, 6)]
CROP_MARGIN = 1.5

UPRIGHT_FROM = (
    0.9  # of confidence. The detector takes an upside-down face for a poor upright one, at about 0.7
)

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
    other_size: float = 0  # of the next largest face in the picture, as a share of this one's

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
        """Finds the nearest face, since a helper may stand behind the patient."""
        detections = sorted(self._detect(image), key=lambda each: -each.box.size_px)
        found = (
            (each.box.size_px, face) for each in detections if (face := self.read(image, _crop_of(each)))
        )
        size_px, rough = next(found, (0, None))
        face = rough and self.read(image, _crop_of_mesh(rough))
        return face and replace(face, other_size=next(found, (0, None))[0] / size_px)

    def _detect(self, image: Image) -> list[Detection]:
        """Detects faces whichever way up they are seen best."""

        def confidence(detections: list[Detection]) -> float:
            return detections[0].confidence if detections else 0

        whole = Crop.around(image)
        upright = self._detector.find(image, whole)
        if confidence(upright) >= UPRIGHT_FROM:
            return upright
        return max(upright, self._detector.find(image, replace(whole, turn_deg=180)), key=confidence)

    def read(self, image: Image, crop: Crop) -> Face | None:
        """Reads the face in a crop. The network also sees the mirror image, so that it favours no side."""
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


def _crop_of(detection: Detection) -> Crop:
    box, (right, down) = detection.box, detection.points[1] - detection.points[0]  # from eye to eye
    return Crop(box.x_px, box.y_px, box.size_px * CROP_MARGIN, degrees(atan2(down, right)))


def _crop_of_mesh(face: Face) -> Crop:
    low, high = face.mesh[:, :2].min(0), face.mesh[:, :2].max(0)
    x_px, y_px = ((low + high) / 2).tolist()
    return Crop(x_px, y_px, float((high - low).max()) * CROP_MARGIN, face.roll_deg)
