import pytest
from simulated.stick_figure import STILL, perform, reach_to, write_keypoints

from edge_coach.analysis import analyze_table
from edge_coach.analysis.study import is_table_of_recordings
from edge_coach.errors import CoachError
from edge_coach.terms import Side
from tests.analysis.test_analyze import command, rows_of


@pytest.fixture
def table(tmp_path):
    (tmp_path / "clips").mkdir()
    write_keypoints(tmp_path / "clips/a.csv", perform(STILL + 2 * reach_to(1), rate_hz=10))
    return tmp_path / "study.csv"


def test_a_study_goes_on_past_bad_rows_and_lists_them(table, tmp_path):
    table.write_text(
        "File;Subject;Side;Exercise;To (s)\n"
        "clips/a.csv;P1;Left;cup;\n"
        "clips/gone.mp4;P2;left;cup;\n"
        "clips/a.csv;P3;both;cup;\n"
        "clips\\a.csv;Zoë;left;Cup;5,5\n",
        encoding="utf-8",
    )
    done = command(table, "--out", tmp_path / "out")
    assert done.returncode == 0
    assert "Analyzed 2 of 4 recordings" in done.stdout
    assert "gone.mp4: there is no such file" in done.stderr
    repetitions = rows_of(tmp_path / "out/repetitions.csv")
    assert [
        (row["subject"], row["repetition"], row["reached"], row["smoothness"]) for row in repetitions
    ] == [
        ("P1", "1", "1", ""),
        ("P1", "2", "1", ""),
        ("Zoë", "1", "1", ""),
    ]
    outcomes = rows_of(tmp_path / "out/outcomes.csv")
    assert [row["repetitions"] for row in outcomes] == ["2", "", "", "1"]
    assert "line 4: side is 'both'" in outcomes[2]["problem"]
    assert len(rows_of(tmp_path / "out" / outcomes[3]["folder"] / "frames.csv")) == 56


def test_defaults_fill_only_the_empty_cells(table, tmp_path):
    table.write_text("file,side\nclips/a.csv,\nclips/a.csv,right\n")
    outcomes = analyze_table(table, tmp_path / "out", exercise="cup", side=Side.LEFT)
    assert [len(outcome.summary.repetitions) for outcome in outcomes] == [2, 0]


def test_text_is_never_a_formula(table, tmp_path):
    table.write_text("file,subject,side,exercise\nclips/a.csv,=1+1,left,cup\n")
    analyze_table(table, tmp_path / "out")
    assert rows_of(tmp_path / "out/repetitions.csv")[0]["subject"] == "'=1+1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,side,exercise\n", "lists no recordings"),
        ("file,side\nclips/a.csv,left\n", "no column exercise"),
        ("file,side,exercise\nclips/a.csv,,cup\n", "no recording could be analyzed.*side is empty"),
    ],
)
def test_a_table_that_gives_nothing_writes_nothing(table, tmp_path, text, cause):
    table.write_text(text)
    with pytest.raises(CoachError, match=cause):
        analyze_table(table, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_keypoints_with_a_file_column_are_not_a_study(table):
    table.write_text("file,time_s,left_shoulder_x\n")
    assert not is_table_of_recordings(table)
