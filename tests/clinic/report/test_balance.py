from datetime import timedelta
from uuid import uuid4

import numpy as np
from playwright.sync_api import expect
from simulated.browser import card, download, press
from simulated.histories import make_history, store, write_history

from edge_coach.balance.stored import pack, results_of
from edge_coach.plan.model import Plan
from edge_coach.plan.yaml_file import read_yaml
from edge_coach.records.rows import BalanceRow, VisitRow

TIMES_S = np.arange(7001) / 100
RADII_CM = np.where((TIMES_S > 15) & (TIMES_S < 50), 1.5, 0.5)
CIRCLING = pack(TIMES_S, (RADII_CM * [np.cos(np.pi * TIMES_S), np.sin(np.pi * TIMES_S)]).T + 4)


def check_in(visit, path=CIRCLING, reason=None, condition="eyes_closed"):
    stamp = visit.model_dump(include={"clock_trusted", "boot_id", "uptime_s"})
    return BalanceRow(
        id=str(uuid4()),
        time=visit.time + timedelta(minutes=2),
        visit_id=visit.id,
        duration_s=100,
        stop_reason=reason,
        software_version="0",
        condition=condition,
        sway_shown=True,
        path=path,
        **stamp | ({} if reason else results_of(path)),
    )


def test_the_report_draws_the_path_the_phases_and_a_trend_of_like_with_like(tmp_path, open_report):
    history = make_history(6, missed_share=0)
    first, second, third, fourth = [row for row in history if isinstance(row, VisitRow)][-4:]
    checks = [check_in(first), check_in(second, condition="counting"), check_in(third)]
    store(tmp_path / "data", [*history, *checks, check_in(fourth, None, "no_helper")])
    page = open_report(tmp_path / "data")
    page.select_option("#period", "Everything")
    expect(card(page, "Check-ups")).to_contain_text("3 of 4 attempts complete")
    press(page, "Check-ups")
    section = card(page, "Balance")
    for words in ("2 recordings made alike", "Incomplete: no helper", "15.0 s", "20 mm"):
        expect(section).to_contain_text(words)
    drawn = [
        each.get_attribute("points").replace(",", " ").split() for each in section.locator("polyline").all()
    ]
    radii_mm = [np.median(np.hypot(*np.array(each, float).reshape(-1, 2).T)) / 100 * 20 for each in drawn]
    assert [len(each) / 2 / 40 for each in drawn] == [15, 35, 20]
    assert np.allclose(radii_mm, (5, 15, 5), atol=0.2)
    section.get_by_role("row").filter(has_text="Counting").get_by_role("button").click()
    expect(section).to_contain_text("Middle phase: counting")


def test_the_plan_form_warns_of_falls_and_switches_it_on(tmp_path, open_report):
    write_history(tmp_path / "data", 2, missed_share=0)
    page = open_report(tmp_path / "data")
    press(page, "Plan")
    page.get_by_text("Balance check-up").click()
    expect(section := card(page, "Balance check-up")).to_contain_text("could fall")
    section.get_by_label("Offer it").check()
    section.get_by_label("Condition").select_option(label="Counting")
    saved = read_yaml(download(page, "Save the plan file", tmp_path), Plan)
    assert (list(saved.check_ups), saved.balance.condition) == (["balance"], "counting")
