"""Writes the therapist's page to a file: as a data folder's report, or as the clinic's own copy."""

from collections.abc import Iterable
from pathlib import Path

from edge_coach.atomic import atomic_file
from edge_coach.clinic.contents import gather
from edge_coach.clinic.report.page import render_page
from edge_coach.errors import CoachError
from edge_coach.records.database import FILE_NAME


def write_report(data: Path, out: Path) -> None:
    _require_html_name(out)
    if data.is_dir() and not (data / FILE_NAME).exists():
        raise CoachError(data, "it holds no results", "Name the folder that `run --data` used")
    _write(out, render_page(gather(data)))


def write_clinic_page(out: Path) -> None:
    _require_html_name(out)
    _write(out, render_page())


def _require_html_name(out: Path) -> None:
    """Refuses a name without .html: a browser goes by it, and a slip must not replace a plan or database."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise CoachError(out, "a page's name must end in .html", "Name a file such as report.html")


def _write(out: Path, page: Iterable[bytes]) -> None:
    with atomic_file(out) as draft, draft.open("wb") as file:
        file.writelines(page)
