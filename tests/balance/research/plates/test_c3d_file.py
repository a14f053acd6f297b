import struct

import numpy as np
import pytest

from edge_coach.balance.api import read_recording
from edge_coach.balance.research.plates import c3d_file
from edge_coach.errors import CoachError
from tests.balance.research.trials import FZ, NET, PATH, RIGHT_SHARE, ZERO, T

ORIGIN = np.array([2.0, -3, -40])  # mm from the sensor to the middle of the surface; the plate's z is down
KISTLER = np.array([120.0, 200, -45])
CALIBRATION = np.diag([100.0, 100, 400, 3e4, 3e4, 2e4]) + np.triu(np.full((6, 6), 9.0), 1)
TURNED = np.array([[0, 1, 0], [1, 0, 0], [0, 0, -1]])  # the plate's axes in the laboratory
Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def parameter(group, name, value):
    if isinstance(value, str) or (isinstance(value, list) and isinstance(value[0], str)):
        texts = [value] if isinstance(value, str) else value
        size, shape, data = -1, (len(texts), 4), "".join(text.ljust(4) for text in texts).encode()
    else:
        array = np.asarray(value)
        array = array.astype("<f4" if array.dtype.kind == "f" else "<u2")
        size, shape, data = array.itemsize, array.shape, array.tobytes()
    return record(group, name, struct.pack("bB", size, len(shape)) + bytes(shape[::-1]) + data)


def record(group, name, body=b""):
    return (
        struct.pack("bb", len(name), group) + name.encode() + struct.pack("<h", len(body) + 3) + body + b"\0"
    )


