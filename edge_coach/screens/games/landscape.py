"""Paints a landscape: ridges that fade into a quiet sky. Each seed gives another."""

from functools import lru_cache

import cv2
import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.screens.games.looks import Land, Look
from edge_coach.screens.overlay import Overlay
from edge_coach.screens.theme import from_hex

HORIZON = 0.6  # this and other heights are shares of the picture's, from its top
SHORE = 0.66
FOREGROUND = 0.86
# The foot and the height of each ridge, from far to near.
RIDGES = {
    Land.HILLS: ((0.6, 0.16), (0.68, 0.15), (0.76, 0.13), (0.84, 0.1)),
    Land.MOUNTAINS: ((0.56, 0.36), (0.66, 0.28), (0.76, 0.19), (0.84, 0.1)),
    Land.LAKE: ((0.6, 0.26), (0.64, 0.15), (SHORE, 0.06)),
}
HAZE = 0.45  # of the sky's colour, at a ridge's foot
FINE = 4  # bits after the point, in an outline's pixels


@lru_cache(maxsize=4)  # the tree's, the reach test's, and the day's with and without a banner
def paint_landscape(look: Look, seed: int, width_px: int, height_px: int) -> Image:
    rng = np.random.default_rng(seed)
    sky = _gradient(height_px, (0, HORIZON / 2, HORIZON), [np.array(from_hex(code)) for code in look.sky])
    image = _widened(sky, width_px)
    _add_clouds(image, look, rng)
    far, near, haze = (np.array(from_hex(code), float) for code in (*look.ground, look.sky[-1]))
    ridges = RIDGES[look.land]
    for index, (foot, height) in enumerate(ridges):
        colour = far + (near - far) * 0.8 * index / len(ridges)
        crest = foot - height * _outline(rng, width_px, jagged=look.land is not Land.HILLS and index < 2)
        mask = _below(crest, height_px)
        if index >= len(ridges) - 2:
            _add_trees(mask, crest, rng, look.land, size=0.05 if index < len(ridges) - 1 else 0.075)
        hazy = colour + HAZE * (haze - colour) / (1 + index / 2)
        _lay(image, _gradient(height_px, (foot - height, foot + 0.08), [colour, hazy]), mask)
    if look.land is Land.LAKE:
        _add_water(image, near, rng)
    crest = FOREGROUND + 0.03 - 0.05 * _outline(rng, width_px, jagged=False)
    foreground = _below(crest, height_px)
    _add_grass(foreground, crest, rng)
    _lay(image, _gradient(height_px, (0, 1), [near, near]), foreground)
    return image


def _gradient(height_px: int, stops: tuple[float, ...], colours: list[Floats]) -> Image:
    """Gives one column of pixels."""
    heights = np.linspace(0, 1, height_px)
    column = np.stack([np.interp(heights, stops, channel) for channel in np.transpose(colours)], axis=1)
    return column.round().astype(np.uint8)[:, None]


def _widened(column: Image, width_px: int) -> Image:
    return cv2.merge([np.repeat(column[..., channel], width_px, axis=1) for channel in range(3)])


def _lay(image: Image, column: Image, mask: Image) -> None:
    """Paints a gradient through a mask, in the rows that the mask touches."""
    _, top, _, height_px = cv2.boundingRect(mask)
    rows = slice(top, top + max(height_px, 1))
    cover = cv2.cvtColor(mask[rows], cv2.COLOR_GRAY2BGR)
    paint = cv2.multiply(_widened(column[rows], image.shape[1]), cover, scale=1 / 255)
    Overlay(cv2.bitwise_not(cover), paint, 0, top).lay(image)


def _outline(rng: np.random.Generator, width_px: int, *, jagged: bool) -> Floats:
    """Gives a height from 0 to 1 for each column, as a sum of ever smaller waves."""
    along, heights = np.arange(width_px) / 180, np.zeros(width_px)
    for octave in range(5 if jagged else 2):
        wave = np.sin(along * rng.uniform(0.8, 1.3) * 2.1**octave + rng.uniform(0, 7))
        heights += (np.arcsin(0.995 * wave) if jagged else wave) * 0.45**octave
    shares: Floats = (heights - heights.min()) / np.ptp(heights)
    return shares


