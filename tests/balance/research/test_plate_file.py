import json
from datetime import datetime, timedelta

import numpy as np
import pytest

from edge_coach.balance.api import analyze, read_recording
from edge_coach.balance.research.plates import table_file
from edge_coach.errors import CoachError
from edge_coach.terms import Centre
from tests.balance.commands import run
from tests.balance.research.trials import FZ, KG, LB, MX, MY, PATH, ZERO, T, X, Y, corner_loads

OPENSIM = "grf\nversion=1\nnRows=600\ninDegrees=yes\nendheader\n"
QUALISYS = "NO_OF_SAMPLES,600\nFREQUENCY,50\nFORCE_PLATE_CORNER_POSX_POSY_X,400.0\nFORCE_PLATE_WIDTH,600"
NINE = (ZERO, ZERO, FZ, MX, MY, ZERO, 10 * X, 10 * Y, ZERO)
OTHER_FORMS = [
    # Loads and moments in other units.
    ("Time,Fz (kg),Mx (Nm),My (Nm)", (T, KG, MX, MY), {}),
    ("Time,Load [lbs],Mx (N.mm),My (mm.N)", (T, LB, 1000 * MX, 1000 * MY), {}),
    ("Time,Fz (kN),Mx (kgf cm),My (kgf cm)", (T, FZ / 1000, KG * Y, -KG * X), {}),
    ("Time,Fz,Mx,My\ns,lbf,in-lb,ft-lb", (T, LB, LB * Y / 2.54, -LB * X / 30.48), {}),
    ("Force units: kg\nTime,Fz,Mx (Nm),My (Nm)", (T, KG, MX, MY), {}),
    ("Time,Fz,Mx (Nm),My (Nm)", (T, KG, MX, MY), {"load_units": "kg"}),
    ("Time,Fz,Mx,My", (T, LB, LB * Y / 2.54, -LB * X / 2.54), {"load_units": "lb", "units": "in"}),
    # Rates among other rates.
    ("Camera rate: 100\nAnalog: 50 Hz\nx_cm,y_cm", (X, Y), {}),
    ("Heart rate: 72 bpm; Sampling frequency = 0.05 kHz\nx_cm,y_cm", (X, Y), {}),
    ("Camera 2 frame rate,100\nEMG sample rate,2000\nPlate 1 rate,50,50\nx_cm,y_cm", (X, Y), {}),
    ("Stimulus frequency 80 Hz\nFrame rate: 100\nAbtastrate [Hz]: 50\nx_cm,y_cm", (X, Y), {}),
    ("Frame rate: 50\nMarker units: mm\nUnits in cm\nx,y", (X, Y), {}),
    ("type,time_units,frequency,count,units\nsignal,s,50,600,mm\n\nx,y", (10 * X, 10 * Y), {}),
    # Times.
    ("Timestamp,x_cm,y_cm", (1.7e12 + 1000 * T, X, Y), {}),
    ("Rate: 50\nTimestamp,x_cm,y_cm", (1000 * T, X, Y), {}),
    ("Time,x_cm,y_cm", (np.floor(T + 1e-9), X, Y), {}),
    ("Time,COPx_cm,COPy_cm,X1,Y1,X2,Y2", (T, X, Y, Y, X, T, T), {}),  # with markers
    # OpenSim, Qualisys, Cortex, AMTI and a Wii board.
    (
        f"{OPENSIM}time,ground_force_vy,ground_force_px,ground_force_py,ground_force_pz",
        (T, FZ, X / 100, ZERO, Y / 100),
        {},
    ),
    (f"{OPENSIM}time,f1_2,p1_1,p1_2,p1_3", (T, FZ, 10 * X, ZERO, 10 * Y), {"units": "mm"}),
    (f"{QUALISYS}\nForce_X,Force_Y,Force_Z,Moment_X,Moment_Y,Moment_Z,COP_X,COP_Y,COP_Z,", NINE, {}),
    (QUALISYS, NINE, {}),
    (QUALISYS, (50 * T, T, *NINE), {}),
    ("[Force Data]\nSampleRate=50.000\n#Sample,FX1,FY1,FZ1,X1,Y1,Z1", (50 * T, *NINE[:3], *NINE[6:]), {}),
    ("", NINE[:6], {"columns": "Fx,Fy,Fz,Mx,My,Mz", "units": "m", "rate_hz": 50}),
    ("Zeit,Nr,Quer,Längs", (T, ZERO, X, Y), {"columns": "time,,copx_cm,copy_cm"}),
    ("time,TopRight,BottomRight,TopLeft,BottomLeft", (T, *corner_loads(70)), {}),
    ("time,FR (g),RR (g),FL (g),RL (g),x,y", (T, *corner_loads(70_000), X / 21.65, Y / 11.9), {}),
]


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
        *((header, columns, {}, options) for header, columns, options in OTHER_FORMS),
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
        ("Rate: 50\nAnalog: 100 Hz\nCOPx_cm,COPy_cm", (X, Y), {}, "rates.*50 and 100.*--rate"),
        ("Time,COPx_cm,COPy_cm", (1000 * T, X, Y), {}, "read as seconds"),
        ("Time,COPx_cm,COPy_cm", (T, X, Y), {"units": "m"}, "in cm, not m"),
        ("Time,COPx_cm,COPy_cm", (T, X, Y), {"rate_hz": 100}, "runs at 50 Hz"),
        ("COPx_cm,COPy_cm", (X, Y), {"rate_hz": np.nan}, "--rate"),
        ("Time,COPx_cm,COPy_cm", (T % 6, X, Y), {}, "backwards"),
        ("Time,COPx_cm,COPy_cm", (T[:400], X[:400], Y[:400]), {}, "for 8.0 s"),
        ("Time,COPx_cm,COPy_cm", (T, 0 * X, 0 * Y), {}, "empty or idle"),
        ("Time,COPx_cm,COPy_cm", (T, ZERO + 25, ZERO + 25), {}, "empty or idle"),
        ("Platform tilt frequency: 20 Hz\nKinematic data rate: 50\nx_cm,y_cm", (X, Y), {}, "rates.*--rate"),
        ("Time,COPx_cm,COPy_cm", (), {}, "no samples"),
        ("Time,COPx_cm,COPy_cm", (T, X), {}, "fewer cells"),
        ("Time,COPx_cm,COPy_cm", (T, X * 1e200, Y), {}, "off any plate"),
        ("Time,Fz,COPx_cm,COPy_cm", (T, FZ * (abs(T - 6) > 2), X, Y), {}, "unloaded"),
        ("Time,COPx_cm,COPy_cm", (T, X, Y * np.nan), {}, "copy_cm column is empty"),
        ("Time,Channel 0,Channel 1", (T, X, Y), {}, "raw channels"),
        ("Time,Fz (V),Mx (V),My (V)", (T, FZ, X, Y), {"units": "m"}, "raw channels"),
        ("Time,Height,Weight", (T, X, Y), {}, "no column COPx.*--columns"),
        ("", NINE[:6], {"columns": "fz,mx,my"}, "no row of 3 numbers"),
        ("", NINE[:6], {"columns": "a,b"}, "--columns a,b: they give no centre"),
        ("Heart rate: 72\nx_cm,y_cm", (X, Y), {}, "rates.*--rate"),
        ("Camera rate: 100\nx_cm,y_cm", (X, Y), {}, "rates.*--rate"),
        ("Rate: 10,000 Hz\nx_cm\ty_cm", (X, Y), {}, "10 and 10000 Hz"),
        ("Time,Fz,Mx (Nm),My (Nm)", (T, LB, MX, MY), {}, "newtons, kilograms or pounds.*--load-units"),
        ("Time,Fz (kg),Mx (Nm),My (Nm)", (T, KG, MX, MY), {"load_units": "n"}, "in kg, not n"),
        ("Time,x,y", (T, X, Y), {"units": "yards"}, "--units yards"),
        (f"{OPENSIM}time,ground_force_px,ground_force_pz", (T, 100 * X, Y), {}, r"usual one \(m\).*--units"),
        ("time,TR,BR,TL,BL", (T, *corner_loads(7_000) + 9_000), {}, "raw counts"),
        ("Time,COPx_cm,COPy_cm,COPx_cm", (T, X, Y, X), {}, "two columns are named copx_cm"),
        ("Time,x_cm,y_cm", (T, X, Y), {"from_s": 20}, "lasts 12.0 s"),
        ("Time,x_cm,y_cm", (T, X, Y), {"from_s": 5, "to_s": 2}, "leaves nothing"),
        ("Time,Fz,x_cm,z_cm", (T, FZ, X, ZERO), {}, "z_cm is vertical"),
        ("Time,x_cm,y_cm", (T, X, Y), {"plate": 2}, "no plate 2"),
    ],
)
def test_what_cannot_be_known_is_asked_for_or_refused(write, header, columns, options, cause):
    path = write(header, *columns, separator="\t" if "\t" in header else ",")
    with pytest.raises(CoachError, match=cause):
        read_recording(path, **options)


