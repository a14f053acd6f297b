"""What surrounds every screen: the banner above, and the two buttons below."""

from edge_coach.coaching.scenes import Scene
from edge_coach.coaching.signals import Button
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.screens.theme import (
    CALM,
    CROSS,
    DETAIL_PX,
    GO,
    MIN_PX,
    SMALL_PX,
    STOP,
    SUNNY,
    TICK,
    Tone,
)

BANNER_PX = 72
BUTTON_WIDTH_PX = 420
KEY_WIDTH_PX = 72
LOOKS = {Button.STOP: (CROSS, STOP), Button.GO: (TICK, GO)}


def draw_banner(canvas: Canvas, area: Box, scene: Scene) -> Box:
    """Gives the room that is left."""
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
    """Stop is always on the left with a cross, and go on the right with a tick. Gives their places."""
    width_px = min(BUTTON_WIDTH_PX, (area.width - 32) // 2)
    labels = {button: label for button, label in ((Button.STOP, scene.stop), (Button.GO, scene.go)) if label}
    places = dict(zip(labels, area.columns(*[width_px] * len(labels), gap=32), strict=True))
    for button, box in places.items():
        _button(canvas, box, labels[button], *LOOKS[button], f"{button}_key" if keys else None)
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
