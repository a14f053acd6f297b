import numpy as np
import pytest

from edge_coach.assessment.posture import Posture
from edge_coach.assessment.results import Assessment, Movement
from edge_coach.coaching.activities.session import correction_interval
from edge_coach.coaching.sets.corrections import Corrector
from edge_coach.plan.model import Feedback
from edge_coach.terms import Pattern

LEAN, TURN, SHRUG = Pattern.TRUNK_FORWARD, Pattern.TRUNK_ROTATION, Pattern.SHOULDER_ELEVATION
REPETITION_S = 4.0


def corrections(spells, rate_hz=30, repetitions=1, every=1):
    """Each repetition is under way from 0.5 to 3.5 s, with the same spells of (pattern, from, to)."""
    corrector, spoken = Corrector(every), []
    for time_s in np.arange(0, repetitions * REPETITION_S, 1 / rate_hz):
        within_s = time_s % REPETITION_S
        present = {pattern for pattern, start_s, end_s in spells if start_s <= within_s < end_s}
        labels = {pattern: pattern in present for pattern in Pattern}
        movement = Movement(under_way=0.5 <= within_s < 3.5)
        if pattern := corrector.update(
            Assessment(time_s, None, None, Posture(), Posture(), labels, movement)
        ):
            spoken.append((pattern, time_s))
    return spoken


def patterns(*arguments, **options):
    return [pattern for pattern, _ in corrections(*arguments, **options)]


@pytest.mark.parametrize("rate_hz", [5, 10, 30])
def test_the_briefest_real_fault_is_corrected_while_it_lasts(rate_hz):
    [(pattern, time_s)] = corrections([(SHRUG, 1.05, 1.75)], rate_hz)
    assert pattern is SHRUG and 1.3 < time_s < 1.75


@pytest.mark.parametrize("rate_hz", [5, 10, 30])
def test_a_blip_is_let_pass(rate_hz):
    assert patterns([(LEAN, 1.05, 1.24), (LEAN, 2.05, 2.24)], rate_hz) == []


def test_flicker_only_delays_a_correction():
    assert patterns([(LEAN, start_s, start_s + 0.2) for start_s in (1.0, 1.25, 1.5)]) == [LEAN]


def test_posture_between_repetitions_is_the_patients_own_business():
    assert patterns([(LEAN, 0, 0.5), (LEAN, 3.5, 4)], repetitions=2) == []


def test_each_repetition_gets_one_correction_at_most():
    assert patterns([(LEAN, 0.6, 1.5), (TURN, 2, 3)], repetitions=3) == [LEAN] * 3


def test_a_shrug_waits_for_a_trunk_fault_that_is_building():
    assert patterns([(SHRUG, 1, 3), (TURN, 1.2, 3)]) == [TURN]


def test_a_shrug_does_not_wait_for_ever():
    assert patterns(
        [(SHRUG, 1, 3), *[(TURN, start_s, start_s + 0.1) for start_s in np.arange(1, 3, 0.2)]]
    ) == [SHRUG]


@pytest.mark.parametrize(("every", "expected"), [(2, 3), (3, 2), (None, 0)])
def test_faded_feedback_speaks_on_some_faulty_repetitions(every, expected):
    assert len(patterns([(LEAN, 1, 2)], repetitions=6, every=every)) == expected


@pytest.mark.parametrize(
    ("clean_shares", "every"),
    [
        ([], 1),
        ([0.9, 0.9], 1),
        ([0.8] * 3, 2),
        ([0.9, 0.9, 0.5, 0.9], 1),
        ([1.0] * 30, 3),
        ([1.0] * 30 + [0.5], 2),
        ([1.0] * 30 + [0.5] * 5, 1),
    ],
)
def test_feedback_fades_with_good_days_and_returns_after_poor_ones(clean_shares, every):
    assert correction_interval(Feedback(), clean_shares) == every


def test_the_therapist_can_fix_the_schedule():
    assert correction_interval(Feedback(schedule="always"), [1.0] * 30) == 1
    assert correction_interval(Feedback(schedule="never"), []) is None
