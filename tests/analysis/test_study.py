from datetime import time
from time import sleep

import pytest
from openpyxl import Workbook
from simulated.stick_figure import STILL, perform, reach_to, write_keypoints

from edge_coach.analysis import analyze_table
from edge_coach.analysis.readers.recordings import RecordingTable, is_table_of_recordings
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
    assert sorted(path.name for path in (tmp_path / "out").glob("0*")) == ["002_a", "005_a"]
    assert [row["repetitions"] for row in outcomes] == ["2", "", "", "1"]
    assert "line 4: side is 'both'" in outcomes[2]["problem"]
    assert len(rows_of(tmp_path / "out" / outcomes[3]["folder"] / "frames.csv")) == 56


def test_a_failed_row_keeps_no_frames_in_memory(table, tmp_path):
    table.write_text("file,exercise,side\nclips/a.csv,cup,left\nlost.csv,cup,left\nclips/a.csv,cup,up\n")
    problems = [each.problem for each in analyze_table(table, tmp_path / "out", jobs=1)[1:]]
    assert [(each.__traceback__, each.__context__) for each in problems] == [(None, None)] * 2


def test_two_processes_write_what_one_does(table, tmp_path):
    table.write_text("file,side\nclips/a.csv,left\ngone.mp4,left\nclips/a.csv,right\nclips/a.csv,both\n")

    def wait_for_the_worker(*_):
        while not list(tmp_path.glob(".partial-*/004_a/summary.json")):
            sleep(0.01)

    def results(jobs, progress):
        out = tmp_path / str(jobs)
        outcomes = analyze_table(table, out, progress=progress, jobs=jobs, exercise="cup")
        files = {path.relative_to(out): path.read_bytes() for path in out.rglob("*") if path.is_file()}
        return files, [(str(each.problem), each.summary and each.summary.caution) for each in outcomes]

    assert results(2, wait_for_the_worker) == results(1, None)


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


def recordings_in(path, **defaults):
    listed = RecordingTable(path, defaults)
    return [listed.recording(row) for row in listed.rows]


@pytest.mark.parametrize(
    ("heading", "cell", "field", "value"),
    [
        ("mirror", "Y", "mirrored", True),
        ("Mirrored? (y/n)", "WAHR", "mirrored", True),
        ("Flipped", "0", "mirrored", False),
        ("Start time (s)", "2,5", "from_s", 2.5),
        ("start_ms", "2500", "from_s", 2.5),
        ("Start (mm:ss)", "1:05", "from_s", 65),
        ("End time [sec]", "9", "to_s", 9),
        ("Stop (min)", "2", "to_s", 120),
        ("Shoulder width (mm)", "380", "shoulder_width_cm", 38),
        ("Frame rate (fps)", "25", "rate_hz", 25),
        ("Frames per second", "25", "rate_hz", 25),
        ("Participant ID", "P7", "subject", "P7"),
        ("Affected arm", "R", "side", Side.RIGHT),
        ("Side (L/R)", "Right arm", "side", Side.RIGHT),
        ("Camera view", "Sagittal", "view", "side"),
        ("Picture size (px)", "1920 x 1080", "picture_px", (1920, 1080)),
    ],
)
def test_a_column_is_known_by_its_usual_names(table, heading, cell, field, value):
    table.write_text(f"Video file;{heading}\na.mp4;{cell}\n")
    (recording,) = recordings_in(table, exercise="cup", side=Side.LEFT)
    assert (recording.path.name, getattr(recording, field)) == ("a.mp4", value)


@pytest.mark.parametrize(
    ("heading", "cell", "cause"),
    [
        ("Start frame", "30", "trim in frames"),
        ("start_cm", "3", "unsuitable unit"),
        ("mirror", "?", "yes or no"),
    ],
)
def test_a_column_that_could_be_misread_is_refused(table, heading, cell, cause):
    table.write_text(f"file,{heading}\na.mp4,{cell}\n")
    with pytest.raises(CoachError, match=cause):
        recordings_in(table, exercise="cup", side=Side.LEFT)


@pytest.mark.parametrize("saved_as", ["cp1252", "utf-16", "xlsx"])
def test_excels_own_files_are_read_and_unused_columns_named(table, tmp_path, saved_as):
    (tmp_path / "clips/a.csv").rename(tmp_path / "Müller.csv")
    rows = [
        ["Étude"],
        [],
        ["File", "Subject", "Side", "Exercise", "End", "Âge"],
        ["Müller.csv", "Zoë", "L", "cup", time(0, 0, 6), 71],
    ]
    if saved_as == "xlsx":
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(table := table.with_suffix(".xlsx"))
    else:
        table.write_text("\r\n".join(";".join(map(str, row)) for row in rows), saved_as, newline="")
    assert "These columns were not used: Âge." in command(table, "--out", tmp_path / "out").stdout
    assert [(row["subject"], row["repetitions"]) for row in rows_of(tmp_path / "out/outcomes.csv")] == [
        ("Zoë", "1")
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("a.csv", b"name,side\n", "no column file"), ("a.xlsx", b"PK", "not an Excel"), ("a.csv", b"", "empty")],
)
def test_a_table_that_cannot_be_read_is_refused_for_its_own_fault(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CoachError, match=cause):
        is_table_of_recordings(tmp_path / name)
