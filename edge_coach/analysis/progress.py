"""How long work tells a progress bar where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what is being done, the steps done, and their total


def no_progress(name: str, done: int, total: int) -> None:
    """Stands in where nobody watches."""
