from dataclasses import fields, replace
from itertools import product

import pytest

from edge_coach.assessment.posture import Thresholds
from edge_coach.records.database import load_rows
from edge_coach.records.rows import RepetitionRow
from edge_coach.records.verdicts import (
    QUANTITIES,
    Tally,
    compensation_names,
    is_compensated,
    summarise,
    verdicts_of,
)
from edge_coach.terms import Pattern
from tests.clinic.report.diary import Diary
from tests.records.story import CLEAN

PEAKS = {field.name: 1.0 for field in fields(Thresholds)}
MEASURED = replace(CLEAN, peaks=PEAKS)
LEAN = (Pattern.TRUNK_FORWARD,)


def test_every_pattern_and_every_threshold_is_in_the_rule():
    assert list(QUANTITIES) == list(Pattern)
    assert {name for names in QUANTITIES.values() for name in names} == set(PEAKS) - {
        "hike_cm"
    }  # part of elevation


@pytest.mark.parametrize(
    ("changes", "expected", "names"),
    [
        ({}, [True, False, False, False, False, False], ("none",)),
        ({"compensations": LEAN}, [True, True, True, False, False, False], LEAN),
        ({"peaks": PEAKS | {"rotation_deg": None}}, [True, False, False, None, False, False], ("none",)),
        ({"peaks": PEAKS | {"backward_deg": None}}, [True, False, False, False, False, None], ("none",)),
        ({"score": None}, [False, None, None, None, None, None], ()),
        ({"score": None, "compensations": LEAN}, [False, True, True, None, None, None], LEAN),
        ({"score": 0}, [True, False, False, False, False, False], ("none",)),
    ],
)
def test_a_pattern_is_absent_only_if_it_was_judged_and_measured(changes, expected, names):
    repetition = replace(MEASURED, **changes)
    assert verdicts_of(repetition) == dict(zip(["judged", "compensated", *Pattern], expected, strict=True))
    assert compensation_names(repetition) == names


def test_a_sessions_score_is_the_mean_and_its_range_the_median_of_what_is_known():
    figures = [(100, 10), (100, 20), (40, 90), (None, None)]
    summary = summarise([replace(CLEAN, score=score, range_deg=deg) for score, deg in figures])
    assert (summary.done, summary.score, summary.range_deg, summary.smoothness) == (4, 80, 20, None)
    assert summary.compensated == summary.patterns[Pattern.TRUNK_FORWARD] == Tally(judged=3, flagged=0)
    assert summary.patterns[Pattern.TRUNK_ROTATION] == Tally(judged=0, flagged=None)


@pytest.mark.parametrize("garbled", [1.7e308, -1.7e308, float("inf"), float("nan")])
def test_a_garbled_figure_is_left_out_of_the_averages(garbled):
    repetitions = [replace(CLEAN, judged_share=share, reach=garbled) for share in (0.9, garbled, garbled)]
    summary = summarise(repetitions)
    assert (summary.done, summary.judged_share, summary.reach) == (3, 0.9, None)


def test_the_tallies_follow_the_verdicts_through_a_migration_and_every_change():
    cases = product([[], ["other"]], [None, 80], [None, False, True], [None, True])
    names = ("compensations", "score", "helped", "different_movement")
    diary = Diary()
    diary.visit(0, [dict(zip(names, case, strict=True)) for case in cases])
    made = diary.tables[RepetitionRow]

    def assert_tallied(database):
        stored = database.rows(RepetitionRow)
        own = [is_compensated(row) for row in stored if not (row.helped or row.different_movement)]
        found = database.connection.execute("SELECT movements, clean, compensated FROM tallies")
        assert list(map(tuple, found)) == [(len(stored), own.count(False), own.count(True))]

    with load_rows(5, [("repetitions", (row.model_dump(mode="json") for row in made[:14]))]) as database:
        assert_tallied(database)
        database.put([*made[14:], made[0].model_copy(update={"score": 100})])
        assert_tallied(database)
        with database.transaction():
            database.put_first(made[:20], 100)
        assert_tallied(database)
