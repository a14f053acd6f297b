"""The coach's colours and type sizes. Every ink has 7:1 contrast with the fill it is paired with."""

from typing import NamedTuple

Colour = tuple[int, int, int]  # blue, green, red


def _hex(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return blue, green, red


class Tone(NamedTuple):
    fill: Colour
    ink: Colour
    emphasis: Colour


WHITE = _hex("ffffff")
INK = _hex("16303a")
TEAL = _hex("00524d")
CRIMSON = _hex("85160f")
TRACK = _hex("e4dccb")

PAGE = Tone(_hex("fbf6ec"), INK, TEAL)
CARD = Tone(WHITE, INK, TEAL)
CALM = Tone(_hex("d3eee4"), INK, TEAL)
SUNNY = Tone(_hex("ffe2a0"), INK, _hex("5c3400"))
URGENT = Tone(_hex("ffdfd8"), INK, CRIMSON)
CHOSEN = Tone(TEAL, WHITE, WHITE)
GO = Tone(_hex("0b6135"), WHITE, WHITE)
STOP = Tone(_hex("a3211a"), WHITE, WHITE)
NIGHT = Tone(_hex("000000"), _hex("9a9a9a"), _hex("9a9a9a"))

# Markers lie over the camera's picture, so they are bright, and outlined in ink.
MARK_GOOD = _hex("4be08f")
MARK_REACHED = _hex("5cc2ff")
MARK_FAULT = _hex("ff6a55")

# The patient's tree.
SKY = _hex("e3f1f4")
FAR_HILL = _hex("c9e2c0")
HILL = _hex("a5cf94")
BARK = _hex("6b4a32")
LEAVES = (_hex("2f7d4f"), _hex("4a9a5b"), _hex("74b566"))
FRUIT = _hex("f08a24")

TITLE_PX = 68
CAPTION_PX = 54
DETAIL_PX = 40
SMALL_PX = 30
MIN_PX = 24
RADIUS_PX = 28
GAP_PX = 16

# Icons that belong to the screens themselves; the phrases' own are in speech/pictures.yaml.
TICK = "check"
CROSS = "close"
STAR = "star"
ALERT = "priority_high"
DOWN = "arrow_downward"
PERSON = "person"
PAIN = "bolt"
ICONS = (TICK, CROSS, STAR, ALERT, DOWN, PERSON, PAIN)
