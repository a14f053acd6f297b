from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated.stick_figure import AT_REST, MOUTH, STILL, TRUNK_PX, perform, pose_at, reach_to

from edge_coach.assessment.estimation.estimator import Estimate
from edge_coach.assessment.posture import NOT_JUDGED, Posture
from edge_coach.assessment.repetitions import RepetitionCounter
from edge_coach.assessment.rest import Rest
from edge_coach.assessment.setup import Setup
from edge_coach.body import Joint
from edge_coach.exercises import exercise_names, load_exercise
from edge_coach.terms import Pattern, RestChange, Side, View

CUP = Setup(load_exercise("cup"), Side.LEFT, View.FRONT)
REST = Rest(pose_at(0), TRUNK_PX, np.zeros(len(Joint)), steady=True)
CLEAN = dict.fromkeys(Pattern, False)
WRIST = Joint.LEFT_WRIST
any_rate = pytest.mark.parametrize("rate_hz", [5, 10, 30])


def follow(poses, counter=None, rest=REST, judge=lambda time_s: (Posture(0, 0, 0, 0), CLEAN)):
    counter = counter or RepetitionCounter(CUP)
    return [
        (time_s, counter.update(time_s, pose, rest, Estimate(posture, healthy_rise_cm=0), labels))
        for time_s, pose in poses
        for posture, labels in [judge(time_s)]
    ]


def count(poses, **options):
    return [movement.finished for _, movement in follow(poses, **options) if movement.finished]


def change(poses, start_s, end_s, joints, to):
    for time_s, pose in poses:
        if start_s <= time_s < end_s:
            pose.points[joints] = to
    return poses


@any_rate
@given(
    share=st.floats(0.2, 1.3),
    out_s=st.floats(0.6, 4),
    hold_s=st.floats(0.2, 6),
    back_s=st.floats(0.6, 4),
    rest_s=st.floats(0.2, 3),
)
def test_any_size_and_pace_is_counted_under_jitter(rate_hz, share, out_s, hold_s, back_s, rest_s):
    script = STILL + 2 * reach_to(share, out_s, hold_s, back_s, rest_s) + 2 * STILL
    assert len(count(perform(script, rate_hz, noise_px=1))) == 2


@given(seed=st.integers(0, 10**6))
def test_whatever_the_arm_does_repetitions_follow_one_another(seed):
    random = np.random.default_rng(seed)
    script = random.uniform((0.05, -0.5), (1.2, 1.5), (30, 2)).tolist()
    poses = [each for each in perform(script, noise_px=4, seed=seed) if random.random() < 0.4]
    for _, pose in poses:
        pose.points[random.random(len(Joint)) < 0.2] = np.nan
    times_s = [time_s for each in count(poses) for time_s in (each.start_s, each.end_s)]
    assert times_s
    assert times_s == sorted(times_s)


@any_rate
def test_a_hesitant_reach_is_one_repetition(rate_hz):
    stumbling = [(1, 0.3), (0.4, 0.2), (0.6, 0.45), (0.4, 0.3), (1, 0.5), (1, 0.2), (1, 0.25), (1, 0), (1, 0)]
    assert len(count(perform(STILL + 3 * stumbling, rate_hz))) == 3


@any_rate
def test_repetitions_without_a_pause_or_a_full_return_are_told_apart(rate_hz):
    script = STILL + 4 * reach_to(1, 0.7, 0, 0.7, 0, back_to=0.3) + [(2, 0.3)]
    assert len(count(perform(script, rate_hz))) == 4


@any_rate
def test_a_repetition_is_reported_as_it_ends(rate_hz):
    ((told_s, repetition),) = [
        (time_s, movement.finished)
        for time_s, movement in follow(perform(STILL + reach_to(1), rate_hz))
        if movement.finished
    ]
    assert (repetition.start_s, repetition.end_s) == pytest.approx((2.1, 4.4), abs=0.2)
    assert 4.2 < told_s < 4.9


