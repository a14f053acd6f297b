import numpy as np
import pytest

from edge_coach.assessment.quality import path_smoothness, sparc


def bell(rate_hz):
    return np.exp(-5 * np.arange(-1, 1, 1 / rate_hz) ** 2)


def test_the_published_known_answer():
    assert sparc(bell(100), 100) == pytest.approx(-1.41403, abs=5e-6)


def test_twenty_samples_a_second_are_enough_and_fewer_are_not():
    assert sparc(bell(20), 20) == pytest.approx(-1.41, abs=0.02)
    assert sparc(bell(19), 19) is None


def test_no_movement_has_no_smoothness():
    assert sparc(np.zeros(50), 30) is None


def test_uneven_samples_give_the_same_answer_until_they_leave_a_gap():
    times_s, path = np.arange(200) / 100, np.outer(bell(100).cumsum(), (3, 4))
    uneven, gapped = np.r_[0:200:3, 1:200:7], np.r_[0:80, 110:200]
    assert path_smoothness(times_s[np.unique(uneven)], path[np.unique(uneven)]) == pytest.approx(
        -1.41, abs=0.02
    )
    assert path_smoothness(times_s[gapped], path[gapped]) is None
