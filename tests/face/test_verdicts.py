import pytest

from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.points import Region
from edge_coach.face.verdicts import Balance, columns_of, of_takes

MISSED = Measurement(Flaw.NO_MOVEMENT)


def take(deficit, uncertainty=0.1, region=Region.LOWER):
    """A positive deficit is the left's."""
    return Measurement(region=region, **Balance(deficit, uncertainty, region).verdict())


def upper(*deficits):
    takes = zip(("raising", "frowning", "closing"), deficits, strict=True)
    columns = columns_of({name: take(each, region=Region.UPPER) for name, each in takes})
    return [columns[f"upper_{name}"] for name in ("symmetry", "weak_side", "borderline")]


def test_two_takes_that_agree_name_the_side_and_the_surer_is_kept():
    found = of_takes([take(0.8, 0.15), MISSED, take(0.6)])
    assert (found.weak_side, found.borderline) == ("left", False)
    assert (found.symmetry, found.uncertainty, found.other_symmetry) == (0.4, 0.2, 0.2)


@pytest.mark.parametrize(
    "repeats", [[], [MISSED, MISSED], [take(0.05, 0.2)], [take(0.05, 0.08)], [take(-0.6)]]
)
def test_a_side_that_no_second_take_confirms_is_borderline_and_not_named(repeats):
    found = of_takes([take(0.6), *repeats])
    assert (found.weak_side, found.borderline) == (None, True)
    columns = columns_of({"smiling": found})
    assert (columns["lower_weak_side"], columns["lower_borderline"]) == (None, True)


def test_a_badly_followed_take_names_no_side_however_uneven():
    assert (take(1, 0.45).weak_side, take(1, 0.45).borderline, take(1, 0.4).weak_side) == (None, True, "left")


def test_an_even_take_stands_alone():
    assert of_takes([MISSED, take(0.05)]) == take(0.05) and not take(0.05).borderline


def test_the_upper_face_is_summed_up_and_opposite_errors_cancel():
    assert upper(0.15, -0.15, 0) == [1, None, False]
    assert upper(-0.5, -0.6, -0.7) == [0.4, "right", False]


def test_the_upper_face_names_no_side_that_no_exercise_names_and_hides_none():
    assert upper(0.38, 0.38, 0.38) == [0.62, None, True]
    assert upper(0.6, 0, 0) == [0.8, None, True]


def test_what_was_not_measured_gives_no_figure():
    assert set(columns_of({"smiling": MISSED, "baring": Measurement(Flaw.PRACTICE)})) == {"takes", "measured"}
