"""Takes in whatever the clinic has left for this device, and leaves the rest alone."""

from collections.abc import Iterator
from pathlib import Path

from edge_coach.clinic.usb.enrolment import is_enrolled, load_enrolment
from edge_coach.clinic.usb.files import ClinicFile, Kind, find_clinic_files, identify
from edge_coach.clinic.usb.outcomes import FileOutcome, refused
from edge_coach.clinic.usb.plans import take_plan
from edge_coach.clinic.usb.receipts import take_receipts
from edge_coach.clinic.usb.restore import restore_from_folder
from edge_coach.clinic.usb.setups import enrol, is_correction, refuse_keys_on_stick, replace_keys
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError


def take_in(data: Path, folder: Path, *, own_card: bool = False) -> list[FileOutcome]:
    """Takes in a folder's set-up, plan and receipt files, and any of its patient's results that it lacks.

    Anyone can bring a stick, so new keys come only from the device's `own_card`.
    An enrolled device leaves a stick's set-up file for another device, unless it corrects its own plan.
    """
    files = find_clinic_files(folder)
    setups, keys = _of(files, Kind.SETUP), _of(files, Kind.KEYS)
    outcomes: list[FileOutcome] = []
    if is_enrolled(data) and not own_card:
        setups = [file for file in setups if is_correction(data, file)]
        outcomes += refuse_keys_on_stick(data, keys)
    if own_card and keys:
        outcomes += _or_refusal(News.SETUP_REFUSED, replace_keys(data, keys))
    if setups:
        outcomes += _or_refusal(News.SETUP_REFUSED, enrol(data, setups))
    elif is_enrolled(data):
        outcomes += _or_refusal(News.RESULTS_MISSING, _take_exports(data, folder))
    if is_enrolled(data):
        enrolment = load_enrolment(data)
        files = [file for file in files if enrolment.enrolment in file.enrolments or not file.enrolments]
        outcomes += _or_refusal(News.PLAN_KEPT, take_plan(data, enrolment, _of(files, Kind.PLAN)))
        outcomes += _or_refusal(
            News.RECEIPT_REFUSED, take_receipts(data, enrolment, _of(files, Kind.RECEIPT))
        )
    return outcomes


def take_setup(data: Path, path: Path) -> list[FileOutcome]:
    """Takes in one set-up file or file of new keys, named by someone at the keyboard."""
    try:
        file = identify(path.resolve())
    except OSError as error:
        raise CoachError(path, f"it cannot be read ({error.strerror})", "Check the file's name") from error
    if file is None or file.kind not in (Kind.SETUP, Kind.KEYS):
        raise CoachError(
            path, "it is not a set-up file", "Enrol the patient on the clinic's page, which saves one"
        )
    return list((enrol if file.kind is Kind.SETUP else replace_keys)(data, [file]))


def _take_exports(data: Path, folder: Path) -> Iterator[FileOutcome]:
    enrolment = load_enrolment(data)
    yield from restore_from_folder(data, folder, enrolment).outcomes(enrolment.patient)


def _of(files: list[ClinicFile], kind: Kind) -> list[ClinicFile]:
    return [file for file in files if file.kind is kind]


def _or_refusal(phrase: News, outcomes: Iterator[FileOutcome]) -> Iterator[FileOutcome]:
    try:
        yield from outcomes
    except CoachError as error:
        yield refused(phrase, error)
