"""A picture, and the shapes, text and icons that screens are made of."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import isfinite
from typing import NamedTuple

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.screens.lettering import Typeface, icon, letter
from edge_coach.screens.overlay import Overlay
from edge_coach.screens.theme import GAP_PX, INK, RADIUS_PX, Colour, Tone
from edge_coach.speech.phrases import LANGUAGES, Phrasebook

WIDTH_PX = 1280
HEIGHT_PX = 720

OUTLINE_PX = 4


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def inset(self, across: int, down: int = 0) -> "Box":
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def middle(self, width: int, height: int) -> "Box":
        return Box(self.x + (self.width - width) // 2, self.y + (self.height - height) // 2, width, height)

    def rows(self, *heights: int | None, gap: int = GAP_PX) -> list["Box"]:
        return [Box(self.x, y, self.width, size) for y, size in _divide(self.y, self.height, heights, gap)]

    def columns(self, *widths: int | None, gap: int = GAP_PX) -> list["Box"]:
        return [Box(x, self.y, size, self.height) for x, size in _divide(self.x, self.width, widths, gap)]


SCREEN = Box(0, 0, WIDTH_PX, HEIGHT_PX)


def _divide(start: int, length: int, sizes: Sequence[int | None], gap: int) -> list[tuple[int, int]]:
    """Divides a length into spans. Sizes of None share what is left; without any, the spans are centred."""
    spare = length - gap * (len(sizes) - 1) - sum(filter(None, sizes))
    if None not in sizes:
        start += spare // 2
    spans = []
    for size in sizes:
        spans.append((start, spare // sizes.count(None) if size is None else size))
        start += spans[-1][1] + gap
    return spans


class Canvas:
    def __init__(self, phrasebook: Phrasebook) -> None:
        self.image: Image = np.zeros((HEIGHT_PX, WIDTH_PX, 3), np.uint8)
        self.words = phrasebook
        own_font = str(LANGUAGES / phrasebook.font) if phrasebook.font else None
        self._typeface = Typeface(own_font, own_font) if own_font else Typeface()

    def region(self, box: Box) -> Image:
        return self.image[box.slices]

    def fill(self, box: Box, colour: Colour) -> None:
        region = self.region(box)
        region[0] = colour
        region[1:] = region[0]  # copying rows is far quicker than spreading one pixel

    def panel(self, box: Box, colour: Colour, radius_px: int = RADIUS_PX) -> None:
        radius_px = min(radius_px, box.width // 2, box.height // 2)
        _lay_corners(self.image, box, _corners(radius_px, colour, outside=False))
        for bar in (box.inset(radius_px), box.inset(0, radius_px)):
            if bar.width and bar.height:
                self.fill(bar, colour)

    def round_off(self, box: Box, colour: Colour, within: Box = SCREEN) -> None:
        """Paints over the corners of a picture, as far as they lie `within` another box."""
        moved = Box(box.x - within.x, box.y - within.y, box.width, box.height)
        _lay_corners(self.region(within), moved, _corners(RADIUS_PX, colour, outside=True))

    def disc(self, box: Box, colour: Colour) -> Box:
        """Draws the largest disc that fits, and returns its box."""
        size_px = min(box.width, box.height)
        self.panel(square := box.middle(size_px, size_px), colour, size_px // 2)
        return square

    def ring(self, box: Box, colour: Colour, width_px: int, share: float = 1.0) -> None:
        """Draws a share of a ring, clockwise from the top."""
        size_px = min(box.width, box.height)
        square = box.middle(size_px, size_px)
        stamp(self.image, ring_mask(size_px, width_px, share), square.x, square.y, colour)

    def text(self, box: Box, text: str, size_px: int, tone: Tone) -> None:
        lettering = letter(text, self._typeface, size_px, (box.width, box.height))
        place = box.middle(lettering.plain.shape[1], lettering.plain.shape[0])
        stamp(self.image, lettering.plain, place.x, place.y, tone.ink)
        stamp(self.image, lettering.emphasised, place.x, place.y, tone.emphasis)

    def text_height(self, room: Box, text: str, size_px: int) -> int:
        return len(letter(text, self._typeface, size_px, (room.width, room.height)).plain)

    def icons(self, box: Box, names: Sequence[str], colour: Colour) -> None:
        size_px = min(box.height, box.width // len(names))
        for place, name in zip(box.columns(*[size_px] * len(names), gap=0), names, strict=True):
            stamp(self.image, icon(name, size_px), place.x, place.centre[1] - size_px // 2, colour)

    def emblem(self, box: Box, phrase: str, tone: Tone) -> None:
        """Draws a phrase's picture on a disc, or on a lozenge if it has two."""
        names, margin_px = self.words.pictures[phrase], box.height // 6
        shape = box.middle(box.height + (len(names) - 1) * (box.height - 2 * margin_px), box.height)
        self.panel(shape, tone.fill, box.height)
        self.icons(shape.inset(margin_px, margin_px), names, tone.emphasis)