@pytest.mark.parametrize("form", ["{:%H:%M:%S.%f}0", "{:%Y-%m-%dT%H:%M:%S.%f}Z", "{:%Y-%m-%d %H:%M:%S}"])
def test_a_clock_gives_the_times_even_past_midnight(tmp_path, form):
    moments = (datetime(2026, 3, 1, 23, 59, 55) + timedelta(seconds=time_s) for time_s in T)
    rows = (f"{form.format(moment)},{x},{y}" for moment, x, y in zip(moments, X, Y, strict=True))
    (tmp_path / "log.csv").write_text("\n".join(["Time,COPx,COPy", *rows]))
    assert read_recording(tmp_path / "log.csv", "cm").times_s == pytest.approx(T, abs=1e-5)


def test_a_rate_stands_in_for_times_that_cannot_be_read(tmp_path):
    rows = (f"1/2/26 9:30 AM,{x},{y}" for x, y in PATH)
    (tmp_path / "log.csv").write_text("\n".join(["Time,COPx,COPy", *rows]))
    assert read_recording(tmp_path / "log.csv", "cm", 50).times_s == pytest.approx(T)
    with pytest.raises(CoachError, match=r"line 2.*--rate"):
        read_recording(tmp_path / "log.csv", "cm")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_bioware_with_an_umlaut_is_read(write, encoding):
    header = "Rate (Hz):\t50.000000\t50.000000\nDescription\tFüße zusammen\nabs time (s)\tAx\tAy\n\tm\tm"
    path = write(header, T, X / 100, Y / 100, separator="\t")
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding)
    assert read_recording(path).net_cm == pytest.approx(PATH, abs=1e-4)


