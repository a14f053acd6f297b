import errno
import json
import signal
import subprocess
import sys
from itertools import islice

import av
import numpy as np
import pytest
from simulated.histories import plan_for, write_history
from typer.testing import CliRunner

from edge_coach.app import demo
from edge_coach.app.data_folder import LOCK_FILE, claim
from edge_coach.app.loop import Loop
from edge_coach.app.playback import DEMO_CLIP
from edge_coach.cli import app
from edge_coach.devices.movie import Movie
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore
from edge_coach.screens.painter import Painter
from tests.hardware import make_framebuffer, write_files
from tests.two_people import write_nearer_carer

CLIP_FRAMES = 480


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def sessions_in(folder):
    return json.loads(command("history", "--data", folder, "--json").stdout)["sessions"]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """The demo's first two repetitions, at ten frames a second."""
    path = tmp_path_factory.mktemp("clip") / "clip.mp4"
    with Movie(path, sound=False, rate_hz=10) as movie:
        for frame in islice(Video(DEMO_CLIP), 0, CLIP_FRAMES, 3):
            movie.show(frame)
    return path


@pytest.fixture
def unpaced(monkeypatch):
    monkeypatch.setattr("edge_coach.app.hardware.VideoCamera", lambda video: VideoCamera(video, paced=False))


def test_a_headless_run_stores_the_same_repetitions_each_time(clip, tmp_path, unpaced):
    for _ in range(2):
        words = command("run", "--camera", clip, "--headless", "--data", tmp_path).stdout.splitlines()
    first, second = sessions_in(tmp_path)
    assert (first["exercise"], first["side"], "1" in words) == ("cup", "right", True)
    measured = [[(each["end_s"], each["score"]) for each in run["repetitions"]] for run in (first, second)]
    assert measured[0] == measured[1]
    assert len(measured[0]) == 2
    assert command("history", "--data", tmp_path).stdout.count("2 of 20") == 2


def test_a_headless_run_tells_of_a_second_person_and_can_be_told_who_the_patient_is(tmp_path, unpaced):
    run = (
        "run",
        "--camera",
        write_nearer_carer(tmp_path / "two.mp4"),
        "--headless",
        "--data",
        tmp_path / "data",
    )
    assert "The one on the right of the picture was followed" in command(*run).stdout
    words = command(*run, "--person", "left").stdout
    assert "more than one person" in words and "on the left" in words
    assert "1" in words.splitlines()


def test_a_stop_signal_ends_the_visit_in_good_order(clip, tmp_path):
    arguments = [
        sys.executable,
        "-m",
        "edge_coach",
        "run",
        "--camera",
        clip,
        "--headless",
        "--data",
        tmp_path,
    ]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as coach:
        coach.stdout.readline()
        coach.send_signal(signal.SIGTERM)
        coach.communicate()
    assert (coach.returncode, sessions_in(tmp_path)[0]["stop_reason"]) == (0, "interrupted")


