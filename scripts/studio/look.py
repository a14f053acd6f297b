"""Skin, hair and clothes."""

import colorsys
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from edge_coach.body import Floats
from studio.bodies import load_bodies
from studio.figure import Figure
from studio.geometry import LEFT, Vector, blend, ease, turn, vertex_normals
from studio.solids import Solid, ball, ring, rod

SKIN_TONES = np.array(
    [(0.96, 0.8, 0.72), (0.86, 0.66, 0.54), (0.7, 0.5, 0.36), (0.5, 0.33, 0.23), (0.3, 0.2, 0.15)]
)
HAIR_COLOURS = [
    (0.06, 0.05, 0.05),
    (0.2, 0.13, 0.08),
    (0.4, 0.26, 0.14),
    (0.72, 0.6, 0.4),
    (0.55,) * 3,
    (0.85,) * 3,
]


class Weave(IntEnum):
    """Numbered as in shaders/surface.frag."""

    PLAIN = 0
    MOTTLED = 1
    STRIPED = 2
    CHECKED = 3
    PRINTED = 4


@dataclass(frozen=True)
class Look:
    skin: Vector
    hair: Vector
    top: Vector
    trousers: Vector
    shoes: Vector = (0.25, 0.18, 0.14)
    iris: Vector = (0.25, 0.17, 0.1)
    weave: Weave = Weave.PLAIN
    weave_colour: Vector = (1.0, 1.0, 1.0)
    weave_m: float = 0.05  # the pattern's period
    weave_deg: float = 0.0
    creases: float = 0.0
    sleeve: float = 0.95  # of the way from shoulder to wrist
    neckline_m: float = 0.0  # how far it dips in front
    hem_m: float = 0.1  # above the hip joints
    drape: float = 1.0  # 0: the clothes cling to the skin
    looseness_m: float = 0.006
    hair_m: float = 0.012  # thickness
    receding_m: float = 0.0
    hair_length_m: float = 0.0  # below the ears
    brow_m: float = 0.003
    beard: float = 0.0  # stubble
    whiskers: float = 0.0  # a full beard and moustache
    # What a face shows as it moves, from 0 to 1 on the left and the right.
    cheek_folds: tuple[float, float] = (0.0, 0.0)
    furrows: tuple[float, float] = (0.0, 0.0)
    thin_lips: tuple[float, float] = (0.0, 0.0)
    glasses: bool = False
    collar_m: float = 0.0  # thickness
    ride_m: float = 0.0  # how far an arm overhead pulls its side of the top up
    rumple: float = 0.0  # how much the top slides about and wrinkles, from 0 to 1


def template_eye() -> Floats:
    bodies = load_bodies()
    return bodies.joints[:, bodies.bone("eye.L")].mean(0)


def pattern_places(look: Look) -> Floats:
    """Each vertex on the mean standing body, in its clothes: hems and stripes are straight there."""
    bodies = load_bodies()
    below_neck = 1 - ease(bodies.template[:, 1:2], 0.5, 0.56)
    return bodies.template + bodies.mean_drape * below_neck * look.drape


def coverage(look: Look) -> Floats:
    """How far inside the top, trousers, shoes and hair each vertex lies, in metres; negative outside."""
    bodies = load_bodies()
    shoulder, wrist, neck, ankle = (
        bodies.joints[:, bodies.bone(bone)].mean(0)
        for bone in ("upperarm01.L", "wrist.L", "neck01", "foot.L")
    )
    points = np.c_[abs(bodies.template[:, 0]), bodies.template[:, 1:]]
    above_hem_m = pattern_places(look)[:, 1] - look.hem_m
    x, y, z = points.T
    arm_m = np.linalg.norm(wrist - shoulder)
    along_arm_m = (points - shoulder) @ (wrist - shoulder) / arm_m
    on_arm = bodies.weight_of("upperarm", "lowerarm", "wrist", "finger", "metacarpal") > 0.4
    cuff = np.where(on_arm, look.sleeve * arm_m - along_arm_m, above_hem_m)
    dip = look.neckline_m * ease(z - neck[2], 0, 0.05) * (1 - ease(x, 0, 0.1))
    collar = neck[1] - 0.012 - 0.45 * (z - neck[2]) - dip + 0.6 * np.maximum(x - 0.06, 0) - y
    trousers = np.where(on_arm, -0.1, 0.02 - above_hem_m)
    _, height, depth = (points - template_eye()).T
    hairline = np.interp(
        depth,
        [-0.17, -0.11, -0.092, -0.058, -0.046, -0.025, 0.0, 0.02],
        [-0.07, -0.06, 0.005, 0.005, -0.012, 0.03, 0.058, 0.064],
    )
    hair = height - hairline - look.receding_m * ease(depth, -0.12, -0.03) - 0.03 * bodies.regions[:, 2]
    return np.stack([np.minimum(cuff, collar), trousers, ankle[1] + 0.015 - y, hair], axis=1)


