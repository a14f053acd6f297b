import subprocess
import sys
from contextlib import ExitStack, closing
from importlib.util import find_spec
from pathlib import Path

import gpiozero
from gpiozero.pins.mock import MockFactory

from edge_coach.app.hardware import open_hardware
from edge_coach.app.playback import DEMO_CLIP, play
from edge_coach.app.wiring import open_loop
from edge_coach.coaching.signals import Light
from edge_coach.devices import video_camera
from edge_coach.devices.profile import Pins, Profile
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.records.database import read_records
from edge_coach.records.nested import nested_results
from edge_coach.speech.sounds import load_sound
from tests.conftest import skip_outside_ci
from tests.hardware import eventually, has_played, make_framebuffer, plug_in_speaker, screen_of

PINS = Pins(go=17, stop=27, light=22)
PLAN = "exercises: [{name: cup, sets: 2, repetitions: 2, rest_s: 5}]"
ANSWERS = [
    ("welcome", PINS.go),
    ("green_means", PINS.stop),
    ("use_right_arm", PINS.go),
    ("feel_as_usual", PINS.go),
    ("comfortable", PINS.go),
    ("enough_energy", PINS.go),
    ("todays_plan", PINS.go),
    # From here to the last repetition, nothing is pressed.
    ("comfortable", PINS.go),
    ("energy_left", PINS.go),
    ("all_done", PINS.go),
    ("asleep", PINS.stop),
    ("done_today", None),
]


def test_a_whole_visit_by_video_buttons_framebuffer_and_alsa(tmp_path, monkeypatch):
    if not find_spec("pyaudio"):
        skip_outside_ci("needs PyAudio")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setattr(video_camera, "IDLE_STEP_S", 0.2)
    (tmp_path / "plan.yaml").write_text(PLAN)
    heard = plug_in_speaker(tmp_path)
    profile = Profile(tv=make_framebuffer(tmp_path), speakers=("room",), pins=PINS)
    camera, said, screens, lit = VideoCamera(Video(DEMO_CLIP), paced=False), [], {}, set()
    with ExitStack() as stack:
        pins = stack.enter_context(closing(MockFactory()))
        monkeypatch.setattr(gpiozero.Device, "pin_factory", pins)
        loop = stack.enter_context(open_loop(profile, open_hardware(profile, camera, stack), tmp_path))
        loop.parts.loader.wait()
        steps, plan = play(loop, camera), loop.plan

        def advance():
            step = next(steps)
            assert camera.time_s < 300, f"the visit is stuck after {said}"
            lit.add((step.light, pins.pin(PINS.light).state))
            if step.speak:
                sound = load_sound(step.speak, plan.language, plan.pace, plan.volume_percent)
                eventually(lambda: has_played(heard, sound))
                said.append(step.speak)
            return step

        for title, pin in ANSWERS:
            while (step := advance()).scene.title != title:
                pass
            screens[title] = screen_of(profile.tv)
            assert not step.camera_wanted or title in ("comfortable", "energy_left")
            for drive in ["drive_low", "drive_high"] * 2 if pin else []:  # each press is a double one
                getattr(pins.pin(pin), drive)()
                camera.time_s += 0.1
            camera.time_s += 1

    with read_records(tmp_path) as database:
        results = nested_results(database)
    [session], [visit] = results["sessions"], results["visits"]
    assert [(each["set_number"], each["number"]) for each in session["repetitions"]] == [
        (1, 1),
        (1, 2),
        (2, 1),
        (2, 2),
    ]
    assert [phrase for phrase in said if phrase.isdigit()] == ["1", "2", "1", "2"]
    assert {"watch_first", "keep_still", "rest_now", "goodbye"} <= set(said)
    assert (session["side"], session["ended"], session["stop_reason"]) == ("right", True, None)
    assert [each["answer"] for each in visit["answers"]] == ["fine"] * 5
    assert len({screen.tobytes() for screen in screens.values()}) == len(screens)
    assert screens["asleep"].mean() < 50 < screens["welcome"].mean()
    assert {(Light.ACTIVE, True), (Light.WAITING, True), (Light.WAITING, False)} <= lit


def test_kills_at_random_moments_lose_and_double_nothing():
    script = Path(__file__).parents[2] / "scripts" / "kill-test"
    result = subprocess.run([sys.executable, script, "--kills", "8"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "8 kills" in result.stdout
