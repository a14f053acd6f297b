"""An export: a line each for its head, its results and their parts. Nothing in it can run."""

import re
from base64 import b64encode
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from secrets import compare_digest, token_hex
from typing import Literal

from pydantic_core import from_json

from edge_coach.clinic.contents import CONTENT_VERSION, Contents, ExportSummary
from edge_coach.clinic.merge import Digest
from edge_coach.clinic.parsing import WrittenTables, parse_contents, split_tables
from edge_coach.clinic.parts import PackedTexts, packed
from edge_coach.clinic.report.product import EXPORT_VERSION, MAX_EXPORT_BYTES, MAX_HEAD_BYTES, MAX_LINE_BYTES
from edge_coach.clinic.usb.enrolment import Enrolment
from edge_coach.clinic.usb.files import files_below, start_of
from edge_coach.clinic.usb.keys import Identifier, Keys, Stored, is_enrolment_of
from edge_coach.clinic.usb.sealing import decrypt, seal, unpacked_lines, unseal
from edge_coach.errors import CoachError
from edge_coach.records import schema
from edge_coach.records.rows import TraceRow

ENDING = ".export"
EXPORT_NAME = re.compile(r"[^.].*\.(export|html?)\b", re.IGNORECASE)  # the first release wrote pages
OWN_NAME = re.compile(r"^edge-coach-|\.export$", re.IGNORECASE)
NAMED_DIGITS = 8  # of the enrolment
SECTIONS = ("head", "results", "traces")  # of a version-1 export
MAX_OPENED_PART_BYTES = 32_000_000  # a thousand of the longest traces are a third of it
FORMAT_LABEL = '{"format":"edge-coach-export"'
PAGE_BLOCK = re.compile(rb'<script type="text/plain" id="sealed-(\w+)">([^<]*)</script>')


class ExportHeader(Stored):
    """All that can be read without a key."""

    format: Literal["edge-coach-export"] = "edge-coach-export"
    version: int = EXPORT_VERSION
    salt: Identifier
    enrolment: Identifier
    check: str
    id: Identifier
    digest: str


def seal_export(contents: Contents, enrolment: Enrolment) -> Iterator[bytes]:
    export_id = token_hex(16)
    device = {"set_up_at": enrolment.set_up_at, "earlier_enrolments": enrolment.earlier_enrolments}
    contents = replace(contents, summary=contents.summary.model_copy(update=device))

    def sealed(name: str, content: bytes) -> bytes:
        return seal(content, enrolment.keys.export, _label(export_id, name))

    head = ExportHeader(
        salt=enrolment.salt,
        enrolment=enrolment.enrolment,
        check=_check(enrolment.keys),
        id=export_id,
        digest=sealed("digest", packed(contents.digest_json())).decode(),
    )
    yield head.model_dump_json().encode() + b"\n"
    yield sealed("results", packed(contents.outline_json())) + b"\n"
    for number, (_, part) in enumerate(contents.parts()):
        yield sealed(f"part/{number}", part.read()) + b"\n"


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
        limit_bytes = MAX_EXPORT_BYTES if self.head.version > 1 else MAX_LINE_BYTES
        try:
            if self.path.stat().st_size > limit_bytes:
                raise CoachError(self.path, f"it is over {limit_bytes // 1_000_000:,} MB", "Export again")
            summary = self.digest(keys).summary
            if not with_traces:
                summary = summary.model_copy(update={"counts": summary.counts | {TraceRow.table: 0}})
            read = self._tables if self.head.version > 1 else self._version_1_tables
            with _refusing_damage(self.path):
                return parse_contents(summary, read(keys, with_traces))
        except OSError as error:
            raise _unreadable(self.path, error) from error

    def _tables(self, keys: Keys, with_traces: bool) -> WrittenTables:
        details: dict[str, PackedTexts] = defaultdict(PackedTexts)
        with self.path.open("rb") as file:
            file.readline(MAX_HEAD_BYTES)
            lines = self._unsealed("results", file.readline(MAX_LINE_BYTES).strip(), keys)
            opening = next(lines, b"")
            yield from split_tables(chain([opening], lines))
            for number, part in enumerate(from_json(opening + b"}}")["parts"]):
                if part["table"] == TraceRow.table and not with_traces:
                    break
                sealed = file.readline(MAX_OPENED_PART_BYTES).strip()
                content = decrypt(sealed, keys.export, _label(self.head.id, f"part/{number}"))
                rows = sum(1 for _ in unpacked_lines(content, MAX_OPENED_PART_BYTES)) - len("[]")
                details[part["table"]].append_part(content, rows, part["last"], part["sessions"])
        yield from details.items()

    def _version_1_tables(self, keys: Keys, with_traces: bool) -> WrittenTables:
        sections = _sections(self.path, MAX_LINE_BYTES)
        for name in ("results", "traces") if with_traces else ("results",):
            yield from split_tables(self._unsealed(name, sections.pop(name), keys))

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
    if (head := _sections(path, MAX_HEAD_BYTES).get("head")) is None:
        cause = "it is not an export, or it was cut short"
        raise CoachError(path, cause, "Name a file like edge-coach-1a2b3c4d-1.export from the stick")
    with _refusing_damage(path):
        export_file = ExportFile(path, ExportHeader.model_validate_json(head))
    if export_file.head.version > EXPORT_VERSION:
        raise _newer(path)
    return export_file


def _sections(path: Path, limit_bytes: int) -> dict[str, bytes]:
    """The sections that are in a file's first bytes: its lines, or the blocks of a page."""
    try:
        with path.open("rb") as file:
            start = file.read(min(limit_bytes, path.stat().st_size)).removeprefix(BOM_UTF8)
    except OSError as error:
        raise _unreadable(path, error) from error
    if start.startswith(FORMAT_LABEL.encode()):
        return dict(zip(SECTIONS, start.split(maxsplit=len(SECTIONS)), strict=False))
    return {block[1].decode(): block[2] for block in PAGE_BLOCK.finditer(start)}


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        remedy = "Delete it, and use another copy or export again"
        raise CoachError(path, "it is damaged or has been changed", remedy) from error


def _unreadable(path: Path, error: OSError) -> CoachError:
    return CoachError(path, f"it cannot be read ({error.strerror})", "Check the file's name, and its stick")


def _newer(path: Path) -> CoachError:
    return CoachError(path, "a newer Edge Coach wrote it", "Update this one")


def _label(export_id: str, part: str) -> str:
    return f"export/{export_id}/{part}"


def _check(keys: Keys) -> str:
    return b64encode(keys.check_value).decode()
