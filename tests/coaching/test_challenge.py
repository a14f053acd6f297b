import numpy as np
import pytest

from edge_coach.coaching.challenge import MIN_REACH, Challenge


def play(challenge, limits, seed=0):
    """Gives each try's success, for an arm that manages about each limit in turn."""
    rng, successes = np.random.default_rng(seed), []
    for limit in limits:
        successes.append(challenge.reach < limit * rng.normal(1, 0.1))
        challenge.follow(successes[-1])
    return successes


@pytest.mark.parametrize("limit", [0.15, 0.4, 0.8])
@pytest.mark.parametrize("start", [0.1, 0.9])
def test_success_settles_high_but_not_perfect_from_any_start(limit, start):
    assert 0.74 < np.mean(play(Challenge(start), [limit] * 340)[40:]) < 0.86


def test_a_guess_finds_the_arm_within_ten_tries():
    challenge = Challenge(0.3, guessed=True)
    play(challenge, [0.8] * 10)
    assert challenge.reach > 0.6


def test_an_arm_that_tires_at_once_wins_again_within_six_tries():
    assert any(play(Challenge(0.6), [0.35] * 6))


@pytest.mark.parametrize(("limit", "end"), [(2.0, 0.7), (0.0, MIN_REACH)])
def test_the_target_stays_between_its_floor_and_its_ceiling(limit, end):
    challenge = Challenge(0.5, ceiling=0.7)
    play(challenge, [limit] * 40)
    assert challenge.reach == end
