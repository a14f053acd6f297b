import numpy as np
import pytest

from edge_coach.balance.api import analyze, read_recording
from edge_coach.errors import CoachError
from tests.balance.research.trials import FZ, MX, MY, NET, PATH, RIGHT_SHARE, ZERO, T, X, Y, rows_of

NOISE = np.random.default_rng(0).normal(size=(3, 600))
LEFT = (FZ * (1 - RIGHT_SHARE), 10 * X - 100, 10 * Y)  # newtons and millimetres
RIGHT = (FZ * RIGHT_SHARE, 10 * X + 100, 10 * Y)
BOTH = (FZ, *10 * NET.T)
PARKED = (ZERO, ZERO + 250, ZERO + 900)
DRIFTING = (12 + NOISE[0], 400 * NOISE[1], 400 * NOISE[2])
MARKERS = f"Trajectories\n100\n,,Ann:LASI,,\nFrame,Sub Frame,X,Y,Z\n,,mm,mm,mm\n{rows_of(T, ZERO, Y, X, T)}"
MUSCLES = f"Devices\n2000\n,,EMG - Voltage\nFrame,Sub Frame,Channel 1\n,,V\n{rows_of(T, ZERO, Y)}"


def nexus(**plates):
    """A Devices block. Each plate also gives its raw volts, and a sensor gives accelerations."""
    groups = "".join(f"{name} - Raw,{name} - Force,{name} - CoP,,," for name in plates)
    columns = [each for load, x, y in plates.values() for each in (NOISE[0], -load, x, y, ZERO)]
    return (
        f"Devices\n50\n,,{groups}IMU - Accel,\nFrame,Sub Frame,{'Fz,Fz,Cx,Cy,Cz,' * len(plates)}Ax,Ay\n"
        f",,{'V,N,mm,mm,mm,' * len(plates)}mm/s²,mm/s²\n{rows_of(T, ZERO, *columns, Y, X)}"
    )


@pytest.mark.parametrize(
    "blocks",
    [
        [nexus(A=LEFT, B=RIGHT)],
        [nexus(A=LEFT, B=RIGHT), MARKERS],
        [MARKERS, MUSCLES, nexus(A=LEFT, B=RIGHT), MARKERS],
        [nexus(A=PARKED, B=LEFT, C=DRIFTING, D=RIGHT)],
        [nexus(Combined=BOTH, A=LEFT, B=RIGHT)],
    ],
    ids=["alone", "markers after", "blocks before", "idle plates", "combined"],
)
def test_nexus_with_a_plate_under_each_foot(write, blocks):
    recording = read_recording(write("\n\n".join(blocks)))
    assert recording.net_cm == pytest.approx(NET) and recording.feet_cm == pytest.approx(PATH)
    assert recording.rate_hz == pytest.approx(50)


def test_the_markers_of_nexus_are_never_taken_for_a_plate(write):
    with pytest.raises(CoachError, match="no column COPx"):
        read_recording(write(MARKERS))


@pytest.mark.parametrize(
    "names",
    [
        ("ground_force_{}", "1_ground_force_{}"),
        ("l_ground_force_{}", "r_ground_force_{}"),
        ("ground_force_1_{}", "ground_force_2_{}"),
        ("ground_force_{}", "ground_force_{}"),
    ],
)
def test_opensim_with_a_force_for_each_foot(write, names):
    header = ",".join(name.format(part) for name in names for part in ("vy", "px", "py", "pz"))
    columns = (each for load, x, y in (LEFT, RIGHT) for each in (load, x / 1000, ZERO, y / 1000))
    recording = read_recording(write(f"endheader\ntime,{header}", T, *columns))
    assert recording.net_cm == pytest.approx(NET, abs=1e-4) and recording.axes == ("x", "z")


@pytest.mark.parametrize("idle", [PARKED, DRIFTING, (ZERO, ZERO, ZERO), (ZERO * np.nan,) * 3])
def test_an_idle_plate_is_not_a_foot(write, idle):
    recording = read_recording(write("Time,Fz1,Cx1,Cy1,Fz2,Cx2,Cy2", T, *idle, *BOTH), "mm")
    assert recording.net_cm == pytest.approx(NET) and recording.feet_cm is None
    assert recording.notes == ("Nobody stands on plate 1, which is left out.",)


def test_an_idle_plate_is_known_without_its_load(write):
    recording = read_recording(write("Time,Cx1,Cy1,Cx2,Cy2", T, *BOTH[1:], *PARKED[1:]), "mm")
    assert recording.net_cm == pytest.approx(NET)


@pytest.mark.parametrize("empty", [PARKED, DRIFTING])
def test_a_plate_that_nobody_stands_on_is_refused(write, empty):
    with pytest.raises(CoachError, match="the plate is empty"):
        read_recording(write("Time,Fz (N),Cx,Cy", T, *empty), "mm")


def test_repeated_headings_that_pandas_numbered_are_a_second_plate(write):
    path = write("Time,Fz (N),Cx (mm),Cy (mm),Fz (N).1,Cx (mm).1,Cy (mm).1", T, *LEFT, *RIGHT)
    assert read_recording(path).net_cm == pytest.approx(NET)


def test_four_plates_give_one_centre(write):
    quarters = (each for load, x, y in (LEFT, RIGHT) for mm in (-80, 80) for each in (load / 2, x, y + mm))
    assert read_recording(write("Time" + ",Fz,Cx,Cy" * 4, T, *quarters), "mm").net_cm == pytest.approx(NET)


def test_two_people_need_a_choice_of_plate(write):
    path = write("Time,Fz,Cx,Cy,Fz,Cx,Cy", T, FZ, Y + 1500, X, *BOTH)
    with pytest.raises(CoachError, match="--plate"):
        read_recording(path, "mm")
    assert read_recording(path, "mm", plate=2).net_cm == pytest.approx(NET)


def test_moments_about_each_plates_own_origin_give_no_net_centre(write):
    path = write("Time,Fz1,Mx1,My1,Fz2,Mx2,My2", T, FZ, MX, MY + 70, FZ, MX, MY - 70)
    result = analyze(read_recording(path, "m"))
    assert result.recording.net_cm is None and "between the feet" in " ".join(result.warnings)
