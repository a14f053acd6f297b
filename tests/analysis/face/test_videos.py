import csv
import json
import os

import cv2
import numpy as np
import pytest

from edge_coach.analysis.face.annotation import PICTURE_PX, SIDE_COLOURS
from edge_coach.analysis.face.cohort.sources import read_entries
from edge_coach.analysis.face.file_names import exercise_in
from edge_coach.devices.movie import Movie
from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.face.points import Part
from edge_coach.terms import Side
from tests.balance.commands import run
from tests.face.avatar import CLIP, TOP, TRUTH, WEAK_SIDE, finder, frames_of


def film(path, expression):
    path.parent.mkdir(parents=True, exist_ok=True)
    with Movie(path.with_name("draft"), sound=False, rate_hz=10) as movie:
        for frame in frames_of(expression):
            movie.show(frame)
    return path.with_name("draft").rename(path)


def test_a_folder_gives_a_table_and_json_that_the_cohort_tools_read(tmp_path):
    videos, out = tmp_path / "videos", tmp_path / "out"
    film(videos / "=ann-smiling.mp4", "smiling")
    film(videos / "bob/Closing.MP4", "closing")
    film(videos / os.fsdecode(b"ren\xe9 smiling.mp4"), "raising")
    for name in ("cut-smiling.mp4", "._bob-smiling.mp4", "notes.txt"):
        (videos / name).write_text("no video")
    done = run("face", "analyze", videos, "--out", out, "--json")
    with (out / "faces.csv").open(encoding="utf-8-sig") as file:
        ann, bob, cut, rene = csv.DictReader(file)
    assert (ann["file"], ann["weak_side"], bob["exercise"]) == ("'=ann-smiling.mp4", WEAK_SIDE, "closing")
    assert (rene["not_measured"], rene["symmetry"]) == ("no_movement", "")
    assert "not a video" in cut["problem"] and "cut-smiling.mp4" in done.stderr
    assert json.loads(done.stdout)["videos"][0]["uncertainty"] == float(ann["uncertainty"])
    entries = read_entries([out, out / "bob"], "", str)
    assert [each.name for each in entries if each.curves] == ["=ann", "bob"]


def test_the_annotated_copy_marks_each_corner_of_the_mouth_where_it_has_gone(tmp_path):
    from_s, to_s = TRUTH["seconds"]["smiling"]
    trim = ["--from", from_s - 0.01, "--to", to_s - 0.01]
    run("face", "analyze", CLIP, "--exercise", "smiling", *trim, "--out", tmp_path, "--video")
    assert from_s < json.loads((tmp_path / "face_avatar.json").read_bytes())["start_s"] < from_s + 1
    frames = list(Video(tmp_path / "face_avatar.annotated.mp4"))
    mouth = np.s_[PICTURE_PX // 2 : PICTURE_PX * 3 // 4, PICTURE_PX // 3 : PICTURE_PX * 2 // 3]

    def middle(frame, colour):
        rows, columns = cv2.inRange(
            frame.image[mouth], np.subtract(colour, 45.0), np.add(colour, 45.0)
        ).nonzero()
        return np.array([np.median(columns), np.median(rows)])

    left, right = (middle(frames[TOP], each) for each in SIDE_COLOURS)
    corners = finder().find(frames[TOP].image).points[Part.CORNERS.points, :2] - (
        mouth[1].start,
        mouth[0].start,
    )
    assert np.array([left, right]) == pytest.approx(corners, abs=20)
    assert left[0] - right[0] > np.ptp([middle(frames[0], each)[0] for each in SIDE_COLOURS]) + 10
    assert len(frames) == len(frames_of("smiling"))


@pytest.mark.parametrize(
    ("names", "cause"),
    [([], "holds no video"), (["a.mp4", "a.mov"], "same name"), (["a.mp4"], "does not end with an exercise")],
)
def test_videos_that_cannot_be_told_apart_or_found_leave_nothing(tmp_path, names, cause):
    for name in names:
        (tmp_path / name).touch()
    with pytest.raises(CoachError, match=cause):
        run("face", "analyze", tmp_path, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_table_gives_each_take_its_exercise_trim_and_mirroring(tmp_path):
    (tmp_path / "faces.csv").write_text(
        "Participant;Video;Task;Start time (s);End (s);Mirror\n"
        f"../ann;{CLIP};Smiling;7,2;9,5;no\n../ann;{CLIP};raising;0;2,3;yes\nbob;{CLIP};winking;;;\n"
    )
    with pytest.raises(CoachError, match="would replace it"):
        run("face", "analyze", tmp_path / "faces.csv", "--out", tmp_path)
    done = run("face", "analyze", tmp_path / "faces.csv", "--out", tmp_path / "out", "--json")
    smile, brows, wink = json.loads(done.stdout)["videos"]
    assert (smile["weak_side"], brows["weak_side"]) == (WEAK_SIDE, Side(WEAK_SIDE).other)
    assert wink["subject"] == "bob" and "no face exercise" in wink["problem"]
    (entry,) = read_entries(sorted((tmp_path / "out").glob("*.json")), "", str)
    assert entry.name == "ann_face_avatar" and {"smiling.symmetry", "raising.symmetry"} < set(entry.curves)


@pytest.mark.parametrize("name", ["ann-smiling.json", "faces.csv"])
def test_results_replace_earlier_results_but_nothing_of_the_users(tmp_path, name):
    film(tmp_path / "ann-smiling.mp4", "smiling")
    for _ in range(2):
        run("face", "analyze", tmp_path, "--to", 0.2, "--out", tmp_path)
    (tmp_path / name).write_text("my notes")
    with pytest.raises(CoachError, match="would be replaced"):
        run("face", "analyze", tmp_path, "--out", tmp_path)
    assert (tmp_path / name).read_text() == "my notes"


def test_a_name_gives_its_exercise():
    stems = ("ann_Closing-Baring", "ann baring", "unsmiling", "smiling-2")
    assert list(map(exercise_in, stems)) == ["closing_baring", "baring", None, None]
