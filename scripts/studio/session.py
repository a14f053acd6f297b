"""An exercise session as a timeline of stances: rest, then repetitions with and without faults."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from edge_coach.assessment.posture import Posture, Thresholds
from edge_coach.exercises import Exercise
from edge_coach.terms import View
from studio.geometry import ease
from studio.reaches import OVERHEAD, random_cup_place, random_reach, stiffened
from studio.stance import VIA_REACH, Arm, Head, Stance
from studio.stances import random_grip, random_steadiness

LIMITS = Thresholds()
FAULTS = {  # the quantity, and its value at the limit
    "forward": ("forward_deg", LIMITS.forward_deg),
    "back": ("forward_deg", -LIMITS.backward_deg),
    "rotation": ("rotation_deg", LIMITS.rotation_deg),
    "elevation": ("elevation_cm", LIMITS.hike_cm),
    "tilt": ("tilt_deg", LIMITS.tilt_deg),
}
FIRST_REST_S = 3.0
BREATH_S = 4.3
GRASP_S = 0.6  # for the other hand to take hold, or to let go


@dataclass(frozen=True)
class Repetition:
    kind: str  # "none", "nod", a fault, "slight" and a fault, or faults joined by "+"
    start_s: float
    arm: Arm  # at its furthest
    peak: Posture = Posture(0, 0, 0, 0)
    out_s: float = 1.4
    hold_s: float = 0.6
    back_s: float = 1.4
    nod: Head = Head()  # noqa: RUF009 - frozen
    onset: float = 0.0  # how far the hand gets before the trunk and shoulder join in
    pushes: int = 1  # a hesitant arm gets there in several
    falter: float = 0.0  # 0: no slowing between pushes; 1: a stop; above 1, the hand slips back
    helped: bool = False  # by the other hand

    @property
    def end_s(self) -> float:
        return self.start_s + self.out_s + self.hold_s + self.back_s

    def progress(self, time_s: float) -> float:
        """0 at rest, 1 at this repetition's furthest."""
        out = ease(time_s - self.start_s, 0, self.out_s)
        waves = 2 * math.pi * self.pushes
        out += self.falter * math.sin(waves * out) / waves
        if self.arm.via:
            out = _in_two_steps((time_s - self.start_s) / self.out_s)
            return float(min(out, _in_two_steps((self.end_s - time_s) / self.back_s)))
        return float(out * ease(self.end_s - time_s, 0, self.back_s))

    def helping(self, time_s: float) -> float:
        """How far the other hand has gone to the arm, from 0 to 1."""
        inside_s = min(time_s - self.start_s, self.end_s - time_s)
        return float(self.helped * ease(inside_s, -GRASP_S, 0))


def _in_two_steps(share: float) -> float:
    """Goes from 0 to 1 with a stop on the way, to pick something up or put it down."""
    return VIA_REACH * ease(share, 0, 0.4) + (1 - VIA_REACH) * ease(share, 0.5, 1)


@dataclass(frozen=True)
class Moment:
    time_s: float
    repetition: int  # from 1; 0 at rest
    stance: Stance
    gain: float = 1.0  # of the camera's exposure


@dataclass(frozen=True)
class Session:
    repetitions: tuple[Repetition, ...]
    duration_s: float
    steadiness: float = 0.0  # of the head
    sway: float = 0.0  # the small wandering of someone who sits still, in about degrees
    tremor: float = 0.0  # of the moving hand, in arm lengths
    phases: tuple[float, ...] = (0, 1, 2, 3, 4, 5)
    both_arms: bool = False
    grip: float = 0.1
    exposure_swing: float = 0.0  # as a share of the exposure

    def moments(self, fps: float) -> Iterator[Moment]:
        return (self.at(frame / fps) for frame in range(round(self.duration_s * fps)))

    def at(self, time_s: float) -> Moment:
        index = max(sum(each.start_s <= time_s for each in self.repetitions) - 1, 0)
        current = self.repetitions[index]
        progress = current.progress(time_s)
        effort = max(progress - current.onset, 0) / (1 - current.onset)
        wander = self.sway * self._waves(time_s, 0.11)
        forward, rotation, elevation, tilt = np.multiply(current.peak, effort) + wander[:4] * (
            0.6,
            0.8,
            0.05,
            0.4,
        )
        arm = replace(
            current.arm,
            reach=current.arm.reach * progress,
            wobble=tuple(self.tremor * progress * self._waves(time_s, 2.5)[:3]),
            elevation_cm=elevation,
            protraction_cm=current.arm.protraction_cm * progress,
        )
        head = Head(
            yaw_deg=current.nod.yaw_deg * progress + 4 * wander[4],
            pitch_deg=current.nod.pitch_deg * progress + 3 * wander[5],
            poke_cm=current.nod.poke_cm * progress,
            steadiness=self.steadiness,
        )
        breath = math.sin(2 * math.pi * time_s / BREATH_S)
        stance = Stance(
            forward,
            rotation,
            tilt,
            arm,
            other_arm=replace(arm, elevation_cm=0.0) if self.both_arms else Arm(),
            head=head,
            breath=breath,
            helping=max(each.helping(time_s) for each in self.repetitions),
            grip=self.grip,
            ruffled=0.15 * float(ease(time_s, FIRST_REST_S, 4 * FIRST_REST_S)),
            folds_seed=self.phases[0] + 0.1 * time_s,
        )
        gain = 1 + self.exposure_swing * self._waves(time_s, 0.15)[0]
        return Moment(time_s, (index + 1) * (current.start_s <= time_s < current.end_s), stance, gain)

    def _waves(self, time_s: float, rate_hz: float) -> np.ndarray:
        """Six smooth, unrelated signals that start at 0 and stay within 1."""
        angles = 2 * math.pi * rate_hz * time_s * (1 + np.array(self.phases) / 7)
        return np.sin(angles) * np.cos(0.37 * angles + self.phases)


