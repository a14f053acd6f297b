import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_coach.analysis.face.recording import Recording, measure_frames, measure_video
from edge_coach.body import Frame
from edge_coach.devices.video import Video
from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.face.points import PRACTICE, Point
from edge_coach.terms import Expression, Side
from tests.balance.commands import run
from tests.face.avatar import CLIP, SYMMETRY, TRUTH, WEAK_SIDE, finder, frames_of, measured


@pytest.fixture(scope="module")
def real_smile(reference):
    return list(Video(reference / "data/video/single_face.mp4"))


def in_video(path, expression, *trim):
    return measure_video(Recording(path, Expression(expression), *trim), finder()).measurement


@pytest.mark.parametrize("expression", ["raising", "frowning", "closing", "smiling"])
def test_an_avatars_weak_side_is_measured(expression):
    found = measured(frames_of(expression), expression)
    assert (found.weak_side, found.symmetry) == (WEAK_SIDE, pytest.approx(SYMMETRY, abs=0.15))


def test_the_21_points_are_given_as_the_patient_moved_them():
    points = measured(frames_of("smiling"), "smiling").points
    assert len(points) == 21 and points["right_mouth_corner"][0] < -0.04 < 0 < points["left_mouth_corner"][0]
    assert points["right_mouth_corner"][1] > 0.04 and np.hypot(*points["left_eye_inner"]) < 0.01


@pytest.mark.parametrize("expression", sorted(PRACTICE - {"blowing"}))  # this avatar's hardly shows
def test_practice_has_an_intensity_and_nothing_that_compares_the_sides(expression):
    found = measured(frames_of(expression), expression)
    assert found.not_measured is Flaw.PRACTICE and found.intensity > 0.01
    assert {found.symmetry, found.weak_side, found.lesser_side, found.left, *found.curves.symmetry} == {None}


def test_an_even_grin_with_folds_in_poor_light_names_no_side():
    """The clip is from `scripts/simulate-faces DIR --seeds 300 --fps 15 --exercises smiling`."""
    found = in_video(Path(__file__).with_name("even_grin.mp4"), "smiling")
    assert found.weak_side is None and found.symmetry > 0.55


@pytest.mark.parametrize(
    ("change", "flaw"),
    [
        (lambda image: np.hstack([image, image[:, ::-1]]), Flaw.SEVERAL_FACES),
        (lambda image: image[::-1].copy(), Flaw.UPSIDE_DOWN),
        (lambda image: image[::-1, ::-1].copy(), Flaw.UPSIDE_DOWN),
    ],
)
def test_a_picture_that_leaves_the_patient_or_their_sides_in_doubt_is_refused(change, flaw):
    assert measured(frames_of("smiling"), "smiling", change) == Measurement(flaw)


def test_the_nearer_of_two_faces_is_measured_with_a_caution():
    def with_helper(frame):
        helper = cv2.resize(frame.image[:, ::-1], (154, 154))
        return replace(frame, image=np.hstack([frame.image, np.pad(helper, ((0, 102), (0, 0), (0, 0)))]))

    finding = measure_frames(map(with_helper, frames_of("smiling")), Expression.SMILING, finder())
    assert (finding.measurement.weak_side, finding.caution) == (WEAK_SIDE, Flaw.SEVERAL_FACES)


def test_a_face_on_its_side_keeps_its_left_and_right():
    assert (
        measured(frames_of("smiling"), "smiling", lambda image: np.rot90(image).copy()).weak_side == WEAK_SIDE
    )


def test_five_frames_a_second_are_enough():
    assert measured(frames_of("smiling")[::2], "smiling").symmetry == pytest.approx(SYMMETRY, abs=0.1)


@pytest.mark.parametrize("expression", ["raising", "closing", "smiling"])
def test_a_moving_head_and_a_changing_light_are_no_movement_of_the_face(expression):
    frames = frames_of("smiling")

    def swayed(sway):
        move = cv2.getRotationMatrix2D((128, 250), 8 * sway, 1 + 0.08 * sway)
        return cv2.convertScaleAbs(cv2.warpAffine(frames[0].image, move, (256, 256)), alpha=1 - 0.3 * sway)

    swaying = [replace(frame, image=swayed(np.sin(index / 8))) for index, frame in enumerate(frames)]
    assert measured(swaying, expression) == Measurement(Flaw.NO_MOVEMENT)


def test_a_head_that_drifts_two_eye_spans_is_still_followed():
    drifting = [
        replace(frame, image=np.pad(frame.image, ((0, 0), (8 * at, 200 - 8 * at), (0, 0)), "edge"))
        for at, frame in enumerate(frames_of("smiling"))
    ]
    found = measured(drifting, "smiling")
    assert (found.weak_side, found.symmetry) == (WEAK_SIDE, pytest.approx(SYMMETRY, abs=0.15))


def test_a_hand_over_the_mouth_is_not_measured():
    frames = [replace(frame, image=frame.image.copy()) for frame in frames_of("smiling")]
    for frame in frames[8:]:
        frame.image[150:] = (90, 120, 170)
    assert measured(frames, "smiling").not_measured in (Flaw.FACE_LOST, Flaw.NO_MOVEMENT)


