"""How a patient holds themself at one moment, as the change from their own rest: `Stance()` is rest."""

from dataclasses import dataclass

from edge_coach.assessment.posture import Posture
from studio.geometry import Vector

VIA_REACH = 0.4


@dataclass(frozen=True)
class Arm:
    """Vectors are outward, up and forward from this arm's shoulder, in arm lengths, as in the exercises."""

    reach: float = 0.0  # 0: the wrist is at its resting place; 1: at the target
    target: Vector = (0.0, -1.0, 0.0)
    elbow: Vector = (0.4, -1.0, -0.2)  # which way it points at the target
    arc: float = 0.5  # 0: the wrist travels straight; 1: it swings about the shoulder
    anchored: float = 0.0  # 0: the target rides on the trunk; 1: it stays where it is in the room
    wobble: Vector = (0.0, 0.0, 0.0)  # added to the wrist's place
    palm_down_deg: float = 20.0  # at the target; 0 is thumb up
    level: float = 0.0  # at the target; 0: the hand follows the forearm; 1: it is held horizontal
    elevation_cm: float = 0.0
    protraction_cm: float = 0.0  # counts as rotation
    slide_cm: float = 0.0  # the shoulder's own movement forward, which does not
    via: Vector | None = None  # a place that the wrist passes at `VIA_REACH`, such as a cup on a table


@dataclass(frozen=True)
class Head:
    yaw_deg: float = 0.0  # towards the patient's left
    pitch_deg: float = 0.0  # down
    roll_deg: float = 0.0  # towards the right shoulder
    poke_cm: float = 0.0  # forward, with the face level
    steadiness: float = 0.0  # 0: it rides on the trunk; 1: it keeps facing the way it did at rest


@dataclass(frozen=True)
class Stance:
    forward_deg: float = 0.0
    rotation_deg: float = 0.0  # the exercising shoulder goes forward
    tilt_deg: float = 0.0  # away from the exercising side
    arm: Arm = Arm()  # the exercising one
    other_arm: Arm = Arm()
    head: Head = Head()
    breath: float = 0.0  # -1 out to 1 in
    helping: float = 0.0  # 1: the other hand holds the exercising forearm
    grip: float = 0.1  # where: 0 is the wrist and 1 the elbow
    ruffled: float = 0.0  # how far earlier movements have left the top out of place, from 0 to 1
    folds_seed: float = 0.0  # which way it has fallen

    @property
    def posture(self) -> Posture:
        """The truth."""
        return Posture(self.forward_deg, self.rotation_deg, self.arm.elevation_cm, self.tilt_deg)
