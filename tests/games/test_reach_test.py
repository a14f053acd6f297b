from dataclasses import replace

import numpy as np
import pytest
from simulated.course.cameras import KeypointCamera
from studio.stance import Stance

from edge_coach.assessment.workspace import TEST_BEARINGS_DEG, healthy_arms
from edge_coach.body import Joint
from edge_coach.coaching.events import CheckUpEnded, Reason, RepetitionMade
from edge_coach.coaching.games.view import Fan
from edge_coach.coaching.history import History
from edge_coach.plan.model import Plan
from edge_coach.records.rows import ReachTestRow
from edge_coach.terms import Side
from tests.coaching.course import Course
from tests.coaching.story import GO, Story
from tests.games.player import Play, motionless, plan_of, with_good_arm


def take(side="right", **how):
    play = Play(plan_of("gather", 1, side=side, reach_test=True), **how)
    return play, play.events(CheckUpEnded)[0]


@pytest.mark.parametrize(
    ("reach", "side", "rate_hz"), [(0.12, "left", 10), (0.4, "right", 5), (0.7, "left", 30)]
)
def test_it_measures_the_true_reach_in_about_a_minute(reach, side, rate_hz):
    _, test = take(side, reach=reach, rate_hz=rate_hz)
    assert test.reason is None and test.duration_s < 75
    assert test.findings["reach"] == pytest.approx(reach, abs=0.05)
    assert [each["name"] for each in test.findings["directions"]] == list(TEST_BEARINGS_DEG)
    for each in test.findings["directions"]:
        assert each["arms"] == pytest.approx(each["share"] * healthy_arms(each["bearing_deg"]), abs=0.001)


@pytest.mark.parametrize(("pace", "wait_s"), [("normal", 7), ("slow", 10.5)])
def test_the_wait_for_the_hand_begins_once_the_instructions_are_over(pace, wait_s):
    story = Story(plan_of("gather", 1, side="left", reach_test=True, pace=pace), rate_hz=5)
    story.press(GO, GO, GO, GO, GO).settle()
    assert story.said[-2:] == ["comfortable_reach", "reach_test_how"]
    assert story.wait(wait_s - 1).body.score.count == 0
    assert story.wait(2).body.score.count == 1


def test_the_result_is_stored_once_and_before_it_is_told():
    play, _ = take()
    (stored_s,) = (each.time_s for each in play.moments if CheckUpEnded in map(type, each.step.events))
    told = next(each for each in play.moments if each.step.speak == "reach_test_done")
    assert told.time_s > stored_s + 0.5 and told.step.camera_wanted


def test_it_names_the_arm():
    said = take("left")[0].said
    assert "left_arm" in said[: said.index("reach_test_how")]


@pytest.mark.parametrize(("off_deg", "low", "high"), [(35, 0.25, 0.5), (75, 0, 0.15)])
def test_a_reach_beside_its_line_loses_by_degrees(off_deg, low, high):
    def straying(stance, patient):
        if not patient._field or getattr(patient._field.piece, "asked", None) != len(TEST_BEARINGS_DEG) - 1:
            return Stance(arm=stance.arm)
        way = np.radians(60 - off_deg)
        target = patient.body.towards(100 * np.array([-np.sin(way), -np.cos(way)])).target
        return Stance(arm=replace(stance.arm, target=target))

    assert low <= take(reach=0.5, manner=straying)[1].findings["directions"][-1]["share"] <= high


def test_a_weak_direction_shows():
    def weak_outward(stance, patient):
        return Stance(
            arm=replace(stance.arm, reach=stance.arm.reach / (2 if stance.arm.target[0] > 0.6 else 1))
        )

    shares = {each["name"]: each["share"] for each in take(manner=weak_outward)[1].findings["directions"]}
    assert shares["out"] < 0.65 * shares["up"]


@pytest.mark.parametrize(
    "trunk", [{"tilt_deg": 16}, {"tilt_deg": -16}, {"forward_deg": 22}, {"rotation_deg": 25}]
)
def test_what_the_trunk_adds_does_not_count(trunk):
    def pushing(stance, patient):
        effort = np.clip((stance.arm.reach - 0.3) / 0.1, 0, 1)
        return Stance(arm=stance.arm, **{name: effort * amount for name, amount in trunk.items()})

    assert take(reach=0.5, manner=pushing)[1].findings["reach"] < take(reach=0.5)[1].findings["reach"]


def test_no_earlier_result_moves_its_lines():
    def lines(play):
        return next(
            each.game.field.piece.ends_px for each in play.mirrors if isinstance(each.game.field.piece, Fan)
        )

    assert lines(take(reach=0.2)[0]) == lines(take(reach=0.9, history=History(last_targets={"gather": 1}))[0])


def test_it_places_the_first_target_of_a_game():
    play, test = take(reach=0.7)
    assert 0.8 < play.events(RepetitionMade)[0].target_reach / test.findings["reach"] < 0.9


@pytest.mark.parametrize("manner", [motionless, with_good_arm])
def test_an_arm_that_never_sets_off_has_no_reach_and_not_one_of_zero(manner):
    _, test = take(manner=manner)
    assert test.reason is Reason.SKIPPED and "reach" not in test.findings


def test_a_hand_that_leaves_the_picture_gives_no_result():
    class Cropped(KeypointCamera):
        def see(self, body, stance, time_s):
            frame, pose = super().see(body, stance, time_s)
            if stance.arm.target[0] > 0.6 and stance.arm.reach > 0.4:
                pose.points[Joint.RIGHT_WRIST] = np.nan
            return frame, pose

    play, test = take(camera=Cropped(np.random.default_rng(0), Side.RIGHT), max_s=100)
    assert test.reason is Reason.POOR_VIEW and "reach" not in test.findings
    assert "reach_test_unseen" in play.said


@pytest.mark.parametrize(
    ("reasons", "days"),
    [([Reason.SKIPPED], None), ([Reason.SKIPPED, Reason.POOR_VIEW], 1), ([None, Reason.SKIPPED], 2)],
)
def test_an_unfinished_test_is_tried_once_more_and_then_waits(reasons, days):
    course = Course(Plan(side="left", exercises=["gather"], reach_test=True))
    about = {"visit_id": "", "duration_s": 40, "software_version": "1", "side": "left"}
    for reason in reasons:
        course.database.put([course.stamp().new(ReachTestRow, stop_reason=reason, **about)])
        course.next_day()
    assert course.history.days_since_check_up.get("reach_test") == days
