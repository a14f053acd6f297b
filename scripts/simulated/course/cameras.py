"""How the coach sees a simulated patient: as noisy keypoints, or as rendered video through a pose network."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from studio import sets
from studio.camera import Sensor
from studio.figure import make_figure
from studio.geometry import UP
from studio.habit import Habit, Hands, RestingArm
from studio.jitter import with_jitter
from studio.scene import Scene
from studio.skeleton import Skeleton
from studio.stance import Stance

from edge_coach.body import Frame, Joint, Pose
from edge_coach.records.recorder import MeasuredBy
from edge_coach.terms import PoseModel, Side, View
from simulated.course.body import Body, living_room_camera, seated_afresh
from simulated.course.rig import load_rig

RATE_HZ = 10  # about that of a Pi 4 without a Coral
NOISE_S = 600  # after which it repeats
BLANK = np.full((480, 640, 3), 128, np.uint8)
SCORES = np.ones(len(Joint))


def todays_body(rng: np.random.Generator, side: Side, figure=None) -> Body:
    """Seats the demo's patient, a little differently each day, before a camera that has been moved too."""
    rig = load_rig()
    habit = seated_afresh(
        rng, Habit({each: RestingArm(rig.wrists[each]) for each in Side}, deltoid_share=0.15)
    )
    return Body(Skeleton(figure or rig, habit, side), living_room_camera(rng))


class KeypointCamera:
    """Gives exact keypoints with a pose network's errors, and no pixels."""

    measured_by = MeasuredBy()

    def __init__(self, rng: np.random.Generator, side: Side, rate_hz: float = RATE_HZ) -> None:
        self.body = todays_body(rng, side)
        still = np.tile(self.body.keypoints(Stance()), (round(NOISE_S * rate_hz), 1, 1))
        self._errors_px = with_jitter(rng, still, rate_hz, 1) - still
        self.rate_hz = rate_hz
        self._keypoints = lru_cache(maxsize=32)(Body.keypoints)  # the way back repeats the way out

    def see(self, body: Body, stance: Stance, time_s: float) -> tuple[Frame, Pose | None]:
        errors_px = self._errors_px[round(time_s * self.rate_hz) % len(self._errors_px)]
        return Frame(BLANK, time_s), Pose(self._keypoints(body, stance) + errors_px, SCORES)


class RenderedCamera:
    """Draws each frame, and tracks it with a real pose network. It needs the simulator's environment."""

    def __init__(self, scene: Scene, renderer, model: PoseModel, rate_hz: float = RATE_HZ) -> None:
        from edge_coach.pose.tracker import open_tracker

        self.body = Body(scene.skeleton, scene.camera)
        self.rate_hz = rate_hz
        self._scene = scene
        self._renderer = renderer
        self._tracker = open_tracker(model, coral=False)
        self.measured_by = MeasuredBy(model, self._tracker.backend)

    def see(self, body: Body, stance: Stance, time_s: float) -> tuple[Frame, Pose | None]:
        if body.camera is not self._scene.camera or body.skeleton is not self._scene.skeleton:
            self._scene = replace(self._scene, camera=body.camera, skeleton=body.skeleton)
        frame = Frame(self._renderer.draw(self._scene, stance), time_s)
        return frame, self._tracker.track(frame)


def living_room_video(rng: np.random.Generator, side: Side, model: PoseModel) -> RenderedCamera:
    from studio.renderer import Renderer

    renderer = Renderer(draft=True)
    scene = living_room_scene(todays_body(rng, side, make_figure(sets.PATIENT)), renderer)
    return RenderedCamera(replace(scene, sensor=Sensor(noise=2)), renderer, model)


def living_room_scene(body: Body, renderer) -> Scene:
    """Seats a body in the demo's room. The room is drawn only once, as a backdrop, which is far quicker."""
    figure, camera = body.skeleton.figure, body.camera
    light, wall = replace(sets.DAYLIGHT, shadow=0), np.zeros((1, 1, 3), np.uint8)
    chair = sets.dining_chair(figure)
    scene = Scene(
        body.skeleton, sets.PATIENT_LOOK, View.FRONT, camera, light, wall, chair, Hands.THIGHS, Sensor()
    )
    aloft = 5 * UP  # out of the patient's way
    room = [
        replace(each, vertices=each.vertices + aloft) for each in sets.living_room(figure.skin[:, 1].min())
    ]
    empty = replace(
        scene, solids=room, camera=replace(camera, place=camera.place + aloft, aim=camera.aim + aloft)
    )
    return replace(scene, backdrop=renderer.draw(empty, Stance()))
