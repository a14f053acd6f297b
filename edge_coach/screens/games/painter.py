"""Draws a game's screen: one wide landscape, in which stand an arched mirror and the wreath."""

from cmath import phase, rect
from itertools import pairwise
from math import degrees, radians

import cv2
import numpy as np

from edge_coach.body import Image
from edge_coach.coaching.scenes import Mirror
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.screens.games.landscape import paint_landscape
from edge_coach.screens.games.looks import look_of
from edge_coach.screens.games.pieces import Pieces
from edge_coach.screens.games.sprites import leaf, paste
from edge_coach.screens.games.wreath import draw_wreath
from edge_coach.screens.mirror import Markers
from edge_coach.screens.theme import PAGE, from_hex

MIN_WREATH_PX = 260
ARCH_SIDE = 0.085  # of the picture's width, left of the arch and right of it
ARCH_TOP_PX = 14
ARCH_RISE = 0.5  # of its height
FRAME_PX = 7
TINT = 0.2  # of the land's colour, over the room, so that the pieces stand out
VINE_STEP_PX = 21


class GamePainter:
    def __init__(self, game: str, day: int) -> None:
        self.shows = game, day
        self._day = day
        self._look = look_of(day)
        self._prizes = self._look.fruits if game == "gather" else self._look.flowers
        self._pieces = Pieces(self._look, self._prizes)
        self._laid_out: tuple[Box, Box] | None = None

    def draw_scenery(
        self, canvas: Canvas, area: Box, picture_px: tuple[int, int], mirror: Mirror, *, score_first: bool
    ) -> Box:
        """Draws the landscape and the wreath, and returns the place for the camera's picture."""
        landscape = paint_landscape(self._look, self._day, area.width, area.height)
        canvas.region(area)[:] = landscape
        scale = min((area.width - MIN_WREATH_PX) / picture_px[0], area.height / picture_px[1])
        width_px, height_px = (round(scale * each) for each in picture_px)
        cells = area.columns(*((None, width_px) if score_first else (width_px, None)), gap=0)
        panel, column = cells if score_first else reversed(cells)
        window = column._replace(y=area.y + area.height - height_px, height=height_px)
        if self._laid_out != (area, window):
            self._laid_out = area, window
            self._showing, self._surround = self._cut_arch(canvas.region(window))
        wins = mirror.game.wins if mirror.game else ()
        draw_wreath(canvas, panel, mirror.score, wins, self._look, self._prizes)
        return window

    def draw_play(self, image: Image, markers: Markers, mirror: Mirror) -> None:
        """Sets the camera's picture into the arch, and draws the pieces over both."""
        cv2.add(cv2.multiply(image, self._showing, scale=1 / 255), self._surround, image)
        if mirror.game and mirror.game.field:
            wrist_px = mirror.pose.point(mirror.side, "wrist") if mirror.pose else None
            self._pieces.draw(image, mirror.game, mirror.game.field, wrist_px, markers.place)

    def _cut_arch(self, landscape: Image) -> tuple[Image, Image]:
        """Gives what to multiply the camera's picture by, and what then to add to it.

        The arch is drawn round a black room and a white one. Their difference is what shows of any room.
        """
        height_px, width_px = landscape.shape[:2]
        outline = _arch(width_px, height_px)
        polygon = [(np.column_stack([outline.real, outline.imag]) * 16).astype(np.int32)]
        tint = TINT * np.array(from_hex(self._look.ground[-1]))
        dark, light = landscape.copy(), landscape.copy()
        for image, room in ((dark, 0), (light, 255)):
            cv2.fillPoly(image, polygon, (tint + (1 - TINT) * room).tolist(), cv2.LINE_8, 4)
            cv2.polylines(image, polygon, False, PAGE.fill, FRAME_PX, cv2.LINE_AA, 4)
            self._grow_vines(image, outline)
        return cv2.subtract(light, dark), dark

    def _grow_vines(self, image: Image, outline: Image) -> None:
        """Climbs each side of the arch, to a height of its own."""
        rng = np.random.default_rng(self._day)
        for side in (outline, outline[::-1]):
            lengths_px = np.r_[0, abs(np.diff(side)).cumsum()]
            steps_px = np.arange(0, rng.uniform(0.2, 0.4) * lengths_px[-1], VINE_STEP_PX)
            places = np.interp(steps_px, lengths_px, side).tolist()
            for index, (place, onward) in enumerate(pairwise(places)):
                size_px = 62 - 26 * index / len(places)
                heading_deg = degrees(phase(onward - place)) + rng.uniform(30, 55) * (-1) ** index
                sprite, at = (
                    leaf(self._look.leaves[rng.integers(2)]),
                    place + rect(0.4 * size_px, radians(heading_deg)),
                )
                paste(image, sprite, at, size_px, turn_deg=heading_deg + 90)


def _arch(width_px: int, height_px: int) -> Image:
    """Gives the arch's outline as x + iy, from its left foot to its right."""
    angles = np.linspace(np.pi, 0, 90)
    half_px, rise_px = (0.5 - ARCH_SIDE) * width_px, ARCH_RISE * height_px
    top = width_px / 2 + half_px * np.cos(angles) + 1j * (ARCH_TOP_PX + rise_px * (1 - np.sin(angles)))
    foot = 1j * (height_px + FRAME_PX)
    outline: Image = np.r_[top[0].real + foot, top, top[-1].real + foot]
    return outline