@pytest.mark.parametrize(("rate_hz", "length_s"), [(5, 10), (60, 10), (20_000, 10), (5, 7_200)])
def test_a_trial_at_a_limit_is_accepted(write, rate_hz, length_s):
    times_s = np.arange(rate_hz * length_s) / rate_hz
    stamps_s = times_s.round(2) + 3 if rate_hz == 60 else times_s + 3
    recording = read_recording(write("Time,x,y", stamps_s, np.sin(times_s), np.cos(times_s)), "cm")
    assert len(recording.times_s) == len(times_s) and recording.duration_s == pytest.approx(length_s, 1e-3)


@pytest.mark.parametrize(("rate_hz", "rows"), [(5, 49), (5, 36_001), (4.9, 100), (20_100, 1_000)])
def test_a_trial_just_past_a_limit_is_refused(write, rate_hz, rows):
    times_s = np.arange(rows) / rate_hz
    with pytest.raises(CoachError, match=r"10 to 7,200 s|no likely rate"):
        read_recording(write("Time,x,y", times_s, np.sin(times_s), np.cos(times_s)), "cm")


def test_the_most_rows_and_the_most_missing_time_are_accepted(write, monkeypatch):
    path = write("Time,Fz,x,y", T, FZ * ((T < 5) | (T > 6.19)), X, Y)
    monkeypatch.setattr(table_file, "MAX_ROWS", 600)
    assert len(read_recording(path, "cm").times_s) == 540
    monkeypatch.setattr(table_file, "MAX_ROWS", 599)
    with pytest.raises(CoachError, match="rows"):
        read_recording(path, "cm")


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
    trimmed = json.loads(run(*arguments, "--from", 1, "--to", 11, "--low-pass", 0, "--json").stdout)
    assert (trimmed["start_s"], trimmed["samples"], trimmed["low_pass_hz"]) == (1, 500, None)
    assert trimmed["axes"]["y"]["rms_cm"] == pytest.approx(Y[50:550].std())
