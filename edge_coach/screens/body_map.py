"""A figure with a mark where it hurts. Like the mirror, it has the patient's left on the left."""

import cv2
import numpy as np

from edge_coach.coaching.events import Site
from edge_coach.coaching.scenes import BodyMap
from edge_coach.screens import theme
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.terms import Side

# Outward and down from the top of the picture's middle, in its height.
JOINTS = {Site.SHOULDER: (0.19, 0.38), Site.ARM: (0.31, 0.61), Site.HAND: (0.40, 0.83)}
ELSEWHERE = (0.0, 0.66)
HEAD = (0.0, 0.17)
HEAD_RADIUS = 0.115
HIP = (0.125, 0.9)
LIMB_WIDTH = 0.1
MARK_RADIUS = 0.115


def draw_body_map(canvas: Canvas, area: Box, body: BodyMap) -> None:
    plate = area.columns(min(area.width, area.height * 3 // 2))[0]
    canvas.panel(plate, theme.CARD.fill)

    def place(point: tuple[float, float], side: Side = body.side) -> tuple[int, int]:
        right = point[0] if side is Side.RIGHT else -point[0]
        return plate.centre[0] + round(right * plate.height), plate.y + round(point[1] * plate.height)

    def around(point: tuple[float, float], radius: float) -> Box:
        return Box(*place(point), 0, 0).inset(*[-round(radius * plate.height)] * 2)

    chest = (0.15, JOINTS[Site.SHOULDER][1])
    trunk = np.array([place(chest), place(HIP), place(HIP, body.side.other), place(chest, body.side.other)])
    arms = [np.array([place(joint, side) for joint in (chest, *JOINTS.values())]) for side in Side]
    width_px = round(LIMB_WIDTH * plate.height)
    cv2.fillPoly(canvas.image, [trunk], theme.TEAL, cv2.LINE_AA)
    cv2.polylines(canvas.image, [trunk], True, theme.TEAL, width_px // 2, cv2.LINE_AA)
    cv2.polylines(canvas.image, arms, False, theme.TEAL, width_px, cv2.LINE_AA)
    canvas.disc(around(HEAD, HEAD_RADIUS), theme.TEAL)
    mark = canvas.disc(around(JOINTS.get(body.site, ELSEWHERE), MARK_RADIUS), theme.URGENT.fill)
    canvas.ring(mark, theme.CRIMSON, 6)
    canvas.icons(mark.inset(12, 12), [theme.PAIN], theme.CRIMSON)
