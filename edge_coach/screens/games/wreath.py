"""A game's score: a wreath that gains leaves with every movement, and a fruit or flower with every win."""

from cmath import rect
from collections.abc import Sequence
from math import pi, radians

from edge_coach.coaching.scenes import Score
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.screens.games.looks import Look
from edge_coach.screens.games.sprites import dot, glow, leaf, paste, picture
from edge_coach.screens.lettering import figures
from edge_coach.screens.theme import PAGE, SMALL_PX, WHITE, Tone, from_hex

MAX_WREATH_PX = 370
DISC_SHARE = 0.6
RING_SHARE = 0.385  # its radius
FOOT_PX = 52


def draw_wreath(
    canvas: Canvas, box: Box, score: Score, wins: Sequence[bool], look: Look, prizes: Sequence[str]
) -> None:
    """Draws the count on a disc like the sun, the wreath around it, and the set's number on the ground."""
    sky, foot = box.rows(None, FOOT_PX, gap=0)
    size_px = min(sky.width, sky.height, MAX_WREATH_PX)
    centre, region = complex(sky.width, sky.height) / 2, canvas.region(sky)
    paste(region, glow(from_hex(look.sky[-1])), centre, 1.15 * size_px, 0.9)
    disc_px = round(DISC_SHARE * size_px)
    count, total = (
        canvas.disc(sky.middle(disc_px, disc_px), PAGE.fill)
        .inset(disc_px // 6, disc_px // 8)
        .rows(None, 36, gap=0)
    )
    canvas.text(count, f"*{figures(score.count)}*", 124, PAGE)
    canvas.text(total, canvas.words.text("count_of").format(total=figures(score.repetitions)), SMALL_PX, PAGE)
    sets = canvas.words.text("set_of").format(number=figures(score.set_number), total=figures(score.sets))
    if score.sets > 1:
        canvas.text(foot, sets, SMALL_PX + 2, Tone(from_hex(look.ground[-1]), WHITE, WHITE))

    radius_px, step_deg = RING_SHARE * size_px, 360 / score.repetitions
    prize_px = min(max(3.4 * pi * radius_px / score.repetitions, 0.15 * size_px), 0.21 * size_px)

    def place(number: float, out: float = 0.0) -> complex:
        return centre + rect(radius_px + out * size_px, radians(step_deg * number - 90))

    for number in range(len(wins), score.repetitions):
        paste(region, dot(PAGE.fill), place(number), 20)
    sprigs = max(round(step_deg / 14), 1)
    for index in range(len(wins) * sprigs):
        along = (index - (sprigs - 1) / 2) / sprigs
        for side in (-1, 1):
            sprite, turn_deg = leaf(look.leaves[(index + (side > 0)) % 2]), step_deg * along + 90 - 42 * side
            paste(region, sprite, place(along, 0.045 * side), 0.18 * size_px, turn_deg=turn_deg)
    for number in (number for number, win in enumerate(wins) if win):
        out = (0.022 if number % 2 else -0.014) * (sprigs == 1)
        paste(region, picture(prizes[number % len(prizes)]), place(number, out), prize_px)
