"""The report, as it is read and used."""

import csv
import re

import pytest
from playwright.sync_api import expect
from simulated.browser import card, download, inked_charts, press
from simulated.histories import write_history

from edge_coach.clinic.pages import write_report
from edge_coach.clinic.report.page import render_page
from edge_coach.errors import CoachError
from edge_coach.records import rows
from tests.clinic.report.diary import UNSEEN, Diary

FIRST_PAGE = [
    "Pain and early stops",
    "Recovery",
    "Dose",
    "Compensation",
    "How the arm moved",
    "Trends",
    "Not judged by the camera",
    "Changes of plan or set-up",
]
AWKWARD = '=1+1, "</script><img src=picture.png>'


def visit_every_tab(page):
    for tab in page.locator("nav button").all_inner_texts():
        press(page, tab)
        expect(page.get_by_text("Opening…")).to_have_count(0)
        assert not re.search(r"NaN|undefined|null|Infinity|\[object", page.inner_text("body"))


def test_the_first_page_has_its_order_and_its_charts_and_prints_on_one_sheet(open_report, tmp_path):
    write_history(tmp_path, 29)
    page = open_report(tmp_path)
    page.select_option("#period", "Everything")
    assert page.locator("h2").all_inner_texts() == FIRST_PAGE
    assert inked_charts(page) == [True] * 10
    expect(page.locator("footer")).to_contain_text("diagnoses nothing")
    visit_every_tab(page)
    press(page, "Overview")
    page.get_by_label("From", exact=True).fill("2026-12-12")
    page.get_by_label("To", exact=True).fill("2026-12-18")
    press(page, "Show")
    expect(card(page, "Dose").get_by_role("listitem")).to_have_count(7)
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


def test_a_device_that_was_never_used_claims_nothing(show):
    page = show(Diary(), 3)
    expect(card(page, "Pain and early stops")).to_contain_text("nothing is known of pain")
    assert "%" not in page.inner_text("main")
    visit_every_tab(page)


def test_a_clock_that_was_never_set_shows_everything_and_no_date(show):
    diary = Diary()
    diary.tables[rows.PlanRow].clear()
    for _ in range(6):
        diary.visit(None, answers={"pain_before": "mild_pain"})
    page = show(diary, None)
    expect(card(page, "Dose")).to_contain_text("60 repetitions")
    assert not re.search(r"missed|20\d\d|1970", page.inner_text("body"))
    visit_every_tab(page)


def test_a_stray_session_leaves_the_trends_but_not_the_dose_and_stays_out(show, tmp_path):
    diary = Diary()
    diary.visit(0)
    diary.visit(1, [{"range_deg": 150, "compensations": ["other"]}] * 10)
    page = show(diary, 1)
    expect(card(page, "Trends")).to_contain_text("60° → 150°")
    press(page, "Sessions")
    page.get_by_role("checkbox").first.uncheck()
    page.reload()
    press(page, "Overview")
    expect(card(page, "Trends")).to_contain_text("1 session left out")
    expect(card(page, "Trends")).not_to_contain_text("150")
    expect(card(page, "Compensation")).to_contain_text("0% of 10 judged")
    expect(card(page, "Dose")).to_contain_text("20 of 20")
    press(page, "Notes and CSV")
    with download(page, "Repetitions (20)", tmp_path).open(encoding="utf-8-sig", newline="") as file:
        assert [row["left_out"] for row in csv.DictReader(file)] == [""] * 10 + ["1"] * 10


def test_the_replay_marks_the_compensation_and_back_returns(open_report, tmp_path):
    history = write_history(tmp_path, 1)
    first = next(row for row in history if isinstance(row, rows.RepetitionRow) and row.compensations)
    page = open_report(tmp_path)
    page.select_option("#period", "Everything")
    press(page, "Sessions")
    page.locator("td button").last.click()
    expect(card(page, "Replay")).to_contain_text(f"set {first.set_number}, repetition {first.number}")
    marks = page.locator(".skeleton .faulty, .skeleton .ring")
    expect(marks).to_have_count(1)
    page.get_by_label("Moment").press("Home")
    expect(marks).to_have_count(0)
    page.go_back()
    expect(card(page, "Exercise sessions")).to_be_visible()