def peak_of(kind: str, limits: float) -> Posture:
    """The posture with each fault named in `kind` at so many times its limit."""
    faults = [FAULTS[name] for name in kind.removeprefix("slight ").split("+") if name in FAULTS]
    return Posture(0, 0, 0, 0)._replace(**{quantity: limit * limits for quantity, limit in faults})


def random_session(
    rng: np.random.Generator, exercise: Exercise, view: View, *, weak: bool = False, helped: bool = False
) -> Session:
    """Draws a session. In a `helped` one, the other hand lifts the arm in about half of the repetitions."""
    arm = _random_arm(rng, exercise, weak)
    ability, pace = rng.uniform(0.38, 0.62) if weak else rng.uniform(0.92, 1), rng.uniform(0.8, 1.25)
    repetitions, start_s = [], FIRST_REST_S
    for kind in ["none", *rng.permutation(_random_kinds(rng, view, weak)).tolist()]:
        out_s, hold_s, back_s = (
            pace
            * rng.uniform((0.9, 0.2, 0.9), (1.5, 0.8, 1.4))
            * ((2, 1, 1.5) if weak else (2, 1.5, 2) if arm.via else 1)
        )
        nod = Head(rng.normal(0, 12), rng.uniform(12, 30), poke_cm=rng.uniform(0, 2.5))
        repetition = Repetition(
            kind=kind,
            start_s=start_s,
            arm=replace(arm, reach=min(ability + rng.uniform(-0.03, 0.03), 1)),
            peak=_random_peak(rng, kind, weak),
            out_s=out_s,
            hold_s=hold_s,
            back_s=back_s,
            nod=nod if kind == "nod" else Head(),
            onset=rng.choice([0, rng.uniform(0, 0.4)]),
            pushes=int(rng.integers(2, 4)),
            falter=rng.uniform(0.5, 1.5) * weak,
            helped=helped and rng.random() < 0.5,
        )
        repetitions.append(repetition)
        start_s = repetition.end_s + rng.uniform(0.6, 2.2) + 2 * GRASP_S * helped
    return Session(
        tuple(repetitions),
        duration_s=start_s + 0.5,
        steadiness=random_steadiness(rng),
        sway=rng.uniform(0, 1),
        tremor=rng.uniform(0, 0.015 if weak else 0.003),
        phases=tuple(rng.uniform(0, 2 * math.pi, 6)),
        both_arms=not (weak or helped or arm.via) and rng.random() < 0.12,
        grip=random_grip(rng),
        exposure_swing=rng.choice([0, 0, rng.uniform(0, 0.25)]),
    )


def _random_arm(rng: np.random.Generator, exercise: Exercise, weak: bool) -> Arm:
    """Draws one person's way of doing the exercise: stiffly, from a cup on a table, overhead, or plainly."""
    arm, chance = (
        replace(random_reach(rng, exercise), protraction_cm=rng.choice([0, rng.uniform(0, 1.5)])),
        rng.random(),
    )
    if weak:
        return stiffened(rng, arm) if chance < 0.2 else arm
    if exercise.name == "cup" and chance < 0.35:
        return replace(arm, via=random_cup_place(rng))
    return replace(arm, target=OVERHEAD, arc=1) if exercise.name == "switch" and chance < 0.2 else arm


def _random_kinds(rng: np.random.Generator, view: View, weak: bool) -> list[str]:
    """A sideways tilt is only scripted where the camera faces it."""
    faults = ["forward", "rotation", "elevation"] + ["tilt"] * (view is View.FRONT)
    if weak:
        return faults + [f"slight {fault}" for fault in faults]
    other = [str(rng.choice(["tilt", "back"]))] if view is View.FRONT else ["back"] * (rng.random() < 0.3)
    return ["none", "nod", *faults[:3], *other, "+".join(rng.choice(faults, 2, replace=False))]


def _random_peak(rng: np.random.Generator, kind: str, weak: bool) -> Posture:
    limits = (0.4, 0.6) if kind.startswith("slight") else (1.5, 1.8) if weak else (1.5, 2.6)
    signs = 1, rng.choice([1, -1], p=[0.7, 0.3]), 1, rng.choice([1, -1], p=[0.8, 0.2])
    return Posture(*np.multiply(peak_of(kind, 1), signs) * rng.uniform(*limits, 4))
