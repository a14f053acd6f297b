"""What came of a file, as it is shown on the TV and on the command line."""

from dataclasses import dataclass
from pathlib import Path

from edge_coach.coaching.messages import Message, News
from edge_coach.errors import CoachError

SUCCESS_SHOWN_S = 5.0  # a refusal stays far longer, or until it is answered


@dataclass(frozen=True)
class FileOutcome:
    message: Message
    text: str
    error: CoachError | None = None  # why a file was refused, or nothing was copied


def accepted(phrase: News, note: str, text: str, detail: News | None = None) -> FileOutcome:
    return FileOutcome(Message(phrase, detail, note, SUCCESS_SHOWN_S), text)


def refused(phrase: News, error: CoachError, detail: News | None = None) -> FileOutcome:
    """The outcome of a refused file. The TV names it without its folder, which means nothing to a visitor."""
    note = f"{Path(str(error.subject)).name}: {error.cause}. {error.remedy}."
    note = note.encode(errors="replace").decode()  # a file's name need not be valid text
    return FileOutcome(Message(phrase, detail, note), str(error), error)
