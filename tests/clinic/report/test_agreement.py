"""The page, `history`, FHIR and the CSVs give the same answers, also for version-1 exports."""

import csv
import json
import re
from contextlib import suppress

import numpy as np
import pytest
from playwright.sync_api import expect
from simulated.browser import card, download, enter_clinic, inked_charts, open_stick, press
from simulated.clinic import CLINIC, PASSPHRASE

from edge_coach.balance import stored
from edge_coach.clinic.contents import gather, read_contents
from edge_coach.clinic.sync import resources
from edge_coach.clinic.sync.context import read_context
from edge_coach.clinic.sync.exercise import describe_session
from edge_coach.clinic.tables import write_tables
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.export_file import read_export_file
from edge_coach.records import rows
from edge_coach.records.database import load_rows, read_records
from tests.clinic.report.diary import UNSEEN, Diary
from tests.clinic.report.test_report import AWKWARD, visit_every_tab
from tests.clinic.sync.test_resources import components
from tests.clinic.usb.exports import as_the_page_gets_it, tables_of
from tests.clinic.usb.test_commands import command, lines_of
from tests.records.story import WEDNESDAY
from tests.version_1 import FIXTURES, old_keys


def derived(tables):
    return {
        row["id"]: {key: row[key] for key in ("date", "verdicts", "summary", "totals") if key in row}
        for table in tables.values()
        for row in table
    }


@pytest.mark.parametrize("part", ["results", "digest"])
def test_the_page_gives_a_version_1_export_the_answers_that_python_does(old, call, part):
    written, export_file = CLINIC.open(old.export, part), read_export_file(old.export)
    summary = export_file.digest(export_file.keys_from(PASSPHRASE)).summary
    with load_rows(1, written["tables"].items()) as database:
        contents = read_contents(database, summary.patient, summary.plan, summary.time, summary.clock_trusted)
    expected = derived(tables_of(contents) | {"traces": []})
    assert derived(call("upgrade", written)["tables"]) == expected != {}


def test_an_export_with_no_parts_opens_whole_and_gives_the_page_the_same_totals(call, tmp_path):
    path = FIXTURES / "content-2.export"
    written, export_file = CLINIC.open(path), read_export_file(path)
    contents = export_file.contents(export_file.keys_from(PASSPHRASE))
    whole = written["tables"] | CLINIC.open(path, "traces")["tables"]
    assert old_keys(tables_of(contents), whole) == whole
    upgraded, outline = call("upgrade", written), as_the_page_gets_it(contents)
    assert derived(upgraded["tables"]) == derived(tables_of(contents) | {"traces": []})
    (lost,), (expected,) = upgraded["lost_sessions"], outline["lost_sessions"]
    assert lost | {"summary": lost["summary"]["done"]} == expected | {"summary": 5}
    assert lost["totals"]["elbow_degs"] == {"38": 2} and lost["totals"]["unjudged_s"] == 3.85
    write_tables(contents, tmp_path)
    assert_same_cells(call("csvFiles", written), tmp_path)


def test_the_fixtures_hold_every_kind_of_date(fixtures):
    sessions = json.loads(command("history", "--data", fixtures.data, "--json").stdout)["sessions"]
    assert {each["date"]["status"] for each in sessions} == {"exact", "repaired", "unknown"}


def cells(text):
    """Numbers by value, since Python writes 100.0 where JavaScript writes 100."""

    def value(cell):
        with suppress(ValueError):
            return json.loads(cell)
        return cell

    return [list(map(value, line)) for line in csv.reader(text.removeprefix("\ufeff").splitlines(True))]


def assert_same_cells(downloads, folder):
    written = {path.stem: cells(path.read_bytes().decode()) for path in folder.glob("*.csv")}
    with_rows = {name: lines for name, lines in written.items() if len(lines) > 1}
    assert {name: cells(text) for name, text in downloads.items()} == with_rows != {}


@pytest.mark.parametrize("exported_again", [False, True])
def test_the_page_and_open_write_the_same_cells(old, call, tmp_path, exported_again):
    path = export(old.data, tmp_path) if exported_again else old.export
    command("open", path, "--out", tmp_path / "out")
    written = as_the_page_gets_it(gather(old.data)) if exported_again else CLINIC.open(path)
    assert_same_cells(call("csvFiles", written), tmp_path / "out")


def test_salvaged_rows_and_awkward_text_give_the_same_cells(call, tmp_path):
    diary = Diary()
    diary.visit(0, [{"compensations": ["trunk_forward", "other"]}, UNSEEN], exercise=AWKWARD)
    diary.visit(None, 2, answers={"pain_after": "strong_pain"})
    diary.add(rows.CorrectionRow, session_id="lost", time_s=1e-7, pattern="other")
    for kind in (rows.VisitRow, rows.SessionRow):
        diary.tables[kind].pop()
    write_tables(contents := diary.exported(2), tmp_path)
    assert_same_cells(call("csvFiles", as_the_page_gets_it(contents)), tmp_path)


