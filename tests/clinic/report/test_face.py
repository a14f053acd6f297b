from playwright.sync_api import expect
from simulated.browser import card, press
from simulated.histories import make_history, store

from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.verdicts import columns_of
from edge_coach.records.rows import VisitRow
from tests.face.avatar import WEAK_SIDE, findings, row_in


def test_the_report_keeps_the_upper_and_lower_face_apart_and_shows_what_was_not_measured(
    tmp_path, open_report
):
    history = make_history(6, missed_share=0)
    first, second, third = [row for row in history if isinstance(row, VisitRow)][-3:]
    takes = findings()["takes"] | columns_of({"blowing": Measurement(Flaw.NO_MOVEMENT)})["takes"]
    latest = findings() | {"takes": takes, "upper_symmetry": 0.8, "upper_weak_side": None}
    latest |= {"upper_uncertainty": 0.2, "upper_borderline": True}
    smile = {name: value for name, value in takes["smiling"].items() if name != "uncertainty"}
    older = {"takes": {"smiling": smile}, "measured": 1, "lower_symmetry": 0.4, "lower_weak_side": "left"}
    checks = [row_in(first, **older), row_in(second, **latest), row_in(third, stop_reason="poor_view")]
    store(tmp_path / "data", [*history, *checks])
    page = open_report(tmp_path / "data")
    page.select_option("#period", "Everything")
    lower = f"{latest['lower_symmetry']:.2f} ± {latest['lower_uncertainty']:.2f}, {WEAK_SIDE} moves less"
    expect(card(page, "Check-ups")).to_contain_text(f"upper face 0.80 ± 0.20, borderline; lower face {lower}")
    press(page, "Check-ups")
    section = card(page, "Face")
    for words in ("Not measured: no movement", "Upper face: symmetry", "no good view", "Curves: smile"):
        expect(section).to_contain_text(words)
    section.get_by_role("button", name="Frown").click()
    expect(section).to_contain_text("Curves: frown")
    expect(section.get_by_role("row", name="Purse lips").first).to_contain_text("Practice only")
    section.get_by_role("button", name="Purse lips", exact=True).click()
    expect(section).to_contain_text("Curves: purse lips")
    section.get_by_role("row", name="0.40, left moves less (older method)").get_by_role("button").click()
    expect(section).to_contain_text("An older method made this check-up")
