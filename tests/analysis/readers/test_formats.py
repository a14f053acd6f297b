"""One performance, written as each program writes it, gives the same repetitions and posture."""

import json

import numpy as np
import pytest
from openpyxl import Workbook
from scipy.spatial.transform import Rotation
from simulated.stick_figure import STILL, perform, reach_to

from edge_coach.analysis import Recording, analyze
from edge_coach.analysis.readers.keypoints import JOINT_NAMES, KeypointTable
from edge_coach.analysis.readers.openpose import AlphaPoseResults, OpenPoseFolder
from edge_coach.analysis.readers.poses import Reading
from edge_coach.body import Joint
from edge_coach.errors import CoachError
from edge_coach.terms import Position, Side, View
from tests.analysis.test_analyze import command, rows_of

RATE_HZ = 10
TIMES_S, POSES = zip(*perform(STILL + reach_to(1), rate_hz=RATE_HZ), strict=True)
POINTS = np.array([pose.points for pose in POSES])
SHORT = [
    "Nose",
    "LEye",
    "REye",
    "LEar",
    "REar",
    "LShoulder",
    "RShoulder",
    "LElbow",
    "RElbow",
    "LWrist",
    "RWrist",
    "LHip",
    "RHip",
]
ARMS_BY_SIDE = "RShoulder RElbow RWrist LShoulder LElbow LWrist"
# From each program's documentation. A dot is a point below the hips, or another that is not read.
ORDERS = {
    "BODY_25": f"Nose Neck {ARMS_BY_SIDE} . RHip . . LHip . . REye LEye REar LEar" + " ." * 6,
    "BODY_25B": " ".join(SHORT) + " . . . . Neck" + " ." * 7,
    "COCO_17": " ".join(SHORT) + " ." * 4,
    "COCO_18": f"Nose Neck {ARMS_BY_SIDE} RHip . . LHip . . REye LEye REar LEar",
    "HALPE_26": " ".join(SHORT) + " . . . . . Neck" + " ." * 7,
    "COCO_133": " ".join(SHORT) + " ." * 120,
    "MPI_15": f". Neck {ARMS_BY_SIDE} RHip . . LHip . . .",
    "MPII_16": ". . RHip LHip . . . . Neck . RWrist RElbow RShoulder LShoulder LElbow LWrist",
    "BLAZEPOSE_33": "Nose . LEye . . REye . LEar REar . . LShoulder RShoulder LElbow RElbow LWrist RWrist"
    + " . . . . . . LHip RHip"
    + " ." * 8,
}


def numbered(points, layout, legs=(0, 0, 0), hidden=()):
    named = dict(zip(SHORT, points.tolist(), strict=True)) | {"Neck": points[5:7].mean(axis=0).tolist()}
    seen = named.keys() - set(hidden)
    return [[*named[name], 0.9] if name in seen else [*legs] for name in ORDERS[layout].split()]


def write_json(folder, frames):
    for number, bodies in enumerate(frames):
        people = [{"pose_keypoints_2d": np.ravel(body).tolist()} for body in bodies]
        (folder / f"take_{number:012}_keypoints.json").write_text(json.dumps({"people": people}))
    return folder


def write_rows(path, rows, separator=","):
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in rows), encoding="utf-8")
    return path


def table_rows(points=POINTS, heading="{joint}_{part}", parts="xy", joints=JOINT_NAMES, time=("time_s", 0.1)):
    header = [time[0], *(heading.format(joint=joint, part=part) for joint in joints for part in parts)]
    return [
        header,
        *([round(number * time[1], 6), *frame.ravel().tolist()] for number, frame in enumerate(points)),
    ]


def write_trc(path, points):
    head = [
        ["PathFileType", 4, "(X/Y/Z)", path.name],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [RATE_HZ, RATE_HZ, len(points), len(SHORT), "m"],
        ["Frame#", "Time", *(cell for name in SHORT for cell in (name, "", ""))],
        ["", "", *(f"{axis}{number}" for number in range(1, 14) for axis in "XYZ"), ""],
        [],
    ]
    rows = [[number + 1, number / RATE_HZ, *frame.ravel()] for number, frame in enumerate(points)]
    return write_rows(path, head + rows, "\t")


def with_column(points, value):
    return np.concatenate([points, np.full((*points.shape[:-1], 1), value)], axis=-1)


