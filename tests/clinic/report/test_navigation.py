"""Finding one's way: Back, a reload, and a tablet's narrow screen."""

from playwright.sync_api import expect
from simulated.browser import card, enter_clinic, open_stick, press
from simulated.clinic import CLINIC, PASSPHRASE
from simulated.histories import write_history

from edge_coach.clinic.usb.export import export
from edge_coach.records import rows
from tests.clinic.report.diary import Diary
from tests.face.avatar import findings

TABLET = {"width": 768, "height": 1024}
TOO_WIDE = """[document.documentElement, ...document.querySelectorAll(".table")]
    .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.innerText.slice(0, 60))"""


def test_back_and_a_reload_return_to_the_same_place(show):
    diary = Diary()
    for day in range(80):
        diary.visit(day, 2)
    page = show(diary, 80)
    page.select_option("#period", "Everything")
    press(page, "Sessions")
    press(page, "Show more")
    link = page.get_by_role("button", name="Tue 10 Mar 2026")
    link.click()
    page.reload()
    expect(card(page, "Cup to mouth, Tue 10 Mar 2026, 23:30")).to_be_visible()
    page.go_back()
    expect(link).to_be_in_viewport()
    expect(page.locator("#period")).to_have_value("Everything")
    page.reload()
    expect(link).to_be_in_viewport()


def test_no_table_hides_a_column_on_a_tablet(fixtures, clinic_page, tmp_path):
    page = clinic_page
    page.set_viewport_size(TABLET)
    (stick := tmp_path / "stick").mkdir()
    export(fixtures.data, stick)
    enter_clinic(page, PASSPHRASE)
    open_stick(page, stick)
    assert page.evaluate(TOO_WIDE) == []
    press(page, CLINIC.patient)
    page.select_option("#period", "Everything")
    for tab in page.locator("nav button").all_inner_texts():
        press(page, tab)
        assert page.evaluate(TOO_WIDE) == []
    press(page, "Sessions")
    page.locator("td button").first.click()
    assert page.evaluate(TOO_WIDE) == []


def test_a_replay_is_in_view_on_a_tablet_whichever_repetition_is_pressed(open_report, page, tmp_path):
    write_history(tmp_path, 1)
    page.set_viewport_size(TABLET)
    open_report(tmp_path)
    page.select_option("#period", "Everything")
    press(page, "Sessions")
    page.locator("td button").last.click()
    for number in ("2.10", "1.1"):
        press(page, f"▶ {number}")
        expect(page.locator(".skeleton")).to_be_in_viewport(ratio=1)


def test_check_ups_keep_to_the_period_and_a_chosen_one_comes_into_view(show, page):
    diary = Diary()
    for day in range(0, 70, 7):
        diary.visit(day)
        diary.add(
            rows.FaceRow, visit_id="", duration_s=1, stop_reason=None, software_version="1", **findings()
        )
    page.set_viewport_size(TABLET)
    show(diary, 75)
    expect(card(page, "Check-ups")).to_contain_text("None in this period. The last attempt before it: 4 May")
    press(page, "Check-ups")
    page.select_option("#period", "Last 4 weeks")
    attempts = card(page, "Face").get_by_role("button", name="2026")
    expect(attempts).to_have_count(3)
    attempts.last.click()
    expect(page.get_by_role("heading", name="Symmetry, Mon 20 Apr")).to_be_in_viewport()
