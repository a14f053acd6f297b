"""A therapist's stick, from going in to coming out. systemd mounts and unmounts it around `serve`."""

import errno
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from edge_coach.clinic.usb.enrolment import is_enrolled
from edge_coach.clinic.usb.export import exported
from edge_coach.clinic.usb.intake import take_in
from edge_coach.clinic.usb.outcomes import FileOutcome, refused
from edge_coach.coaching.messages import Message, News
from edge_coach.devices.clock import Clock
from edge_coach.devices.mailbox import hold, post, take_held
from edge_coach.errors import CoachError

TOPIC = "stick"
COPYING = Message(News.STICK_COPYING, News.STICK_LEAVE_IN, stay_s=900, busy=True)  # systemd's limit
NO_PATIENT = FileOutcome(
    Message(News.STICK_NO_PATIENT), "No patient is enrolled, so there is nothing to export"
)
FAULTS = {
    errno.ENOSPC: (News.STICK_FULL, "Make room on it, or use another"),
    errno.EROFS: (News.STICK_READ_ONLY, "Slide its lock open, or use another"),
    errno.EACCES: (News.STICK_READ_ONLY, "Slide its lock open, or use another"),
}


@dataclass(frozen=True)
class Stick:
    device: Path
    folder: Path

    @property
    def present(self) -> bool:
        return self.device.exists()

    @property
    def mounted(self) -> bool:
        """Whether the folder is the stick. After a failed mount, what is written stays on the device."""
        with suppress(OSError):
            return self.folder.stat().st_dev == self.device.stat().st_rdev
        return False


def serve(data: Path, stick: Stick, clock: Clock) -> list[FileOutcome]:
    """Takes in a stick's files, then exports to it, so that the export shows the new plan."""
    hold(data, TOPIC)  # no earlier outcome may pass for this one
    post(data, TOPIC, COPYING)
    outcomes = []
    try:
        if not stick.mounted:
            raise OSError(errno.ENODEV, "it has no FAT32 or exFAT file system")
        outcomes += take_in(data, stick.folder)
        outcomes.append(exported(data, stick.folder, clock) if is_enrolled(data) else NO_PATIENT)
    except OSError as error:
        phrase, remedy = FAULTS.get(
            error.errno or 0, (News.STICK_FAILED, "Use another stick, formatted as FAT32 or exFAT")
        )
        fault = CoachError(stick.device, f"nothing was copied ({error.strerror})", remedy)
        outcomes.append(
            FileOutcome(Message(phrase, note=f"Nothing was copied. {remedy}."), str(fault), fault)
        )
    except CoachError as error:
        outcomes.append(refused(News.STICK_FAILED, error))
    hold(data, TOPIC, *(outcome.message for outcome in outcomes))
    return outcomes


def release(data: Path, stick: Stick) -> None:
    """Posts the outcomes, however `serve` ended. The export's comes last, so that it stays on the screen."""
    *news, outcome = take_held(data, TOPIC) or [Message(News.STICK_FAILED)]
    if stick.present:
        outcome = replace(outcome, detail=News.STICK_HELD if stick.mounted else News.STICK_TAKE_OUT)
    elif outcome.phrase is not News.STICK_COPIED:
        outcome = Message(News.STICK_PULLED, News.STICK_AGAIN)
    post(data, TOPIC, *news, outcome)
