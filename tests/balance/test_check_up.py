import json
from dataclasses import replace
from datetime import timedelta
from functools import partial

import numpy as np
import pytest
from simulated.board_streams import standing

from edge_coach.balance.boards import RecordedBoard
from edge_coach.balance.check_up import check_balance, cues
from edge_coach.balance.stored import unpack
from edge_coach.clinic.sync.sources import stored_results
from edge_coach.coaching import visit
from edge_coach.coaching.activities.check_up import CheckUp
from edge_coach.coaching.events import CheckUpEnded, Reason, VisitEnded
from edge_coach.coaching.history import History
from edge_coach.plan.check_ups import Condition
from edge_coach.records.database import read_records
from edge_coach.records.recall import recall
from edge_coach.records.rows import BalanceRow
from edge_coach.speech.phrases import load_phrasebook
from tests.app.home import PLAN, Home
from tests.balance.commands import run
from tests.coaching import story as stories
from tests.coaching.story import GO, STOP, Story, plan_of

START_S = 23  # into the stream, with a helper who presses at 20 s


@pytest.fixture
def begin(tmp_path, monkeypatch):
    """A visit that has got past the check-in."""

    def begin(events=None, history=None, answers=(GO, GO, GO), **balance):
        (tmp_path / "events").write_bytes(standing() if events is None else events)
        activities = {
            "balance": partial(CheckUp, partial(check_balance, partial(RecordedBoard, tmp_path / "events")))
        }
        monkeypatch.setattr(stories, "Visit", partial(visit.Visit, activities=activities))
        return (
            Story(plan_of(balance={"enabled": True, "show_sway": False} | balance), history)
            .to_check_in()
            .press(*answers, GO)
        )

    return begin


def recording(story):
    return story.press(GO, GO, GO).wait(20).press(GO)


def ended(story):
    (event,) = (
        story.wait_until(lambda: story.events(CheckUpEnded) or story.last.scene.go == "ok")
        .press(GO)
        .events(CheckUpEnded)
    )
    return event


def said_at(story, phrase):
    return next(
        time_s for time_s, step in zip(story.times_s, story.steps, strict=True) if step.speak == phrase
    )


def test_the_result_is_stored_before_the_closing_words_so_that_a_pulled_plug_loses_nothing(begin):
    story = recording(begin()).wait_for("balance_finished")
    assert [event.reason for event in story.events(CheckUpEnded)] == [None]
    assert len(story.press(GO).wait(1).events(CheckUpEnded)) == 1


def test_a_recorded_stream_drives_a_whole_check_up_into_the_records(tmp_path, monkeypatch):
    home = Home(tmp_path, monkeypatch)
    (tmp_path / "events").write_bytes(standing(wide_s=(START_S + 15, START_S + 50)))
    (home.folder / "plan.yaml").write_text(f"{PLAN}\nbalance: yes")
    home.profile = home.profile.model_copy(update={"balance_board": tmp_path / "events"})
    home.switch_on()
    home.until(lambda step: step.scene.title == "balance_keep_off", pressing=True)
    connected_s = home.camera.time_s
    home.until(lambda _: home.camera.time_s > connected_s + 19.7)
    assert not home.loop.visit.interruptible
    home.presses.append(GO)
    assert not home.until(lambda step: step.speak == "balance_step_off").camera_wanted
    home.until(lambda step: step.scene.title == "cup_name", pressing=True)
    (row,) = home.rows(BalanceRow)
    home.switch_off()

    assert (row.stop_reason, row.condition, row.recorded_s, row.weight_kg) == (None, "eyes_closed", 70, 70)
    assert unpack(row.path).net_cm.mean(axis=0) == pytest.approx((3, -2), abs=0.03)  # so it was tared
    assert [each["velocity_cm_s"] for each in row.periods] == pytest.approx(
        np.pi * np.array([0.5, 1.5, 0.5]), rel=0.06
    )
    assert row.style["change_points_s"] == pytest.approx((15, 50), abs=0.4)
    assert [each["mu"] for each in row.style["phases"]] == pytest.approx((5, 15, 5), rel=0.1)

    assert "eyes_closed" in run("history", "--data", home.folder).stdout
    listed = json.loads(run("history", "--data", home.folder, "--json").stdout)["check_ups"]["balance"]
    assert [each["area_cm2"] for each in listed] == [row.area_cm2]
    run("balance", "extract", "--data", home.folder, "--out", tmp_path / "out")
    again = json.loads(run("balance", "analyze", *(tmp_path / "out").iterdir(), "--json").stdout)
    assert (again["area_cm2"], again["velocity_cm_s"]) == pytest.approx((row.area_cm2, row.velocity_cm_s))
    assert again["change_points_s"] == row.style["change_points_s"]

    with read_records(home.folder) as database:
        (result,) = (each for each in stored_results(database) if each.id == row.id)
        reading = result.source.describe(row, database)
        now = home.loop.parts.monitor.stamp()
        later = replace(now, time=now.time + timedelta(days=9))
        undated = replace(now, clock_trusted=False, boot_id="another")
        days = [
            recall(database, home.loop.plan, each).history.days_since_check_up for each in (later, undated)
        ]
    assert result.final and len(reading.members) == 6
    assert {"value": round(row.area_cm2, 4), "code": "cm2"}.items() <= reading.components[4][
        "valueQuantity"
    ].items()
    assert days == [{"balance": 9}, {}]


