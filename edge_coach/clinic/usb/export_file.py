"""An export: a line each for its head, its sealed results and its sealed traces. Nothing in it can run."""

import re
from base64 import b64encode
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from secrets import compare_digest, token_hex
from typing import Literal

from pydantic_core import from_json

from edge_coach.clinic.contents import CONTENT_VERSION, Contents, ExportSummary, parse_contents
from edge_coach.clinic.merge import Digest
from edge_coach.clinic.report.product import MAX_EXPORT_BYTES, MAX_HEAD_BYTES
from edge_coach.clinic.usb.enrolment import Enrolment
from edge_coach.clinic.usb.files import files_below, start_of
from edge_coach.clinic.usb.keys import Identifier, Keys, Stored, is_enrolment_of
from edge_coach.clinic.usb.sealing import seal, unseal
from edge_coach.errors import CoachError
from edge_coach.records import schema
from edge_coach.records.rows import TraceRow

VERSION = 1
ENDING = ".export"
EXPORT_NAME = re.compile(r"[^.].*\.(export|html?)\b", re.IGNORECASE)  # the first release wrote pages
OWN_NAME = re.compile(r"^edge-coach-|\.export$", re.IGNORECASE)
NAMED_DIGITS = 8  # of the enrolment
PARTS = ("head", "results", "traces")
FORMAT_LABEL = '{"format":"edge-coach-export"'
PAGE_BLOCK = re.compile(rb'<script type="text/plain" id="sealed-(\w+)">([^<]*)</script>')


class ExportHeader(Stored):
    """All that can be read without a key."""

    format: Literal["edge-coach-export"] = "edge-coach-export"
    version: int = VERSION
    salt: Identifier
    enrolment: Identifier
    check: str
    id: Identifier
    digest: str


def seal_export(contents: Contents, enrolment: Enrolment) -> Iterator[bytes]:
    export_id = token_hex(16)
    contents = replace(
        contents, summary=contents.summary.model_copy(update={"set_up_at": enrolment.set_up_at})
    )

    def sealed(part: str, content: Iterable[bytes]) -> str:
        return seal(content, enrolment.keys.export, _label(export_id, part))

    head = ExportHeader(
        salt=enrolment.salt,
        enrolment=enrolment.enrolment,
        check=_check(enrolment.keys),
        id=export_id,
        digest=sealed("digest", contents.digest_json()),
    )
    yield head.model_dump_json().encode()
    for part, content in {"results": contents.results_json(), "traces": contents.traces_json()}.items():
        yield b"\n"
        yield sealed(part, content).encode()
    yield b"\n"


@dataclass(frozen=True)
class ExportFile:
    path: Path
    head: ExportHeader

    def keys_from(self, passphrase: str) -> Keys:
        keys = Keys.derive(passphrase, self.head.salt, self.head.enrolment)
        if not compare_digest(_check(keys).encode(), self.head.check.encode()):
            remedy = "Type the six words on the clinic's passphrase sheet, with spaces between them"
            raise CoachError(self.path, "this is not its passphrase", remedy)
        with _refusing_damage(self.path):
            if not is_enrolment_of(
                self.digest(keys).summary.patient, passphrase, self.head.salt, self.head.enrolment
            ):
                raise ValueError("it names another patient than its keys were made for")
        return keys

    def digest(self, keys: Keys, patient: str | None = None) -> Digest:
        """Opens the head. If a `patient` is given, the export must be theirs."""
        with _refusing_damage(self.path):
            text = b"".join(self._unsealed("digest", self.head.digest, keys))
            document = from_json(text)
            if document["schema"] > schema.VERSION or document.get("content_version", 1) > CONTENT_VERSION:
                raise _newer(self.path)
            summary = ExportSummary.model_validate_json(text)
            if patient not in (None, summary.patient):
                raise ValueError("it names another patient")
            return Digest.of(summary, document["tables"])

    def contents(self, keys: Keys, *, with_traces: bool = True) -> Contents:
        if self.path.stat().st_size > MAX_EXPORT_BYTES:
            raise CoachError(self.path, f"it is over {MAX_EXPORT_BYTES // 1_000_000} MB", "Export again")
        summary, parts = self.digest(keys).summary, _parts(self.path, MAX_EXPORT_BYTES)
        if not with_traces:
            summary = summary.model_copy(update={"counts": summary.counts | {TraceRow.table: 0}})
        wanted = ("results", "traces") if with_traces else ("results",)
        with _refusing_damage(self.path):
            return parse_contents(summary, *(self._unsealed(part, parts.pop(part), keys) for part in wanted))

    def _unsealed(self, part: str, sealed: str | bytes, keys: Keys) -> Iterator[bytes]:
        return unseal(sealed, keys.export, _label(self.head.id, part))


def find_exports(folder: Path) -> list[Path]:
    """The exports in a folder and below it. One whose start is damaged is known by its name."""
    return [path for path in files_below(folder) if EXPORT_NAME.match(path.name) and _is_export(path)]


def _is_export(path: Path) -> bool:
    with suppress(OSError):
        return bool(OWN_NAME.search(path.name)) or FORMAT_LABEL in start_of(path)
    return False


def read_export_file(path: Path) -> ExportFile:
    """Reads an export's header, which takes only the start of the file."""
    if (head := _parts(path, MAX_HEAD_BYTES).get("head")) is None:
        cause = "it is not an export, or it was cut short"
        raise CoachError(path, cause, "Name a file like edge-coach-1a2b3c4d-1.export from the stick")
    with _refusing_damage(path):
        export_file = ExportFile(path, ExportHeader.model_validate_json(head))
    if export_file.head.version > VERSION:
        raise _newer(path)
    return export_file


def _parts(path: Path, limit_bytes: int) -> dict[str, bytes]:
    """The parts that are in a file's first bytes: its lines, or the blocks of a page."""
    try:
        with path.open("rb") as file:
            start = file.read(min(limit_bytes, path.stat().st_size)).removeprefix(BOM_UTF8)
    except OSError as error:
        raise CoachError(path, f"it cannot be read ({error.strerror})", "Check the file's name") from error
    if start.startswith(FORMAT_LABEL.encode()):
        return dict(zip(PARTS, start.split(maxsplit=len(PARTS)), strict=False))
    return {block[1].decode(): block[2] for block in PAGE_BLOCK.finditer(start)}


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        remedy = "Delete it, and use another copy or export again"
        raise CoachError(path, "it is damaged or has been changed", remedy) from error


def _newer(path: Path) -> CoachError:
    return CoachError(path, "a newer Edge Coach wrote it", "Update this one")


def _label(export_id: str, part: str) -> str:
    return f"export/{export_id}/{part}"


def _check(keys: Keys) -> str:
    return b64encode(keys.check_value).decode()
