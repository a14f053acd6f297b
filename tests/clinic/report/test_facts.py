"""Each fact that the coach stores reaches every place where a therapist may look for it."""

import json

import pytest
from playwright.sync_api import expect
from simulated.browser import card, download, press
from simulated.clinic import CLINIC

from edge_coach.clinic.sync.sources import SOURCES
from edge_coach.records import rows
from edge_coach.records.database import read_records
from tests.clinic.report.diary import Diary
from tests.clinic.report.test_clinic_page import patient_with, show_caseload
from tests.clinic.report.test_paper_and_sheets import printed_sheets
from tests.clinic.sync.test_resources import said
from tests.clinic.usb.test_commands import command, lines_of


@pytest.fixture
def diary():
    growing = {"name": "cup", "sets": 1, "repetitions": 10, "max_repetitions": 20}
    diary = Diary(patient=CLINIC.patient, exercises=[growing], goal="Lift the kettle")
    diary.reach_test(0, 0.3)
    diary.reach_test(35, 0.6)
    usual = {"helped": False, "different_movement": False, "elbow_deg": 37}
    unusual = [{"helped": True}, {"helped": True}, {"different_movement": True}, {"rest_change": "slouched"}]
    answers = {
        "feeling": {"answer": "warning_signs", "taken_back": True},
        "pain_before": {"answer": "mild_pain", "site": "shoulder"},
    }
    step = {"dose_step": 2, "dose_change": "pain", "extra_round": 0, "practice_s": 300}
    diary.visit(36, [usual | each for each in unusual], answers, **step)
    return diary


def test_they_reach_the_first_page_its_printout_and_the_notes(show, diary):
    page = show(diary, 36)
    expect(card(page, "Pain and early stops").locator(".badges")).to_have_text("◆Mild pain: 1")
    expect(page.get_by_role("img", name="Up and out 30% → 60%")).to_be_in_viewport()
    cells = card(page, "How the arm moved").locator("td")
    expect(cells).to_have_text(
        ["Cup to mouth", "100%", "0%", "\N{EN DASH}", "50%", "25%", "37°", "From a slouch (1)"]
    )
    texts = [page.inner_text("body"), "".join(printed_sheets(page))]
    press(page, "Notes and CSV")
    notes = page.inner_text("pre")
    for text in [*texts, notes]:
        for words in (
            "Lift the kettle",
            "Mild pain in the shoulder",
            "Taken back as a slip",
            "Improving",
            "30% → 60%",
            "Held back by pain",
            "5 min",
            "37°",
        ):
            assert words in " ".join(text.split())
    assert "helped by the other hand in 50% (2 of 4); another movement in 25% (1 of 4)" in notes


def test_the_caseload_shows_recovery_since_the_first_test(clinic_page, diary, tmp_path):
    lines = show_caseload(clinic_page, tmp_path, (diary.exported(36), CLINIC))
    expect(lines).to_contain_text("Improving30% → 60%")


def test_they_reach_the_spreadsheets(show, diary, tmp_path):
    page = show(diary, 36)
    press(page, "Notes and CSV")
    (session,) = lines_of(download(page, "Sessions (1)", tmp_path))
    expected = {
        "summary_helped_flagged": "2",
        "summary_different_movement_flagged": "1",
        "summary_elbow_deg": "37",
        "summary_rest_changes": "slouched",
        "day_dose_repetitions": "12",
        "dose_change": "pain",
    }
    assert {name: session[name] for name in expected} == expected
    answers = lines_of(download(page, "Answers (2)", tmp_path))
    assert [(line["site"], line["taken_back"]) for line in answers] == [("", "1"), ("shoulder", "")]
    assert {line["share"] for line in lines_of(download(page, "Reach directions (5)", tmp_path))} == {"0.6"}


def readings(data, kind, suffix=""):
    """Each row's value and components as FHIR sends them, by code."""
    describe = next(each.describe for each in SOURCES if (each.kind, each.suffix) == (kind, suffix))
    with read_records(data) as database:
        described = [describe(row, database) for row in database.rows(kind)]
    return [
        {part["code"]["coding"][0]["code"]: said(part) for part in (each.value, *each.components)}
        for each in described
    ]


def test_they_reach_fhir_where_a_slip_is_no_warning_sign(diary, tmp_path):
    data = diary.stored_in(tmp_path)
    slip, pain = readings(data, rows.AnswerRow)
    assert (slip["feeling"], slip["first_answer"], pain["pain_site"]) == (
        "taken_back",
        "warning_signs",
        "shoulder",
    )
    (session,) = readings(data, rows.SessionRow)
    expected = {
        "repetitions_helped": (2, "{count}"),
        "repetitions_of_different_movement": (1, "{count}"),
        "median_elbow_bend": (37, "deg"),
        "rest_change": "slouched",
        "repetitions_due_that_day": (12, "{count}"),
        "dose_change": "pain",
        "practice_time": (300, "s"),
    }
    assert {name: session[name] for name in expected} == expected


def test_they_reach_history(diary, tmp_path):
    data = diary.stored_in(tmp_path)
    printed = " ".join(command("history", "--data", data).stdout.split())
    assert "dose step 2 (pain), 2 helped, 1 of another movement, elbow 37 deg, slouched" in printed
    assert "warning_signs - taken back" in printed and "mild_pain shoulder" in printed
    assert "left 0.60 finished" in printed
    (session,) = json.loads(command("history", "--data", data, "--json").stdout)["sessions"]
    assert session["day_dose"] == {"sets": 1, "repetitions": 12}


def test_a_hold_is_shown_until_a_new_plan_and_its_days_are_not_missed(show, tmp_path):
    diary = Diary()
    for day in (0, 2):
        diary.visit(day, answers={"pain_after": {"answer": "strong_pain", "site": "arm"}})
    page = show(diary, 5)
    pain = card(page, "Pain and early stops")
    expect(pain).to_contain_text("Exercise is on hold")
    expect(pain.locator("tbody tr")).to_contain_text(["held until a new plan", "held for the day"])
    expect(card(page, "Dose")).to_contain_text("20 of 30 repetitions")
    expect(card(page, "Dose").get_by_role("img", name="on hold")).to_have_count(3)
    press(page, "Notes and CSV")
    expect(page.locator("pre")).to_contain_text("Exercise is on hold")
    holds = [line["hold"] for line in lines_of(download(page, "Answers (2)", tmp_path))]
    assert holds == ["strong_pain", "repeated_pain"]
    assert "held until a new plan" in command("history", "--data", diary.stored_in(tmp_path)).stdout
    assert [each["hold"] for each in readings(tmp_path, rows.AnswerRow, "-amended")] == holds

    diary.switch_on(5)
    diary.prescribe(revision=1)
    diary.visit(5)
    page.goto("about:blank")
    show(diary, 7)
    expect(pain).not_to_contain_text("is on hold")
    expect(card(page, "Dose")).to_contain_text("2 days on hold")


def test_a_patient_on_hold_leads_the_caseload(clinic_page, tmp_path):
    strong = {"pain_after": {"answer": "strong_pain", "site": "arm"}}
    patients = [patient_with("a-hurt", {59: strong}, 60), patient_with("held", {1: strong, 2: strong}, 60)]
    expect(show_caseload(clinic_page, tmp_path, *patients)).to_contain_text(
        ["On hold: needs a new plan", "a-hurt"]
    )
