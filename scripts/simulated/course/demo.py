"""The demo's patient playing its game, as stances for `scripts/render-media` to draw."""

from dataclasses import replace

import numpy as np
from studio import media, sets
from studio.figure import make_figure
from studio.geometry import ease
from studio.habit import Habit, RestingArm
from studio.scene import Scene
from studio.skeleton import Skeleton
from studio.stance import Stance

from edge_coach.app.demo import PLAN
from edge_coach.body import Frame, Pose
from edge_coach.coaching.history import History
from edge_coach.coaching.visit import Visit
from edge_coach.plan.model import Plan
from edge_coach.plan.yaml_file import read_yaml
from edge_coach.speech.phrases import load_phrasebook
from simulated.course.body import Body
from simulated.course.cameras import BLANK, SCORES
from simulated.course.patient import Condition, Patient
from simulated.course.rig import load_rig
from simulated.course.visits import attend

STILL_S = 2.0  # added at each end
TILTED_MOVEMENT = 3  # from 0
TILT_DEG = 15


class StanceRecorder:
    """A camera with exact keypoints, which keeps each stance. It makes the patient tilt in one movement."""

    def __init__(self, rate_hz: float, patient: Patient) -> None:
        self.rate_hz = rate_hz
        self.stances = [Stance()] * round(STILL_S * rate_hz)
        self._patient = patient

    def see(self, body: Body, stance: Stance, time_s: float) -> tuple[Frame, Pose]:
        tilt_deg = (
            TILT_DEG
            * float(ease(stance.arm.reach, 0.05, 0.45))
            * (self._patient.movements == TILTED_MOVEMENT)
        )
        self.stances.append(Stance(tilt_deg=tilt_deg, arm=stance.arm))
        return Frame(BLANK, time_s), Pose(body.keypoints(self.stances[-1]), SCORES)


def demo_game(rate_hz: float) -> tuple[Scene, list[Stance]]:
    """Plays the last exercise of the demo's plan, in the room where the first was filmed."""
    plan, words = read_yaml(PLAN, Plan), load_phrasebook()
    figure, drinking = make_figure(sets.PATIENT), media.demo_patient().scene
    habit = Habit({side: RestingArm(wrist) for side, wrist in load_rig().wrists.items()}, deltoid_share=0.15)
    solids = [each for each in drinking.solids if each.bone == "root"]  # without the cup
    scene = replace(drinking, skeleton=Skeleton(figure, habit, plan.side), solids=solids)
    patient = Patient(
        Body(scene.skeleton, scene.camera), Condition(1.0), words.durations_s, np.random.default_rng(0)
    )
    camera = StanceRecorder(rate_hz, patient)
    visit = Visit(
        plan.model_copy(update={"exercises": plan.exercises[-1:]}), History(), words, non_interactive=True
    )
    for _ in attend(visit, patient, camera):
        pass
    return scene, camera.stances + [Stance()] * round(STILL_S * rate_hz)