def assert_same(keypoints, points=POINTS, *, moved=False):
    times_s, poses = zip(*keypoints, strict=True)
    read = np.array([pose.points for pose in poses])
    if moved:
        read += points[0, 0] - read[0, 0]
    assert times_s == pytest.approx(TIMES_S[: len(points)])
    assert read == pytest.approx(points, abs=1e-6, nan_ok=True)


@pytest.mark.parametrize("layout", ORDERS)
@pytest.mark.parametrize("legs", [(0, 0, 0), (320, 450, 0.8)], ids=["legs hidden", "legs seen"])
def test_each_models_order_is_recognised(tmp_path, layout, legs):
    write_json(tmp_path, [[numbered(points, layout, legs)] for points in POINTS[:3]])
    expected = np.where(np.isin(SHORT, ORDERS[layout].split())[:, None], POINTS[:3], np.nan)
    assert_same(folder := OpenPoseFolder(tmp_path, Reading(RATE_HZ)), expected)
    assert folder.read_as == f"{layout}, y down"


@pytest.mark.parametrize("layout", ["BODY_25", "BODY_25B"])
@pytest.mark.parametrize("hidden", ["LEye LEar LElbow", "REye REar RShoulder RElbow"])
def test_25_points_are_told_apart_side_on(tmp_path, layout, hidden):
    points = POINTS[0] * (0.1, 1) + (300, 0)
    points[:3, 0] += (25, 18, 18)
    list(
        folder := OpenPoseFolder(
            write_json(tmp_path, [[numbered(points, layout, hidden=hidden.split())]]), Reading()
        )
    )
    assert folder.read_as == f"{layout}, y down"


def test_25_points_without_a_face_need_their_layout_named(tmp_path):
    write_json(tmp_path, [[numbered(POINTS[0], "BODY_25B", hidden=SHORT[:3])]])
    with pytest.raises(CoachError, match="--layout BODY_25 or --layout BODY_25B"):
        list(OpenPoseFolder(tmp_path, Reading()))
    ((_, pose),) = OpenPoseFolder(tmp_path, Reading(layout="body25b"))
    assert pose.points[3:].tolist() == POINTS[0, 3:].tolist()


@pytest.mark.parametrize("body", [numbered(POINTS[0], "COCO_18")[:17], numbered(POINTS[0], "BODY_25")[:21]])
def test_an_unknown_order_is_never_guessed(tmp_path, body):
    with pytest.raises(CoachError, match=r"no known order.*--layout"):
        list(OpenPoseFolder(write_json(tmp_path, [[body]]), Reading()))


def test_alphaposes_one_file_is_read(tmp_path):
    people = [
        {"image_id": f"{number}.jpg", "keypoints": np.ravel(numbered(points, "HALPE_26")).tolist()}
        for number, points in enumerate(POINTS)
    ]
    (path := tmp_path / "alphapose-results.json").write_text(json.dumps(people[::-1]))
    assert_same(AlphaPoseResults(path, Reading(RATE_HZ)))


@pytest.mark.parametrize(
    ("patient", "helper", "picture_px"),
    [
        ((540, 900), (880, 900), None),
        ((540, 500), (880, 500), None),
        ((960, 500), (560, 500), None),
        ((700, 300), (950, 300), (1440, 1080)),
    ],
    ids=["portrait", "high in a portrait", "landscape", "stated"],
)
def test_the_patient_is_central_whichever_way_the_picture_lies(tmp_path, patient, helper, picture_px):
    people = [2 * (POINTS[0] - (320, 200)) + neck for neck in (helper, patient)]
    write_json(tmp_path, [[numbered(points, "BODY_25") for points in people]])
    assert_same(OpenPoseFolder(tmp_path, Reading(picture_px=picture_px)), people[1][None])


@pytest.mark.parametrize(
    ("heading", "joints"),
    [
        ("{joint}_{part}", SHORT),
        ("{part}_{joint}", JOINT_NAMES),
        ("PoseLandmark.{joint}.{part}", [name.upper() for name in JOINT_NAMES]),
        ("{joint} {part} (px)", ["".join(name.title().split("_")[::-1]) for name in JOINT_NAMES]),
    ],
)
def test_joints_are_found_however_they_are_spelt(tmp_path, heading, joints):
    assert_same(KeypointTable(write_rows(tmp_path / "a.csv", table_rows(heading=heading, joints=joints))))


@pytest.mark.parametrize(("heading", "first"), [("{part}{joint}", 1), ("landmark_{joint}_{part}", 0)])
def test_numbered_columns_are_read_by_their_layout(tmp_path, heading, first):
    points = np.array([numbered(each, "BLAZEPOSE_33") for each in POINTS])
    rows = table_rows(points, heading, "xyv", range(first, first + 33))
    assert_same(KeypointTable(write_rows(tmp_path / "a.csv", rows)))


