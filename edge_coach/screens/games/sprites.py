"""The games' small pictures with soft edges, and how they are laid on a larger one."""

from cmath import rect
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from math import ceil, radians

import cv2
import numpy as np

from edge_coach.body import Image
from edge_coach.screens.overlay import Overlay
from edge_coach.screens.theme import INK, Colour, from_hex

ART = files("edge_coach.screens.games") / "art"
MARGIN_PX = 12  # room for a shadow
SHADOW_OPACITY = 0.55
LEAF_PX = 128


@dataclass(frozen=True, eq=False)
class Sprite:
    pixels: Image  # square BGRA, with its colours multiplied by its alpha so that it can be scaled and turned


def paste(
    image: Image, sprite: Sprite, centre: complex, size_px: float, opacity: float = 1.0, turn_deg: float = 0.0
) -> None:
    """Lays a sprite on a picture, to the nearest pixel and degree. A place is x + iy."""
    if opacity > 0 and size_px >= 1:
        overlay = _scaled_and_turned(sprite, round(size_px), round(turn_deg) % 360)
        overlay.lay(image, round(centre.real), round(centre.imag), opacity)


@lru_cache(maxsize=1024)  # room for a drift's two leaves at every angle
def _scaled_and_turned(sprite: Sprite, size_px: int, turn_deg: int) -> Overlay:
    while len(sprite.pixels) > 2 * size_px:
        sprite = _halved(sprite)
    half_px, own_px = ceil(size_px * (0.71 if turn_deg else 0.5)), len(sprite.pixels)
    turn = rect(size_px / own_px, radians(turn_deg))
    shift = (1 + 1j) * (half_px - turn * (own_px - 1) / 2)
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return Overlay.of_sprite(cv2.warpAffine(sprite.pixels, matrix, (2 * half_px + 1, 2 * half_px + 1)))


@cache
def _halved(sprite: Sprite) -> Sprite:
    return Sprite(cv2.pyrDown(sprite.pixels))


@cache
def picture(name: str, *, flipped: bool = False) -> Sprite:
    """Loads one of the pictures in `art/`."""
    pixels = cv2.imdecode(np.frombuffer((ART / f"{name}.png").read_bytes(), np.uint8), cv2.IMREAD_UNCHANGED)
    assert pixels is not None
    return _with_shadow(cv2.cvtColor(cv2.flip(pixels, 1) if flipped else pixels, cv2.COLOR_RGBA2mRGBA))


@cache
def leaf(colour: str) -> Sprite:
    """Draws a leaf that points up, with one half in the shade."""
    along = np.linspace(0, 1, 24)
    width = 0.26 * np.sin(np.pi * along**1.25)
    rib = 0.5 + 0.05 * np.sin(np.pi * along)
    sprite = np.zeros((LEAF_PX, LEAF_PX, 4), np.uint8)
    for edge, shade in ((rib - width, 1.12), (rib + width, 0.86)):
        outline = np.column_stack([np.r_[edge, rib[::-1]], np.r_[along, along[::-1]]]) * (LEAF_PX - 1)
        paint = [*(min(shade * each, 255) for each in from_hex(colour)), 255]
        cv2.fillPoly(sprite, [outline.round().astype(np.int32)], paint, cv2.LINE_AA)
    return _with_shadow(sprite)


@cache
def glow(colour: Colour) -> Sprite:
    return Sprite(_coloured(np.clip(1 - _radii(64) ** 2, 0, 1) ** 2, colour))


@cache
def dot(colour: Colour) -> Sprite:
    return _with_shadow(_coloured(np.clip((1 - _radii(40)) * 20, 0, 1), colour))


@cache
def ring(colour: Colour, width_share: float = 0.05) -> Sprite:
    """Draws a ring whose width is a share of its diameter."""
    off_centre = abs(_radii(128) - 1 + width_share)
    return _with_shadow(_coloured(np.clip((width_share - off_centre) * 64 + 0.5, 0, 1), colour))


@cache
def chevron(colour: Colour) -> Sprite:
    """Draws an arrowhead that points right."""
    sprite = np.zeros((64, 64, 4), np.uint8)
    cv2.polylines(sprite, [np.array([(20, 8), (46, 32), (20, 56)])], False, (*colour, 255), 9, cv2.LINE_AA)
    return _with_shadow(sprite)


@cache
def wiper(colour: Colour) -> Sprite:
    """Draws an upright bar with a knob in its middle."""
    sprite = np.zeros((288, 288, 4), np.uint8)
    cv2.line(sprite, (144, 6), (144, 282), (*colour, 255), 7, cv2.LINE_AA)
    cv2.circle(sprite, (144, 144), 13, (*colour, 255), cv2.FILLED, cv2.LINE_AA)
    return _with_shadow(sprite)


def _radii(size_px: int) -> Image:
    steps = np.linspace(-1, 1, size_px, dtype=np.float32)
    radii: Image = np.hypot(steps[:, None], steps)
    return radii


def _coloured(alpha: Image, colour: Colour) -> Image:
    return cv2.merge([cv2.convertScaleAbs(alpha, alpha=level) for level in (*colour, 255)])


def _with_shadow(sprite: Image) -> Sprite:
    """Adds a soft dark edge, which sets a sprite off from any room."""
    sprite = np.pad(sprite, ((MARGIN_PX, MARGIN_PX), (MARGIN_PX, MARGIN_PX), (0, 0)))
    alpha = sprite[..., 3].astype(np.float32) / 255
    spread = cv2.GaussianBlur(cv2.dilate(alpha, np.ones((5, 5))), (0, 0), MARGIN_PX / 3.5)
    return Sprite(cv2.add(sprite, _coloured(SHADOW_OPACITY * spread * (1 - alpha), INK)))
