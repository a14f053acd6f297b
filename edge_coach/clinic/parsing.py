"""Reads an export's decrypted rows back into `Contents`, whichever version wrote them."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice, takewhile

from pydantic_core import from_json

from edge_coach.clinic.contents import CONTENT_VERSION, Contents, ExportSummary, Table, read_contents
from edge_coach.clinic.parts import PackedTexts
from edge_coach.records import schema
from edge_coach.records.database import load_rows
from edge_coach.records.nested import Document
from edge_coach.records.rows import KINDS

WrittenTables = Iterable[tuple[str, Iterable[bytes]]]  # each one's name, and the JSON of its rows


def parse_contents(summary: ExportSummary, tables: WrittenTables) -> Contents:
    """Raises `ValueError` or `KeyError` unless the tables are whole."""
    is_current = (summary.schema_version, summary.content_version) == (schema.VERSION, CONTENT_VERSION)
    return _validated(summary, tables) if is_current else _migrated(summary, tables)


def _validated(summary: ExportSummary, written: WrittenTables) -> Contents:
    """Checks each row of an export of this version, and keeps it as it was written."""
    tables = {kind.table: Table(kind, []) for kind in KINDS}
    for name, texts in written:
        if name not in tables:
            raise ValueError(f"there is no table {name}")
        tables[name] = Table(tables[name].kind, texts if isinstance(texts, PackedTexts) else list(texts))
    _check_counts(summary, {name: sum(1 for _valid in table) for name, table in tables.items()})
    return Contents(summary, {table.kind: table for table in tables.values()})


def _migrated(summary: ExportSummary, written: WrittenTables) -> Contents:
    """Migrates an older export as a database of its version would be, and derives its fields afresh."""
    counts: Counter[str] = Counter()

    def rows(name: str, texts: Iterable[bytes]) -> Iterator[Document]:
        for text in texts:
            counts[name] += 1
            yield from_json(text)

    tables = ((name, rows(name, texts)) for name, texts in written)
    try:
        with load_rows(summary.schema_version, tables) as database:
            contents = read_contents(
                database, summary.patient, summary.plan, summary.time, summary.clock_trusted
            )
            if any(len(table) != database.count(kind) for kind, table in contents.tables.items()):
                raise ValueError("some of its rows are garbled")
    except (sqlite3.Error, OverflowError) as error:
        raise ValueError("its rows do not fit their tables") from error
    _check_counts(summary, counts)
    as_written = summary.model_dump(
        include={"sequence", "software_version", "on_hold", "set_up_at", "earlier_enrolments"}
    )
    return replace(contents, summary=contents.summary.model_copy(update=as_written))


def _check_counts(summary: ExportSummary, counts: Mapping[str, int]) -> None:
    if Counter(counts) != Counter(summary.counts):
        raise ValueError("its rows are not those that its summary counts")


def split_tables(lines: Iterator[bytes]) -> WrittenTables:
    """Yields each table of a JSON document, from its lines. Its rows must be taken before the next."""
    for opening in islice(lines, 1, None):
        name = opening.partition(b'":')[0].removeprefix(b'"').decode()
        yield name, (line.rstrip(b",\n") for line in takewhile(lambda line: line.startswith(b"{"), lines))
