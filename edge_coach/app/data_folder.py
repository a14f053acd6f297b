"""The folder that holds the plan and the results."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from edge_coach.errors import CoachError

LOCK_FILE = "coach.lock"


@contextmanager
def claim(folder: Path, *, must_write: bool) -> Iterator[None]:
    """Makes the folder and keeps a second coach out of it. The lock's file stays, and marks real results."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / LOCK_FILE, timeout=0, preserve_lock_file=True))
        except Timeout as error:
            remedy = "Close that one, or name another folder with --data"
            raise CoachError(folder, "another coach is using it", remedy) from error
        except OSError as error:
            if must_write:
                cause = f"cannot be written ({error.strerror})"
                raise CoachError(folder, cause, "Name a folder that you may write to, with --data") from error
        yield