def dressed(figure: Figure, look: Look, cover: Floats) -> Floats:
    """The figure's vertices, moved out to the surface of its clothes and hair."""
    top, trousers, shoes, hair = ease(cover, np.array([-0.002, 0, 0, -0.004]), [0.04, 0.02, 0.02, 0.03]).T
    clothed = np.maximum(top * look.drape, np.maximum(trousers * look.drape, shoes))
    vertices = blend(figure.skin, figure.cloth, clothed[:, None])
    x, y, z = load_bodies().template.T
    hanging = 1 - 0.7 * ease(y, 0.42, 0.53)  # cloth lies close on top of the shoulders
    folds = 1 + 0.35 * look.creases * np.sin(70 * x + 30 * z + 2 * np.sin(25 * y))
    padding_m = np.maximum(top * look.looseness_m * hanging * folds, trousers * 0.006 * look.drape)
    collar = top * (1 - ease(cover[:, 0], 0.02, 0.045)) * ease(y, 0.47, 0.5) * (abs(x) < 0.12)
    padding_m += shoes * 0.004 + hair * look.hair_m + collar * look.collar_m
    return vertices + vertex_normals(figure.cloth, load_bodies().faces) * padding_m[:, None]


def accessories(figure: Figure, look: Look) -> list[Solid]:
    eye, solids = figure.joint("eye.L"), []
    if look.hair_length_m:
        centre = (0, eye[1] + 0.01 - look.hair_length_m / 2, eye[2] - 0.1 - look.hair_length_m / 5)
        radii = (0.088 + look.hair_m, 0.09 + look.hair_length_m / 2, 0.08 + look.hair_m)
        solids.append(ball(centre, radii, look.hair, bone="head"))
    for mirror in [(1, 1, 1), (-1, 1, 1)] if look.glasses else []:
        lens, frame = eye + np.array((0.002, -0.002, 0.03)), (0.25, 0.17, 0.14)
        solids.append(ring(lens * mirror, (0.024, 0.019), 0.003, frame, turned=turn(LEFT, 90), bone="head"))
        for start, end in [
            ((0.024, 0.004, 0), (0.046, 0.004, -0.1)),
            ((-0.023, 0.005, 0), (-0.034, 0.007, 0.002)),
        ]:
            solids.append(
                rod((lens + start) * mirror, (lens + end) * mirror, (0.0015,) * 2, frame, bone="head")
            )
    return solids


def random_colour(rng: np.random.Generator, saturation=(0.0, 0.9), value=(0.1, 0.95)) -> Vector:
    return colorsys.hsv_to_rgb(rng.uniform(), rng.uniform(*saturation), rng.uniform(*value))


def random_look(rng: np.random.Generator) -> Look:
    tone = rng.uniform(0, len(SKIN_TONES) - 1)
    top = random_colour(rng, value=(0.05, 0.25) if rng.random() < 0.18 else (0.3, 0.95))
    shade = tuple(np.clip(np.multiply(top, rng.uniform(0.4, 1.7)) + rng.uniform(-0.05, 0.15), 0, 1))
    fitted, slack = rng.random() < 0.35, rng.random() < 0.7
    return Look(
        skin=tuple(blend(*SKIN_TONES[int(tone) : int(tone) + 2], tone % 1) * rng.normal(1, 0.02, 3)),
        hair=HAIR_COLOURS[rng.integers(len(HAIR_COLOURS))],
        top=top,
        trousers=random_colour(rng, value=(0.08, rng.choice([0.4, 0.8]))),
        shoes=random_colour(rng, value=(0.05, 0.5)),
        iris=random_colour(rng, value=(0.1, 0.35)),
        weave=Weave(rng.choice(len(Weave), p=[0.45, 0.17, 0.13, 0.1, 0.15])),
        weave_colour=shade if rng.random() < 0.7 else random_colour(rng),
        weave_m=rng.uniform(0.02, 0.09) * rng.choice([1, 1, 1, 2.5]),
        weave_deg=rng.choice([0, 0, 90, rng.uniform(0, 180)]),
        creases=0.0 if fitted else rng.uniform(),
        sleeve=rng.choice([rng.uniform(0.25, 0.6), rng.uniform(0.85, 0.98), rng.uniform(-0.02, 1)]),
        neckline_m=rng.choice([0, rng.uniform(0, 0.08)]),
        hem_m=rng.uniform(0.03, 0.14),
        drape=rng.uniform(0, 0.4) if fitted else 1.0,
        looseness_m=rng.uniform(0, 0.004) if fitted else min(0.004 + rng.exponential(0.008), 0.03),
        hair_m=rng.choice([0.002, rng.uniform(0.004, 0.025)]),
        receding_m=rng.choice([0, 0, rng.uniform(0, 0.07)]),
        hair_length_m=rng.uniform(0.02, 0.2) * (rng.random() < 0.22),
        brow_m=rng.uniform(0.002, 0.005),
        beard=rng.uniform(0.3, 1) * (rng.random() < 0.1),
        glasses=rng.random() < 0.2,
        collar_m=rng.uniform(0.005, 0.02) * (rng.random() < 0.25),
        ride_m=slack * rng.uniform(0.02, 0.14),
        rumple=slack * rng.uniform(0.15, 1),
    )