@pytest.mark.parametrize(
    ("option", "name", "message"),
    [
        ("--camera", "absent.mp4", "no such file"),
        ("--camera", "notes.txt", "not a video"),
        ("--config", "notes.txt", "line 1"),
        ("--plan", "notes.txt", "line 1"),
        ("--data", "notes.txt/data", "cannot be written"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(clip, tmp_path, option, name, message):
    write_files(tmp_path, {"notes.txt": "colour: blue"})
    options = {"--camera": clip, "--data": tmp_path / "data", option: tmp_path / name}
    with pytest.raises(CoachError, match=f"{name}.*{message}"):
        command("run", "--headless", *(word for pair in options.items() for word in pair))
    assert list(tmp_path.iterdir()) == [tmp_path / "notes.txt"]


def test_a_headless_run_with_no_camera_stores_nothing(tmp_path):
    write_files(tmp_path, {"profile.yaml": f"camera: {{device: {tmp_path}/video0}}"})
    with pytest.raises(CoachError, match="no picture"):
        command("run", "--config", tmp_path / "profile.yaml", "--headless", "--data", tmp_path / "data")
    assert not (tmp_path / "data").exists()


def test_a_second_coach_is_kept_out_of_the_folder(clip, tmp_path):
    with claim(tmp_path, must_write=True), pytest.raises(CoachError, match="another coach"):
        command("run", "--camera", clip, "--headless", "--data", tmp_path)


def test_a_lock_file_left_behind_keeps_nobody_out_and_still_locks(tmp_path):
    (tmp_path / LOCK_FILE).touch()
    with (
        claim(tmp_path, must_write=True),
        pytest.raises(CoachError, match="another coach"),
        claim(tmp_path, must_write=False),
    ):
        pass


def test_a_read_only_disk_stops_only_a_coach_that_must_write(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    (tmp_path / LOCK_FILE).touch()
    monkeypatch.setattr("os.open", refuse)
    with (
        claim(tmp_path, must_write=False),
        pytest.raises(CoachError, match=r"cannot be written \(Read-only"),
        claim(tmp_path, must_write=True),
    ):
        pass


def test_history_of_nothing_is_empty_but_of_a_mistyped_folder_is_an_error(tmp_path):
    assert (sessions_in(tmp_path), list(tmp_path.iterdir())) == ([], [])
    with pytest.raises(CoachError, match="no such folder"):
        sessions_in(tmp_path / "typo")


def test_the_demo_leaves_a_movie_with_speech_that_ends_on_the_summary(clip, tmp_path, monkeypatch):
    monkeypatch.setattr(demo, "DEMO_CLIP", clip)
    monkeypatch.setattr("edge_coach.devices.video_camera.IDLE_STEP_S", 0.2)
    scenes, show = [], Loop._show
    monkeypatch.setattr(Loop, "_show", lambda *args: scenes.append(args[1].scene) or show(*args))
    assert "2 of 8 repetitions" in command("demo", "--out", tmp_path / "out").stdout
    assert sorted(page.name for page in (tmp_path / "out").glob("*.html")) == ["clinic.html", "report.html"]
    assert scenes[-1].body.repetitions == 2
    with av.open(tmp_path / "out" / "session.mp4") as movie:
        assert (movie.streams.video[0].codec_context.height, movie.streams.video[0].frames) == (
            720,
            len(scenes),
        )
        assert max(chunk.to_ndarray().max() for chunk in movie.decode(audio=0)) > 0.1


def test_the_demo_goes_on_to_a_game_that_is_won_but_for_one_tilt(tmp_path, monkeypatch):
    scenes = []
    monkeypatch.setattr(
        Painter, "draw", lambda _, scene, frame: scenes.append(scene) or np.zeros((16, 16, 3), "u1")
    )
    assert "gather, right arm: 7 of 7" in command("demo", "--out", tmp_path / "out").stdout
    games = [scene.body.game for scene in scenes if getattr(scene.body, "game", None)]
    assert games[-1].wins == (True, True, True, False, True, True, True)
    assert scenes[-1].body.progress.movements == 15


def test_a_demo_that_fails_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(Movie, "play", lambda *_: (tmp_path / "no" / "room").touch())
    with pytest.raises(CoachError, match="cannot be written"):
        command("demo", "--out", tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_the_demo_never_replaces_real_results(tmp_path):
    with claim(tmp_path, must_write=True):
        pass
    with pytest.raises(CoachError, match="real results"):
        command("demo", "--out", tmp_path)


def test_the_doctor_tries_each_part_and_has_a_remedy_for_each_problem(clip, tmp_path, unpaced, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    tv = make_framebuffer(tmp_path, bits=32)
    profile = f"tv: {{framebuffer: {tv.framebuffer}, geometry: {tv.geometry}}}"
    write_files(tmp_path, {"profile.yaml": profile, "plan.yaml": "exercises: [kup]"})
    options = ["--config", tmp_path / "profile.yaml", "--camera", clip, "--data", tmp_path]
    result = command("doctor", "--json", "--strict", *options)
    report = json.loads(result.stdout)
    checks = {check["part"]: check for check in report["checks"]}
    assert (result.exit_code, report["ready"]) == (1, False)
    assert {part for part, check in checks.items() if check["status"] == "failed"} == {"plan"}
    assert all((check["status"] == "ok") == (check["remedy"] is None) for check in checks.values())
    assert (checks["camera"]["figures"]["rate_hz"], checks["speaker"]["status"]) == (10, "warning")
    assert checks["pose"]["figures"]["mean_ms"] > 0
    assert any(tv.framebuffer.read_bytes())


@pytest.mark.parametrize(
    ("owner", "patient", "cause"),
    [
        ("P-017", "Q-200", "results of P-017, not Q-200"),
        ("P-017", None, "results of P-017, not an unnamed patient"),
        (None, "Q-200", "no patient's code, which would become those of Q-200"),
    ],
)
def test_another_patients_plan_never_relabels_the_results(clip, tmp_path, owner, patient, cause):
    write_history(data := tmp_path / "data", 1, patient=owner)
    PlanStore(tmp_path).put(plan_for(patient))
    with pytest.raises(CoachError, match=cause):
        command("run", "--headless", "--camera", clip, "--data", data, "--plan", tmp_path / "plan.yaml")
    assert PlanStore(data).read().patient == owner


def test_nor_does_one_that_was_copied_into_the_folder(clip, tmp_path):
    write_history(tmp_path, 1)
    PlanStore(tmp_path).put(plan_for("Q-200"))
    with pytest.raises(CoachError, match="results of P-017, not Q-200"):
        command("run", "--headless", "--camera", clip, "--data", tmp_path)