@any_rate
def test_jitter_and_a_wrong_frame_are_not_repetitions(rate_hz):
    poses = change(perform([(60, 0)], rate_hz, noise_px=2), 10, 10.01, WRIST, MOUTH)
    assert count(poses) == []


def test_a_swaying_trunk_that_carries_the_hand_is_not_a_repetition():
    poses = perform([(20, 0)])
    for time_s, pose in poses:
        pose.points[:] += 20 * np.sin(time_s)
    assert not any(movement.under_way for _, movement in follow(poses))


def test_a_hand_put_on_the_table_is_getting_into_position():
    onto_table = [(1, 0.35), (4, 0.35)]
    script = STILL + onto_table + 3 * reach_to(0.55, back_to=0.35) + [(1, 0), (2, 0)]
    assert [round(each.start_s) for each in count(perform(script))] == [7, 11, 14]


def test_a_turn_in_the_air_does_not_bring_the_start_nearer_the_target():
    script = STILL + reach_to(1, back_to=0.4, rest_s=0) + reach_to(0.7)
    assert [each.reach for each in count(perform(script))] == pytest.approx([1, 0.7], abs=0.03)


@pytest.mark.parametrize("sideways_px", [-60, 60])
def test_a_reach_that_a_high_camera_shows_as_level_is_counted_once(sideways_px):
    poses = perform(STILL + 3 * reach_to(1, rest_s=2), end=AT_REST[WRIST] + (sideways_px, -8))
    assert [round(each.start_s, 0) for each in count(poses)] == [2, 7, 11]


def test_a_hand_that_stays_out_ends_the_wait_without_a_count():
    movements = [movement for _, movement in follow(perform([*STILL, (1, 0.4), (15, 0.4), (1, 0), (2, 0)]))]
    assert not any(movement.finished for movement in movements)
    assert not movements[17 * 30].under_way


def test_before_the_patient_keeps_still_only_a_clear_movement_counts():
    (repetition,) = count(perform(STILL + reach_to(0.3) + reach_to(1)), rest=replace(REST, steady=False))
    assert repetition.reached


@pytest.mark.parametrize(("share", "counted"), [(0.3, 0), (1, 1)])
def test_only_a_clear_reach_outlasts_a_new_rest(share, counted):
    counter, poses = RepetitionCounter(CUP), perform(STILL + reach_to(share))
    follow(poses[:100], counter, rest=replace(REST, steady=False))
    assert len(count(poses[100:], counter=counter)) == counted


def test_a_fidget_between_full_movements_is_not_counted():
    assert len(count(perform(STILL + 2 * reach_to(1) + reach_to(0.18) + reach_to(1)))) == 3


def test_an_arm_that_tires_at_once_is_soon_counted_again():
    assert len(count(perform(STILL + 5 * reach_to(1) + 6 * reach_to(0.18) + STILL))) == 8


@any_rate
def test_a_hand_may_leave_the_picture_at_the_top(rate_hz):
    poses = change(perform(STILL + reach_to(1, hold_s=2), rate_hz), 2.8, 5.2, WRIST, np.nan)
    assert len(count(poses)) == 1
    assert follow(poses)[4 * rate_hz][1].progress is None


def test_a_hand_may_rest_out_of_sight():
    poses = perform(STILL + 3 * reach_to(1))
    for _, pose in poses:
        if pose.points[WRIST, 1] > 270:
            pose.points[WRIST] = np.nan
    assert [each.reached for each in count(poses, rest=replace(REST, pose=poses[0][1]))] == [True] * 3


@any_rate
def test_a_wrist_that_falls_back_without_its_elbow_is_a_mistake_of_the_network(rate_hz):
    poses = perform(STILL + reach_to(1, hold_s=2.5), rate_hz)
    for _, pose in poses:
        pose.points[Joint.LEFT_ELBOW] = pose.points[WRIST] / 2 + (195, 117)
    assert len(count(change(poses, 3.6, 4.6, WRIST, AT_REST[WRIST]))) == 1


