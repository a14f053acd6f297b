"""The pose tracker, loaded behind the first screen."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING

from edge_coach.devices.profile import Profile
from edge_coach.errors import CoachError
from edge_coach.records.recorder import MeasuredBy
from edge_coach.terms import CORAL_BACKEND, PoseModel

if TYPE_CHECKING:
    from edge_coach.pose.tracker import Tracker

log = logging.getLogger(__name__)

MAX_LOAD_S = 90.0


class TrackerLoader:
    def __init__(self, load: Callable[[], "Tracker"], *, tolerate_missing: bool = False) -> None:
        """With `tolerate_missing`, a missing model is kept as the `refusal`, for the patient to be told."""
        self._load, self._tolerate_missing = load, tolerate_missing
        self.refusal: CoachError | None = None
        self._loaded: Future[Tracker | None] = Future()
        self._began_s: float | None = None

    @property
    def tracker(self) -> "Tracker | None":
        """None while it loads. Raises whatever else kept it from loading."""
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
            threading.Thread(target=self._work, name="models", daemon=True).start()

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
