"""Ends a script on bad input as the commands do."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from edge_coach.errors import CoachError


@contextmanager
def exit_on_bad_input() -> Iterator[None]:
    """Prints a `CoachError` without a traceback, and exits with 2."""
    try:
        yield
    except CoachError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
