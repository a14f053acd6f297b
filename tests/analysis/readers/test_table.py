from math import isnan

import pytest

from edge_coach.analysis.readers.table import Table
from edge_coach.errors import CoachError
from edge_coach.terms import Side


def rows_of(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(Table(path, ["time_s", "side"]))


@pytest.mark.parametrize(
    "content",
    [
        "time_s,side\n1.5,left\n",
        "\ufefftime_s,side\r\n1.5,left\r\n",
        "time_s,side\r1.5,left",
        "sep=;\ntime_s;side\n1,5;left\n",
        "side\ttime_s\nleft\t1.5\n",
        'Time (s), "Side"\n"1,5", LEFT \n',
        "Visit one, Monday\n\ntime_s,side,,\n,,,\n1.5,left,,\n\ntime_s,side,,\n# the end\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    (row,) = rows_of(tmp_path, content)
    assert (row.number("time_s"), row.choice("side", Side)) == (1.5, Side.LEFT)


@pytest.mark.parametrize("cell", ["", "NaN", "NA", "#N/A"])
def test_a_missing_number_is_unknown_not_zero(tmp_path, cell):
    (row,) = rows_of(tmp_path, f"time_s,side\n{cell},left\n")
    assert isnan(row.number("time_s"))
    assert isnan(row.number("absent"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("time_s,arm\n1,left\n", "no column side"),
        ("time_s,side,Side\n1,left,right\n", "two columns are named side"),
        ("title\ntime_s,side\n1,5,left\n", "line 3: it has 3 cells under 2 headings"),
        ('time_s,side\n"1,234",left\n', "line 2: .* could mean thousands"),
        ("time_s,side\nsoon,left\n", "line 2: time_s is 'soon'"),
        ("time_s,side\ninf,left\n", "line 2: time_s is 'inf'"),
        ("time_s,side\n1,both\n", "line 2: side is 'both'. Write one of left, right"),
        ("time_s,side\n1,left\n".encode("utf-16"), "not UTF-8"),
        pytest.param("x" * 200_000, "a line has over", id="endless line"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, message):
    with pytest.raises(CoachError, match=message):
        for row in rows_of(tmp_path, content):
            row.number("time_s")
            row.choice("side", Side)