def test_some_numbered_columns_need_their_layout_named(tmp_path):
    path = write_rows(tmp_path / "a.csv", table_rows(POINTS[:, 5:11], "{part}{joint}", joints=range(11, 17)))
    with pytest.raises(CoachError, match="--layout"):
        KeypointTable(path)
    _, pose = next(iter(KeypointTable(path, Reading(layout="blazepose_33"))))
    assert pose.points[5:11].tolist() == POINTS[0, 5:11].tolist()


def test_our_own_columns_win_over_lookalikes(tmp_path):
    header, *rows = table_rows()
    extra = ["timestamp", "left_wrist_x_cm", "LWrist_y", "x1", "y1"]
    assert_same(
        KeypointTable(write_rows(tmp_path / "a.csv", [extra + header, *([7] * 5 + row for row in rows)]))
    )


@pytest.mark.parametrize(
    ("time", "rate_hz"),
    [
        (("Time", 0.1), None),
        (("timestamp_ms", 100), None),
        (("frame_index", 1), 10),
        (("Frame", 3), 30),
        (("note", 0), 10),
    ],
)
def test_times_come_from_any_clock_or_from_the_rate(tmp_path, time, rate_hz):
    assert_same(KeypointTable(write_rows(tmp_path / "a.csv", table_rows(time=time)), Reading(rate_hz)))


def test_a_time_of_day_counts_from_the_first_row(tmp_path):
    header, *rows = table_rows(time=("timestamp", 0.1))
    rows = [[f"2026-03-14 10:30:{time_s:04.1f}", *rest] for time_s, *rest in rows]
    assert_same(KeypointTable(write_rows(tmp_path / "a.csv", [header, *rows])))


@pytest.mark.parametrize(
    ("time", "cause"), [(("frame", 1), "no column time_s"), (("time", 100), "steps by 100")]
)
def test_frames_without_a_rate_are_refused(tmp_path, time, cause):
    with pytest.raises(CoachError, match=f"{cause}.*--rate"):
        list(KeypointTable(write_rows(tmp_path / "a.csv", table_rows(time=time))))


@pytest.mark.parametrize("score", ["visibility", "likelihood", "confidence", "conf"])
def test_a_guessed_joint_is_unseen_whatever_its_score_is_called(tmp_path, score):
    points = with_column(POINTS[:2], 0.9)
    points[1, Joint.LEFT_WRIST, 2] = 0.1
    path = write_rows(tmp_path / "a.csv", table_rows(points, parts=["x", "y", score]))
    assert [pose.scores[Joint.LEFT_WRIST] for _, pose in KeypointTable(path)] == [0.9, 0]


def deeplabcut_rows(*people):
    cells = [
        (f"p{n}", joint, part)
        for n in range(len(people))
        for joint in JOINT_NAMES
        for part in ("x", "y", "likelihood")
    ]
    individuals, joints, parts = zip(*cells, strict=True)
    head = [
        ["scorer", *["DLC"] * len(cells)],
        ["individuals", *individuals],
        ["bodyparts", *joints],
        ["coords", *parts],
    ]
    frames = np.concatenate([with_column(points, 0.99) for points in people], axis=1)
    rows = [[number, *frame.ravel().tolist()] for number, frame in enumerate(frames)]
    return [row for row in head if len(people) > 1 or row[0] != "individuals"] + rows


def test_deeplabcuts_header_rows_are_read_in_a_csv_and_a_workbook(tmp_path):
    book = Workbook()
    for row in deeplabcut_rows(POINTS):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    for path in (tmp_path / "a.xlsx", write_rows(tmp_path / "a.csv", deeplabcut_rows(POINTS), ";")):
        assert_same(KeypointTable(path, Reading(RATE_HZ)))


def test_the_patient_is_found_among_deeplabcuts_individuals(tmp_path):
    helper = POINTS - (200, 0)
    path = write_rows(tmp_path / "a.csv", deeplabcut_rows(helper, POINTS))
    assert_same(KeypointTable(path, Reading(RATE_HZ)))
    assert_same(KeypointTable(path, Reading(RATE_HZ, person=Position.LEFT)), helper)


