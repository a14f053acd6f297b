"""`edge-coach demo`: the live loop on two shipped clips, with a movie for its screen and speaker."""

from collections.abc import Callable, Iterator
from pathlib import Path

from edge_coach.app.data_folder import LOCK_FILE
from edge_coach.app.hardware import Hardware
from edge_coach.app.playback import DEMO_CLIP, GAME_CLIP, play
from edge_coach.app.wiring import open_loop
from edge_coach.atomic import atomic_folder
from edge_coach.body import Frame
from edge_coach.coaching.scenes import Mirror
from edge_coach.devices.movie import Movie
from edge_coach.devices.profile import Profile
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore

PLAN = Path(__file__).with_name("demo_plan.yaml")
MOVIE_FILE = "session.mp4"
SUMMARY_SHOWN_S = 4.0


class DemoPatient:
    """The frames of the exercise's clip and then the game's. In between, the patient waits."""

    def __init__(self) -> None:
        self.exercise = Video(DEMO_CLIP)
        self.game = Video(GAME_CLIP)
        self.shown: object = None  # the body of the scene on the screen

    def __iter__(self) -> Iterator[Frame]:
        step_s = 1 / self.exercise.rate_hz
        for number, frame in enumerate(self._frames()):
            yield Frame(frame.image, number * step_s)

    def _frames(self) -> Iterator[Frame]:
        for frame in self.exercise:
            yield frame
        if isinstance(self.shown, Mirror) and self.shown.score.count < self.shown.score.repetitions:
            return  # the exercise was not finished, so no game will come
        while not (isinstance(self.shown, Mirror) and self.shown.game):
            yield frame
        yield from self.game


def run_demo(out: Path, progress: Callable[[str, int, int | None], None]) -> None:
    """Coaches the shipped clips, and writes its records and movie to `out`, all or none."""
    if (out / LOCK_FILE).exists():
        raise CoachError(out, "it holds real results, which the demo's would replace", "Choose another --out")
    patient = DemoPatient()
    camera = VideoCamera(patient, paced=False)
    frames = sum(filter(None, (patient.exercise.frame_count, patient.game.frame_count))) or None
    with atomic_folder(out) as draft, Movie(draft / MOVIE_FILE, rate_hz=patient.exercise.rate_hz) as movie:
        PlanStore(draft).take_in(PLAN)
        hardware = Hardware(camera, display=movie, speaker=movie)
        with open_loop(Profile(), hardware, draft, non_interactive=True) as loop:
            busy_s = 0.0
            for number, step in enumerate(play(loop, camera)):
                patient.shown = step.scene.body
                progress("Coaching", number, frames)
                if step.camera_wanted or loop.visit.speaking:
                    busy_s = camera.time_s
                elif camera.time_s - busy_s > SUMMARY_SHOWN_S:
                    break
