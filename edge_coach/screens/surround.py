"""Draws what surrounds a screen's content: the banner, the buttons, a picture's caption and the score."""

from edge_coach.coaching.scenes import Countdown, Scene, Score
from edge_coach.coaching.sets.corrections import CORRECTIONS
from edge_coach.coaching.signals import Button
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.screens.cards import button_columns, draw_dial
from edge_coach.screens.lettering import figures
from edge_coach.screens.theme import (
    CALM,
    CAPTION_PX,
    CARD,
    CROSS,
    DETAIL_PX,
    GAP_PX,
    GO,
    MIN_PX,
    SMALL_PX,
    STOP,
    SUNNY,
    TICK,
    Tone,
)

BANNER_PX = 72
KEY_WIDTH_PX = 72
BUTTON_STYLES = {Button.STOP: (CROSS, STOP), Button.GO: (TICK, GO)}

CAPTION_ROOM_PX = 104
SCORE_SHARE = 0.3  # of the width, at least
MAX_SCORE_PX = 520
MIN_SCORE_PX = 400


def draw_banner(canvas: Canvas, area: Box, scene: Scene) -> Box:
    """Draws the scene's banner, if it has one, and returns the room that is left."""
    if not (scene.notice or scene.trying):
        return area
    phrase, tone = (scene.notice, SUNNY) if scene.notice else ("trying", CALM)
    banner, rest = area.rows(BANNER_PX, None, gap=12)
    canvas.panel(banner, tone.fill)
    picture, words = banner.inset(20).columns(52, None)
    canvas.icons(picture, canvas.words.pictures[phrase], tone.emphasis)
    canvas.text(words, canvas.words.text(phrase), SMALL_PX + 6, tone)
    return rest


def draw_buttons(canvas: Canvas, area: Box, scene: Scene, *, keys: bool) -> dict[Button, Box]:
    """Draws Stop on the left with a cross and Go on the right with a tick, and returns their places."""
    labels = {button: label for button, label in ((Button.STOP, scene.stop), (Button.GO, scene.go)) if label}
    places = dict(zip(labels, button_columns(area, len(labels)), strict=True))
    for button, box in places.items():
        _button(canvas, box, labels[button], *BUTTON_STYLES[button], f"{button}_key" if keys else None)
    return places


def _button(canvas: Canvas, box: Box, label: str, symbol: str, tone: Tone, key: str | None) -> None:
    canvas.panel(box, tone.fill, box.height)
    margin_px = box.height // 8
    inside = box.inset(margin_px, margin_px)
    badge, words, hint = inside.columns(
        inside.height, None, KEY_WIDTH_PX if key else inside.height // 2, gap=4
    )
    canvas.icons(canvas.disc(badge, tone.ink).inset(margin_px // 2, margin_px // 2), [symbol], tone.fill)
    canvas.text(words.inset(6), f"*{canvas.words.text(label)}*", DETAIL_PX + 4, tone)
    if key:
        canvas.text(hint._replace(x=hint.x - margin_px // 2), canvas.words.text(key), MIN_PX, tone)


def draw_surround(
    canvas: Canvas,
    area: Box,
    caption: str,
    picture_px: tuple[int, int],
    score: Score | Countdown | None,
    *,
    score_first: bool,
) -> Box:
    """Draws the caption and the score, and returns the place for the picture, which is shown whole."""
    above = draw_caption(canvas, area, caption)
    score_px = round(area.width * SCORE_SHARE) if score else 0
    scale = min((above.width - score_px - GAP_PX) / picture_px[0], above.height / picture_px[1])
    width_px, height_px = (round(scale * each) for each in picture_px)
    if score is None:
        return above.middle(width_px, height_px)
    score_px = min(above.width - width_px - GAP_PX, MAX_SCORE_PX)
    above = above.middle(above.width, max(height_px, min(above.height, MIN_SCORE_PX)))
    cells = above.columns(score_px, width_px) if score_first else above.columns(width_px, score_px)
    panel, window = cells if score_first else reversed(cells)
    if isinstance(score, Score):
        _score(canvas, panel, score)
    else:
        _seconds_left(canvas, panel, score)
    return window.middle(width_px, height_px)


def draw_caption(canvas: Canvas, area: Box, phrase: str) -> Box:
    """Draws a picture's caption, and returns the room above it."""
    above, box = area.rows(None, CAPTION_ROOM_PX, gap=12)
    tone, icons = SUNNY if phrase in CORRECTIONS else CALM, canvas.words.pictures[phrase]
    canvas.panel(box, tone.fill)
    picture, words = box.inset(24, 4).columns(76 * len(icons), None)
    canvas.icons(picture, icons, tone.emphasis)
    canvas.text(words, canvas.words.text(phrase), CAPTION_PX, tone)
    return above


def _seconds_left(canvas: Canvas, box: Box, countdown: Countdown) -> None:
    canvas.panel(box, CARD.fill)
    inside = draw_dial(canvas, box.inset(24, 24), countdown.left_s / countdown.total_s)
    canvas.text(inside, f"*{figures(countdown.left_s)}*", 124, CARD)


def _score(canvas: Canvas, box: Box, score: Score) -> None:
    canvas.panel(box, CARD.fill)
    dial_px = min(box.width - 24, box.height - 180)
    name, dial, sets = box.inset(12).rows(84, dial_px, 44, gap=8)
    exercise = canvas.words.text(canvas.words.about(score.exercise, "name")).rstrip(".")
    canvas.text(name, f"*{exercise}*", SMALL_PX + 6, CARD)
    count, total = draw_dial(canvas, dial, score.count / score.repetitions).rows(None, 36, gap=0)
    canvas.text(count, f"*{figures(score.count)}*", 150, CARD)
    canvas.text(total, canvas.words.text("count_of").format(total=figures(score.repetitions)), SMALL_PX, CARD)
    canvas.text(
        sets,
        canvas.words.text("set_of").format(number=figures(score.set_number), total=figures(score.sets)),
        SMALL_PX + 2,
        CARD,
    )