def stamp(image: Image, mask: Image, x: int, y: int, colour: Colour) -> None:
    """Paints through a mask, leaving out whatever falls off the picture."""
    if mask.size:
        Overlay.of_mask(mask, colour).lay(image, x, y)


@lru_cache(maxsize=32)
def _corners(radius_px: int, colour: Colour, *, outside: bool) -> list[Overlay]:
    """Gives a disc's quarters, or what lies outside them, each placed from its own corner of a box."""
    disc = ring_mask(2 * radius_px, radius_px + 1, 1.0)
    quarters = []
    for left, top in product((0, -radius_px), repeat=2):
        mask = disc[top:, left:][:radius_px, :radius_px]
        quarter = Overlay.of_mask(255 - mask if outside else mask, colour)
        quarters.append(quarter._replace(left=quarter.left + left, top=quarter.top + top))
    return quarters


def _lay_corners(image: Image, box: Box, corners: list[Overlay]) -> None:
    places = product((box.x, box.x + box.width), (box.y, box.y + box.height))
    for corner, (x, y) in zip(corners, places, strict=True):
        corner.lay(image, x, y)


@lru_cache(maxsize=48)
def ring_mask(size_px: int, width_px: int, share: float) -> Image:
    """The mask of an arc, smooth-edged and with round ends."""
    steps = np.arange(size_px, dtype=np.float32) - (size_px - 1) / 2
    x, y, radius = steps[None, :], steps[:, None], (size_px - width_px) / 2
    distance = np.abs(np.hypot(x, y) - radius)
    if share < 1:
        end = 2 * np.pi * share
        to_ends = np.minimum(
            np.hypot(x, y + radius), np.hypot(x - radius * np.sin(end), y + radius * np.cos(end))
        )
        distance = np.where(np.arctan2(x, -y) % (2 * np.pi) <= end, distance, to_ends)
    mask: Image = (np.clip(width_px / 2 + 0.5 - distance, 0, 1) * 255).astype(np.uint8)
    return mask


def draw_lines(image: Image, strokes: list[tuple[Floats, Floats]], colour: Colour, width_px: int) -> None:
    """Draws lines with a dark outline, to show on any picture. An unseen point draws nothing."""
    seen = [np.array(stroke).round().astype(np.int32) for stroke in strokes if np.isfinite(stroke).all()]
    for paint, thickness in ((INK, width_px + OUTLINE_PX), (colour, width_px)):
        cv2.polylines(image, seen, False, paint, thickness, cv2.LINE_AA)


def draw_circle(
    image: Image, centre: Floats, radius_px: int, colour: Colour, width_px: int = cv2.FILLED
) -> None:
    """Draws a circle with a dark outline, to show on any picture. An unseen centre draws nothing."""
    x, y = centre.tolist()
    if isfinite(x + y):
        _circle(radius_px, colour, width_px).lay(image, round(x), round(y))


@lru_cache(maxsize=32)
def _circle(radius_px: int, colour: Colour, width_px: int) -> Overlay:
    outlined_px = max(width_px, 0) + OUTLINE_PX
    half_px = radius_px + outlined_px // 2 + 3
    grounds = [np.full((2 * half_px + 1, 2 * half_px + 1, 3), level, np.uint8) for level in (0, 255)]
    for ground in grounds:
        cv2.circle(ground, (half_px, half_px), radius_px, INK, outlined_px, cv2.LINE_AA)
        cv2.circle(ground, (half_px, half_px), radius_px, colour, width_px, cv2.LINE_AA)
    return Overlay.of_drawing(grounds[0], grounds[1], -half_px, -half_px)
