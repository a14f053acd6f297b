"""Draws the patient's progress on the first and last screens: their tree, totals, goal and week."""

from edge_coach.coaching.scenes import Achievement, Progress, Week
from edge_coach.screens import theme
from edge_coach.screens.canvas import Box, Canvas
from edge_coach.screens.lettering import figures, fitting
from edge_coach.screens.theme import CARD, DETAIL_PX, PAGE, SMALL_PX, SUNNY
from edge_coach.screens.tree import draw_tree

WEEK_PX = 96
DAY_PX = 76
TREE_SHARE = 0.4  # of the width
CARD_MARGINS_PX = (20, 6)
LABEL_PX = 32
LINE_PX = 40
MIN_LINE_PX = 30


def draw_greeting(canvas: Canvas, area: Box, progress: Progress, week: Week | None) -> None:
    """Draws the tree, and beside it the goal and the therapist's message, or else the totals."""
    notes = {"my_goal": progress.goal, "from_therapist": progress.message}
    written = {label: text for label, text in notes.items() if text}
    above = _above_week(canvas, area, week)
    if written:
        _notes(canvas, area, above, progress, written)
    elif totals := _totals(canvas, progress):
        _lines(canvas, _beside_tree(canvas, above, progress), totals, DETAIL_PX)
    else:
        _tree(canvas, above.columns(round(above.width * 0.6))[0], progress)


def _notes(canvas: Canvas, area: Box, above_week: Box, progress: Progress, written: dict[str, str]) -> None:
    """Draws texts under their labels. They are not spoken, so tree and week give way before any is cut."""

    def fitted(panel: Box) -> dict[Box, str]:
        shares = [len(text) + 60 for text in written.values()]
        rooms = panel.rows(*(panel.height * share // sum(shares) for share in shares), gap=0)
        pairs = zip(rooms, written.values(), strict=True)
        return {room: fitting(text, (room.width, room.height - LABEL_PX)) for room, text in pairs}

    notes = fitted(_beside_tree(canvas, above_week, progress))
    for larger in (above_week, area):
        roomier = fitted(larger.inset(*CARD_MARGINS_PX))
        if list(roomier.values()) != list(notes.values()):
            canvas.fill(larger, PAGE.fill)
            canvas.panel(larger, CARD.fill)
            notes = roomier
    for label, (room, text) in zip(written, notes.items(), strict=True):
        text_px = canvas.text_height(room._replace(height=room.height - LABEL_PX), text, DETAIL_PX)
        heading, body = room.rows(LABEL_PX, text_px, gap=0)
        canvas.text(heading, f"*{canvas.words.text(label)}*", SMALL_PX - 4, CARD)
        canvas.text(body, text, DETAIL_PX, CARD)


def draw_achievement(canvas: Canvas, area: Box, achievement: Achievement) -> None:
    area, progress = _above_week(canvas, area, achievement.week), achievement.progress
    if progress:
        panel = _beside_tree(canvas, area, progress)
    else:
        canvas.panel(panel := area.middle(560, 220), CARD.fill)
    totals = _totals(canvas, progress) if progress else []
    line_px = min(max(panel.height // 7, MIN_LINE_PX), LINE_PX)
    totals = totals[: panel.height // line_px - 4]  # under a banner there is room for fewer
    number_px = min(124, panel.height - line_px * (1 + len(totals)) - 12)
    number, unit, rest = panel.rows(number_px, line_px, line_px * len(totals), gap=6)
    amount, noun = achievement.repetitions, "movement"
    if amount == 0 and achievement.minutes:
        amount, noun = achievement.minutes, "minute"
    canvas.text(number, f"*{figures(amount)}*", 116, CARD)
    canvas.text(unit, canvas.words.text(noun if amount == 1 else f"{noun}s"), DETAIL_PX, CARD)
    _lines(canvas, rest, totals, SMALL_PX)


def _totals(canvas: Canvas, progress: Progress) -> list[str]:
    words, lines = canvas.words.text, []
    if progress.days > 1:
        lines.append(words("in_all").format(movements=figures(progress.movements)))
        lines.append(words("most_in_a_day").format(movements=figures(progress.best_day)))
    if progress.best_reach is not None:
        lines.append(words("furthest_reach").format(percent=figures(round(100 * progress.best_reach))))
    return lines


def _lines(canvas: Canvas, area: Box, lines: list[str], size_px: int) -> None:
    heights = [min(area.height // len(lines), 3 * size_px // 2) for _ in lines]
    for line, room in zip(lines, area.rows(*heights, gap=0), strict=True):
        canvas.text(room, line, size_px, CARD)


def _beside_tree(canvas: Canvas, area: Box, progress: Progress) -> Box:
    """Draws the tree and an empty card, and returns the room on the card."""
    picture, card = area.columns(min(round(area.width * TREE_SHARE), area.height * 5 // 4), None)
    _tree(canvas, picture, progress)
    canvas.panel(card, CARD.fill)
    return card.inset(*CARD_MARGINS_PX)


def _tree(canvas: Canvas, area: Box, progress: Progress) -> None:
    canvas.region(area)[:] = draw_tree(area.width, area.height, progress.days, progress.movements)
    canvas.round_off(area, PAGE.fill)


def _above_week(canvas: Canvas, area: Box, week: Week | None) -> Box:
    """Draws the week, if the date is known, and returns the room above it."""
    if week is None:
        return area
    above, row = area.rows(None, WEEK_PX, gap=12)
    names = canvas.words.text("weekdays").split()
    for day, cell in enumerate(row.columns(*[DAY_PX] * len(names), gap=12)):
        mark, name = cell.rows(None, 34, gap=2)
        if day in week.active:
            canvas.icons(canvas.disc(mark, SUNNY.fill).inset(8, 8), [theme.STAR], SUNNY.emphasis)
        else:
            canvas.disc(mark, CARD.fill)
        if day == week.today:
            canvas.ring(mark, theme.TEAL, 5)
        canvas.text(name, f"*{names[day]}*" if day == week.today else names[day], SMALL_PX - 2, PAGE)
    return above
