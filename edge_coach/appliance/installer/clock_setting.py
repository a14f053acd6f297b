"""The date and time, dialled with two buttons."""

from calendar import month_abbr, monthrange
from datetime import datetime

from edge_coach.appliance.date import YEARS, request_date
from edge_coach.appliance.installer.console import Console, Installation, open_console
from edge_coach.appliance.installer.pages import Dials, Page, Words
from edge_coach.devices.board import Board
from edge_coach.devices.clock import Clock
from edge_coach.errors import CoachError
from edge_coach.screens.theme import TICK

ICON = "clock_loader_40"
ANSWER_DUE_S = 30.0
# Each dial's name and its place in the row. The minute has two, to save fifty presses.
DIALS = (("year", 0), ("month", 1), ("day", 2), ("hour", 4), ("minute", 6), ("minute", 7))


def set_date(device: Installation) -> None:
    board = Board()
    with open_console(device) as console:
        if not device.profile.appliance or board.has_network_time:
            source = "The network" if device.profile.appliance else "This computer"
            console.ask(
                Page("The date", Words(ICON, (_in_words(Clock(None).now()), f"{source} keeps it right.")))
            )
        elif moment := _agreed_moment(console, Clock(board)):
            _request_and_wait(console, board, moment)
            console.ask(Page("The date is set", Words(TICK, (_in_words(moment), _battery_advice(board)))))


def _agreed_moment(console: Console, clock: Clock) -> datetime | None:
    moment = clock.now().replace(tzinfo=None)
    page = Page("Is this right?", Words(ICON, (_in_words(moment),)), go="Yes", stop="No")
    if moment.year in YEARS and console.ask(page):
        return clock.now()
    while True:
        moment = _dial(console, moment)
        if console.ask(
            Page("Set the clock to this?", Words(ICON, (_in_words(moment),)), go="Yes", stop="No")
        ):
            return moment
        if not console.ask(Page("Try again?", Words(ICON, ("The clock is unchanged.",)), "Yes", "No")):
            return None


def _dial(console: Console, start: datetime) -> datetime:
    year = start.year if start.year in YEARS else YEARS[0]
    values = [year, start.month, start.day, start.hour, *divmod(start.minute, 10)]
    for index, (name, place) in enumerate(DIALS):
        days = range(1, monthrange(*values[:2])[1] + 1)
        choices = (YEARS, range(1, 13), days, range(24), range(6), range(10))[index]
        values[index] = min(values[index], choices[-1])
        while not console.ask(Page(f"Set the {name}", Dials(_row(*values), place), "Next", "Add one")):
            values[index] = values[index] + 1 if values[index] < choices[-1] else choices[0]
    year, month, day, hour, tens, units = values
    return datetime(year, month, day, hour, 10 * tens + units)


def _row(year: int, month: int, day: int, hour: int, tens: int, units: int) -> tuple[str, ...]:
    return str(year), month_abbr[month], f"{day:02}", " ", f"{hour:02}", ":", str(tens), str(units)


def _request_and_wait(console: Console, board: Board, moment: datetime) -> None:
    board.date_set_by_hand.unlink(missing_ok=True)
    request_date(board, moment)
    due_s = console.time_s + ANSWER_DUE_S
    while board.date_request.exists() and console.time_s < due_s:
        console.step(Page("Setting the clock", Words(ICON, (_in_words(moment),)), go=None))
    board.date_request.unlink(missing_ok=True)
    if not board.date_set_by_hand.exists():
        raise CoachError("The clock", "it did not take the date", "Switch off and on, and try again")


def _in_words(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M %Z}"


def _battery_advice(board: Board) -> str:
    if not Clock(board).battery_agrees:
        return "No battery clock took it, so the date is lost when the power goes. Fit one, or use a network."
    return "The battery clock keeps it while the power is off."
