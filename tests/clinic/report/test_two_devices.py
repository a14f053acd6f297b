"""The clinic's page with one patient on two devices, a damaged export, and a computer that is new."""

import re
from codecs import BOM_UTF8
from dataclasses import replace
from datetime import timedelta
from itertools import count
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from simulated.browser import card, download, enter_clinic, open_stick, press, type_passphrase
from simulated.clinic import CLINIC, PASSPHRASE, check_number
from simulated.histories import store

from edge_coach.clinic.contents import gather
from edge_coach.clinic.usb.enrolment import load_enrolment
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_in
from edge_coach.clinic.usb.receipts import uncovered
from edge_coach.plan.store import PlanStore
from edge_coach.records.rows import HealthRow, TraceRow, VisitRow
from tests.clinic.report.diary import MONDAY, Diary
from tests.clinic.usb.exports import open_export

WRONG_ORDER = " ".join(reversed(PASSPHRASE.split()))
NUMBERS = count(1_000)


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def set_up(data, stick, day, clinic=CLINIC, revision=1):
    made = replace(clinic, set_up_at=(MONDAY + timedelta(day)).isoformat())
    made.save_setup(stick / "setup.json", revision)
    take_in(data, stick)
    return data


def live(data, days, **answers):
    diary = Diary(patient=CLINIC.patient)
    diary.numbers, diary.tables = NUMBERS, {kind: [] for kind in diary.tables}
    diary.switch_on(days[0])
    diary.prescribe(patient=CLINIC.patient)
    for day in days:
        diary.add(HealthRow, kind="started")
        diary.visit(day, answers={"pain_after": "fine"} | answers)
    store(data, sorted((row for rows in diary.tables.values() for row in rows), key=lambda row: row.sequence))


def collect(data, stick, day):
    return export(data, stick, SimpleNamespace(now=lambda: MONDAY + timedelta(day), trusted=True))


def open_caseload(page, stick):
    enter_clinic(page, PASSPHRASE)
    open_stick(page, stick)
    return card(page, "1 patient").locator("tbody tr")


def test_neither_device_hides_the_others_days_or_pain(clinic_page, stick, tmp_path):
    live(old := set_up(tmp_path / "old", stick, 0), range(4))
    collect(old, stick, 3)
    live(old, range(4, 10))
    live(new := set_up(tmp_path / "new", stick, 10), [10], feeling="warning_signs")
    live(new, [11], pain_after="strong_pain")
    collect(new, stick, 11)
    diary = Diary()  # the old one comes back to the clinic, and is switched on there
    diary.numbers = NUMBERS
    diary.switch_on(15)
    store(old, [diary.add(HealthRow, kind="started")])
    collect(old, stick, 15)
    line = open_caseload(clinic_page, stick)
    expect(line).to_have_text(re.compile(r"warning signs: 1.*Strong pain: 1.*100%.*7 of 7.*13 Mar 2026"))
    press(clinic_page, CLINIC.patient)
    expect(card(clinic_page, "Dose")).to_contain_text("70 of 70")
    clinic_page.select_option("#period", "Everything")
    expect(card(clinic_page, "Dose")).to_contain_text("120 of 120")


def test_a_plan_a_receipt_and_a_replacement_serve_every_enrolment(clinic_page, stick, tmp_path):
    live(retired := set_up(tmp_path / "retired", stick, 0, revision=5), range(2))
    live(in_use := set_up(tmp_path / "in use", stick, 2, replace(CLINIC, serial="3c" * 8)), range(3, 6))
    spare = set_up(tmp_path / "spare", stick, 4, replace(CLINIC, serial="4d" * 8))
    devices = (retired, in_use, spare)
    for data in devices:
        collect(data, stick, 6)
    open_caseload(clinic_page, stick)
    press(clinic_page, f"Join {CLINIC.patient}")
    card(clinic_page, "1 patient").wait_for()
    press(clinic_page, CLINIC.patient)
    press(clinic_page, "Plan")
    download(clinic_page, "Save the plan file", stick)
    press(clinic_page, "Discharge or replace")
    clinic_page.get_by_label("I have filed this export").check()
    download(clinic_page, "Save the receipt", stick)
    download(clinic_page, "Save the set-up file", stick)
    for data in (*devices, next_one := tmp_path / "next"):
        assert not any(outcome.error for outcome in take_in(data, stick))
        assert list(uncovered(data)) == []
    assert [PlanStore(data).read().revision for data in (*devices, next_one)] == [5, 6, 6, 6]
    assert len(gather(next_one).tables[VisitRow]) == 5
    assert load_enrolment(next_one).keys == load_enrolment(in_use).keys


