"""Loads the pose tracker behind the first screen, on the CPU if the Coral keeps crashing.

The Coral's driver aborts or hangs the whole process, so its crashes are counted in a file.
"""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field, ValidationError

from edge_coach.devices.profile import Profile
from edge_coach.devices.worker import Worker
from edge_coach.errors import CoachError
from edge_coach.records.recorder import MeasuredBy
from edge_coach.terms import CORAL_BACKEND, PoseModel

if TYPE_CHECKING:
    from edge_coach.pose.tracker import Tracker

log = logging.getLogger(__name__)

MAX_LOAD_S = 90.0


class TrackerLoader:
    """Loads the tracker on a thread of its own."""

    def __init__(self, load: Callable[[], "Tracker"], *, tolerate_missing: bool = False) -> None:
        """With `tolerate_missing`, a missing model is kept as the `refusal`, for the patient to be told."""
        self._load = load
        self._tolerate_missing = tolerate_missing
        self.refusal: CoachError | None = None
        self._loaded: Future[Tracker | None] = Future()
        self._began_s: float | None = None
        self._worker = Worker("models", self._work)

    @property
    def tracker(self) -> "Tracker | None":
        """The tracker, or None while it loads. Raises whatever else kept it from loading."""
        return self._loaded.result() if self._loaded.done() else None

    @property
    def measured_by(self) -> MeasuredBy:
        return MeasuredBy(tracker.model, tracker.backend) if (tracker := self.tracker) else MeasuredBy()

    @property
    def on_cpu(self) -> bool:
        return self.measured_by.backend not in (None, CORAL_BACKEND)

    @property
    def stuck(self) -> bool:
        began_s = self._began_s
        return not self._loaded.done() and began_s is not None and time.monotonic() - began_s > MAX_LOAD_S

    def open(self) -> None:
        if self._began_s is None:
            self._began_s = time.monotonic()
            self._worker.start()

    def close(self) -> None:
        """Lets a load end. One that is still in the runtime's C++ as Python exits would abort the process."""
        self._worker.close()

    def wait(self) -> None:
        self.open()
        self._loaded.result()

    def _work(self) -> None:
        try:
            self._loaded.set_result(self._load())
        except Exception as error:
            if self._tolerate_missing and isinstance(error, CoachError):
                log.warning("%s", error)
                self.refusal = error
                self._loaded.set_result(None)
            else:
                self._loaded.set_exception(error)


def load_tracker(profile: Profile, *, coral: bool) -> "Tracker":
    from edge_coach.pose.tracker import open_tracker

    # Left to choose, the tracker takes MoveNet on a Coral and BlazePose without one.
    model = PoseModel.MOVENET if profile.pose.cpu_model is PoseModel.MOVENET else None
    return open_tracker(model, coral=coral, fetch=not profile.appliance, threads=profile.pose.threads)


MAX_CRASHES = 2
CRASH_EXPIRY_S = 1_800


class _CrashState(BaseModel, defer_build=True):
    boot_id: str
    in_use: bool = False
    crashes_s: list[float] = Field(default=[], alias="strikes_s")  # uptimes


class CoralCrashLog:
    """Counts this boot's recent crashes. A reboot clears them, since cutting its power resets a Coral."""

    def __init__(self, path: Path, boot_id: str) -> None:
        self._path = path
        self._state = _CrashState(boot_id=boot_id)
        with suppress(OSError, ValidationError):
            stored = _CrashState.model_validate_json(path.read_bytes())
            self._state = stored if stored.boot_id == boot_id else self._state

    def begin(self) -> bool:
        """Returns whether to use the Coral in this run.

        Unless `end` is reached, the run counts as a crash.
        """
        now_s = time.monotonic()
        crashes_s = [*self._state.crashes_s, now_s] if self._state.in_use else self._state.crashes_s
        self._state.crashes_s = [each for each in crashes_s if now_s - each < CRASH_EXPIRY_S]
        self._save(in_use=len(self._state.crashes_s) < MAX_CRASHES)
        return self._state.in_use

    def end(self) -> None:
        if self._state.in_use:
            self._save(in_use=False)

    def _save(self, *, in_use: bool) -> None:
        self._state.in_use = in_use
        with suppress(OSError):
            self._path.write_text(self._state.model_dump_json(by_alias=True))