def test_the_page_reads_a_sway_path_as_python_does(fixtures, call):
    check = gather(fixtures.data).tables[rows.BalanceRow][0]
    points, recording = call("balancePath", {"path": check.path}), stored.unpack(check.path)
    moves_mm = np.diff([[each["x"], each["y"]] for each in points], axis=0)
    np.testing.assert_allclose(moves_mm, 10 * np.diff(recording.net_cm, axis=0), atol=1e-9)
    np.testing.assert_allclose([each["s"] for each in points], recording.times_s)


def open_patient(page, stick):
    enter_clinic(page, PASSPHRASE)
    open_stick(page, stick)
    press(page, CLINIC.patient)
    page.select_option("#period", "Everything")


def test_a_version_1_export_opens_whole_on_the_clinics_page(old, clinic_page, tmp_path):
    open_patient(clinic_page, old.export.parent)
    assert all(inked_charts(clinic_page))
    visit_every_tab(clinic_page)
    press(clinic_page, "Notes and CSV")
    tables = CLINIC.open(old.export)["tables"]
    count = len(tables["repetitions"])
    assert len(lines_of(download(clinic_page, f"Repetitions ({count:,})", tmp_path))) == count
    press(clinic_page, "Sessions")
    traced_id = CLINIC.open(old.export, "traces")["tables"]["traces"][-1]["repetition_id"]
    traced = next(row for row in tables["repetitions"] if row["id"] == traced_id)
    newest_first = [row["id"] for row in reversed(tables["sessions"])]
    clinic_page.locator("td button").nth(newest_first.index(traced["session_id"])).click()
    press(clinic_page, f"▶ {traced['set_number']}.{traced['number']}")
    expect(card(clinic_page, "Replay").get_by_role("img")).to_be_visible()


def observations(data):
    about = resources.patient("urn:test", "P"), resources.device("D")
    with read_records(data) as database:
        context = read_context(database, rows.Stamp(WEDNESDAY, True, "another boot", 0))
        return [
            resources.result_resources(row, describe_session(row, database), context, *about).unlinked
            for row in database.rows(rows.SessionRow)
        ]


@pytest.mark.parametrize("exported_again", [False, True])
def test_scores_dates_and_unknowns_are_the_same_everywhere(fixtures, clinic_page, tmp_path, exported_again):
    (stick := tmp_path / "stick").mkdir()
    path = export(fixtures.data, stick) if exported_again else fixtures.export
    command("open", path, "--out", tmp_path / "out")
    open_patient(clinic_page, path.parent)
    press(clinic_page, "Sessions")
    shown = [line.locator("td").all_inner_texts() for line in clinic_page.locator("tbody tr").all()][::-1]
    sessions = json.loads(command("history", "--data", fixtures.data, "--json").stdout)["sessions"]
    table = command("history", "--data", fixtures.data).stdout.splitlines()[1 : 1 + len(sessions)]
    sheet, sent = lines_of(tmp_path / "out/sessions.csv"), observations(fixtures.data)

    for session, printed, line, observation, row in zip(sessions, table, sheet, sent, shown, strict=True):
        score, time = session["summary"]["score"], session["date"]["time"]
        printed = re.split(r"  +", printed)
        assert score == pytest.approx(
            np.nanmean(np.array([r["score"] for r in session["repetitions"]], float))
        )
        assert score == float(line["summary_score"])
        assert score == pytest.approx(components(observation)["mean_score"][0], abs=1e-4)
        assert printed[5] == row[6] == str(int(score + 0.5))
        assert time == observation.get("effectiveDateTime") == (line["time"] or None)
        if time:
            assert printed[0] == time[:16].replace("T", " ")
            assert re.search(rf" {int(time[8:10])} \w+ {time[:4]}, {time[11:16]}$", row[0])
        else:
            assert printed[0] == "undated?" and row[0].startswith("Undated")

    # In the last session, rotation was never measured.
    repetitions = sessions[-1]["repetitions"]
    assert {each["verdicts"]["trunk_rotation"] for each in repetitions} == {None}
    assert table[-1].endswith("  trunk_rotation")
    assert components(sent[-1])["repetitions_with_trunk_rotation"] is None
    assert components(sent[-1])["repetitions_judged_for_trunk_rotation"] == (0, "{count}")
    last_lines = lines_of(tmp_path / "out/repetitions.csv")[-len(repetitions) :]
    assert {line["trunk_rotation"] for line in last_lines} == {""}
    assert "0" in {line["trunk_forward"] for line in last_lines}
    clinic_page.locator("td button").first.click()
    judged = sum(each["verdicts"]["compensated"] is not None for each in repetitions)
    expect(clinic_page.get_by_text("not judged: trunk rotation")).to_have_count(judged)