@pytest.mark.parametrize("line", [1, 2])
def test_a_damaged_export_is_named_shows_what_it_can_and_is_not_receipted(clinic_page, stick, tmp_path, line):
    live(data := set_up(tmp_path / "data", stick, 0), range(3))
    collect(data, stick, 2)
    live(data, [3], pain_after="strong_pain")
    lines = (newest := collect(data, stick, 3)).read_bytes().splitlines(keepends=True)
    newest.write_bytes(b"".join(lines[:line]) + lines[line][:50])
    expect(open_caseload(clinic_page, stick)).to_contain_text("Strong pain: 1")
    press(clinic_page, CLINIC.patient)
    expect(clinic_page.get_by_role("main")).to_contain_text(f"Damaged: stick/{newest.name}")
    expect(card(clinic_page, "Pain and early stops")).to_contain_text("Strong pain")
    press(clinic_page, "Discharge or replace")
    clinic_page.get_by_label("I have filed this export").check()
    press(clinic_page, "Save the receipt")
    expect(clinic_page.get_by_text("A damaged export cannot be receipted")).to_be_visible()
    press(clinic_page, "← Caseload")
    expect(clinic_page.get_by_role("main")).not_to_contain_text("discharged")


def test_an_export_with_other_line_endings_opens_whole_and_outlasts_its_stick(clinic_page, stick, tmp_path):
    live(data := set_up(tmp_path / "data", stick, 0), range(2))
    diary = Diary()
    diary.numbers = NUMBERS
    store(data, [diary.add(TraceRow, repetition_id="lost", packed="AA==")])
    path = collect(data, stick, 2)
    path.write_bytes(BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert open_export(path, PASSPHRASE).tables == gather(data).tables
    open_caseload(clinic_page, stick)
    press(clinic_page, CLINIC.patient)
    press(clinic_page, "Discharge or replace")
    clinic_page.get_by_label("I have filed this export").check()
    download(clinic_page, "Save the receipt", stick)
    take_in(data, stick)
    assert list(uncovered(data)) == []
    path.unlink()
    press(clinic_page, "Plan")
    expect(card(clinic_page, "Thresholds for compensation")).to_contain_text("0 of 20")


def test_two_people_with_one_code_stay_apart_unless_the_therapist_joins_them(clinic_page, stick, tmp_path):
    page = clinic_page
    live(first := set_up(tmp_path / "first", stick, 0), range(2), pain_after="strong_pain")
    live(second := set_up(tmp_path / "second", stick, 2, replace(CLINIC, serial="3c" * 8)), [3])
    collect(first, stick, 3), collect(second, stick, 3)
    open_caseload(page, stick)
    lines = card(page, "2 patients").locator("tbody tr")
    expect(lines).to_have_text([re.compile("2 Mar.*Strong pain"), re.compile("4 Mar.*None reported")])
    lines.last.get_by_role("button").click()
    expect(page.get_by_role("main")).to_contain_text("This report is only of the one set up on 4 Mar 2026")
    expect(card(page, "Pain and early stops")).not_to_contain_text("Strong")
    press(page, "← Caseload")
    press(page, f"Join {CLINIC.patient}")
    expect(card(page, "1 patient")).to_contain_text("3 of 4")
    press(page, f"Separate {CLINIC.patient}")
    expect(lines).to_have_count(2)


def test_a_code_that_this_computer_has_met_is_enrolled_again_only_for_the_same_person(
    clinic_page, stick, tmp_path
):
    collect(set_up(tmp_path / "data", stick, 0), stick, 0)
    open_caseload(clinic_page, stick)
    press(clinic_page, "Lock")
    type_passphrase(clinic_page, PASSPHRASE)
    press(clinic_page, "Enrol a patient")
    clinic_page.get_by_label("Patient code").fill(CLINIC.patient.lower())
    clinic_page.locator("[name=side]").select_option("left")
    press(clinic_page, "Save the set-up file")
    expect(clinic_page.get_by_text("has been used before")).to_be_visible()
    assert CLINIC.patient.lower() not in clinic_page.evaluate("JSON.stringify(localStorage)").lower()
    clinic_page.get_by_label("This is the same person").check()
    assert download(clinic_page, "Save the set-up file", tmp_path).exists()


def test_a_new_computer_takes_only_words_that_give_the_sheets_number(clinic_page):
    press(clinic_page, "We already have one")
    clinic_page.get_by_label("Check number").fill(check_number(PASSPHRASE))
    type_passphrase(clinic_page, WRONG_ORDER)
    expect(clinic_page.get_by_text("does not give that check number")).to_be_visible()
    assert clinic_page.evaluate("localStorage.length") == 0
    type_passphrase(clinic_page, PASSPHRASE)
    press(clinic_page, "Lock")
    expect(clinic_page.get_by_role("main")).to_contain_text(check_number(PASSPHRASE))


def test_a_sheet_with_no_number_is_checked_against_an_export(clinic_page, stick, tmp_path):
    collect(set_up(tmp_path / "data", stick, 0), stick, 0)
    press(clinic_page, "We already have one")
    for words, shown in ((WRONG_ORDER, "opens no export there"), (PASSPHRASE, "1 patient")):
        assert clinic_page.evaluate("localStorage.length") == 0
        clinic_page.locator("[name=passphrase]").fill(words)
        clinic_page.locator("#stick").set_input_files(stick)
        expect(clinic_page.get_by_text(shown)).to_be_visible()
