"""`edge-coach demo`: the live loop on a shipped clip, with a movie for its screen and speaker."""

from collections.abc import Callable
from pathlib import Path

from edge_coach.app.data_folder import LOCK_FILE
from edge_coach.app.hardware import Hardware
from edge_coach.app.playback import DEMO_CLIP, play
from edge_coach.app.wiring import open_loop
from edge_coach.atomic import atomic_folder
from edge_coach.devices.movie import Movie
from edge_coach.devices.profile import Profile
from edge_coach.devices.video import Video
from edge_coach.devices.video_camera import VideoCamera
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore

PLAN = Path(__file__).with_name("demo_plan.yaml")
MOVIE_FILE = "session.mp4"
SUMMARY_SHOWN_S = 1.5


def run_demo(out: Path, progress: Callable[[str, int, int | None], None]) -> None:
    """Coaches the shipped clip, and writes its records and movie to `out`, all or none."""
    if (out / LOCK_FILE).exists():
        raise CoachError(out, "it holds real results, which the demo's would replace", "Choose another --out")
    video = Video(DEMO_CLIP)
    camera = VideoCamera(video, paced=False)
    with atomic_folder(out) as draft, Movie(draft / MOVIE_FILE, rate_hz=video.rate_hz) as movie:
        PlanStore(draft).take_in(PLAN)
        hardware = Hardware(camera, display=movie, speaker=movie)
        with open_loop(Profile(), hardware, draft, non_interactive=True) as loop:
            busy_s = 0.0
            for number, step in enumerate(play(loop, camera)):
                progress("Coaching", number, video.frame_count)
                if step.camera_wanted or loop.visit.speaking:
                    busy_s = camera.time_s
                elif camera.time_s - busy_s > SUMMARY_SHOWN_S:
                    break
