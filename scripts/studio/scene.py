"""Everything that stays the same while one patient exercises."""

from dataclasses import dataclass, replace

import numpy as np

from edge_coach.body import Floats, Image
from edge_coach.terms import Side, View
from studio.aids import sling, wheelchair
from studio.camera import Camera, Sensor, random_camera, random_sensor
from studio.figure import Figure, make_figure, random_build
from studio.geometry import UP, cross, unit
from studio.habit import Hands, random_habit
from studio.look import Look, random_colour, random_look
from studio.room import (
    Light,
    against_the_light,
    random_backdrop,
    random_chair,
    random_light,
    random_table,
    with_window,
)
from studio.skeleton import Skeleton
from studio.solids import Solid
from studio.stance import Stance

HANDS_SHARES = {Hands.LAP: 0.3, Hands.THIGHS: 0.32, Hands.HANGING: 0.21, Hands.TABLE: 0.17}


@dataclass(frozen=True, eq=False)
class Carer:
    """A second person, who keeps still."""

    skeleton: Skeleton
    look: Look
    place: Floats  # of their hips, from the patient's


@dataclass(frozen=True, eq=False)
class Scene:
    skeleton: Skeleton
    look: Look
    view: View
    camera: Camera
    light: Light
    backdrop: Image
    solids: list[Solid]
    hands: Hands
    sensor: Sensor
    carer: Carer | None = None

    @property
    def side(self) -> Side:
        return self.skeleton.side

    @property
    def shoulder_width_cm(self) -> float:
        """Between the shoulder joints."""
        return 100 * self.skeleton.figure.shoulder_width_m

    def keypoints(self, stance: Stance) -> Floats:
        """A row of x and y in pixels for each `Joint`, hidden or not."""
        return self.camera.project(self.skeleton.keypoints(stance))


def random_scene(
    rng: np.random.Generator, view: View, side: Side, *, weak: bool | None = None, hands: Hands | None = None
) -> Scene:
    """Draws a patient and their room. What is None is left to chance.

    A weak patient rests with a dropped shoulder and a sideways list, and often with a bent, stiff arm.
    """
    weak = rng.random() < 0.4 if weak is None else weak
    hands = hands or Hands(rng.choice(list(HANDS_SHARES), p=list(HANDS_SHARES.values())))
    standing = hands is Hands.HANGING and not weak and rng.random() < 0.6
    stiff, in_sling = (rng.random(2) < (0.25 * weak, 0.05)) & (hands is not Hands.TABLE) & (not standing)
    figure = make_figure(random_build(rng, standing=standing))
    resting = {side: Hands.BENT if stiff else hands, side.other: Hands.BENT if in_sling else hands}
    camera = random_camera(rng, figure, view, side)
    solids = [] if standing else _random_seat(rng, figure)
    solids += random_table(rng, figure) if hands is Hands.TABLE else []
    solids += sling(figure, side.other, random_colour(rng)) if in_sling else []
    scene = Scene(
        skeleton=Skeleton(figure, random_habit(rng, figure, side, resting, weak), side),
        look=random_look(rng),
        view=view,
        camera=camera,
        light=random_light(rng, camera),
        backdrop=random_backdrop(rng, camera.size_px),
        solids=solids,
        hands=hands,
        sensor=random_sensor(rng),
        carer=random_carer(rng, camera) if rng.random() < 0.08 else None,
    )
    return _backlit(rng, scene) if rng.random() < 0.1 else scene


def random_carer(rng: np.random.Generator, camera: Camera) -> Carer:
    """Draws someone who sits or stands beside the patient, no nearer the camera than they are."""
    standing = rng.random() < 0.4
    figure = make_figure(random_build(rng, standing=standing))
    hands = dict.fromkeys(Side, Hands.HANGING if standing else Hands.THIGHS)
    skeleton = Skeleton(figure, random_habit(rng, figure, Side.LEFT, hands, weak=False), Side.LEFT)
    away = -unit(camera.place * (1, 0, 1))
    beside = cross(UP, away) * rng.choice([-1, 1]) * rng.uniform(0.55, 0.95)
    return Carer(skeleton, random_look(rng), beside + away * rng.uniform(0.1, 0.6) + UP * 0.38 * standing)


def _random_seat(rng: np.random.Generator, figure: Figure) -> list[Solid]:
    if rng.random() < 0.12:
        return wheelchair(figure, random_colour(rng, value=(0.05, 0.4)))
    return random_chair(rng, figure)


def _backlit(rng: np.random.Generator, scene: Scene) -> Scene:
    return replace(
        scene,
        backdrop=with_window(rng, scene.backdrop),
        light=against_the_light(scene.light, rng.uniform(0.45, 0.9)),
        sensor=replace(scene.sensor, exposure=1.0, glare=rng.uniform(5, 30)),
    )
