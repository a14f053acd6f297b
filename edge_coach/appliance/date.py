"""Setting the date. The installer's screen only asks; a step with no other job or privilege does it."""

import subprocess
import time
from datetime import datetime

from edge_coach.atomic import atomic_file
from edge_coach.devices.board import Board
from edge_coach.devices.clock import EARLIEST
from edge_coach.errors import CoachError

YEARS = range(EARLIEST.year, EARLIEST.year + 20)
# The root is read-only, so there is no /etc/adjtime.
TO_BATTERY_CLOCK = ["hwclock", "--systohc", "--noadjfile", "--utc"]


def request_date(board: Board, moment: datetime) -> None:
    with atomic_file(board.date_request) as draft:
        draft.write_text(moment.astimezone().isoformat())


def set_requested_date(board: Board) -> datetime:
    """Sets the system's and the battery's clocks to the requested date.

    The request is removed come what may, or systemd would start this again and again.
    """
    try:
        moment = _requested(board)
        time.clock_settime(time.CLOCK_REALTIME, moment.timestamp())
        board.date_set_by_hand.touch()
        for device in sorted(board.root.glob("dev/rtc[0-9]")):
            subprocess.run([*TO_BATTERY_CLOCK, f"--rtc={device}"], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        remedy = "Run this with CAP_SYS_TIME, and check the battery clock"
        raise CoachError("The clock", f"it cannot be set ({error})", remedy) from error
    finally:
        board.date_request.unlink(missing_ok=True)
    return moment


def _requested(board: Board) -> datetime:
    try:
        with board.date_request.open() as file:
            moment = datetime.fromisoformat(file.read(40).strip())
        if moment.year not in YEARS:
            raise ValueError(moment)
    except (OSError, ValueError) as error:
        cause = f"it holds no date from {YEARS[0]} to {YEARS[-1]}"
        raise CoachError(board.date_request, cause, "Set the date on the installer's screen") from error
    return moment
