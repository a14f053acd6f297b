import numpy as np
import pytest

from edge_coach.analysis.training.labelled import read_folder
from edge_coach.errors import CoachError
from edge_coach.terms import Side

HEADER = "time_s,trunk_forward,trunk_rotation,shoulder_elevation,other\n"


def test_a_label_holds_until_the_next_row_and_an_empty_row_is_unlabelled(record, tmp_path):
    record("ann").write_text(HEADER + "1,0,0,0,0\n2.07,yes,0,0,0\n3,,,,\n")
    [labelled] = read_folder(tmp_path)
    forward = labelled.labels_at(np.array([0.5, 1, 2.0333, 2.0667, 2.9, 3.5]))[:, 0]
    assert forward == pytest.approx([np.nan, 0, 0, 1, 1, np.nan], nan_ok=True)


def test_a_video_is_preferred_to_the_tables_keypoints_unless_they_are_asked_for(record, tmp_path):
    table = record("ann")
    table.with_suffix(".MP4").touch()
    assert read_folder(tmp_path)[0].recording.path == table.with_suffix(".MP4")
    assert read_folder(tmp_path, use_videos=False)[0].recording.path == table


def test_a_description_may_be_typed_loosely(record, tmp_path):
    typed = '\ufeff{"Subject": 7,\r\n\t"Exercise": "Side raise", "View": "FRONT", "side": " Left", "note": 1}'
    record("ann").with_suffix(".json").write_text(typed, "utf-8")
    recording = read_folder(tmp_path)[0].recording
    assert (recording.subject, recording.exercise, recording.side) == ("7", "side_raise", Side.LEFT)


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".csv", HEADER + "0,0,2,0,0\n", "line 2: trunk_rotation is 2"),
        (".csv", HEADER + "0,,1,,\n", "only some"),
        (".csv", HEADER + "1,0,0,0,0\n0,0,0,0,0\n", "in order of time"),
        (".csv", HEADER, "no row is labelled"),
        (".csv", "time_s,other\n", "no column shoulder_elevation"),
        (".json", "[]", "not one JSON object"),
        (".json", '{"exercise": "cup", "view": "front"}', "side"),
        (".json", '{"exercise": "jump", "view": "front", "side": "left"}', "Choose one of"),
        (".json", '{"exercise": "cup", "view": "front", "side": "left"}', "names no subject"),
    ],
)
def test_a_mistake_is_named_with_its_file(record, tmp_path, suffix, text, message):
    record("bob")
    record("ann").with_suffix(suffix).write_text(text)
    with pytest.raises(CoachError, match=f"ann_cup{suffix}.*{message}"):
        read_folder(tmp_path)


@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_half_a_recording_is_not_passed_over(record, tmp_path, suffix):
    record("ann").with_suffix(suffix).unlink()
    with pytest.raises(CoachError, match="no such file"):
        read_folder(tmp_path)
