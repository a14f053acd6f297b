"""Words and icons as cached masks: 0 is clear and 255 is solid."""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from edge_coach.body import Image
from edge_coach.screens.theme import MIN_PX
from edge_coach.speech.phrases import EMPHASIS

FONTS = files("edge_coach.screens") / "fonts"
LINE_SPACING = 1.16
SHRINK_PX = 2
MAX_WORD_CHARS = 32


@dataclass(frozen=True)
class Typeface:
    plain: str = str(FONTS / "AtkinsonHyperlegibleNext-Medium.ttf")
    bold: str = str(FONTS / "AtkinsonHyperlegibleNext-ExtraBold.ttf")


@dataclass(frozen=True)
class Lettering:
    plain: Image
    emphasised: Image  # of the same size


Run = tuple[str, bool]  # some letters, and whether they are emphasised
Line = list[Run]


@lru_cache(maxsize=96)
def letter(text: str, typeface: Typeface, size_px: int, room_px: tuple[int, int]) -> Lettering:
    """Renders centred lines, as large as `size_px` and the room allow. *Stars* mark emphasis."""
    while True:
        fonts = (_font(typeface.plain, size_px), _font(typeface.bold, size_px))
        lines = _wrap(text, fonts, room_px[0])
        widths = [_width(line, fonts) for line in lines]
        line_px = round(size_px * LINE_SPACING)
        if size_px <= MIN_PX or (max(widths) <= room_px[0] and len(lines) * line_px <= room_px[1]):
            break
        size_px -= SHRINK_PX
    masks = [Pillow.new("L", (max(widths), len(lines) * line_px)) for _ in fonts]
    for row, (line, width) in enumerate(zip(lines, widths, strict=True)):
        x, baseline = (max(widths) - width) / 2, row * line_px + 0.91 * size_px
        for letters, emphasised in line:
            ImageDraw.Draw(masks[emphasised]).text((x, baseline), letters, 255, fonts[emphasised], "ls")
            x += fonts[emphasised].getlength(letters)
    return Lettering(*map(np.asarray, masks))


def fitting(text: str, room_px: tuple[int, int]) -> str:
    """Makes somebody's own text safe to draw: with no emphasis, and cut short if it cannot fit."""
    words = [word[:MAX_WORD_CHARS] for word in text.replace(EMPHASIS, "").split()]
    for count in range(len(words), 0, -1):
        shown = " ".join(words[:count] + ["..."] * (count < len(words)))
        height_px, width_px = letter(shown, Typeface(), MIN_PX, room_px).plain.shape
        if width_px <= room_px[0] and height_px <= room_px[1]:
            return shown
    return "..."


def figures(numbers: object) -> str:
    """Writes numbers with O for 0: from across a room the typeface's slashed zero reads as an 8.

    A code keeps the slashed zero, to tell 0 from O.
    """
    return str(numbers).replace("0", "O")


@lru_cache(maxsize=96)
def icon(name: str, size_px: int) -> Image:
    mask = Pillow.new("L", (size_px, size_px))
    font = _font(str(FONTS / "MaterialSymbols.ttf"), size_px)
    ImageDraw.Draw(mask).text((0, size_px), chr(icon_codes()[name]), 255, font, "ls")
    return np.asarray(mask)


@cache
def icon_codes() -> dict[str, int]:
    codes: dict[str, int] = json.loads((FONTS / "MaterialSymbols.json").read_bytes())
    return codes


@lru_cache(maxsize=48)
def _font(path: str, size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size_px)


def _width(line: Line, fonts: tuple[ImageFont.FreeTypeFont, ...]) -> int:
    return int(sum(fonts[emphasised].getlength(letters) for letters, emphasised in line)) + 2


def _wrap(text: str, fonts: tuple[ImageFont.FreeTypeFont, ...], room_px: int) -> list[Line]:
    """Breaks text into a sentence a line where that fits, and otherwise into lines of even length."""
    words = text.split()
    count = -(-_width(_runs([text])[0], fonts) // room_px)
    if count > 1:
        sentences = _runs(text.replace(". ", ".\n").splitlines())
        if len(sentences) == count and all(_width(line, fonts) <= room_px for line in sentences):
            return sentences
    lines, done = [""] * count, 0
    for word in words:
        lines[(2 * done + len(word)) * count // (2 * len(text) + 1)] += f" {word}"
        done += len(word) + 1
    return _runs([line.strip() for line in lines if line])


def _runs(lines: list[str]) -> list[Line]:
    """Splits lines into plain and emphasised runs. Emphasis carries over a line break."""
    runs, stars = [], 0
    for line in lines:
        runs.append([(part, (stars + index) % 2 == 1) for index, part in enumerate(line.split(EMPHASIS))])
        stars += line.count(EMPHASIS)
    return runs