def write_c3d(path, plates, unit="mm", analog_units=None, per_frame=5, rate_hz=50.0, **replaced):
    """Writes plates as `plate` gives them, after one other channel, with a gain and offset."""
    kinds, signals, origins, corners = zip(*plates, strict=True)
    analog = np.column_stack([np.ones(len(signals[0])), *signals])
    count, frames = analog.shape[1], min(len(analog) // per_frame, 65_535)
    firsts = np.cumsum([2, *(each.shape[1] for each in signals)])[:-1]
    groups = {
        "POINT": {"USED": 0, "SCALE": -1.0, "RATE": rate_hz / per_frame, "FRAMES": frames, "UNITS": unit},
        "ANALOG": {
            "USED": count,
            "RATE": rate_hz,
            "GEN_SCALE": 0.5,
            "SCALE": [4.0] * count,
            "OFFSET": [3] * count,
            "UNITS": analog_units or ["V"] * count,
        },
        "FORCE_PLATFORM": {
            "USED": len(plates),
            "TYPE": kinds,
            "CHANNEL": firsts[:, None] + np.arange(8),
            "ORIGIN": origins,
            "CORNERS": corners,
            "CAL_MATRIX": [CALIBRATION.T] * len(plates),
        }
        | replaced,
    }
    parameters = b"".join(
        record(-number, group)
        + b"".join(parameter(number, *each) for each in values.items() if each[1] is not None)
        for number, (group, values) in enumerate(groups.items(), 1)
    )
    header = struct.pack(
        "<BBHHHHHfHHf", 2, 80, 0, count * per_frame, 1, frames, 0, -1, 6, per_frame, rate_hz / per_frame
    )
    data = (analog / 2 + 3).astype("<f4").tobytes()
    path.write_bytes(
        header.ljust(512, b"\0") + (bytes([1, 80, 4, 84]) + parameters).ljust(2048, b"\0") + data
    )
    return path


def plate(kind, path_cm=PATH, load_n=FZ, middle_cm=(10, -20), axes=TURNED, origin_sign=1):
    """A plate's channels, from where in the laboratory it is pressed. Shear makes its depth matter."""
    level = np.abs(axes[2]) == 0
    place_mm, middle_mm = np.zeros((len(path_cm), 3)), np.zeros(3)
    place_mm[:, level], middle_mm[level] = 10 * path_cm, 10 * np.array(middle_cm)
    local_mm = (place_mm - middle_mm) @ axes.T
    force = np.column_stack([load_n * np.sin(np.arange(len(load_n)) / 9) / 20, load_n / 30, load_n])
    origin = KISTLER if kind == 3 else ORIGIN
    moment = np.cross(local_mm + (origin * (0, 0, 1) if kind == 3 else origin), force)
    right, front = -moment[:, 1] / origin[0], moment[:, 0] / origin[1]
    vertical = [(load_n + x * right + y * front) / 4 for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]
    signals = {
        1: np.column_stack([force, local_mm]),
        3: np.column_stack([force[:, [0, 0, 1, 1]] / 2, *vertical]),
        4: np.column_stack([force, moment]) @ np.linalg.inv(CALIBRATION).T,
    }.get(kind, np.column_stack([force, moment]))
    corners = middle_mm + np.array([(200.0, 300, 0), (-200, 300, 0), (-200, -300, 0), (200, -300, 0)]) @ axes
    return kind, signals, origin * origin_sign, corners


@pytest.fixture
def path(tmp_path):
    return tmp_path / "trial.C3D"


@pytest.mark.parametrize("kind", [1, 2, 3, 4])
@pytest.mark.parametrize("origin_sign", [1, -1])
@pytest.mark.parametrize(("axes", "names"), [(TURNED, ("x", "y")), (Y_UP, ("x", "z"))])
def test_each_type_of_plate_gives_the_centre_in_the_laboratory(path, kind, origin_sign, axes, names):
    recording = read_recording(write_c3d(path, [plate(kind, axes=axes, origin_sign=origin_sign)]))
    assert recording.net_cm == pytest.approx(PATH, abs=1e-3) and recording.axes == names
    assert recording.times_s == pytest.approx(T)


def test_plates_are_joined_by_their_corners_and_an_idle_one_is_left_out(path):
    left = plate(3, PATH - (10, 0), FZ * (1 - RIGHT_SHARE), (-30, 0))
    right = plate(4, PATH - (-10, 0), FZ * RIGHT_SHARE, (30, 0), np.diag([-1, 1, -1]))
    recording = read_recording(write_c3d(path, [left, plate(2, load_n=ZERO), right]))
    assert recording.net_cm == pytest.approx(NET, abs=1e-3)
    assert recording.feet_cm == pytest.approx(PATH, abs=1e-3)


@pytest.mark.parametrize(("unit", "scale"), [("mm", 1), ("m", 1e-3)])
def test_moments_in_newton_metres_are_read_whatever_the_markers_are_in(path, unit, scale):
    kind, signals, origin, corners = plate(2)
    stored = kind, signals * np.repeat([1, 1e-3], 3), origin * scale, corners * scale
    write_c3d(path, [stored], unit, ["V", *"NNN", "N.m", "N.m", "N.m"])
    assert read_recording(path).net_cm == pytest.approx(PATH, abs=1e-3)


def test_a_video_rate_and_a_type_stored_as_a_float_are_read(path):
    long = plate(2, np.tile(PATH, (10, 1)), np.tile(FZ, 10))
    recording = read_recording(write_c3d(path, [long], per_frame=10, rate_hz=599.4, TYPE=2.0))
    assert recording.rate_hz == pytest.approx(599.4)


def test_more_frames_than_the_header_can_count_are_all_read(path):
    times_s = np.arange(66_000) / 1000
    long = plate(2, np.column_stack([np.sin(times_s), np.cos(times_s)]), np.full(66_000, 700.0))
    assert read_recording(write_c3d(path, [long], per_frame=1, rate_hz=1000.0)).duration_s == pytest.approx(
        66
    )


@pytest.mark.parametrize(
    ("kind", "stored", "options", "cause"),
    [
        (2, {"USED": 0}, {}, "no force plate"),
        (6, {}, {}, "type 6"),
        (4, {"CAL_MATRIX": None}, {}, "no calibration matrix"),
        (2, {"CHANNEL": [[0] * 6]}, {}, "lacks a channel"),
        (2, {"unit": ""}, {}, "--units"),
        (2, {}, {"units": "m"}, "in mm, not m"),
        (2, {}, {"rate_hz": 10}, "runs at 50 Hz"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(path, kind, stored, options, cause):
    with pytest.raises(CoachError, match=cause):
        read_recording(write_c3d(path, [plate(kind)], **stored), **options)


@pytest.mark.parametrize(("size", "cause"), [(0, "damaged"), (600, "damaged"), (-1000, "cut short")])
def test_part_of_a_file_is_refused(path, size, cause):
    path.write_bytes(write_c3d(path, [plate(2)]).read_bytes()[:size])
    with pytest.raises(CoachError, match=cause):
        read_recording(path)


def test_the_most_samples_are_accepted(path, monkeypatch):
    monkeypatch.setattr(c3d_file, "MAX_ROWS", 600)
    assert len(read_recording(write_c3d(path, [plate(2)])).times_s) == 600
    monkeypatch.setattr(c3d_file, "MAX_ROWS", 599)
    with pytest.raises(CoachError, match="rows"):
        read_recording(path)
