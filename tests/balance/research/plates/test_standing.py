import numpy as np
import pytest

from edge_coach.balance.api import Recording, analyze, read_recording
from edge_coach.errors import CoachError

T = np.arange(3000) / 100
SWAY_CM = np.column_stack([20 + 0.3 * np.sin(2 * T), 30 + 0.5 * np.cos(1.3 * T)])
STOOD = (T >= 5) & (T < 25)
NOISE = np.random.default_rng(0).normal(size=(3000, 2))


def measures_of(recording):
    return vars(analyze(recording).measures)


@pytest.mark.parametrize(
    "empty_cm",
    [(25, 25), (0, 0), (np.nan, np.nan), 30 * NOISE, np.where(T[:, None] < 5, SWAY_CM[500], SWAY_CM[2499])],
    ids=["its middle", "zero", "nothing", "noise", "the last value"],
)
def test_what_an_empty_plate_writes_is_left_out_with_no_load_to_go_by(write, empty_cm):
    recording = read_recording(write("Time,x,y", T, *np.where(STOOD[:, None], SWAY_CM, empty_cm).T), "cm")
    assert recording.times_s[[0, -1]] == pytest.approx((5, 25), abs=0.12)
    assert measures_of(recording) == pytest.approx(measures_of(Recording(T[STOOD], SWAY_CM[STOOD])), rel=0.02)


def test_a_coarse_sensor_that_repeats_itself_is_not_empty(write):
    assert read_recording(write("Time,x,y", T, *SWAY_CM.round(1).T), "cm").notes == ()


def test_a_short_stand_in_a_long_recording_is_found(write):
    times_s = np.arange(6000) / 10
    load_n = np.where((times_s >= 100) & (times_s < 115), 700, 15)
    recording = read_recording(write("Time,Fz,x,y", times_s, load_n, np.sin(times_s), np.cos(times_s)), "cm")
    assert recording.times_s[[0, -1]] == pytest.approx((100, 114.9))


def stepping(pause_s):
    """One foot takes the load, rests, and shares it with the other by 5 s; the reverse from 25 s."""
    inwards_s = 15 - np.abs(T - 15)
    load_n = np.interp(inwards_s, (3.5 - pause_s, 4 - pause_s), (0, 700))
    path_cm = SWAY_CM + np.outer(np.interp(inwards_s, (4, 5), (10, 0)) * np.sign(15 - T), (1, 0))
    return load_n, *(path_cm * (load_n > 20)[:, None]).T


@pytest.mark.parametrize("pause_s", [0, 3])
@pytest.mark.parametrize("rows", [slice(None), slice(400, 2600)], ids=["from empty", "from one foot"])
@pytest.mark.parametrize("has_load", [True, False])
def test_stepping_on_and_off_is_left_out(write, pause_s, rows, has_load):
    header = "Time,Fz,x,y" if has_load else "Time,unused,x,y"
    recording = read_recording(write(header, *(each[rows] for each in (T, *stepping(pause_s)))), "cm")
    assert recording.times_s[[0, -1]] == pytest.approx((5.25, 24.75), abs=0.25)
    assert measures_of(recording) == pytest.approx(measures_of(Recording(T[STOOD], SWAY_CM[STOOD])), rel=0.05)
    assert "Stepping on or off" in recording.notes[-1]


def test_a_step_is_told_from_wide_sway(write):
    load_n, x, y = stepping(1)
    recording = read_recording(write("Time,Fz,x,y", T, load_n, x + np.sin(3 * T), y + 5 * np.sin(T)), "cm")
    assert recording.times_s[[0, -1]] == pytest.approx((5.2, 24.8), abs=0.6)


def test_a_lean_towards_the_first_foot_is_kept(write):
    load_n, x, y = stepping(1)
    lean_cm = np.interp(T, (9, 10), (2, 0)) * (load_n > 20)
    recording = read_recording(write("Time,Fz,x,y", T, load_n, x + lean_cm, y), "cm")
    assert recording.times_s[0] == pytest.approx(5.4, abs=0.5)


def test_a_slow_step_is_left_out_to_its_end(write):
    load_n, x, y = stepping(1)
    slower_cm = (np.interp(T, (4, 9), (10, 0)) - np.interp(T, (4, 5), (10, 0))) * (load_n > 20)
    still_x = x - 0.9 * SWAY_CM[:, 0] * (load_n > 20)
    recording = read_recording(write("Time,Fz,x,y", T, load_n, still_x + slower_cm, y), "cm")
    assert recording.times_s[0] == pytest.approx(9.2, abs=0.3)


def test_a_chosen_end_stays_unless_the_plate_is_empty_there(write):
    recording = read_recording(write("Time,Fz,x,y", T, *stepping(0)), "cm", from_s=4, to_s=29)
    assert recording.times_s[0] == 4 and 24.5 < recording.times_s[-1] < 25


def test_a_stumble_in_the_middle_is_kept(write):
    path_cm = SWAY_CM + 8 * np.exp(-((T[:, None] - 9) ** 2) / 0.05)
    recording = read_recording(write("Time,Fz,x,y", T, 700 * STOOD, *path_cm.T), "cm")
    assert recording.net_cm == pytest.approx(path_cm[STOOD])


def test_a_foot_that_tries_the_plate_first_is_left_out(write):
    load_n = 700 * (STOOD | (abs(T - 1) < 0.4))
    assert read_recording(write("Time,Fz,x,y", T, load_n, *SWAY_CM.T), "cm").times_s[0] == 5


def test_coming_back_to_another_place_is_refused_with_a_trim_that_works(write):
    path = write("Time,Fz,x,y", T, 700 * ((T < 8) | (T >= 9)), *(SWAY_CM + 4 * (T[:, None] > 8.5)).T)
    with pytest.raises(CoachError, match=r"another place.*--from 9.00 --to 29.99"):
        read_recording(path, "cm")
    assert read_recording(path, "cm", from_s=9, to_s=29.99).notes == ()
