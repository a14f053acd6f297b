from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import numpy as np
import pytest
from simulated.course.cameras import KeypointCamera
from simulated.course.patient import Patient
from studio.stance import Stance

from edge_coach.assessment.workspace import TEST_BEARINGS_DEG, ReachResult
from edge_coach.coaching.events import Reason, RepetitionMade, SessionEnded
from edge_coach.coaching.games.view import Flight
from edge_coach.coaching.history import History, Resume, Totals
from edge_coach.coaching.signals import Button
from edge_coach.exercises import game_names
from edge_coach.terms import Pattern, Side
from tests.games.player import (
    WORDS,
    Play,
    motionless,
    plan_of,
    tilting,
    upright,
    with_good_arm,
    with_trunk_alone,
)

every_game = pytest.mark.parametrize("game", game_names())


def sideways_px(play):
    """How far to the picture's right each fruit hung."""
    return np.array([field.piece.place_px[0] - field.home_px[0] for field in play.fields])


@every_game
@pytest.mark.parametrize(("side", "rate_hz"), [("left", 5), ("right", 30)])
def test_every_movement_is_counted_and_those_within_reach_win(game, side, rate_hz):
    play = Play(plan_of(game, 6, side=side), reach=0.9, rate_hz=rate_hz)
    assert play.patient.movements == len(play.repetitions) == 6
    assert play.wins >= 5
    assert all(event.trace for event in play.events(RepetitionMade))
    assert sum(play.mirrors[-1].game.wins) == play.wins


@every_game
@pytest.mark.parametrize("manner", [motionless, with_good_arm, with_trunk_alone])
@pytest.mark.parametrize(("target", "seed"), [(0.08, 3), (0.5, 4)])
def test_only_the_weak_arm_itself_can_win(game, manner, target, seed):
    play = Play(plan_of(game), manner=manner, history=History(last_targets={game: target}), seed=seed)
    assert play.mirrors and play.wins == 0


def test_an_arm_that_does_not_move_is_offered_less_and_then_let_off():
    play = Play(plan_of("gather"), manner=motionless)
    assert not play.repetitions and "easier" in play.said
    assert play.events(SessionEnded) == [SessionEnded(Reason.TOO_HARD)]


def test_the_good_arm_is_told_which_arm_it_is_for():
    assert (
        "with_right_arm"
        in Play(plan_of("gather"), manner=with_good_arm, history=History(last_targets={"gather": 0.6})).said
    )


@every_game
def test_a_compensation_wins_nothing_and_shows_why_even_when_it_is_not_spoken(game):
    plan = plan_of(game, 4, feedback={"schedule": "never"})
    play = Play(plan, manner=tilting, history=History(last_targets={game: 0.55}))
    assert play.wins == 0 and Pattern.OTHER not in play.said
    assert all(Pattern.OTHER in each.compensations for each in play.repetitions)
    for repetition in play.repetitions:
        halfway = next(
            m for m in play.moments if m.time_s > fmean([repetition.start_s, repetition.end_s]) + 0.2
        )
        assert halfway.step.scene.body.fault is Pattern.OTHER and halfway.step.scene.body.game.field.spoiled
    assert Pattern.OTHER in {each.step.scene.title for each in play.moments}


def falling_short(stance, patient):
    return Stance(arm=replace(stance.arm, reach=stance.arm.reach / 2))


def straight_up(stance, patient):
    return Stance(arm=replace(stance.arm, reach=1.5 * stance.arm.reach, target=(0, 0.1, 0.6)))


class Hasty(Patient):
    _guide_rests = False


@pytest.mark.parametrize(
    ("game", "how", "why"),
    [
        ("gather", {"manner": falling_short}, "a_little_further"),
        ("gather", {"manner": tilting}, Pattern.OTHER),
        ("sweep", {"manner": straight_up}, "reach_the_ring"),
        ("follow", {"patient": Hasty}, "follow_how"),
    ],
)
def test_the_caption_says_why_a_movement_did_not_win(game, how, why):
    play = Play(plan_of(game, 3), 0.9, history=History(last_targets={game: 0.6}), **how)
    second = next(m for m in play.moments if play.events(RepetitionMade)[1] in m.step.events)
    after = next(m for m in play.moments if m.time_s > second.time_s + 0.5)
    assert play.wins == 0 and after.step.scene.title.startswith(why) and why in play.said


def test_nobody_is_urged_further_on_a_gentle_day():
    history = History(last_targets={"gather": 0.6}, gentle=True)
    play = Play(plan_of("gather", 6), 0.9, falling_short, history)
    titles = {each.step.scene.title for each in play.moments}
    assert "good_try" in titles and "a_little_further" not in {*titles, *play.said}


def test_sweeping_works_as_a_slide_on_a_table():
    camera = KeypointCamera(np.random.default_rng(0), Side.RIGHT)
    camera.body = camera.body.at_table()

    def sliding(stance, patient):
        outward, _, _ = stance.arm.target
        *_, up, forward = camera.body.skeleton.arm_pose(Stance(), Side.RIGHT)
        return Stance(arm=replace(stance.arm, target=(outward, up, forward)))

    play = Play(plan_of("sweep", 8), reach=0.8, manner=sliding, camera=camera)
    assert play.patient.movements == len(play.repetitions) == 8 and play.wins >= 7


def test_following_needs_the_hold():
    play = Play(plan_of("follow", 5), reach=0.9, patient=Hasty)
    assert len(play.repetitions) == 5 and play.wins == 0


