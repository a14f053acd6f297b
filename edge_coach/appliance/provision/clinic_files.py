"""Takes in the clinic's files from the boot partition, and leaves the news for the coach to show."""

import codecs
import importlib
import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from edge_coach.appliance.installer_requests import NEXT_PATIENT
from edge_coach.appliance.provision.owner import as_owner_of
from edge_coach.atomic import flush_folder
from edge_coach.clinic.usb.enrolment import is_enrolled
from edge_coach.clinic.usb.export_file import find_exports
from edge_coach.clinic.usb.files import ClinicFile, Kind, shred
from edge_coach.clinic.usb.intake import take_in
from edge_coach.clinic.usb.outcomes import FileOutcome, refused
from edge_coach.coaching.messages import News
from edge_coach.devices.mailbox import post, runtime_folder
from edge_coach.errors import CoachError
from edge_coach.exercises import load_exercise, prescribable_names
from edge_coach.speech.phrases import languages

JSON_ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le")


def preload() -> None:
    """Loads, while still root, what the steps below would otherwise load on first use.

    They run as the data folder's owner, to whom Python and the coach may be closed, as under /root.
    """
    for name in prescribable_names():
        load_exercise(name)
    languages()
    importlib.import_module("pydantic.dataclasses")
    for encoding in JSON_ENCODINGS:
        codecs.lookup(encoding)


def take_clinic_files(files: Sequence[ClinicFile], boot: Path, data: Path) -> list[FileOutcome]:
    """Takes in the clinic's files, and shreds those that were used.

    Root only copies them. The coach's user reads the copies, and what it removes is then removed here.
    """
    if is_enrolled(data) and (data / NEXT_PATIENT).exists():  # that patient's file waits for the wipe
        files = [file for file in files if file.kind is not Kind.SETUP]
    paths = [file.path for file in files]
    if any(file.kind is Kind.SETUP for file in files):
        paths += find_exports(boot)  # for a replacement device
    try:
        outcomes, used = _take_copies(paths, boot, data)
        for path in used:
            shred(path)
    except CoachError as error:
        return [refused(News.SETUP_REFUSED, error)]
    except OSError as error:
        cause = f"its files cannot be taken in and removed ({error.strerror})"
        return [refused(News.FILE_LEFT, CoachError("The card", cause, "Check it on a computer"))]
    return outcomes


def post_news(data: Path, mistakes: Sequence[CoachError], outcomes: Sequence[FileOutcome]) -> list[str]:
    """Posts the mistakes and outcomes for the coach to show, and returns their texts."""
    news = [*(refused(News.SETTINGS_KEPT, mistake) for mistake in mistakes), *outcomes]
    with as_owner_of(data):
        post(data, "card", *(each.message for each in news))
    return [each.text for each in news]


def _take_copies(paths: Sequence[Path], boot: Path, data: Path) -> tuple[list[FileOutcome], list[Path]]:
    with as_owner_of(data):
        scratch = TemporaryDirectory(prefix=".card-", dir=runtime_folder(data))
    with scratch as name:
        copies = {path: name / path.relative_to(boot) for path in paths}
        for path, copy in copies.items():
            with path.open("rb") as source, as_owner_of(data):
                copy.parent.mkdir(parents=True, exist_ok=True)
                with copy.open("xb") as target:
                    shutil.copyfileobj(source, target)
        with as_owner_of(data):
            outcomes = take_in(data, Path(name), own_card=True)
            flush_folder(data)
            used = [path for path, copy in copies.items() if not copy.exists()]
            scratch.cleanup()
    return outcomes, used