@pytest.mark.parametrize("hidden", [slice(8, None), slice(8)], ids=["comes", "goes"])
def test_a_hand_over_one_eye_is_no_wink(hidden):
    rest = frames_of("closing")[0]
    covered = rest.image.copy()
    x, y = finder().find(covered).points[Point.LEFT_EYE_TOP, :2].round().astype(int).tolist()
    cv2.ellipse(covered, (x, y - 6), (16, 22), 0, 0, 360, covered[y + 22, x].tolist(), cv2.FILLED)
    images = [rest.image] * 24
    images[hidden] = [covered] * len(images[hidden])
    assert measured([Frame(image, at / 10) for at, image in enumerate(images)], "closing").not_measured


def test_two_shut_eyes_have_moved_alike_though_one_is_in_shadow(reference):
    frames = list(Video(reference / "data/people/faces/still_0.mp4"))  # he blinks in frame 27
    images = [frames[0].image] * 8 + [frames[27].image] * 8 + [frames[0].image] * 4
    found = measured([Frame(image, at / 10) for at, image in enumerate(images)], "closing")
    assert found.symmetry > 0.85


def test_a_large_upright_picture_gives_the_same_answer():
    def enlarged(image):
        return cv2.copyMakeBorder(cv2.resize(image, (1080, 1080)), 300, 540, 0, 0, cv2.BORDER_REPLICATE)

    assert measured(frames_of("smiling"), "smiling", enlarged).symmetry == pytest.approx(SYMMETRY, abs=0.1)


def test_the_reference_avatars_are_measured_within_the_stated_errors(reference):
    errors = {"smiling": [], "raising": [], "closing": []}
    for path in sorted(reference.glob("data/rendered-face/*.mp4")):
        truth = json.loads(path.with_suffix(".json").read_bytes())
        for name, seconds in truth["seconds"].items():
            found, strength = in_video(path, name, *seconds), truth["weak_side_strength"]
            errors[name].append(abs(found.symmetry - strength))
            assert found.weak_side == truth["weak_side"] or (strength == 0.7 and not found.weak_side)
    assert (np.mean(list(errors.values()), axis=1) <= (0.05, 0.1, 0.1)).all()


def test_real_people_are_even_one_sided_or_still_as_they_meant_to_be(reference):
    said, truths = {}, {}
    for path in reference.glob("data/people/faces/*.mp4"):
        about = json.loads(path.with_suffix(".json").read_bytes())
        found = in_video(path, about["exercise"])
        said[path.stem] = "still" if found.not_measured else found.weak_side or "even"
        truths[path.stem] = about["truth"]
        assert about["truth"] != "even" or found.symmetry > 0.65, path.stem
    assert said == truths and said


def test_mirroring_a_real_smile_swaps_its_sides(real_smile):
    plain, mirrored = (
        measured(real_smile, "smiling"),
        measured(real_smile, "smiling", lambda image: image[:, ::-1].copy()),
    )
    assert mirrored.symmetry == pytest.approx(plain.symmetry, abs=0.05)
    assert mirrored.lesser_side is plain.lesser_side.other
    assert (mirrored.left, mirrored.right) == pytest.approx((plain.right, plain.left), rel=0.05)


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("carried", [False, True], ids=["pasted", "carried with the head"])
def test_a_frozen_half_of_a_real_face_is_found(real_smile, side, carried):
    rest = real_smile[0].image
    corners = [Point.of(each, f"eye_{part}") for each in Side for part in ("inner", "outer")]
    at_rest = finder().find(rest).points[:, :2]
    half = np.zeros(rest.shape, "f4")
    middle = round(at_rest[Point.UPPER_LIP, 0])
    half[:, slice(middle, None) if side is Side.LEFT else slice(middle)] = 1

    def frozen(image):
        move = np.eye(2, 3)
        if carried:
            move = cv2.estimateAffinePartial2D(at_rest[corners], finder().find(image).points[corners, :2])[0]
        still, share = (cv2.warpAffine(each, move, rest.shape[1::-1]) for each in (rest, half))
        return (share * still + (1 - share) * image).astype("u1")

    found = measured(real_smile[::2], "smiling", frozen)
    assert found.weak_side is side and found.symmetry < 0.5


def test_a_smile_is_measured_up_to_where_the_face_goes_and_not_after(reference):
    path = reference / "data/video/face_noface.mov"
    assert in_video(path, "smiling").symmetry > 0.8
    assert in_video(path, "smiling", 4) == Measurement(Flaw.NO_FACE)


def test_the_command_prints_one_document_and_draws_the_curves(tmp_path):
    from_s, to_s = TRUTH["seconds"]["smiling"]
    command = ["face", "analyze", CLIP, "--exercise", "Smiling", "--from", from_s, "--to", to_s]
    found = json.loads(run(*command, "--json", "--plot", tmp_path / "curves.svg").stdout)
    assert found["weak_side"] == WEAK_SIDE and found["intensity"] > 0.05 and found["speed"] > 1
    assert "Symmetry (unknown at rest)" in (tmp_path / "curves.svg").read_text()
    words = run(*command, "--mirrored").stdout
    assert f"{Side(WEAK_SIDE).other} moved less" in words and "emergency services" in words


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([CLIP, "--from", "99"], "no frame"),
        ([CLIP, "--from", "2", "--to", "1"], "trim"),
        ([__file__], "not a video"),
    ],
)
def test_bad_input_gives_one_message_and_no_plot(tmp_path, arguments, cause):
    command = [sys.executable, "-m", "edge_coach", "face", "analyze", *arguments, "--exercise", "smiling"]
    done = subprocess.run([*command, "--plot", tmp_path / "plot.png"], capture_output=True, text=True)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in done.stderr and done.stderr.count("\n") == 1
