"""Remembers runs that died with the Coral in use. Its driver aborts or hangs the whole process."""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

MAX_STRIKES = 2
FORGIVEN_AFTER_S = 1_800


class _State(BaseModel, defer_build=True):
    boot_id: str
    in_use: bool = False
    strikes_s: list[float] = []  # uptimes


class CoralCrashLog:
    """A reboot wipes the slate, since cutting its power is what mends a Coral."""

    def __init__(self, path: Path, boot_id: str) -> None:
        self._path = path
        self._state = _State(boot_id=boot_id)
        with suppress(OSError, ValidationError):
            stored = _State.model_validate_json(path.read_bytes())
            self._state = stored if stored.boot_id == boot_id else self._state

    def begin(self) -> bool:
        """Whether to use the Coral in this run. Unless `end` is reached, the run counts against it."""
        now_s = time.monotonic()
        strikes_s = [*self._state.strikes_s, now_s] if self._state.in_use else self._state.strikes_s
        self._state.strikes_s = [each for each in strikes_s if now_s - each < FORGIVEN_AFTER_S]
        self._save(in_use=len(self._state.strikes_s) < MAX_STRIKES)
        return self._state.in_use

    def end(self) -> None:
        if self._state.in_use:
            self._save(in_use=False)

    def _save(self, *, in_use: bool) -> None:
        self._state.in_use = in_use
        with suppress(OSError):
            self._path.write_text(self._state.model_dump_json())
