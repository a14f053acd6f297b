"""The still screens: one idea each, with its picture."""

import textwrap

from edge_coach.coaching.messages import BAD_NEWS
from edge_coach.coaching.scenes import (
    Achievement,
    Agenda,
    Backdrop,
    BodyMap,
    Countdown,
    Greeting,
    Note,
    Options,
    Scene,
    Task,
    Telephone,
    Urgency,
)
from edge_coach.coaching.signals import Notice
from edge_coach.screens import theme
from edge_coach.screens.body_map import draw_body_map
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.screens.lettering import MAX_WORD_CHARS, figures
from edge_coach.screens.progress import draw_achievement, draw_greeting
from edge_coach.screens.theme import (
    CALM,
    CARD,
    CHOSEN,
    DETAIL_PX,
    PAGE,
    SMALL_PX,
    SUNNY,
    TITLE_PX,
    URGENT,
    Tone,
)
from edge_coach.speech.phrases import EMPHASIS

EMBLEM_PX = 250
MIN_EMBLEM_PX = 40
TITLE_ROOM_PX = 164
DETAIL_ROOM_PX = 56
BUTTON_WIDTH_PX = 420
BUTTON_GAP_PX = 32
MAX_NOTE_CHARS = 220
ABOUT_RED = {"press_red", "red_means", "balance_pair"}  # someone who cannot read goes by the colour


def draw_card(canvas: Canvas, area: Box, scene: Scene) -> None:
    match scene.body:
        case Greeting(progress=progress) as greeting if progress:
            draw_greeting(canvas, _under_words(canvas, area, scene), progress, greeting.week)
        case Backdrop.ANSWERS:
            _answers(canvas, area, scene)
        case BodyMap() as body:
            draw_body_map(canvas, _under_words(canvas, area, scene), body)
        case Agenda() as agenda:
            _agenda(canvas, area, scene, agenda)
        case Options(phrases):
            _options(canvas, area, scene, phrases)
        case Telephone(number):
            _telephone(canvas, _heading(canvas, area, scene, 140), number)
        case Note(text):
            _note(canvas, area, scene, text)
        case Countdown() as countdown:
            _countdown(canvas, area, scene, countdown)
        case Achievement() as achievement:
            draw_achievement(canvas, _under_words(canvas, area, scene), achievement)
        case _:
            _heading(canvas, area, scene)


def draw_night(canvas: Canvas, area: Box, scene: Scene) -> None:
    picture, words = area.rows(72, DETAIL_ROOM_PX)
    canvas.icons(picture, canvas.words.pictures[scene.title], theme.NIGHT.ink)
    canvas.text(words, canvas.words.text(scene.title), SMALL_PX, theme.NIGHT)


