"""The installer's pages, and their drawing in the coach's own style. They are in English, and not spoken."""

import textwrap
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge_coach.appliance.findings import CheckStatus, Finding
from edge_coach.body import Frame, Image, Pose
from edge_coach.coaching.scenes import Scene
from edge_coach.coaching.signals import Button
from edge_coach.screens import theme
from edge_coach.screens.canvas import SCREEN, Box, Canvas, draw_circle
from edge_coach.screens.painter import NO_PICTURE_YET, SAFE
from edge_coach.screens.surround import draw_buttons
from edge_coach.screens.theme import CALM, CARD, CHOSEN, DETAIL_PX, PAGE, SMALL_PX, SUNNY, URGENT
from edge_coach.speech.phrases import EMPHASIS, load_phrasebook


@dataclass(frozen=True)
class Words:
    icon: str
    paragraphs: tuple[str, ...]
    warning: bool = False


@dataclass(frozen=True)
class Tiles:
    tiles: tuple[tuple[str, str], ...]  # an icon and a name
    chosen: int


@dataclass(frozen=True)
class Dials:
    values: tuple[str, ...]
    chosen: int


@dataclass(frozen=True)
class Checklist:
    findings: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class CameraView:
    frame: Frame | None
    pose: Pose | None
    advice: str
    good: bool


@dataclass(frozen=True)
class Page:
    title: str
    body: Words | Tiles | Dials | Checklist | CameraView
    go: str | None = "OK"  # what each button does now
    stop: str | None = None


MARKS = {
    CheckStatus.OK: (theme.TICK, CALM),
    CheckStatus.UNKNOWN: ("visibility", CARD),
    CheckStatus.WARNING: (theme.ALERT, SUNNY),
    CheckStatus.FAILED: (theme.CROSS, URGENT),
}
CHECKS_ACROSS = 4
CHECKS_DOWN = 3
MAX_WORD_CHARS = 48
PARAGRAPH_LINES = 5


class PagePainter:
    def __init__(self, *, keys: bool) -> None:
        self._phrasebook = load_phrasebook()
        self._keys = keys
        self._canvas = Canvas(self._phrasebook)
        self._buttons: dict[Button, Box] = {}
        self._shown = self._canvas.image
        self._drawn: Page | None = None

    def draw(self, page: Page) -> Image:
        if page != self._drawn:
            self._drawn = page
            _body(self._canvas, self._surround(page), page)
            self._shown = self._canvas.image[:]
        return self._shown

    def button_at(self, x_px: int, y_px: int) -> Button | None:
        return next((button for button, box in self._buttons.items() if box.holds(x_px, y_px)), None)

    def _surround(self, page: Page) -> Box:
        canvas, own_labels = self._canvas, {label: label for label in (page.go, page.stop) if label}
        canvas.words = replace(self._phrasebook, labels={**self._phrasebook.labels, **own_labels})
        canvas.fill(SCREEN, PAGE.fill)
        title, body, buttons = SAFE.inset(32, 8).rows(76, None, 84, gap=20)
        canvas.text(title, f"*{page.title}*", theme.CAPTION_PX, PAGE)
        self._buttons = draw_buttons(canvas, buttons, Scene("", go=page.go, stop=page.stop), keys=self._keys)
        return body


def _body(canvas: Canvas, area: Box, page: Page) -> None:
    match page.body:
        case Words() as words:
            _words(canvas, area, words)
        case Tiles() as tiles:
            _tiles(canvas, area, tiles)
        case Dials() as dials:
            _dials(canvas, area, dials)
        case Checklist(findings):
            _checklist(canvas, area, findings)
        case CameraView() as view:
            _camera_view(canvas, area, view)


def _words(canvas: Canvas, area: Box, words: Words) -> None:
    tone = URGENT if words.warning else CALM
    texts, size_px = [_plain(paragraph) for paragraph in words.paragraphs], DETAIL_PX - 4
    room = area.inset(64)._replace(height=300 // len(texts))
    picture, *places = area.inset(64).rows(130, *(canvas.text_height(room, text, size_px) for text in texts))
    canvas.icons(canvas.disc(picture, tone.fill).inset(22, 22), [words.icon], tone.emphasis)
    for place, text in zip(places, texts, strict=True):
        canvas.text(place, text, size_px, PAGE)


def _plain(text: str) -> str:
    """Removes stars, which would be taken for emphasis, and breaks words too long for the screen."""
    lines = textwrap.wrap(
        text.replace(EMPHASIS, ""), MAX_WORD_CHARS, max_lines=PARAGRAPH_LINES, break_on_hyphens=False
    )
    return " ".join(lines)


def _tiles(canvas: Canvas, area: Box, tiles: Tiles) -> None:
    for index, cell in enumerate(area.middle(area.width, 280).columns(*[None] * len(tiles.tiles))):
        (icon, name), tone = tiles.tiles[index], CHOSEN if index == tiles.chosen else CARD
        canvas.panel(cell, tone.fill)
        picture, words = cell.inset(10, 28).rows(130, None)
        canvas.icons(canvas.disc(picture, CALM.fill).inset(22, 22), [icon], CALM.emphasis)
        canvas.text(words, f"*{name}*", SMALL_PX + 2, tone)


def _dials(canvas: Canvas, area: Box, dials: Dials) -> None:
    widths = [24 if value in " :" else 56 + 44 * len(value) for value in dials.values]
    for index, cell in enumerate(area.middle(area.width, 170).columns(*widths, gap=10)):
        value, tone = dials.values[index], CHOSEN if index == dials.chosen else CARD
        if value.isalnum():
            canvas.panel(cell, tone.fill)
        canvas.text(cell, f"*{value}*", theme.TITLE_PX, tone)


def _checklist(canvas: Canvas, area: Box, findings: tuple[Finding, ...]) -> None:
    rows = area.inset(0, 24).rows(*[None] * max(CHECKS_DOWN, -(-len(findings) // CHECKS_ACROSS)))
    cells = (cell for row in rows for cell in row.columns(*[None] * CHECKS_ACROSS))
    for finding, cell in zip(findings, cells, strict=False):
        icon, tone = MARKS[finding.status]
        canvas.panel(cell, tone.fill)
        mark, name = cell.inset(20).columns(56, None, gap=4)
        canvas.icons(mark, [icon], tone.emphasis)
        canvas.text(name, f"*{part_name(finding)}*", DETAIL_PX - 4, tone)


def part_name(finding: Finding) -> str:
    return {"tv": "TV", "wifi": "Wi-Fi"}.get(finding.part, finding.part.capitalize())


def _camera_view(canvas: Canvas, area: Box, view: CameraView) -> None:
    """Draws the camera's picture as a mirror, like the patient's own, with the advice beside it."""
    picture = view.frame.image if view.frame else NO_PICTURE_YET
    room, beside = area.columns(None, 400)
    scale = min(room.width / picture.shape[1], room.height / picture.shape[0])
    window = room.middle(round(scale * picture.shape[1]), round(scale * picture.shape[0]))
    shown = cv2.resize(picture, (window.width, window.height))
    for point in view.pose.points if view.pose else np.empty((0, 2)):
        draw_circle(shown, scale * point, 5, theme.MARK_GOOD)
    canvas.region(window)[:] = shown[:, ::-1]
    canvas.round_off(window, PAGE.fill)
    tone = CALM if view.good else SUNNY
    canvas.panel(beside, tone.fill)
    mark, words = beside.inset(24, 32).rows(96, None)
    canvas.icons(mark, [theme.TICK if view.good else "frame_person"], tone.emphasis)
    canvas.text(words, view.advice, DETAIL_PX, tone)
