"""The measurement of one exercise. Distances are in eye spans, and what is not known is None."""

from dataclasses import dataclass
from enum import StrEnum

from edge_coach.face.points import Region
from edge_coach.terms import Side

Curve = list[float | None]  # on `registration.GRID`


class Flaw(StrEnum):
    """Why a face was not measured. Each but practice has a phrase, after `face_`, that says what to do."""

    NO_FACE = "no_face"
    SEVERAL_FACES = "several_faces"
    UPSIDE_DOWN = "upside_down"
    TOO_FAR = "too_far"
    CUT_OFF = "cut_off"
    TURNED = "turned"
    TOO_DARK = "too_dark"
    UNEVEN_LIGHT = "uneven_light"
    FACE_LOST = "face_lost"
    NO_MOVEMENT = "no_movement"
    PRACTICE = "practice"  # it was done, and has an intensity and a speed, but its sides cannot be compared


@dataclass(frozen=True)
class Curves:
    symmetry: Curve  # unknown at rest, where both sides' movements are noise
    intensity: Curve
    speed: Curve
    left: Curve
    right: Curve
    time_s: Curve  # the warp: when each registered moment happened, from the first


@dataclass(frozen=True)
class Measurement:
    not_measured: Flaw | None = None
    region: Region | None = None
    symmetry: float | None = None  # the smaller side's movement over the larger's
    uncertainty: float | None = None  # of the symmetry, either way
    lesser_side: Side | None = None  # by however little
    weak_side: Side | None = None
    borderline: bool | None = None  # no side is named, but a weak one cannot be ruled out
    intensity: float | None = None  # the mean of the two sides' movements
    speed: float | None = None  # in whole movements a second, on the way out
    left: float | None = None
    right: float | None = None
    points: dict[str, list[float]] | None = None  # how far each moved: to the patient's left, and up
    start_s: float | None = None  # when the curves begin, from the start of the video or of the take at home
    curves: Curves | None = None
    other_symmetry: float | None = None  # at home, of the other take when the exercise was repeated
    other_lesser_side: Side | None = None
