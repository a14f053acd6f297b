"""Draws a game's screen: one wide landscape, in which stand an arched mirror and the wreath."""

from cmath import phase, rect
from functools import lru_cache
from itertools import pairwise
from math import degrees, radians

import cv2
import numpy as np

from edge_coach.body import Image
from edge_coach.coaching.scenes import Mirror
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.screens.games.landscape import paint_landscape
from edge_coach.screens.games.looks import Look, look_of
from edge_coach.screens.games.pieces import Pieces
from edge_coach.screens.games.sprites import leaf, paste
from edge_coach.screens.games.wreath import draw_wreath
from edge_coach.screens.mirror import Markers
from edge_coach.screens.overlay import Overlay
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

    def draw_scenery(
        self, canvas: Canvas, area: Box, picture_px: tuple[int, int], mirror: Mirror, *, score_first: bool
    ) -> Box:
        """Draws the landscape and the wreath, and returns the place for the camera's picture."""
        canvas.region(area)[:] = paint_landscape(self._look, self._day, area.width, area.height)
        scale = min((area.width - MIN_WREATH_PX) / picture_px[0], area.height / picture_px[1])
        width_px, height_px = (round(scale * each) for each in picture_px)
        cells = area.columns(*((None, width_px) if score_first else (width_px, None)), gap=0)
        panel, column = cells if score_first else reversed(cells)
        window = column._replace(y=area.y + area.height - height_px, height=height_px)
        self._arch = _arch(self._day, area, window)
        wins = mirror.game.wins if mirror.game else ()
        draw_wreath(canvas, panel, mirror.score, wins, self._look, self._prizes)
        return window

    def draw_play(self, image: Image, markers: Markers, mirror: Mirror) -> None:
        """Sets the camera's picture into the arch, and draws the pieces over both."""
        self._arch.lay(image)
        if mirror.game and mirror.game.field:
            wrist_px = mirror.pose.point(mirror.side, "wrist") if mirror.pose else None
            self._pieces.draw(image, mirror.game, mirror.game.field, wrist_px, markers.place)


@lru_cache(maxsize=2)
def _arch(day: int, area: Box, window: Box) -> Overlay:
    """Gives the landscape that lies over the camera's picture, with an arch cut out of it."""
    look, outline = look_of(day), _arch_outline(window.width, window.height)
    behind = window._replace(x=window.x - area.x, y=window.y - area.y)
    landscape = paint_landscape(look, day, area.width, area.height)[behind.slices]
    polygon = [(np.column_stack([outline.real, outline.imag]) * 16).astype(np.int32)]
    tint = TINT * np.array(from_hex(look.ground[-1]))
    dark, light = landscape.copy(), landscape.copy()
    for image, room in ((dark, 0), (light, 255)):
        cv2.fillPoly(image, polygon, (tint + (1 - TINT) * room).tolist(), cv2.LINE_8, 4)
        cv2.polylines(image, polygon, False, PAGE.fill, FRAME_PX, cv2.LINE_AA, 4)
        _grow_vines(image, outline, look, np.random.default_rng(day))
    return Overlay.of_drawing(dark, light)


def _grow_vines(image: Image, outline: Image, look: Look, rng: np.random.Generator) -> None:
    """Draws leaves up each side of the arch, to a height of its own."""
    for side in (outline, outline[::-1]):
        lengths_px = np.r_[0, abs(np.diff(side)).cumsum()]
        steps_px = np.arange(0, rng.uniform(0.2, 0.4) * lengths_px[-1], VINE_STEP_PX)
        places = np.interp(steps_px, lengths_px, side).tolist()
        for index, (place, onward) in enumerate(pairwise(places)):
            size_px = 62 - 26 * index / len(places)
            heading_deg = degrees(phase(onward - place)) + rng.uniform(30, 55) * (-1) ** index
            centre = place + rect(0.4 * size_px, radians(heading_deg))
            paste(image, leaf(look.leaves[rng.integers(2)]), centre, size_px, turn_deg=heading_deg + 90)


def _arch_outline(width_px: int, height_px: int) -> Image:
    """Gives the arch's outline as x + iy, from its left foot to its right."""
    angles = np.linspace(np.pi, 0, 90)
    half_px, rise_px = (0.5 - ARCH_SIDE) * width_px, ARCH_RISE * height_px
    top = width_px / 2 + half_px * np.cos(angles) + 1j * (ARCH_TOP_PX + rise_px * (1 - np.sin(angles)))
    foot = 1j * (height_px + FRAME_PX)
    outline: Image = np.r_[top[0].real + foot, top, top[-1].real + foot]
    return outline