def test_the_guide_waits_for_a_hand_that_has_not_set_off():
    flights = [each.game.field.piece for each in Play(plan_of("follow"), manner=motionless).mirrors]
    assert all(isinstance(each, Flight) and each.guide_px != each.path_px[-1] for each in flights)


def test_the_challenge_keeps_success_high_but_not_perfect():
    play = Play(plan_of("gather", 30, sets=3), manner=lambda stance, _: stance)
    assert 0.7 <= play.wins / 90 <= 0.9


@pytest.mark.parametrize("side", Side)
def test_targets_favour_a_neglected_side(side):
    even, neglecting = (
        Play(plan_of("gather", 20, side=side, neglected_side=each)) for each in (None, "left")
    )
    assert 0.4 <= np.mean(sideways_px(even) > 0) <= 0.6
    assert np.mean(sideways_px(neglecting) > 0) >= 0.65  # the patient's left is the picture's right


def test_targets_are_nearer_where_the_reach_test_found_less():
    shares = dict.fromkeys(TEST_BEARINGS_DEG, 0.7) | {"out": 0.2, "up_and_out": 0.2}
    history = History(reach_tests=[ReachResult(Side.RIGHT, 0.5, shares)])
    right_px = sideways_px(Play(plan_of("gather", 12), history=history))
    assert -right_px.min() < 0.7 * right_px.max()


def test_no_target_is_far_above_the_shoulder():
    camera = KeypointCamera(np.random.default_rng(0), Side.RIGHT)
    camera.body = camera.body.at_table()
    play = Play(plan_of("gather", 8), reach=1.3, camera=camera, history=History(last_targets={"gather": 1}))
    rest = play.mirrors[-1].rest
    highest_px = min(field.piece.place_px[1] for field in play.fields)
    assert 0.1 < (rest.pose.point(Side.RIGHT, "shoulder")[1] - highest_px) / rest.body_px < 0.3


def test_a_small_reach_is_magnified_and_a_wide_one_is_not():
    small, wide = (
        Play(plan_of("gather", 3), history=History(last_targets={"gather": at})) for at in (0.15, 0.6)
    )
    assert small.fields[0].magnification > 3 and wide.fields[0].magnification == 1


def test_another_day_has_other_targets_and_another_tune():
    plays = [Play(plan_of("gather", 5), history=History(earlier=Totals(days=days))) for days in (5, 6)]
    assert (np.sign(sideways_px(plays[0])) != np.sign(sideways_px(plays[1]))).any()
    assert len({tuple(m.step.chime for m in play.moments if m.step.chime is not None) for play in plays}) == 2


def test_a_movement_sounds_once_it_is_counted_and_never_over_speech():
    play = Play(plan_of("gather", 12))
    steps = [each.step for each in play.moments if getattr(each.step.scene.body, "game", None)]
    counted = [now for was, now in pairwise(steps) if now.scene.body.score.count > was.scene.body.score.count]
    assert len(counted) == 12 and sum(step.chime is not None for step in counted) >= 9
    speaking_until_s = 0
    for each in play.moments:
        if each.step.speak:
            speaking_until_s = each.time_s + WORDS.durations_s[each.step.speak]
        assert each.step.chime is None or each.time_s >= speaking_until_s - 1e-6
    assert [phrase for phrase in play.said if phrase.isdigit()] == ["10"]


def test_a_chime_does_not_bring_back_the_caption_of_an_old_correction():
    def tilting_once(stance, patient):
        return (upright if patient.movements else tilting)(stance, patient)

    play = Play(plan_of("gather", 5), 0.9, tilting_once, History(last_targets={"gather": 0.5}))
    later = [each.step.scene for each in play.moments if each.time_s > play.repetitions[2].start_s]
    assert Pattern.OTHER in play.said and Pattern.OTHER not in {scene.title for scene in later}


def test_a_pause_keeps_the_wreath():
    class Pausing(Patient):
        paused = False

        def _presses(self):
            if self._mirror and self._mirror.score.count == 3 and not self.paused:
                self.paused = True
                return [Button.STOP]
            return super()._presses()

    play = Play(plan_of("gather", 6), reach=0.9, patient=Pausing)
    assert "carry_on" in play.said and len(play.repetitions) == 6
    assert play.mirrors[-1].game.wins == (True,) * 6


def test_a_game_resumes_after_a_crash_at_its_count_and_target():
    play = Play(plan_of("gather", 5, sets=2), history=History(resume=Resume(0, Side.RIGHT, 7, 0.42)))
    made = play.events(RepetitionMade)
    assert [(each.set_number, each.number) for each in made] == [(2, 3), (2, 4), (2, 5)]
    assert made[0].target_reach == 0.42 and len(play.mirrors[-1].game.wins) == 5


def test_a_hand_that_moves_its_resting_place_onto_the_target_is_measured_afresh():
    arms = []

    def staying_out(stance, patient):
        arms.extend([] if patient.movements else [stance.arm])
        return Stance(arm=max(arms, key=lambda arm: arm.reach))

    play = Play(plan_of("gather"), manner=staying_out, history=History(last_targets={"gather": 0.4}))
    assert "and_back" in play.said and play.wins == 0
    assert play.said.count("keep_still") >= 2


@pytest.mark.parametrize("view", ["side", "oblique"])
def test_a_game_cannot_be_prescribed_with_the_patient_turned_from_the_screen(view):
    with pytest.raises(ValueError, match="Leave out the view"):
        plan_of("gather", exercises=[{"name": "gather", "view": view}])
