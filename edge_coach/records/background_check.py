"""Checks a large database for damage while the coach uses it."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

from edge_coach.records.database import Database, is_damage, open_read_only


class BackgroundCheck:
    """Reads every page once, on a thread of its own. If one is damaged, it makes the file `marker`."""

    def __init__(self, path: Path, marker: Path) -> None:
        self._thread = Thread(target=_check, args=(path, marker), name="records check", daemon=True)

    def start(self) -> None:
        """Begins the check, unless it has been begun before."""
        if self._thread.ident is None:
            self._thread.start()

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()


def _check(path: Path, marker: Path) -> None:
    try:
        with closing(Database(open_read_only(path))) as database:
            database.check()
    except (sqlite3.Error, UnicodeDecodeError) as error:
        if is_damage(error):
            with suppress(OSError):  # the writer tells of a disk that takes no writes
                marker.touch()