@pytest.mark.parametrize("condition", Condition)
def test_the_voice_alone_takes_the_patient_through_the_three_phases(begin, condition):
    story = recording(begin(condition=condition))
    assert ended(story).findings["condition"] is condition
    start_s = said_at(story, "balance_stand_still") + 3
    spoken = [said_at(story, phrase) - start_s for phrase in (*cues(condition).values(), "balance_finished")]
    assert spoken == pytest.approx([15, 32.5, 50, 70], abs=0.2)


@pytest.mark.parametrize(
    "settings",
    [
        {"enabled": False},
        {"history": History(days_since_check_up={"balance": 6})},
        {"answers": (GO, GO, STOP, GO, GO)},  # tired
        {"answers": (GO, STOP, GO, GO, GO, GO, GO)},  # in mild pain
        {"answers": (STOP, GO, GO, GO, GO, GO, GO, GO)},  # not feeling as usual
    ],
)
def test_it_is_not_offered_unless_enabled_due_and_the_patient_is_well(begin, settings):
    assert begin(**settings).title == "cup_name"


def test_declining_stores_nothing(begin):
    story = begin(history=History(days_since_check_up={"balance": 7}))
    assert story.title == "balance_offer"
    assert story.press(STOP).title == "cup_name" and not story.events(CheckUpEnded)


@pytest.mark.parametrize(("presses", "reason"), [([STOP], Reason.SKIPPED), ([GO, STOP], Reason.NO_HELPER)])
def test_nobody_is_asked_onto_the_board_without_a_support_and_a_helper(begin, presses, reason):
    story = begin().press(GO, *presses)
    assert ended(story).reason is reason
    assert story.title == "cup_name" and "balance_step_on" not in story.said


def test_it_starts_only_at_a_press_that_was_asked_for_with_someone_on_the_board(begin):
    story = begin().press(GO, GO, GO).wait(8).press(GO).wait(3).press(GO).wait(60)
    assert "balance_start" in story.said and "balance_stand_still" not in story.said
    assert story.press(GO).said[-1] == "balance_stand_still"


def test_a_board_that_is_stood_on_is_not_tared(begin):
    assert begin(standing(on_s=0)).press(GO, GO, GO).wait(30).title == "balance_keep_off"


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        ({"off_s": 53}, Reason.STEPPED_OFF),
        ({"end_s": 53}, Reason.BOARD_LOST),
        ({"silent_s": (53, 55)}, Reason.BOARD_LOST),
    ],
)
def test_a_mishap_ends_it_as_incomplete_and_opens_the_eyes_at_once(begin, mishap, reason):
    story = recording(begin(standing(**mishap)))
    event = ended(story)
    assert event.reason is reason and "area_cm2" not in event.findings
    assert unpack(event.findings["path"]).duration_s == pytest.approx(30, abs=0.3)
    assert said_at(story, "balance_cut_short") - said_at(story, "balance_eyes_closed") < 15 + 1.3
    assert story.title == "check_up_again"


def test_after_a_stop_for_strong_pain_the_visit_ends(begin):
    story = recording(begin()).wait(20).press(STOP)
    assert ended(story).reason is Reason.STOPPED
    assert story.press(STOP, STOP, GO, GO).title == "no_more_today"
    assert story.events(VisitEnded) == [VisitEnded(Reason.PAIN)]


def test_shutting_down_keeps_what_was_recorded(begin):
    story = recording(begin()).wait(13)
    story.visit.wind_up()
    event, last = story.wait(0.1).events()[-2:]
    assert (event.reason, last) == (Reason.INTERRUPTED, VisitEnded(Reason.INTERRUPTED))
    assert event.findings["recorded_s"] == pytest.approx(10, abs=0.2)


def test_with_no_board_it_offers_to_pair_and_then_gives_up(begin, monkeypatch):
    asked = []
    monkeypatch.setattr(RecordedBoard, "pair", lambda board: asked.append(board))
    story = begin(b"").press(GO, GO, GO, GO).wait(100)
    assert story.title == "balance_pair" and len(asked) == 1
    assert ended(story).reason is Reason.BOARD_LOST


@pytest.mark.parametrize("show_sway", [True, False])
def test_the_plan_says_whether_the_sway_is_shown(begin, show_sway):
    story = recording(begin(show_sway=show_sway)).wait(5)
    assert (story.body.image != story.wait(0.5).body.image).any() == show_sway


def test_each_balance_phrase_is_said_in_some_story(begin):
    lost = recording(begin(standing(end_s=30))).wait(30)
    others = [
        begin(b"").press(GO, GO, GO).wait(5).press(GO).wait(190),
        begin().wait(5).press(GO).wait(9).press(GO).wait(9).press(STOP),
    ]
    said = {phrase for story in (lost, *others) for phrase in story.said}
    said |= {"balance_finished", *(phrase for each in Condition for phrase in cues(each).values())}
    assert {key for key in load_phrasebook().phrases if key.startswith("balance_")} - said == set()
