"""Single stances for training, drawn so that neither the arm nor the head gives the posture away."""

from dataclasses import replace

import numpy as np

from edge_coach.exercises import exercise_names, load_exercise
from studio.reaches import random_cup_place, random_gesture, random_reach, stiffened
from studio.stance import Arm, Head, Stance

# Forward, rotation, elevation and tilt.
SLIGHT = np.array([(-6, 7), (-9, 9), (-1, 1.8), (-6, 6)])
CLEAR = np.array([(-18, 30), (-35, 35), (1, 6), (-20, 20)])
SWAY = np.array([0.6, 0.9, 0.12, 0.5])
MAX_TURN_DEG = 70


def random_stance(rng: np.random.Generator) -> Stance:
    forward_deg, rotation_deg, elevation_cm, tilt_deg = _random_posture(rng)
    arm, other_arm = _random_arms(rng)
    other_cm = rng.choice(
        [0, rng.normal(0, 0.3), rng.uniform(-1, 5), elevation_cm], p=[0.55, 0.33, 0.08, 0.04]
    )
    ahead_cm = rng.normal((0.5, 0), (1, 0.5)) * (rng.random() < 0.35)
    return Stance(
        forward_deg=forward_deg,
        rotation_deg=rotation_deg,
        tilt_deg=tilt_deg,
        arm=replace(arm, elevation_cm=elevation_cm, protraction_cm=ahead_cm[0]),
        other_arm=replace(other_arm, elevation_cm=other_cm, protraction_cm=ahead_cm[1]),
        head=_random_head(rng),
        breath=rng.uniform(-1, 1),
        helping=float(other_arm == Arm() and rng.random() < 0.16),
        grip=random_grip(rng),
        ruffled=rng.choice([0, rng.uniform(0, 0.3)]),
        folds_seed=rng.uniform(0, 50),
    )


def random_grip(rng: np.random.Generator) -> float:
    return rng.choice([rng.uniform(-0.25, 0.2), rng.uniform(0, 0.7)])


def random_steadiness(rng: np.random.Generator) -> float:
    return rng.choice([0, rng.uniform(), 1], p=[0.55, 0.3, 0.15])


def _random_posture(rng: np.random.Generator) -> list[float]:
    posture = rng.normal(0, SWAY) * rng.choice([0.2, 1])
    faults = rng.choice(4, rng.choice(5, p=[0.2, 0.42, 0.25, 0.08, 0.05]), replace=False)
    for fault in faults:
        posture[fault] = rng.uniform(*(SLIGHT if rng.random() < 0.3 else CLEAR)[fault])
    if rng.random() < 0.04:
        posture[1] = rng.uniform(-MAX_TURN_DEG, MAX_TURN_DEG)
    return posture.tolist()


def _random_arms(rng: np.random.Generator) -> tuple[Arm, Arm]:
    def partly(arm: Arm) -> Arm:
        return replace(arm, reach=float(np.clip(rng.uniform(-0.15, 1.25), 0, 1)))

    reach = partly(random_reach(rng, load_exercise(str(rng.choice(exercise_names())))))
    if rng.random() < 0.15:
        reach = stiffened(rng, reach)
    if rng.random() < 0.08:
        reach = replace(reach, via=random_cup_place(rng))
    gesture, other_gesture = partly(random_gesture(rng)), partly(random_gesture(rng))
    shifted = Arm(wobble=tuple(rng.normal(0, (0.06, 0.02, 0.06))))
    pairs = [
        (reach, Arm()),
        (reach, shifted),
        (reach, gesture),
        (gesture, Arm()),
        (gesture, gesture),
        (gesture, other_gesture),
    ]
    return pairs[rng.choice(len(pairs), p=[0.54, 0.08, 0.04, 0.12, 0.18, 0.04])]


def _random_head(rng: np.random.Generator) -> Head:
    yaw, pitch, roll, poke = rng.normal(0, (4, 3, 2, 0.4)) * rng.choice([0.2, 1])
    nods, turns, pokes = rng.random(3) < (0.22, 0.15, 0.1)
    return Head(
        yaw_deg=yaw + turns * rng.uniform(-45, 45),
        pitch_deg=pitch + nods * rng.uniform(-18, 35),
        roll_deg=roll + turns * rng.normal(0, 7),
        poke_cm=poke + pokes * rng.uniform(-1, 4),
        steadiness=random_steadiness(rng),
    )
