"""What leaves the page, as other programs read it: PDFs by Poppler, and CSVs by LibreOffice."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from simulated.browser import download, press

from edge_coach.records import rows
from tests.clinic.report.diary import Diary
from tests.clinic.report.test_report import AWKWARD
from tests.conftest import skip_outside_ci
from tests.face.avatar import findings

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def run(program, *arguments, given=None):
    if not shutil.which(program):
        skip_outside_ci(f"needs {program} on the PATH")
    return subprocess.run([program, *arguments], input=given, capture_output=True, check=True).stdout.decode()


def printed_sheets(page):
    return run("pdftotext", "-layout", "-", "-", given=page.pdf(format="A4")).split("\f")[:-1]


@pytest.mark.parametrize(
    ("tab", "row"),
    [("Overview", "Strong pain after"), ("Sessions", "3 of 10"), ("Notes and CSV", "Strong pain after")],
)
def test_a_printout_holds_every_row_and_each_sheet_says_whose_it_is(show, tab, row):
    diary = Diary()
    for day in range(103):
        diary.visit(day, 3, {"pain_after": "strong_pain"})
    page = show(diary, 103)
    page.select_option("#period", "Everything")
    press(page, tab)
    on_screen = page.locator("tr").count()
    sheets = printed_sheets(page)
    assert "".join(sheets).count(row) == 103
    assert len(sheets) > 1
    for number, sheet in enumerate(sheets, 1):
        assert "Patient P-1" in sheet and "2 Mar 2026 to 13 Jun 2026" in sheet
        assert f"Page {number} of {len(sheets)}" in sheet
    assert page.locator("tr").count() == on_screen


def as_libreoffice_reads(paths, folder):
    """Gives each file's lines, as (type, value) by column."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    commas_in_utf8 = "--infilter=CSV:44,34,76"  # without a window, it does not go by the byte order mark
    run("soffice", profile, commas_in_utf8, "--headless", "--convert-to", "fods", "--outdir", folder, *paths)

    def cells(line):
        for cell in line:
            assert f"{TABLE}formula" not in cell.attrib
            value = cell.get(f"{OFFICE}value") or cell.get(f"{OFFICE}date-value") or "".join(cell.itertext())
            typed = (cell.get(f"{OFFICE}value-type"), value.strip())
            yield from [typed] * int(cell.get(f"{TABLE}number-columns-repeated", 1))

    for path in paths:
        head, *lines = map(
            list, map(cells, ElementTree.parse(folder / f"{path.stem}.fods").iter(f"{TABLE}table-row"))
        )
        yield [dict(zip((name for _, name in head), line, strict=True)) for line in lines]


def test_the_spreadsheets_open_with_true_dates_results_and_few_columns(show, tmp_path):
    diary = Diary()
    diary.visit(0, [{"score": 80.5}, {"helped": True, "score": 60}], exercise=AWKWARD + "é")
    diary.add(rows.FaceRow, visit_id="", duration_s=1, stop_reason=None, software_version="1", **findings())
    diary.visit(None, answers={"pain_after": "mild_pain"})
    diary.visit(None, answers={"pain_after": "strong_pain"})
    diary.day = 3  # the clock is set a day into the last boot
    diary.add(rows.HealthRow, kind="clock_unset", cleared=True, uptime_s=24 * 3600)
    page = show(diary, 3)
    press(page, "Notes and CSV")
    labels = page.get_by_role("button", name=re.compile(r"\(\d+\)")).all_inner_texts()
    paths = {label.rpartition(" ")[0]: download(page, label, tmp_path) for label in labels}
    sheets = dict(zip(paths, as_libreoffice_reads(paths.values(), tmp_path), strict=True))

    assert all(path.name.startswith("P-1-") for path in paths.values())
    assert not any("2025-" in path.read_text() for path in paths.values())  # what the unset clock read
    assert [(line["answer"][1], line["day"], line["time_of_day"][0]) for line in sheets["Answers"]] == [
        ("mild_pain", (None, ""), None),
        ("strong_pain", ("date", "2026-03-04"), "time"),
    ]
    session = sheets["Sessions"][0]
    assert session["exercise"] == ("string", f"'{AWKWARD}é")
    assert (session["summary_done"], session["summary_score"]) == (("float", "2"), ("float", "70.25"))
    assert len(sheets["Face checks"][0]) < 30
    cells = {line["exercise"][1]: line["symmetry"][1] for line in sheets["Face exercises"]}
    symmetries = {name: float(text) if text else None for name, text in cells.items()}
    assert symmetries == pytest.approx({name: take["symmetry"] for name, take in findings()["takes"].items()})