def test_someone_who_leaves_mid_reach_has_not_finished_it():
    poses = [
        (time_s, None if 3.2 < time_s < 8 else pose)
        for time_s, pose in perform(STILL + reach_to(1, rest_s=6))
    ]
    assert count(poses) == []


@pytest.mark.parametrize(("cut_s", "counted"), [(3.3, False), (4.3, True)])
def test_a_recording_may_end_as_the_hand_is_nearly_back(cut_s, counted):
    counter = RepetitionCounter(CUP)
    assert count(perform(STILL + reach_to(1))[: int(cut_s * 30)], counter=counter) == []
    assert (counter.finish() is not None) == counted


def test_a_full_movement_reaches_the_target_and_half_of_one_does_not():
    full, half = count(perform(STILL + reach_to(1) + reach_to(0.5)))
    assert (full.reached, half.reached) == (True, False)
    assert (full.reach, half.reach) == pytest.approx((1, 0.5), abs=0.03)
    assert (full.score, half.score) == pytest.approx((100, 71), abs=2)


def test_after_a_comfortable_try_the_target_is_where_the_hand_went():
    counter, off_course = RepetitionCounter(CUP), np.array([390.0, 190.0])
    poses = perform(STILL + 2 * reach_to(0.5), end=off_course)
    (attempt,) = count(poses[:165], counter=counter)
    counter.aim_at(attempt.reach)
    at_top = dict(follow(poses[165:], counter))[poses[205][0]]
    assert at_top.target_px == pytest.approx(pose_at(0.5, off_course).points[WRIST], abs=1)
    assert at_top.progress == pytest.approx(1, abs=0.02)
    assert at_top.reached


@pytest.mark.parametrize(
    ("name", "view"), [(name, view) for name in exercise_names() for view in load_exercise(name).views]
)
@pytest.mark.parametrize("side", Side)
def test_every_target_is_a_clear_distance_from_the_resting_hand(name, view, side):
    ((_, movement),) = follow([(0, pose_at(0))], RepetitionCounter(Setup(load_exercise(name), side, view)))
    assert np.hypot(*(movement.target_px - REST.pose.point(side, "wrist"))) > 0.3 * TRUNK_PX


def test_a_lasting_compensation_is_listed_and_a_flicker_is_not():
    def judge(time_s):
        leaning, flicker = 2.7 < time_s < 3.8, 3 < time_s < 3.1
        labels = CLEAN | {Pattern.TRUNK_FORWARD: leaning, Pattern.OTHER: flicker}
        return Posture(12 * leaning, -4, np.nan, 30 * flicker), labels

    (repetition,) = count(perform(STILL + reach_to(1)), judge=judge)
    assert repetition.compensations == (Pattern.TRUNK_FORWARD,)
    assert repetition.score == pytest.approx(50, abs=4)
    assert repetition.peaks == {
        "forward_deg": 12,
        "rotation_deg": 4,
        "elevation_cm": None,
        "tilt_deg": 0,
        "backward_deg": 0,
        "hike_cm": None,
    }


def test_a_repetition_that_could_not_be_judged_has_no_score():
    (repetition,) = count(perform(STILL + reach_to(1)), judge=lambda _: (Posture(), NOT_JUDGED))
    assert (repetition.score, repetition.judged_share) == (None, 0)


@pytest.mark.parametrize("pattern", Pattern)
def test_one_pattern_that_the_front_view_missed_leaves_no_score(pattern):
    labels = CLEAN | {pattern: None}
    (repetition,) = count(perform(STILL + reach_to(1)), judge=lambda _: (Posture(0, 0, 0, 0), labels))
    assert (repetition.score, repetition.judged_share) == (None, 0.75)


def test_a_lean_that_was_judged_only_at_rest_is_not_judged():
    def judge(time_s):
        return Posture(0, 0, 0, 0), CLEAN | ({Pattern.TRUNK_FORWARD: None} if 2.8 < time_s < 3.7 else {})

    (repetition,) = count(perform(STILL + reach_to(1)), judge=judge)
    assert (repetition.score, repetition.peaks["forward_deg"]) == (None, None)


