"""The coach's colours and type sizes. Every ink has 7:1 contrast with the fill it is paired with."""

from typing import NamedTuple

Colour = tuple[int, int, int]  # blue, green, red


def from_hex(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return blue, green, red


class Tone(NamedTuple):
    fill: Colour
    ink: Colour
    emphasis: Colour


WHITE = from_hex("ffffff")
INK = from_hex("16303a")
TEAL = from_hex("00524d")
CRIMSON = from_hex("85160f")
TRACK = from_hex("e4dccb")

PAGE = Tone(from_hex("fbf6ec"), INK, TEAL)
CARD = Tone(WHITE, INK, TEAL)
CALM = Tone(from_hex("d3eee4"), INK, TEAL)
SUNNY = Tone(from_hex("ffe2a0"), INK, from_hex("5c3400"))
URGENT = Tone(from_hex("ffdfd8"), INK, CRIMSON)
CHOSEN = Tone(TEAL, WHITE, WHITE)
GO = Tone(from_hex("0b6135"), WHITE, WHITE)
STOP = Tone(from_hex("a3211a"), WHITE, WHITE)
NIGHT = Tone(from_hex("000000"), from_hex("9a9a9a"), from_hex("9a9a9a"))

# Markers lie over the camera's picture, so they are bright, and outlined in ink.
MARK_GOOD = from_hex("4be08f")
MARK_REACHED = from_hex("5cc2ff")
MARK_FAULT = from_hex("ff6a55")

# The patient's tree.
BARK = from_hex("54392a")
SHADE = from_hex("24603f")
SHADOW = from_hex("5f9159")  # on the grass
LEAVES = (from_hex("2f7d4f"), from_hex("4a9a5b"), from_hex("74b566"))
FRUIT = from_hex("f08a24")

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
