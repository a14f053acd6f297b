"""The shipped videos: a demonstration of each exercise, and the patient whom `edge-coach demo` coaches."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from edge_coach.body import Floats, Joint
from edge_coach.exercises import Exercise, load_exercise
from edge_coach.terms import Expression, Side
from studio import faces, sets
from studio.camera import Camera, Sensor
from studio.clips import Clip
from studio.figure import BONES, Build, make_figure
from studio.geometry import FORWARD, UP, ease, turn
from studio.habit import Habit, Hands, RestingArm, resting_wrist
from studio.look import Look
from studio.reaches import NEAR_BODY, full_reach
from studio.scene import Scene
from studio.session import Repetition, Session, peak_of
from studio.skeleton import Skeleton
from studio.stance import Arm, Head, Stance

DEMONSTRATION_PX = 480
SUPERSAMPLING = 2
STILL_S, TRAVEL_S = 0.8, 1.8  # at each end of the movement, and between them
PATIENT_KINDS = ["none", "none", "none", "forward", "none", "elevation", "rotation", "none"]
PATIENT_FAULT_LIMITS = 1.9
EMPHASIS = {
    "eyeBlink": 0.85,
    "browInnerUp": 2,
    "browOuterUp": 1.6,
    "browDown": 1.3,
    "mouthPucker": 1.3,
    "cheekPuff": 1.3,
    "mouthSmile": 0.8,
}


def demonstration_stances(exercise: Exercise, fps: int) -> Iterator[Stance]:
    """One repetition, which ends as it began."""
    outwards = ease(np.arange(round((STILL_S + TRAVEL_S) * fps)) / fps - STILL_S / 2, 0, TRAVEL_S).tolist()
    arms = (replace(_arm(exercise), reach=reach) for reach in outwards + outwards[::-1])
    return (Stance(arm=arm, helping=float(exercise.two_handed)) for arm in arms)


def demonstration_scene(exercise: Exercise) -> Scene:
    """A reach forward is seen from the side, where it is not foreshortened."""
    azimuth_deg = 64 if exercise.target.forward > NEAR_BODY else 12
    skeleton = _skeleton(sets.TEACHER, exercise, Head(yaw_deg=-0.25 * azimuth_deg))
    camera = _framing(_outline(skeleton, exercise), turn(UP, -azimuth_deg) @ FORWARD + UP * 0.1)
    return _scene(skeleton, sets.TEACHER_LOOK, exercise, camera)


def teaching_scene(expression: Expression | None, side_px: int) -> Scene:
    """The teacher's face, at rest or pulled a little harder than anyone would, to be read across a room."""
    exercise = load_exercise("cup")
    skeleton = _skeleton(replace(sets.TEACHER, smile=0.2), exercise, Head())
    scene = _scene(skeleton, sets.TEACHER_LOOK, exercise, Camera(FORWARD, UP))
    camera = replace(faces.portrait(scene, 0.23), size_px=(side_px * SUPERSAMPLING,) * 2)
    amounts = {
        name: amount * EMPHASIS.get(name, 1) for name, amount in faces.ACTIONS.get(expression, {}).items()
    }
    return faces.pulling(
        replace(scene, camera=camera, solids=[faces.teeth(skeleton.figure)]),
        faces.movement(amounts, dict.fromkeys(Side, 1)),
    )


def demo_patient() -> Clip:
    exercise, repetitions, start_s = load_exercise("cup"), [], 5.0
    for index, kind in enumerate(PATIENT_KINDS):
        peak, out_s = peak_of(kind, PATIENT_FAULT_LIMITS), 1.5 + 0.1 * (index % 3)
        repetitions.append(Repetition(kind, start_s, _arm(exercise), peak, out_s, hold_s=0.8, back_s=1.5))
        start_s = repetitions[-1].end_s + 2.5
    session = Session(tuple(repetitions), repetitions[-1].end_s + 3, steadiness=0.2, sway=0.35)
    camera = Camera(np.array((0, 0.52, 1.85)), np.array((0, 0.36, 0)), field_deg=52)
    scene = _scene(_skeleton(sets.PATIENT, exercise, Head()), sets.PATIENT_LOOK, exercise, camera)
    room = sets.living_room(floor_m=scene.skeleton.figure.skin[:, 1].min())
    return Clip(exercise, replace(scene, solids=scene.solids + room), session)


