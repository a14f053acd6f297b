import csv
import json
import subprocess
import sys

import pytest
from simulated.stick_figure import STILL, perform, reach_to, write_keypoints

from edge_coach.analysis import Method, Recording, analyze
from edge_coach.analysis.readers.poses import unmirrored
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.terms import Pattern, PoseModel, Side

SCRIPT = STILL + reach_to(1) + reach_to(0.5)


@pytest.fixture
def clip(tmp_path):
    return write_keypoints(tmp_path / "clip.csv", perform(SCRIPT, rate_hz=10))


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def command(*words):
    return subprocess.run(
        [sys.executable, "-m", "edge_coach", "analyze", *words], capture_output=True, text=True
    )


def test_the_command_writes_a_row_a_frame_and_a_summary(clip, tmp_path):
    done = command(
        clip, "--exercise", "Cup", "--side", "LEFT", "--shoulder-width", "40", "--out", tmp_path / "out"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "2 repetitions in 90 frames: 1 reached the target" in done.stdout
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert [each["reached"] for each in summary["repetitions"]] == [True, False]
    assert summary["measured_by"]["shoulder_width_cm"] == 40
    assert summary["recording"]["view"] == "front"
    rows = rows_of(tmp_path / "out/frames.csv")
    assert [(int(row["frame"]), float(row["time_s"]), row["tracked"]) for row in rows] == [
        (frame, frame / 10, "1") for frame in range(90)
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--exercise", "cup"], "needs an exercise and a side"),
        (["--exercise", "cup", "--side", "left"], "no such file"),
    ],
)
def test_bad_input_is_one_line_and_exit_2(tmp_path, options, cause):
    done = command(tmp_path / "gone.mp4", *options, "--out", tmp_path / "out")
    (message,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert "gone.mp4" in message and cause in message
    assert list(tmp_path.iterdir()) == []


def test_frames_csv_is_itself_valid_input(clip, tmp_path):
    first = analyze(Recording(clip, "cup", Side.LEFT), tmp_path / "first")
    again = analyze(Recording(tmp_path / "first/frames.csv", "cup", Side.LEFT), tmp_path / "again")
    assert [each.reach for each in again.repetitions] == pytest.approx([1, 0.5], abs=0.05)
    assert [each.end_s for each in again.repetitions] == [each.end_s for each in first.repetitions]


def test_later_frames_never_change_earlier_ones(clip, tmp_path):
    analyze(Recording(clip, "cup", Side.LEFT), tmp_path / "whole")
    analyze(Recording(clip, "cup", Side.LEFT, to_s=3.45), tmp_path / "start")
    assert rows_of(tmp_path / "start/frames.csv") == rows_of(tmp_path / "whole/frames.csv")[:35]


def test_a_trim_keeps_the_recordings_own_times_and_frame_numbers(clip, tmp_path):
    (repetition,) = analyze(Recording(clip, "cup", Side.LEFT, from_s=4.4), tmp_path / "out").repetitions
    assert repetition.start_s == pytest.approx(5.7, abs=0.2)
    assert rows_of(tmp_path / "out/frames.csv")[0]["frame"] == "44"


def test_a_mirror_image_gives_the_same_repetitions(tmp_path):
    mirror = write_keypoints(tmp_path / "mirror.csv", unmirrored(perform(SCRIPT, rate_hz=10)))
    assert analyze(Recording(mirror, "cup", Side.LEFT), tmp_path / "out").repetitions == []
    summary = analyze(Recording(mirror, "cup", Side.LEFT, mirrored=True), tmp_path / "out")
    assert [each.reach for each in summary.repetitions] == pytest.approx([1, 0.5], abs=0.05)


def test_nobody_is_empty_cells_not_zeros(tmp_path):
    (tmp_path / "room_0_keypoints.json").write_text('{"people": []}')
    summary = analyze(Recording(tmp_path, "cup", Side.LEFT), tmp_path / "out")
    (row,) = rows_of(tmp_path / "out/frames.csv")
    assert {name for name, cell in row.items() if cell} == {"frame", "time_s", "tracked"}
    assert (row["tracked"], summary.caution) == ("0", "Nobody was seen.")


def test_times_in_milliseconds_draw_a_caution(tmp_path):
    path = write_keypoints(tmp_path / "ms.csv", [(1000 * time_s, pose) for time_s, pose in perform(STILL)])
    assert "in seconds?" in analyze(Recording(path, "cup", Side.LEFT), tmp_path / "out").caution


def test_a_fault_late_in_the_file_leaves_earlier_results_as_they_were(clip, tmp_path):
    analyze(Recording(clip, "cup", Side.LEFT), tmp_path / "out")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    clip.write_text(clip.read_text() + "later,1,2\n")
    with pytest.raises(CoachError, match="line 92"):
        analyze(Recording(clip, "cup", Side.RIGHT), tmp_path / "out")
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_an_unwritable_folder_is_refused_before_any_frame_is_read(clip):
    seen = []
    with pytest.raises(CoachError, match="cannot be written"):
        analyze(Recording(clip, "cup", Side.LEFT), clip / "out", progress=lambda *step: seen.append(step))
    assert seen == []


def test_the_results_never_replace_the_input(clip, tmp_path):
    with pytest.raises(CoachError, match="would replace"):
        analyze(Recording(clip.rename(tmp_path / "frames.csv"), "cup", Side.LEFT), tmp_path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"shoulder_width_cm": 0.4}, "shoulder width is 0.4"),
        ({"shoulder_width_cm": float("nan")}, "shoulder width is nan"),
        ({"rate_hz": 0}, "frame rate is 0"),
        ({"from_s": 5, "to_s": 2}, "trim runs from 5 s to 2 s"),
        ({"from_s": 500}, "no frame lies within the trim"),
    ],
)
def test_an_impossible_setting_is_named(clip, tmp_path, options, cause):
    with pytest.raises(CoachError, match=cause):
        analyze(Recording(clip, "cup", Side.LEFT, **options), tmp_path / "out")


