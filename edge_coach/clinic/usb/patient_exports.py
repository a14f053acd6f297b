"""Finds a patient's exports, from however many devices and keys, and opens them as one history."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from edge_coach.clinic.contents import Contents
from edge_coach.clinic.merge import Digest, RowsUpTo, begins_with, merge, rows_up_to
from edge_coach.clinic.usb.enrolment import Enrolment
from edge_coach.clinic.usb.export_file import NAMED_DIGITS, ExportFile, find_exports, read_export_file
from edge_coach.clinic.usb.files import start_of
from edge_coach.clinic.usb.keys import Keys
from edge_coach.errors import CoachError, unreadable


@dataclass(frozen=True, eq=False)
class UnlockedExport:
    file: ExportFile
    keys: Keys
    digest: Digest

    @property
    def set_up_s(self) -> float:
        time = self.digest.summary.set_up_at
        return time.timestamp() if time else 0

    @property
    def links(self) -> set[str]:
        """Its enrolments and the ids of its plans. Exports that share any of these are of one person."""
        return {self.file.head.enrolment, *self.digest.summary.earlier_enrolments, *self.digest.plan_ids}

    @property
    def newness(self) -> tuple[float, ...]:
        """Higher for the newer of one device's exports, whatever its clock said."""
        summary = self.digest.summary
        return summary.sequence, summary.plan.revision, summary.time.timestamp()


@dataclass
class PatientExports:
    exports: list[UnlockedExport] = field(default_factory=list)
    refusals: list[CoachError] = field(default_factory=list)  # a file that is refused holds back no other

    @property
    def in_use(self) -> UnlockedExport:
        """The newest export of the device that was set up or visited last."""
        by_newness = sorted(self.exports, key=lambda each: each.newness)
        newest = {(each.file.head.enrolment, each.set_up_s): each for each in by_newness}
        return max(
            newest.values(),
            key=lambda each: (max(each.set_up_s, each.digest.visited_s), each.set_up_s, each.newness),
        )

    def open_histories(self, *held: RowsUpTo) -> list[Contents]:
        """Opens each export that adds to what is held and to the longer ones. That in use comes last."""
        opened: dict[UnlockedExport, Contents] = {}
        damaged: dict[UnlockedExport, CoachError] = {}

        def is_covered(export: UnlockedExport) -> bool:
            histories: list[RowsUpTo] = [*held, *(partial(rows_up_to, each) for each in opened.values())]
            return any(begins_with(history, export.digest) for history in histories)

        for export in sorted(self.exports, key=lambda each: each.newness, reverse=True):
            try:
                if not is_covered(export):
                    opened[export] = export.file.contents(export.keys)
            except CoachError as error:
                damaged[export] = error
        for export in [each for each in damaged if not is_covered(each)]:
            try:  # replays take most of a file, so damage often spares the results
                opened[export] = export.file.contents(export.keys, with_traces=False)
                cause = "its replays are damaged, so only its results were taken"
                self.refusals.append(CoachError(export.file.path, cause, "Export again for the replays"))
            except CoachError:
                self.refusals.append(damaged[export])
        in_use = self.in_use
        return [opened[each] for each in sorted(opened, key=lambda each: (each is in_use, each.newness))]

    def open(self) -> Contents:
        """Gives the results of all the exports. It raises if none opens, or if a lone one is not whole."""
        if len(self.exports) == 1:
            histories = [self.in_use.file.contents(self.in_use.keys)]
        elif not (histories := self.open_histories()):
            raise self.refusals[-1]
        return merge(histories, self.in_use.digest.summary)


def unlock_exports(
    paths: Sequence[Path],
    passphrase: Callable[[], str],
    patient: str | None = None,
    *,
    same_person: bool = False,
) -> PatientExports:
    """Unlocks one patient's exports among files and folders. With no export, it asks nothing.

    A code may have been given twice, so exports that nothing else links are refused, unless `same_person`.
    """
    found, files = PatientExports(), []
    for path in _files_among(paths):
        try:
            files.append(read_export_file(path))
        except CoachError as error:
            found.refusals.append(error)
    typed = passphrase() if files else ""
    for file in files:
        try:
            keys = file.keys_from(typed)
            found.exports.append(UnlockedExport(file, keys, file.digest(keys)))
        except CoachError as error:
            found.refusals.append(error)
    if not found.exports:
        raise found.refusals[-1]
    codes = sorted({each.digest.summary.patient or "" for each in found.exports})
    if patient and patient not in codes:
        patient = next((code for code in codes if code.casefold() == patient.casefold()), patient)
    if patient not in codes and (patient or len(codes) > 1):
        raise CoachError(
            "The exports", f"they are of {', '.join(codes)}", "Choose one of them with --patient"
        )
    found.exports = [each for each in found.exports if patient in (None, each.digest.summary.patient)]
    if len(people := _by_person(found.exports)) > 1 and not same_person:
        names = " and ".join(str(exports[-1].file.path) for exports in people)
        cause = f"{patient or codes[0]} was enrolled separately for each, so they may be different people's"
        raise CoachError(names, cause, "Name only one person's exports, or add --same-person to join them")
    return found


def _by_person(exports: Iterable[UnlockedExport]) -> list[list[UnlockedExport]]:
    people: list[list[UnlockedExport]] = []
    for export in exports:
        own = [person for person in people if any(each.links & export.links for each in person)]
        people = [*(person for person in people if person not in own), [*chain(*own), export]]
    return people


def _files_among(paths: Sequence[Path]) -> Iterable[Path]:
    for path in paths:
        if not path.exists():
            raise unreadable(path, FileNotFoundError())
        if not (files := find_exports(path) if path.is_dir() else [path]):
            raise CoachError(path, "there is no export in this folder", "Name the stick, or a file on it")
        yield from files


def own_exports(folder: Path, enrolment: Enrolment) -> PatientExports:
    """Unlocks the exports in a folder that a device has keys for. Other patients' are never opened."""
    keyring, found = enrolment.earlier_keys | {enrolment.enrolment: enrolment.keys}, PatientExports()
    for path in find_exports(folder):
        if not any(_is_labelled(path, each) for each in keyring):
            continue
        try:
            file = read_export_file(path)
            if keys := keyring.get(file.head.enrolment):
                found.exports.append(UnlockedExport(file, keys, file.digest(keys, enrolment.patient)))
        except CoachError as error:
            found.refusals.append(error)
    return found


def _is_labelled(path: Path, enrolment: str) -> bool:
    """Whether a file's name or its start has that enrolment. A damaged file may have only the one."""
    with suppress(OSError):
        return enrolment[:NAMED_DIGITS] in path.name.lower() or enrolment in start_of(path)
    return False
