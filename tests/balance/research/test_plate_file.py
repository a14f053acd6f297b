import json

import numpy as np
import pytest

from edge_coach.balance.api import analyze, read_recording
from edge_coach.errors import CoachError
from edge_coach.terms import Centre
from tests.balance.commands import run

T = np.arange(600) / 50
X = 3 + np.sin(T)  # cm
Y = np.cos(2 * T) - 5
FZ = np.full(600, 700.0)
PATH = np.column_stack([X, Y])


@pytest.fixture
def write(tmp_path):
    def write(header, *columns, separator=",", decimal="."):
        rows = (
            separator.join(f"{cell:.7f}".replace(".", decimal) for cell in row)
            for row in zip(*columns, strict=True)
        )
        (tmp_path / "trial.txt").write_text("\n".join([header, *rows]), encoding="utf-8")
        return tmp_path / "trial.txt"

    return write


@pytest.mark.parametrize(
    ("header", "columns", "style", "options"),
    [
        ("Time[s]\tFz[N]\tCOPx[cm]\tCOPy[cm]", (T, FZ, X, Y), {"separator": "\t"}, {}),
        (
            "Trial 3\n\nTIME;COP X (mm);COP Y (mm)",
            (T, 10 * X, 10 * Y),
            {"separator": ";", "decimal": ","},
            {},
        ),
        ("time_ms   x_m   y_m", (1000 * T, X / 100, Y / 100), {"separator": "   "}, {}),
        ("t,CoP_ML,CoP_AP", (T, X, Y), {}, {"units": "cm", "rate_hz": 50}),
        ("Frame,Cx,Cy,Cz,Fz", (50 * T, X, Y, 0 * T, -FZ), {}, {"units": "cm", "rate_hz": 50}),
        ("Time,COPx,COPy", (1000 * T, X, Y), {}, {"units": "cm", "rate_hz": 50}),
        ("Sample rate (Hz): 50\nFilter frequency: 10\nUnits: cm\nCOPx,COPy", (X, Y), {}, {}),
        ("abs time (s),Fz,Ax,Ay\n,N,m,m", (T, FZ, X / 100, Y / 100), {}, {}),
        ("Time,Fz [N],Mx [N m],My [N m]", (T, FZ, FZ * Y / 100, -FZ * X / 100), {}, {}),
        ("Time (msec),ML_CoP (centimetres),AP_CoP (centimetres)", (1000 * T, X, Y), {}, {}),
        ("Time,FP1_COPx_cm,FP1_COPy_cm", (T, X, Y), {}, {}),
    ],
)
def test_each_way_of_exporting_gives_the_same_recording(write, header, columns, style, options):
    recording = read_recording(write(header, *columns, **style), **options)
    assert recording.net_cm == pytest.approx(PATH, abs=1e-4) and recording.times_s == pytest.approx(T)


@pytest.mark.parametrize(
    ("header", "columns", "options", "cause"),
    [
        ("Time,COPx,COPy", (T, X, Y), {}, "--units"),
        ("Frame,COPx_cm,COPy_cm", (50 * T, X, Y), {}, "--rate"),
        ("Rate: 50\nCamera rate: 100\nCOPx_cm,COPy_cm", (X, Y), {}, "--rate"),
        ("Time,COPx_cm,COPy_cm", (1000 * T, X, Y), {}, "read as seconds"),
        ("Time,COPx_cm,COPy_cm", (T, X, Y), {"units": "m"}, "in cm, not m"),
        ("Time,COPx_cm,COPy_cm", (T, X, Y), {"rate_hz": 100}, "runs at 50 Hz"),
        ("COPx_cm,COPy_cm", (X, Y), {"rate_hz": np.nan}, "--rate"),
        ("Time,COPx_cm,COPy_cm", (T % 6, X, Y), {}, "backwards"),
        ("Time,COPx_cm,COPy_cm", (T[:400], X[:400], Y[:400]), {}, "for 8.0 s"),
        ("Time,COPx_cm,COPy_cm", (T, 0 * X, 0 * Y), {}, "for 0.0 s"),
        ("Time,COPx_cm,COPy_cm", (), {}, "no samples"),
        ("Time,COPx_cm,COPy_cm", (T, X), {}, "fewer cells"),
        ("Time,COPx_cm,COPy_cm", (T, X * 1e200, Y), {}, "off any plate"),
        ("Time,Fz,COPx_cm,COPy_cm", (T, FZ * (abs(T - 6) > 2), X, Y), {}, "unloaded"),
        ("Time,COPx_cm,COPy_cm", (T, X, Y * np.nan), {}, "copy_cm column is empty"),
        ("Time,Channel 0,Channel 1", (T, X, Y), {}, "raw channels"),
        ("Time,Fz (V),Mx (V),My (V)", (T, FZ, X, Y), {"units": "m"}, "raw channels"),
        ("Time,Height,Weight", (T, X, Y), {}, "no column COPx"),
    ],
)
def test_what_cannot_be_known_is_asked_for_or_refused(write, header, columns, options, cause):
    with pytest.raises(CoachError, match=cause):
        read_recording(write(header, *columns), **options)


