"""Which answers cannot wait, and how the coach, which has no network, has systemd start a sync for them."""

import logging
from collections.abc import Iterable
from pathlib import Path

from edge_coach.clinic.sync.settings import FILE_NAME
from edge_coach.coaching.events import Answer
from edge_coach.devices.mailbox import runtime_folder
from edge_coach.records.rows import AnswerRow, Row

log = logging.getLogger(__name__)

URGENT_ANSWERS = (Answer.STRONG_PAIN, Answer.WARNING_SIGNS)
REQUEST_FILE = "sync-request"  # in the runtime folder, where edge-coach-sync.path waits for it


def request_sync_if_urgent(folder: Path, saved: Iterable[Row]) -> None:
    """Asks for a sync if it is on, and an urgent answer has just been saved, located or taken back."""
    if any(isinstance(row, AnswerRow) and row.answer in URGENT_ANSWERS for row in saved):
        try:
            if (folder / FILE_NAME).exists():
                (runtime_folder(folder) / REQUEST_FILE).touch()
        except OSError as error:
            log.warning("An urgent answer must wait for the next sync: %s", error)