def _below(crest: Floats, height_px: int) -> Image:
    crest_px = (crest * height_px).astype(np.float32)
    top, bottom = int(crest_px.min()), int(crest_px.max()) + 2
    depths_px = np.arange(top, bottom, dtype=np.float32)[:, None] - crest_px
    mask = np.zeros((height_px, len(crest)), np.uint8)
    mask[top:bottom] = cv2.convertScaleAbs(np.maximum(depths_px, 0), alpha=255)
    mask[bottom:] = 255
    return mask


def _fill(mask: Image, outline_px: Floats) -> None:
    cv2.fillPoly(mask, [(outline_px * 2**FINE).astype(np.int32)], 255, cv2.LINE_AA, FINE)


def _add_trees(mask: Image, crest: Floats, rng: np.random.Generator, land: Land, size: float) -> None:
    """Plants a few groves: cypresses on hills, and otherwise pines."""
    down = np.linspace(0, 1, 21)
    cypress, pine = 0.15 * np.sin(2.7 * down**1.2), 0.26 * down * (0.6 + 0.4 * (np.arange(21) % 4) / 3)
    half = cypress if land is Land.HILLS else pine
    shape = np.column_stack([np.r_[half, -half[::-1]], np.r_[down, down[::-1]] - 0.9])
    for x in _clumps(rng, len(crest), 5, 4, spread_px=18):
        _fill(mask, shape * size * len(mask) * rng.uniform(0.7, 1.4) + (x, crest[x] * len(mask)))


def _add_grass(mask: Image, crest: Floats, rng: np.random.Generator) -> None:
    up = np.linspace(0, 1, 6)
    half = 1.2 * (1 - up)
    aside_px, along = np.r_[-half, half[::-1]], np.r_[up, up[::-1]]
    for x in _clumps(rng, len(crest), 26, 6, spread_px=5):
        length_px = rng.uniform(0.02, 0.06) * len(mask)
        across_px = x + rng.normal(0, 0.35) * length_px * along**2 + aside_px
        _fill(mask, np.column_stack([across_px, crest[x] * len(mask) + 3 - length_px * along]))


def _clumps(rng: np.random.Generator, width_px: int, count: int, size: int, spread_px: float) -> list[int]:
    """Gives the columns at which plants stand, in so many clumps of this size."""
    places_px = rng.uniform(0, width_px, (count, 1)) + rng.normal(0, spread_px, (count, size))
    return [int(place_px) % width_px for place_px in places_px.flat]


def _add_clouds(image: Image, look: Look, rng: np.random.Generator) -> None:
    height_px, width_px = image.shape[:2]
    wisps = np.zeros((height_px // 4, width_px // 4), np.uint8)
    shares = rng.uniform((0, 0.06, 0.04), (1, 0.4, 0.12), (12, 3))
    for x, y, length in shares * (*wisps.shape[::-1], width_px / 4):
        cv2.ellipse(wisps, (int(x), int(y)), (int(length), 1), -3, 0, 360, 95, cv2.FILLED, cv2.LINE_AA)
    mask = cv2.resize(cv2.GaussianBlur(wisps, (0, 0), 8, sigmaY=1.2), (width_px, height_px))
    _lay(image, _gradient(height_px, (0, 1), [np.array(from_hex(look.sky[-1]))] * 2), mask)


def _add_water(image: Image, deep: Floats, rng: np.random.Generator) -> None:
    """Mirrors the land and sky below the shore, with ripples that widen as they come near."""
    shore_px = round(SHORE * len(image))
    water = image[shore_px:]
    rows, width_px = water.shape[:2]
    shifts_px = rng.normal(0, 1, rows) * np.linspace(1, 9, rows)
    across = (np.arange(width_px) + shifts_px[:, None]).astype(np.float32)
    down = np.repeat(shore_px - 1 - 1.5 * np.arange(rows, dtype=np.float32)[:, None], width_px, axis=1)
    mirrored = cv2.blur(cv2.remap(image, across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT), (9, 2))
    cv2.addWeighted(mirrored, 0.82, _widened(_gradient(rows, (0, 1), [deep, deep]), width_px), 0.18, 0, water)
    cv2.add(water[:1], np.full_like(water[:1], 45), water[:1])