def _prop(exercise: Exercise) -> sets.Prop:
    return sets.PROPS.get(exercise.name, sets.Prop())


def _arm(exercise: Exercise) -> Arm:
    arm, prop = full_reach(exercise), _prop(exercise)
    if exercise.on_table:
        arm = replace(arm, arc=0)
    return replace(arm, level=prop.level, palm_down_deg=prop.palm_down_deg)


def _skeleton(build: Build, exercise: Exercise, head: Head) -> Skeleton:
    prop = _prop(exercise)
    figure = make_figure(replace(build, finger_curl_deg=(2, prop.curl_deg), pointing=prop.pointing))
    arms = {side: RestingArm(resting_wrist(figure, side, Hands.THIGHS)) for side in Side}
    if exercise.on_table:
        shoulder, arm_m = figure.limbs[Side.RIGHT].joints[2], figure.limbs[Side.RIGHT].length_m
        arms[Side.RIGHT] = RestingArm(
            shoulder + arm_m * np.array((0, exercise.target.up, 0.5)), palm_down_deg=90, level=1
        )
    if exercise.two_handed:
        arms[Side.RIGHT] = RestingArm(
            resting_wrist(figure, Side.RIGHT, Hands.LAP) + np.array((0.05, 0.05, 0.04)), level=0.5
        )
    if prop.held_at_m:
        wrist = arms[Side.RIGHT].wrist + prop.held_at_m
        arms[Side.RIGHT] = RestingArm(wrist, palm_down_deg=0, level=1)
    return Skeleton(figure, Habit(arms, head=head, deltoid_share=0.15), Side.RIGHT)


def _fingertips(skeleton: Skeleton, arm: Arm) -> Floats:
    last, before = (skeleton.figure.joint(f"finger2-{bone}.R") for bone in "32")
    return np.r_[2 * last - before, 1] @ skeleton.transforms(Stance(arm=arm))[BONES.index("wrist.R")]


def _outline(skeleton: Skeleton, exercise: Exercise) -> Floats:
    """The points to keep in the picture: the body down to the knees, and the hand wherever it goes."""
    figure = skeleton.figure
    hand = [_fingertips(skeleton, stance.arm) for stance in demonstration_stances(exercise, fps=4)]
    arms = skeleton.keypoints(Stance())[Joint.LEFT_SHOULDER :]
    crown, knees = (
        figure.skin[figure.skin[:, 1].argmax()],
        [figure.joint(f"lowerleg01.{side}") for side in "LR"],
    )
    return np.vstack([hand, arms, crown, knees, (0, -0.12, -0.2), hand[len(hand) // 2] + (0, 0.05, 0.05)])


def _framing(points: Floats, direction: Floats) -> Camera:
    size_px = DEMONSTRATION_PX * SUPERSAMPLING
    camera = Camera(points.mean(0) + direction * 3, points.mean(0), size_px=(size_px, size_px))
    seen = camera.seen(points)
    low, high = (bound(seen[:, :2] / seen[:, 2:], axis=0) for bound in (np.min, np.max))
    aim = camera.place + np.r_[(low + high) / 2, 1] @ camera.rotation
    return replace(camera, aim=aim, field_deg=2 * np.degrees(np.arctan(0.59 * max(high - low))))


def _scene(skeleton: Skeleton, look: Look, exercise: Exercise, camera: Camera) -> Scene:
    figure = skeleton.figure
    return Scene(
        skeleton=skeleton,
        look=look,
        view=exercise.view,
        camera=camera,
        light=sets.DAYLIGHT,
        backdrop=(255 * np.array([[sets.CREAM[::-1]]])).astype("u1"),
        solids=sets.dining_chair(figure)
        + _prop(exercise).solids(figure, _fingertips(skeleton, _arm(exercise))),
        hands=Hands.THIGHS,
        sensor=Sensor(),
    )