def test_a_file_without_the_exercising_wrist_is_refused(clip, tmp_path):
    clip.write_text(clip.read_text().replace("left_wrist", "left_hand"))
    with pytest.raises(CoachError, match="no column left_wrist_x, left_wrist_y"):
        analyze(Recording(clip, "cup", Side.LEFT), tmp_path / "out")


def test_an_earlier_runs_annotated_video_does_not_stay_beside_new_results(clip, tmp_path):
    (tmp_path / "annotated.mp4").touch()
    analyze(Recording(clip, "cup", Side.LEFT), tmp_path)
    assert not (tmp_path / "annotated.mp4").exists()


def test_a_video_is_tracked_counted_and_annotated(reference, tmp_path):
    video = reference / "data/rendered-body/000_cup_front_right.mp4"
    summary = analyze(Recording(video, "cup", Side.RIGHT, to_s=6.99), tmp_path, Method(annotate=True))
    assert (summary.model, summary.frames, len(summary.repetitions)) == (PoseModel.BLAZEPOSE, 210, 1)
    assert [frame.time_s for frame in Video(tmp_path / "annotated.mp4")] == pytest.approx(
        [frame / 30 for frame in range(210)], abs=0.001
    )


def test_corrections_fall_in_the_repetitions_that_list_them(reference, tmp_path):
    keypoints = reference / "data/rendered-body/002_cane_side_right.csv"
    summary = analyze(Recording(keypoints, "cane", Side.RIGHT), tmp_path)
    assert Pattern.TRUNK_FORWARD in {correction.pattern for correction in summary.corrections}
    for time_s, pattern in summary.corrections:
        assert any(
            each.start_s < time_s < each.end_s and pattern in each.compensations
            for each in summary.repetitions
        )


def test_real_patients_are_counted_and_controls_are_not_flagged(reference, tmp_path):
    exact, flagged = [], []
    for path in (reference / "data/patients").glob("*.json"):
        truth = json.loads(path.read_text())
        summary = analyze(Recording(path.with_suffix(".csv"), truth["exercise"], truth["side"]), tmp_path)
        exact.append(len(summary.repetitions) == len(truth["repetitions"]))
        if not path.name.startswith("2"):  # a control
            correct = [each for each in truth["repetitions"] if each["rated_correct"]]
            faults_s = [(each.start_s + each.end_s) / 2 for each in summary.repetitions if each.compensations]
            flagged += [any(each["start_s"] < at_s < each["end_s"] for at_s in faults_s) for each in correct]
    assert sum(exact) >= 22
    assert (len(flagged) > 30, sum(flagged)) == (True, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_names_that_are_not_utf8_reach_the_screen_and_the_results(clip, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8:strict")  # as in any desktop's locale
    clip, out = clip.rename(tmp_path / "M\udcfcller.csv"), tmp_path / "r\udce9sultat"
    done = command(clip, "--exercise", "cup", "--side", "left", "--out", out)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads((out / "summary.json").read_text())["recording"]["file"] == "M\ufffdller.csv"