def draw_dial(canvas: Canvas, box: Box, share: float) -> Box:
    """Draws a ring filled to `share`, and returns the room inside it."""
    size_px = min(box.width, box.height)
    canvas.ring(box, theme.TRACK, size_px // 12)
    if share:
        canvas.ring(box, theme.TEAL, size_px // 12, share)
    return box.middle(size_px * 2 // 3, size_px * 7 // 10)


def button_columns(area: Box, count: int) -> list[Box]:
    width_px = min(BUTTON_WIDTH_PX, (area.width - BUTTON_GAP_PX) // 2)
    return area.columns(*[width_px] * count, gap=BUTTON_GAP_PX)


def _tone_of(scene: Scene) -> Tone:
    if scene.urgency is not Urgency.NONE or scene.title in ABOUT_RED:
        return URGENT
    return SUNNY if isinstance(scene.body, Greeting) or scene.title in {*Notice, *BAD_NEWS} else CALM


def _heading(canvas: Canvas, area: Box, scene: Scene, below_px: int = 0) -> Box:
    """Draws the picture over the words, as large as it can be, and returns the room asked for below."""
    words_px = _words_height(canvas, area, scene)
    picture_px = min(EMBLEM_PX, area.height - words_px - below_px - 4 * theme.GAP_PX)
    picture, words, below = area.rows(picture_px, words_px, below_px, gap=theme.GAP_PX if below_px else 28)
    if picture_px >= MIN_EMBLEM_PX:
        canvas.emblem(picture, scene.title, _tone_of(scene))
    _words(canvas, words, scene)
    return below


def _words_height(canvas: Canvas, area: Box, scene: Scene) -> int:
    title_px = canvas.text_height(
        area._replace(height=TITLE_ROOM_PX), canvas.words.text(scene.title), TITLE_PX
    )
    return title_px + (DETAIL_ROOM_PX if scene.detail else 0)


def _words(canvas: Canvas, area: Box, scene: Scene) -> None:
    title, detail = area.rows(None, DETAIL_ROOM_PX if scene.detail else 0, gap=0)
    red = PAGE._replace(emphasis=theme.CRIMSON)
    canvas.text(title, canvas.words.text(scene.title), TITLE_PX, red if _tone_of(scene) is URGENT else PAGE)
    if scene.detail:
        canvas.text(
            detail, canvas.words.text(scene.detail), DETAIL_PX, red if scene.detail in ABOUT_RED else PAGE
        )


def _under_words(canvas: Canvas, area: Box, scene: Scene) -> Box:
    """Draws the words at the top, on one line each, and returns the room below."""
    words, below = area.rows(88 + (DETAIL_ROOM_PX if scene.detail else 0), None, gap=8)
    _words(canvas, words, scene)
    return below


def _answers(canvas: Canvas, area: Box, scene: Scene) -> None:
    """Draws the question, and above each button a picture of its answer. A warning sign has its own too."""
    sign_px = 110 if scene.urgency is Urgency.SERIOUS else 0
    words_px = _words_height(canvas, area, scene)
    gap_px = 12 if sign_px else 32
    answers_px = min(200, area.height - sign_px - words_px - 3 * gap_px)
    sign, words, answers = area.rows(sign_px, words_px, answers_px, gap=gap_px)
    if sign_px:
        canvas.emblem(sign, scene.title, URGENT)
    _words(canvas, words, scene)
    for label, tone, place in zip(
        (scene.stop, scene.go), (URGENT, CALM), button_columns(answers, 2), strict=True
    ):
        canvas.emblem(place, label or scene.title, tone)


def _agenda(canvas: Canvas, area: Box, scene: Scene, agenda: Agenda) -> None:
    """Draws the day's exercises: up to three side by side, and more in rows of two."""
    count = len(agenda.tasks)
    across, widest_px = (count, 320) if count <= 3 else (2, 520)
    grid = [range(count)[start : start + across] for start in range(0, count, across)]
    words, rows = area.rows(100, min(area.height - 136, 370), gap=12)
    _words(canvas, words, scene)
    width_px = min(widest_px, (area.width - (across - 1) * theme.GAP_PX) // across)
    for indices, row in zip(grid, rows.rows(*[None] * len(grid), gap=10), strict=True):
        for index, tile in zip(indices, row.columns(*[width_px] * len(indices)), strict=True):
            _task(canvas, tile, agenda.tasks[index])


def _task(canvas: Canvas, tile: Box, task: Task) -> None:
    name = canvas.words.about(task.exercise, "name")
    canvas.panel(tile, CARD.fill)
    if tile.height > tile.width * 2 // 3:
        picture, words, dose = tile.inset(16, 28).rows(None, 84, 40, gap=6)
    else:
        picture, beside = tile.inset(14, 8).columns(min(tile.height - 16, 96), None, gap=8)
        picture, (words, dose) = picture.middle(picture.width, picture.width), beside.rows(46, 36, gap=0)
    canvas.emblem(picture, name, CALM)
    canvas.text(words, f"*{canvas.words.text(name).rstrip('.')}*", DETAIL_PX - 4, CARD)
    label = canvas.words.text("sets_of" if task.sets > 1 else "times")
    canvas.text(dose, figures(label.format(sets=task.sets, repetitions=task.repetitions)), SMALL_PX, CARD)
    if task.done:
        badge = canvas.disc(Box(picture.centre[0] + picture.height // 5, picture.y, 44, 44), SUNNY.fill)
        canvas.icons(badge.inset(6, 6), [theme.TICK], SUNNY.emphasis)


def _options(canvas: Canvas, area: Box, scene: Scene, phrases: tuple[str, ...]) -> None:
    row, words = area.rows(200, TITLE_ROOM_PX, gap=32)
    gap_px = 24
    small_px = min(104, (row.width - row.height) // max(len(phrases) - 1, 1) - gap_px)
    widths = [row.height if phrase == scene.title else small_px for phrase in phrases]
    for phrase, cell in zip(phrases, row.columns(*widths, gap=gap_px), strict=True):
        canvas.emblem(cell.middle(cell.width, cell.width), phrase, CHOSEN if phrase == scene.title else CALM)
    _words(canvas, words, scene)


def _telephone(canvas: Canvas, area: Box, number: str) -> None:
    plate = area.columns(min(area.width, 200 + 64 * len(number)))[0]
    canvas.panel(plate, URGENT.fill)
    canvas.text(plate.inset(24), f"*{figures(number)}*", 116, URGENT)


def _note(canvas: Canvas, area: Box, scene: Scene, text: str) -> None:
    """Draws a code or a number large on a small plate, or a sentence across the whole width."""
    words = (word[:MAX_WORD_CHARS] for word in text.replace(EMPHASIS, "").split())
    text = textwrap.shorten(" ".join(words), MAX_NOTE_CHARS, placeholder=" ...", break_on_hyphens=False)
    short = len(text) <= MAX_WORD_CHARS
    below = _heading(canvas, area, scene, 100 if short else 150)
    plate = below.columns(min(below.width, 160 + 36 * len(text)))[0]
    canvas.panel(plate, CARD.fill)
    canvas.text(plate.inset(24, 8), f"*{text}*" if short else text, TITLE_PX if short else DETAIL_PX, CARD)


def _countdown(canvas: Canvas, area: Box, scene: Scene, countdown: Countdown) -> None:
    dial, words = area.rows(320, 110, gap=24)
    picture, seconds = draw_dial(canvas, dial, countdown.left_s / countdown.total_s).rows(68, None, gap=0)
    canvas.icons(picture, canvas.words.pictures[scene.title], theme.TEAL)
    canvas.text(seconds, f"*{figures(countdown.left_s)}*", 124, PAGE)
    _words(canvas, words, scene)
