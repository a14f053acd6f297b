"""Writes a simulated session as a clip: the video, the truth of each frame, and a description."""

import csv
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from edge_coach.assessment.posture import Posture, healthy_rise_cm
from edge_coach.assessment.rules import label
from edge_coach.body import Floats, Image, Joint
from edge_coach.exercises import Exercise, load_exercise
from edge_coach.terms import Pattern, Side, View
from studio.scene import Scene, random_scene
from studio.session import LIMITS, Moment, Session, random_session
from studio.shoulders import MAX_RISE_CM, with_shoulder_rhythm
from studio.stance import Stance

COLUMNS = ["frame", "time_s", "repetition", *Pattern, "reach", *Posture._fields]
COLUMNS += [f"{joint.name.lower()}_{axis}" for joint in Joint for axis in "xy"]
COLUMNS += ["hike_cm", "elbow_deg", "helped"]


@dataclass(frozen=True)
class Clip:
    exercise: Exercise
    scene: Scene
    session: Session

    def moments(self, fps: float) -> list[Moment]:
        """Lists the session's moments as this patient's body makes them."""
        return [replace(each, stance=self._embodied(each.stance)) for each in self.session.moments(fps)]

    def _embodied(self, scripted: Stance) -> Stance:
        """Adds the shoulder's own rise. A scripted shrug is a hike, so it goes on from the healthy limit."""
        stance = with_shoulder_rhythm(self.scene.skeleton, scripted)
        own_cm = stance.arm.elevation_cm - scripted.arm.elevation_cm
        to_limit_cm = max(_healthy_cm(self.scene, stance) - own_cm, 0)
        shrugging = np.clip(scripted.arm.elevation_cm / LIMITS.hike_cm, 0, 1)
        rise_cm = min(stance.arm.elevation_cm + shrugging * to_limit_cm, MAX_RISE_CM)
        return replace(stance, arm=replace(stance.arm, elevation_cm=rise_cm))

    def description(self, subject: str) -> str:
        kinds = [repetition.kind for repetition in self.session.repetitions]
        return json.dumps(self._setup | {"repetitions": kinds, "subject": subject}) + "\n"

    def summary(self) -> str:
        """The repetitions as `edge-coach analyze` should report them."""
        repetitions = [
            {
                "start_s": round(each.start_s, 2),
                "end_s": round(each.end_s, 2),
                "compensations": [pattern for pattern, seen in label(each.peak, LIMITS).items() if seen],
            }
            for each in self.session.repetitions
        ]
        return json.dumps(self._setup | {"repetitions": repetitions}, indent=1) + "\n"

    @property
    def _setup(self) -> dict[str, str]:
        return {"exercise": self.exercise.name, "view": self.scene.view, "side": self.scene.side}


def random_clip(
    rng: np.random.Generator, name: str, view: View | None, *, weak: bool, helped: bool = False
) -> Clip:
    """With no view given, it is the exercise's own; a side view is as often oblique."""
    exercise, side, oblique = load_exercise(name), Side(rng.choice(list(Side))), rng.random() < 0.5
    view = view or (View.OBLIQUE if exercise.view is View.SIDE and oblique else exercise.view)
    scene = random_scene(rng, view, side, weak=weak)
    return Clip(exercise, scene, random_session(rng, exercise, view, weak=weak, helped=helped))


def _healthy_cm(scene: Scene, stance: Stance) -> float:
    now, at_rest = (scene.skeleton.arm_pose(each, scene.side).raise_deg for each in (stance, Stance()))
    return healthy_rise_cm(now, at_rest)


def write_truth(path: Path, scene: Scene, moments: list[Moment], keypoints: Floats) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for frame, (moment, points) in enumerate(zip(moments, keypoints, strict=True)):
            posture = moment.stance.posture
            arm = scene.skeleton.arm_pose(moment.stance, scene.side)
            healthy_cm = _healthy_cm(scene, moment.stance)
            labels = [int(label(posture, LIMITS, healthy_rise_cm=healthy_cm)[pattern]) for pattern in Pattern]
            more = [
                round(posture.elevation_cm - healthy_cm, 3),
                round(arm.elbow_deg, 1),
                int(scene.skeleton.is_helped(moment.stance)),
            ]
            amounts = np.round([moment.stance.arm.reach, *posture], 3).tolist()
            pixels = points.ravel().round(1).tolist()
            table.writerow(
                [frame, round(moment.time_s, 3), moment.repetition, *labels, *amounts, *pixels, *more]
            )


def write_video(path: Path, pictures: Iterable[Image], size_px: tuple[int, int], fps: float, **x264) -> None:
    options = {name: str(value) for name, value in x264.items()}
    with av.open(str(path), "w", options={"movflags": "+faststart"}) as file:
        stream = file.add_stream("libx264", Fraction(fps).limit_denominator(1001), options)
        stream.width, stream.height = size_px
        for picture in pictures:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        file.mux(stream.encode(None))
