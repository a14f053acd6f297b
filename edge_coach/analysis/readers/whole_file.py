"""Reads a file that is parsed in one piece, and so needs a limit."""

from pathlib import Path

from edge_coach.errors import CoachError, unreadable


def read_at_most(path: Path, max_bytes: int, remedy: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise unreadable(path, error) from error
    if len(content) > max_bytes:
        raise CoachError(path, f"it is over {max_bytes / 10**6:g} MB", remedy)
    return content
