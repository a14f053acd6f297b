"""The thread behind a device that can keep its caller waiting."""

import threading
from collections.abc import Callable

JOIN_S = 1.0


class Worker:
    """Runs `work` until it is closed. A driver that hangs cannot keep the process alive."""

    def __init__(self, name: str, work: Callable[[], None]) -> None:
        self._closing = threading.Event()
        self._thread = threading.Thread(target=work, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def running(self) -> bool:
        return not self._closing.is_set()

    def sleep(self, seconds: float) -> None:
        self._closing.wait(seconds)

    def stop(self) -> None:
        """Asks the thread to end, without waiting for it."""
        self._closing.set()

    def close(self) -> None:
        self.stop()
        if self._thread.is_alive():
            self._thread.join(JOIN_S)