def test_a_session_shows_another_movement_help_a_slouch_and_the_elbow(show):
    diary = Diary()
    other = {"different_movement": True, "reached": False, "reach": None, "score": 0}
    diary.visit(0, [{"elbow_deg": 37}, other, {"helped": True}, {"rest_change": "slouched"}])
    page = show(diary, 0)
    press(page, "Sessions")
    page.locator("td button").last.click()
    lines = card(page, "Repetitions").locator("tbody tr")
    expect(lines).to_contain_text(["37°", "Another movement", "Helped", "From a slouch"])
    expect(lines.first).not_to_contain_text("Helped")


def test_each_repetition_is_shown_beside_the_target_that_it_had(show):
    diary = Diary()
    diary.visit(
        0, [{"target_reach": 0.34, "reach": 0.31}, {"target_reach": 0.55, "reach": 0.37, "reached": False}]
    )
    page = show(diary, 0)
    press(page, "Sessions")
    page.locator("td button").last.click()
    expect(card(page, "Repetitions").locator("tbody tr")).to_contain_text(["34%31%", "55%short, 37%"])


def test_stored_text_stays_text_and_unknown_stays_empty(show, tmp_path):
    diary = Diary()
    diary.visit(0, [{}, UNSEEN], exercise=AWKWARD)
    diary.add(rows.HealthRow, kind="log", detail=AWKWARD)
    page = show(diary, 0)
    press(page, "Device")
    expect(card(page, "Log")).to_contain_text(AWKWARD)
    press(page, "Notes and CSV")
    with download(page, "Repetitions (2)", tmp_path).open(encoding="utf-8-sig", newline="") as file:
        cells = [
            (row["exercise"], row["smoothness"], row["score"], row["other"]) for row in csv.DictReader(file)
        ]
    assert cells == [(f"'{AWKWARD}", "-1.5", "100", "0"), (f"'{AWKWARD}", "-1.5", "", "")]


def test_the_policy_forbids_even_reading_from_the_page_itself(browser):
    with browser.new_page() as page:
        empty = Diary().exported(0)
        page.set_content(b"".join(render_page(empty)).decode())
        assert page.evaluate("fetch('data:,hello').then(() => 'read', () => 'refused')") == "refused"


def test_the_summary_is_copied_for_the_notes(show):
    diary = Diary()
    diary.visit(0, 3, {"pain_during": "strong_pain"}, stop_reason="pain")
    page = show(diary, 0)
    press(page, "Notes and CSV")
    press(page, "Copy")
    expect(card(page, "Summary for the notes").get_by_role("status")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert (
        "Mon 2 Mar 2026, 23:30: Strong pain during exercise. Cup to mouth ended at 3 of 10 (pain)." in copied
    )
    assert "diagnoses nothing" in copied


def test_results_salvaged_without_their_visit_or_session_are_still_shown(show, tmp_path):
    diary = Diary()
    diary.visit(0)
    diary.visit(1, 4, answers={"pain_after": "strong_pain"})
    for kind in (rows.VisitRow, rows.SessionRow):
        diary.tables[kind].pop()
    page = show(diary, 2)
    expect(card(page, "Pain and early stops")).to_contain_text("Strong pain after exercise")
    expect(card(page, "Dose")).to_contain_text("14 of 20 repetitions")
    expect(page.get_by_role("main")).to_contain_text("lost the exercise of 4 repetitions")
    press(page, "Notes and CSV")
    with download(page, "Repetitions (14)", tmp_path).open(encoding="utf-8-sig", newline="") as file:
        assert [row["exercise"] for row in csv.DictReader(file)] == ["cup"] * 10 + [""] * 4


@pytest.mark.parametrize(
    ("data", "out", "cause"),
    [
        ("missing", "a.html", "no such folder"),
        (".", "a.html", "no results"),
        (".", "plan.yaml", "end in .html"),
    ],
)
def test_a_mistaken_command_writes_nothing(tmp_path, data, out, cause):
    with pytest.raises(CoachError, match=cause):
        write_report(tmp_path / data, tmp_path / out)
    assert list(tmp_path.iterdir()) == []
