"""Runs the loop on a video."""

from collections.abc import Iterator
from pathlib import Path

from edge_coach.app.loop import Loop
from edge_coach.coaching.scenes import Mirror, Step
from edge_coach.coaching.sets.states import State
from edge_coach.devices.video_camera import VideoCamera

DEMO_CLIP = Path(__file__).with_name("demo_patient.mp4")
GAME_CLIP = Path(__file__).with_name("demo_game.mp4")


def play(loop: Loop, camera: VideoCamera) -> Iterator[Step]:
    """Yields the loop's steps. When the video ends it goes to the summary, and on for as long as it is asked.

    A video's clock can wait for the models and the disk, so what is stored never depends on their speed.
    """
    if loop.non_interactive:
        loop.parts.loader.wait()
        camera.switch(True)
    while True:
        step = loop.step()
        loop.parts.recorder.writer.settle()
        if camera.ended:
            loop.visit.wind_up()
        camera.held = not loop.non_interactive and _getting_ready(loop, step)
        yield step


def _getting_ready(loop: Loop, step: Step) -> bool:
    """Whether the coach needs the patient to sit still, in which case the video is paused."""
    body = step.scene.body
    if not isinstance(body, Mirror) or loop.parts.loader.tracker is None:
        return True
    return body.state is State.IN or (body.state is State.OUT and loop.visit.speaking)