@pytest.mark.parametrize("with_force", [True, False])
def test_unloaded_rows_are_left_out_and_counted(write, with_force):
    loaded = np.ones(600, bool)
    loaded[[0, 1, 200, 598, 599]] = False
    header, columns = ("Time,COPx,COPy,Fz", [FZ * loaded]) if with_force else ("Time,COPx,COPy", [])
    recording = read_recording(write(header, T, X * loaded, Y * loaded, *columns), "cm")
    assert recording.net_cm == pytest.approx(PATH[loaded], abs=1e-6) and "5 unloaded" in recording.notes[0]


def test_a_path_that_passes_through_zero_keeps_those_rows(write):
    assert read_recording(write("Time,x,y", T, np.sin(T).round(1), np.sin(T).round(1)), "cm").notes == ()


def test_two_plates_give_measures_of_the_net_centre_and_style_of_the_feet(write):
    share = 0.5 + 0.1 * np.sin(3 * T)
    header = "Time,LCOP_X,LCOP_Y,Fz_left,RCOP_X,RCOP_Y,Fz_right"
    recording = read_recording(write(header, T, X - 10, Y, FZ * (1 - share), X + 10, Y, FZ * share), "cm")
    assert recording.feet_cm == pytest.approx(PATH, abs=1e-6)
    assert recording.net_cm[:, 0] == pytest.approx(X + 2 * np.sin(3 * T), abs=1e-6)
    feet, net = analyze(recording), analyze(recording, Centre.NET)
    assert (feet.centre, feet.measures) == ("feet", net.measures) and feet.style.phases != net.style.phases


def test_two_feet_with_no_forces_say_that_the_net_centre_is_missing(write):
    result = analyze(read_recording(write("Time,Lx,Ly,Rx,Ry", T, X - 10, Y, X + 10, Y), "cm"))
    assert "between the feet" in result.warnings[0]


def test_the_wrong_unit_is_noticed(write):
    assert "Check the units" in read_recording(write("Time,x,y", T, X, Y), "m").notes[0]


def test_real_exports_are_read_or_refused(reference):
    folder = reference / "data/balance/exports"
    assert read_recording(folder / "amti_with_preamble.csv", "m").notes[0].startswith("7 unloaded")
    assert read_recording(folder / "one_khz_metres.csv", "m").rate_hz == pytest.approx(1000)
    with pytest.raises(CoachError, match="calibration"):
        read_recording(folder / "uncalibrated_channels.txt")


def test_the_command_gives_one_document_and_a_plot(write, tmp_path):
    path = write("COPx,COPy", X, Y)
    arguments = "balance", "analyze", path, "--units", "CM", "--rate", 50
    result = json.loads(run(*arguments, "--json", "--plot", tmp_path / "sway.svg").stdout)
    assert len(result["change_points_s"]) == 2 and len(result["phases"]) == 3
    assert f"{result['area_cm2']:.2f} cm" in (tmp_path / "sway.svg").read_text(encoding="utf-8")
    assert f"velocity {result['velocity_cm_s']:.2f}" in run(*arguments).stdout
