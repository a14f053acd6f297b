import numpy as np
import pytest

from edge_coach.devices.video import Video
from edge_coach.errors import CoachError
from edge_coach.exercises import exercise_names, load_exercise, parse_exercise
from edge_coach.screens.demonstration import demonstration_path

ELBOW = "elbow: {outward: 0, up: -1, forward: 0}\n"
WAVE = "view: front\ntarget: {outward: 0.5, up: 0.5, forward: 0.1}\n" + ELBOW


def test_three_lines_make_an_exercise():
    wave = parse_exercise("wave", WAVE.encode("utf-8-sig"))
    assert (wave.name, wave.view, wave.target.up) == ("wave", "front", 0.5)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WAVE.replace("0.5", "0.9"), "more than an arm's length"),
        (WAVE.replace("0.1", ".nan"), "target.forward"),
        (WAVE.replace("front", "above"), "view"),
        (WAVE.replace(ELBOW, ""), "elbow"),
        (WAVE.replace("}", "", 1), "not a list of settings"),
        ("", "not a list of settings"),
    ],
)
def test_a_mistake_is_named_with_its_file(text, cause):
    with pytest.raises(CoachError, match=rf"^wave\.yaml: .*{cause}"):
        parse_exercise("wave", text.encode())


def test_an_unknown_exercise_lists_the_known_ones():
    with pytest.raises(CoachError, match="cane, cup"):
        load_exercise("juggling")


@pytest.mark.parametrize("name", exercise_names())
def test_each_exercise_has_a_small_demonstration_that_moves_and_loops(name):
    path = demonstration_path(load_exercise(name).name)
    pictures = [frame.image[::4, ::4] for frame in Video(path)]
    changed = [(np.abs(picture.astype(int) - pictures[0]) > 40).mean() for picture in pictures]
    assert path.stat().st_size < 120_000
    assert changed[len(changed) // 2] > 0.01
    assert changed[-1] < 0.001
