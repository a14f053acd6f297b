"""How a command hands the running coach a message: a small file for each topic, which the coach collects."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from pydantic import TypeAdapter, ValidationError

from edge_coach.atomic import atomic_file
from edge_coach.coaching.messages import Mail, Message
from edge_coach.devices.worker import Worker

log = logging.getLogger(__name__)

POLL_S = 0.25
POSTED = ".message"
HELD = ".held"


def runtime_folder(data: Path) -> Path:
    """Returns the folder for messages: systemd's, or else the data folder.

    systemd's is in memory, so it works on when the disk does not.
    """
    return Path(os.environ.get("RUNTIME_DIRECTORY", data))


def post(data: Path, topic: str, *messages: Message) -> None:
    """Leaves messages for the coach to show.

    They replace the topic's earlier messages, and wait for a coach that has not started yet.
    """
    _write(runtime_folder(data) / f"{topic}{POSTED}", messages)


def hold(data: Path, topic: str, *messages: Message) -> None:
    """Keeps messages for a later command, which knows whether they are still true."""
    _write(runtime_folder(data) / f"{topic}{HELD}", messages)


def take_held(data: Path, topic: str) -> list[Message]:
    return _take(runtime_folder(data) / f"{topic}{HELD}") or []


class Mailbox:
    """Collects posted messages, on a thread of its own."""

    def __init__(self, data: Path) -> None:
        self._folder = runtime_folder(data)
        self._arrived: SimpleQueue[tuple[str, list[Message]]] = SimpleQueue()
        self._worker = Worker("mailbox", self._work)
        self._worker.start()

    def mail(self) -> Mail:
        """Returns what has come since the last call."""
        return dict(self._arrived.get() for _ in range(self._arrived.qsize()))

    def check(self) -> None:
        with suppress(OSError):
            for path in sorted(self._folder.glob(f"*{POSTED}"), key=lambda each: each.stat().st_mtime_ns):
                if (messages := _take(path)) is not None:
                    self._arrived.put((path.stem, messages))

    def close(self) -> None:
        self._worker.close()

    def _work(self) -> None:
        while self._worker.running:
            self.check()
            self._worker.sleep(POLL_S)


def _write(path: Path, messages: Sequence[Message]) -> None:
    with atomic_file(path) as draft:
        draft.write_bytes(TypeAdapter(list[Message]).dump_json(list(messages)))


def _take(path: Path) -> list[Message] | None:
    """Reads and removes a file of messages.

    It is moved first, so that one posted meanwhile is not deleted unread.
    """
    try:
        taken = path.replace(path.with_suffix(f"{path.suffix}-taken"))
        content = taken.read_bytes()
        taken.unlink()
        return TypeAdapter(list[Message]).validate_json(content)
    except OSError:
        return None
    except ValidationError:
        log.warning("The message in %s is garbled", path.name)
        return None
