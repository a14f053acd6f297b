"""How the installer's screen asks a systemd unit for what its own sandbox forbids.

A path unit waits for `NAME-request` in the coach's runtime folder. Its service leaves any `NAME-answer`, and
then removes the request.
"""

import time
from pathlib import Path

from edge_coach.atomic import atomic_file
from edge_coach.devices.board import Board

POLL_S = 0.1
ANSWER_DUE_S = 90.0


def answer_file(board: Board, name: str) -> Path:
    return board.runtime_folder / f"{name}-answer"


def ask_unit(board: Board, name: str, content: str = "") -> str | None:
    """Leaves a request and waits. Returns the answer, or None if the unit failed or took too long."""
    request, answer = board.runtime_folder / f"{name}-request", answer_file(board, name)
    answer.unlink(missing_ok=True)
    with atomic_file(request) as draft:
        draft.write_text(content, "utf-8")
    due_s = time.monotonic() + ANSWER_DUE_S
    while request.exists() and time.monotonic() < due_s:
        time.sleep(POLL_S)
    request.unlink(missing_ok=True)
    return answer.read_text("utf-8") if answer.exists() else None
