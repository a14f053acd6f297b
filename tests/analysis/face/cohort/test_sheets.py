from datetime import date

import numpy as np
import pytest

from edge_coach.analysis.face.cohort.cohort import Entry
from edge_coach.analysis.face.cohort.sheets import read_curves, with_grades
from edge_coach.errors import CoachError
from edge_coach.face.registration import GRID

HEADER = "id,grade,t0,t1,t2,t3\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "id,grade,t0,t1,t2,t3,t4\nAnn,4,0,0.25,0.5,0.75,1",
        "\ufeffOur cohort\n\nPatient;HB;Indicator;0;0,1;0,5;1\nAnn;HB IV;Smiling Symmetry;0;0,1;0,5;1\n;;;",
        "V5,V1,V2,V3,q4,id,House-Brackmann\n1,0,0.25,0.5,61,Ann,4.0",
        "id,time,value,grade\nAnn,2,0,iv\nAnn,4,1,\nANN,3,0.5,4\nAnn.,2.5,0.25,4",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(saved, text):
    (entry,) = read_curves(saved(text), "smiling.symmetry")
    assert (entry.name, entry.grade) == ("Ann", 4)
    assert entry.curves["smiling.symmetry"] == pytest.approx(GRID)


def test_only_a_short_gap_is_bridged(saved):
    cells = ["" if at in (0, 5, *range(20, 30)) else str(value) for at, value in enumerate(GRID)]
    text = ",".join(["id", *map(str, range(51))]) + "\n" + ",".join(["Ann", *cells])
    curve = read_curves(saved(text), "x")[0].curves["x"]
    assert np.flatnonzero(np.isnan(curve)).tolist() == [0, *range(20, 30)]
    assert curve[5] == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER, "no curves"),
        ("id,grade\nAnn,1", "no column t0"),
        (HEADER + "Ann,7,1,1,1,1", "line 2: '7' is not a House"),
        (HEADER + "Ann,2.5,1,1,1,1", "'2.5' is not a House"),
        (HEADER + "Ann,,1,1,1,1\nMean,,1,1,1,1", "line 3: Mean seems to sum up"),
        (HEADER + ",1,1,1,1,1", "no id"),
        (HEADER + "Ann,1,1,1,1,1e300", "too large"),
        (HEADER + "Ann,1,1,1,1,1\nAnn,1,0,0,0,0", "line 3: Ann has a second"),
        ("id,time,value,grade\nAnn,0,1,1\nAnn,1,1,2", "two different grades"),
    ],
)
def test_a_table_that_is_wrong_or_ambiguous_is_refused(saved, text, cause):
    with pytest.raises(CoachError, match=cause):
        read_curves(saved(text), "x")


@pytest.mark.parametrize("day", ["2026/03/13", "13.03.2026", "13/03/2026", "3/13/2026", "13 Mar 2026"])
def test_a_grade_finds_its_check_up_however_the_id_and_date_are_spelt(saved, day):
    entries = [Entry(f"René {at}", patient="René", day=date(2026, 3, at)) for at in (1, 14, 28)]
    graded, _ = with_grades(entries, saved(f"id,date,grade\nRENE\N{COMBINING ACUTE ACCENT},{day},3"))
    assert [each.grade for each in graded] == [None, 3, None]


def test_a_grade_goes_to_the_check_up_near_its_date_or_else_the_latest(saved):
    entries = [Entry(f"P-1 {day}", patient="P-1", day=date(2026, 3, day)) for day in (1, 8, 15)]
    table = saved("patient,date,grade\np-1,,II\nP-1,2026-03-03,5\nP-1,2026-04-01,1\nP-9,,1")
    graded, unmatched = with_grades(entries, table)
    assert ([each.grade for each in graded], unmatched) == ([5, None, 2], ["P-1 2026-04-01", "P-9"])
    with pytest.raises(CoachError, match="grades none"):
        with_grades(entries, saved("id,grade\nP-9,1"))
    with pytest.raises(CoachError, match="line 2: the date is '03/01/2026', which could"):
        with_grades(entries, saved("id,date,grade\nP-1,03/01/2026,1"))
