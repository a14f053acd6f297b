"""Draws a model face that shows the expression, beside the patient's own mirror image."""

from dataclasses import replace
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from edge_coach.body import Frame, Image
from edge_coach.face.landmarks import Face
from edge_coach.pose.crop import Crop
from edge_coach.screens import theme
from edge_coach.terms import Expression

PICTURE_PX = 440
MIRROR_SPANS = 2.9
AT_REST = "resting"


class FaceMirror:
    def __init__(self) -> None:
        self._crop: Crop | None = None
        self._mirror: Image = np.full((PICTURE_PX, PICTURE_PX, 3), theme.CALM.fill, np.uint8)

    def aim_at(self, face: Face | None) -> None:
        """Centres the mirror on a face. With none it shows the whole view, to help the patient into it."""
        wanted = replace(face.crop(MIRROR_SPANS), turn_deg=0) if face else None
        self._crop = self._crop.following(wanted) if self._crop and wanted else wanted

    def picture(self, expression: Expression | None, frame: Frame | None) -> Image:
        if frame:
            self._mirror = cv2.flip((self._crop or Crop.around(frame.image)).cut(frame.image, PICTURE_PX), 1)
        return np.hstack([example_picture(expression or AT_REST), self._mirror])


@cache
def example_picture(name: str) -> Image:
    packed = (files("edge_coach.face") / "pictures" / f"{name}.jpg").read_bytes()
    return np.asarray(cv2.imdecode(np.frombuffer(packed, np.uint8), cv2.IMREAD_COLOR))
