from contextlib import closing
from types import SimpleNamespace

from edge_coach.app.hardware import Hardware
from edge_coach.app.playback import play
from edge_coach.app.wiring import open_loop
from edge_coach.coaching.scenes import Mirror
from edge_coach.coaching.signals import Button
from edge_coach.devices import video_camera
from edge_coach.devices.profile import Profile
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.terms import Position
from tests.two_people import write_nearer_carer


def test_a_press_moves_the_coach_from_a_nearer_carer_to_the_patient(tmp_path, monkeypatch):
    monkeypatch.setattr(video_camera, "IDLE_STEP_S", 0.2)
    (tmp_path / "plan.yaml").write_text("side: right\nexercises: [{name: cup, sets: 1, repetitions: 3}]")
    presses, offered, said = [], [], []
    buttons = SimpleNamespace(presses=lambda: [presses.pop()] if presses else [])
    camera = VideoCamera(Video(write_nearer_carer(tmp_path / "two.mp4")), paced=False)
    with closing(camera), open_loop(Profile(), Hardware(camera, None, None, [buttons]), tmp_path) as loop:
        loop.parts.loader.wait()
        for _, step in zip(range(600), play(loop, camera), strict=False):
            said.append(step.speak)
            body = step.scene.body
            if camera.ended:
                break
            if not isinstance(body, Mirror):
                presses.append(Button.GO)
            elif body.choosing and not loop.visit.speaking:
                offered.append(body.pose.group.position)
                presses.append(Button.GO if offered[-1] is Position.LEFT else Button.STOP)
    assert offered == [Position.RIGHT, Position.LEFT]
    assert "1" in said
