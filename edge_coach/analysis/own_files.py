"""Tells the files that a command wrote, which it may replace, from a user's own."""

from pathlib import Path

from edge_coach.errors import CoachError


def starts_with(path: Path, text: str) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(start := text.encode())) == start
    except OSError:
        return False


def refuse_unless_own(path: Path, own_start: str) -> None:
    """Raises if the file exists, and does not start as the command's own do."""
    if path.is_file() and not starts_with(path, own_start):
        raise CoachError(
            path, "it holds something else, and would be replaced", "Move it, or write elsewhere"
        )