@pytest.mark.parametrize("up", [1, -1])
def test_a_flat_trc_file_is_read_with_y_either_way(tmp_path, up):
    path = write_trc(tmp_path / "a.trc", with_column((POINTS * (1, up) + (0, 480 * (up < 0))) / 500, 0))
    assert_same(KeypointTable(path), POINTS / 500, moved=True)


@pytest.mark.parametrize(
    "matrix", [[[1, 0], [0, -1]], [[-1, 0], [0, -1]], [[0, 1], [-1, 0]], [[0, -1], [1, 0]]]
)
def test_a_body_that_is_upside_down_or_on_its_side_is_stood_up(tmp_path, matrix):
    path = write_rows(tmp_path / "a.csv", table_rows(POINTS @ matrix + 700))
    assert_same(KeypointTable(path), moved=True)


def test_a_networks_guess_of_depth_changes_nothing(tmp_path):
    points = with_column(POINTS, 0.0)
    points[:, :7, 2] = -900
    assert_same(KeypointTable(write_rows(tmp_path / "a.csv", table_rows(points, parts="xyz"))))


def test_shares_of_the_picture_need_its_size(tmp_path):
    path = write_rows(tmp_path / "a.csv", table_rows(POINTS / (640, 360)))
    words = path, "--exercise", "cup", "--side", "left", "--out", tmp_path / "out"
    assert "from 0 to 1" in (refused := command(*words)).stderr and "--picture" in refused.stderr
    assert "1 repetition in" in command(*words, "--picture", "640x360").stdout
    assert_same(KeypointTable(tmp_path / "out/frames.csv"), POINTS.round(3))


def test_openposes_shares_need_the_size_too(tmp_path):
    write_json(tmp_path, [[numbered(POINTS[0] / (640, 360), "BODY_25")]])
    with pytest.raises(CoachError, match="--picture"):
        list(OpenPoseFolder(tmp_path, Reading()))
    assert_same(OpenPoseFolder(tmp_path, Reading(picture_px=(640, 360))), POINTS[:1])


def test_metres_about_the_hips_are_not_taken_for_shares(tmp_path):
    points = (POINTS - (320, 320)) / 240
    assert_same(KeypointTable(write_rows(tmp_path / "a.csv", table_rows(points))), points)


@pytest.mark.parametrize("view", list(View))
@pytest.mark.parametrize(("turn_deg", "z_up", "hand"), [(90, False, 1), (200, True, 1), (0, False, -1)])
def test_a_lean_in_three_dimensions_is_measured_whichever_way_the_person_faces(
    tmp_path, view, turn_deg, z_up, hand
):
    body = with_column((POINTS[0] - (320, 320)) * (1, -1) / 240, 0.0)
    body[[0, 1, 2, 9, 10], 2] = 0.1, 0.08, 0.08, 0.25, 0.25
    leans = Rotation.from_euler("x", np.clip(np.arange(50) - 25, 0, 10)[:, None] * 2.0, degrees=True)
    laboratory = Rotation.from_euler("yx", [turn_deg, 90 * z_up], degrees=True)
    points = np.array([laboratory.apply(lean.apply(body) * (1, 1, hand)) + 1 for lean in leans])
    analyze(Recording(write_trc(tmp_path / "a.trc", 1000 * points), "cup", Side.LEFT, view), tmp_path / "out")
    last = rows_of(tmp_path / "out/frames.csv")[-1]
    assert (float(last["forward_deg"]), float(last["tilt_deg"])) == pytest.approx((20, 0), abs=6)


def test_a_trc_file_whose_columns_have_left_their_names_is_refused(tmp_path):
    path = write_trc(tmp_path / "a.trc", with_column(POINTS, 0))
    rows = [(line.split("\t") + [""] * 41)[40::-1] for line in path.read_text().splitlines()]
    rows[3].reverse()
    with pytest.raises(CoachError, match="no column"):
        KeypointTable(write_rows(path, rows, "\t"))


def test_markers_with_other_names_are_not_taken_for_numbered_points(tmp_path):
    path = write_trc(tmp_path / "a.trc", with_column(POINTS, 0))
    path.write_text(path.read_text().replace("Shoulder", "ACR"))
    with pytest.raises(CoachError, match="no column left_shoulder_x"):
        KeypointTable(path)


def test_a_stooped_person_seen_side_on_is_left_as_they_are(tmp_path):
    points = POINTS[:3].copy()
    points[:, :5] += (70, 25)
    points[:, Joint.LEFT_HIP :] = np.nan
    assert_same(KeypointTable(write_rows(tmp_path / "a.csv", table_rows(points))), points)