def test_a_side_view_is_scored_on_the_lean_and_says_what_it_missed():
    counter, labels = (
        RepetitionCounter(replace(CUP, view=View.SIDE)),
        NOT_JUDGED | {Pattern.TRUNK_FORWARD: False},
    )
    poses = perform(STILL + reach_to(1))
    (repetition,) = count(poses, counter=counter, judge=lambda _: (Posture(forward_deg=0), labels))
    assert (repetition.score > 0, repetition.judged_share) == (True, 0.25)


def test_a_repetition_after_a_moved_seat_says_so():
    counter, poses = RepetitionCounter(CUP), perform(STILL + 2 * reach_to(1))
    both = count(poses[:165], counter=counter) + count(poses[165:], counter=counter, rest=replace(REST))
    assert [each.rest_change for each in both] == [None, RestChange.SEAT_MOVED]


@any_rate
@pytest.mark.parametrize("pause_s", [0.2, 1.0])
def test_a_drink_with_a_reach_for_the_cup_and_a_return_is_one_repetition(rate_hz, pause_s):
    fetch, withdraw = reach_to(0.28, 0.7, 0.1, 0.7, pause_s), reach_to(0.28, 0.7, 0.1, 0.7, 3)
    drinks = count(perform(STILL + 3 * (fetch + reach_to(0.9, rest_s=pause_s) + withdraw), rate_hz))
    assert [each.reach for each in drinks] == pytest.approx([0.9] * 3, abs=0.05)


@pytest.mark.parametrize(
    ("lean_s", "faults"), [((4.4, 5.2), [0, 0]), ((6.4, 7.2), [0, 1]), ((3, 7.2), [1, 0])]
)
def test_a_lean_for_the_cup_belongs_to_the_drink_that_follows_at_once(lean_s, faults):
    def judge(time_s):
        return Posture(0, 0, 0, 0), CLEAN | {Pattern.TRUNK_FORWARD: lean_s[0] < time_s < lean_s[1]}

    drinks = count(perform(STILL + reach_to(1, rest_s=3) + reach_to(1)), judge=judge)
    assert [len(each.compensations) for each in drinks] == faults


def test_small_drinks_are_all_counted_up_to_the_end_of_a_recording():
    counter = RepetitionCounter(CUP)
    assert len([*count(perform(STILL + 4 * reach_to(0.25)), counter=counter), counter.finish()]) == 4
    assert counter.finish() is None


def test_a_small_try_just_before_the_one_that_ends_a_recording_is_kept():
    counter = RepetitionCounter(CUP)
    quick = reach_to(0.25, 0.5, 0.1, 0.5, 0.1)
    found = count(perform(STILL + quick + quick[:2] + [(0.5, 0.1), (0.2, 0.1)]), counter=counter)
    assert len(list(filter(None, [*found, counter.finish()]))) == 2


def test_range_is_the_swing_of_the_arm_even_towards_the_camera():
    poses = perform(STILL + reach_to(1))
    for _, pose in poses:
        angle = np.radians(
            20 + 100 * (AT_REST[WRIST, 1] - pose.points[WRIST, 1]) / (AT_REST[WRIST, 1] - MOUTH[1])
        )
        for joint, length_px in ((Joint.LEFT_ELBOW, 67), (WRIST, 67 + 62)):
            pose.points[joint] = AT_REST[Joint.LEFT_SHOULDER] + (0, length_px * np.cos(angle))
    assert count(poses)[0].range_deg == pytest.approx(100, abs=10)


def test_a_halting_reach_is_less_smooth():
    halting = [(0.5, 0.3), (0.3, 0.3), (0.5, 0.7), (0.3, 0.7), *reach_to(1, out_s=0.5)]
    smooth, halted = count(perform(STILL + reach_to(1) + halting))
    assert smooth.smoothness == pytest.approx(-1.45, abs=0.15)
    assert halted.smoothness < -2


def test_smoothness_is_unknown_below_twenty_frames_a_second():
    assert count(perform(STILL + reach_to(1), rate_hz=15))[0].smoothness is None
