"""Sets the system's clock and the battery clocks, in steps that have no other job or privilege."""

import subprocess
import time
from datetime import datetime
from pathlib import Path

from edge_coach.atomic import atomic_file
from edge_coach.devices.board import Board
from edge_coach.devices.clock import EARLIEST
from edge_coach.errors import CoachError

YEARS = range(EARLIEST.year, EARLIEST.year + 20)
MAX_DRIFT_S = 2.0  # a battery clock is read in whole seconds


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
        _write_battery_clocks(board.battery_clocks)
    except OSError as error:
        raise _cannot_set(error) from error
    finally:
        board.date_request.unlink(missing_ok=True)
    return moment


def match_clocks(board: Board) -> None:
    """Copies a trusted date to the battery clocks, or else takes the date from the best of them.

    The kernel does both with rtc0 alone. On a Pi 5 that is the board's own clock, and never a clock module.
    """
    readings_s = board.battery_clocks_s
    if board.has_network_time or board.date_set_by_hand.exists():
        right = {device for device, read_s in readings_s.items() if abs(read_s - time.time()) < MAX_DRIFT_S}
        _write_battery_clocks([device for device in board.battery_clocks if device not in right])
        return
    # One that has lost its power counts from 1970 or 2000, and one that is not there may read as anything.
    likely = [device for device, read_s in readings_s.items() if time.gmtime(read_s).tm_year in YEARS]
    if likely:
        _hwclock("--hctosys", max(likely, key=readings_s.__getitem__))


def _write_battery_clocks(devices: list[Path]) -> None:
    """Sets each to the system's date, even if one before it fails."""
    errors = []
    for device in devices:
        try:
            _hwclock("--systohc", device)
        except CoachError as error:
            errors.append(error)
    if errors:
        raise errors[0]


def _hwclock(direction: str, device: Path) -> None:
    try:  # the root is read-only, so there is no /etc/adjtime
        subprocess.run(["hwclock", direction, "--noadjfile", "--utc", f"--rtc={device}"], check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise _cannot_set(error) from error


def _cannot_set(error: Exception) -> CoachError:
    remedy = "Run this with CAP_SYS_TIME, and check the battery clock"
    return CoachError("The clock", f"it cannot be set ({error})", remedy)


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
