"""A measurement in words, for whoever recorded the video."""

from edge_coach.face.measurement import Flaw, Measurement
from edge_coach.terms import Expression

FLAWS = {
    Flaw.NO_FACE: "no face was seen. Film the face from the front, within a metre",
    Flaw.SEVERAL_FACES: "more than one face is in the picture. Film the patient alone",
    Flaw.UPSIDE_DOWN: "the face is upside down, so left and right are in doubt. Turn the video upright",
    Flaw.TOO_FAR: "the face is too small in the picture. Film from closer",
    Flaw.CUT_OFF: "part of the face is outside the picture. Keep the forehead and chin in view",
    Flaw.TURNED: "the head is turned from the camera. Film from straight in front, at eye height",
    Flaw.TOO_DARK: "the face is dark. Film in more light",
    Flaw.UNEVEN_LIGHT: "one side of the face is in shadow. Light it from the front",
    Flaw.FACE_LOST: "the face was hidden or moved away. Keep the head and the camera still",
    Flaw.NO_MOVEMENT: "neither side was seen to make the movement. Begin at rest, then hold it for a second",
}
SAFETY = (
    "This is no diagnosis, and cannot rule out a stroke. "
    "For a new droop, weak arm or slurred speech, call the emergency services."
)


def headline(expression: Expression, found: Measurement) -> str:
    if found.not_measured is Flaw.PRACTICE:
        return f"{expression}: practice only, because one camera cannot compare its two sides."
    if found.not_measured:
        return f"{expression}: not measured, because {FLAWS[found.not_measured]}."
    sides = f"the patient's {found.weak_side} moved less" if found.weak_side else "no weaker side found"
    doubt = " (borderline: one is not ruled out)" if found.borderline else ""
    return f"{expression}: symmetry {found.symmetry:.2f} ± {found.uncertainty:.2f}, {sides}{doubt}."


def details(found: Measurement, caution: Flaw | None) -> list[str]:
    text = []
    if found.curves:
        sides = "" if found.left is None else f" (left {found.left:.3f}, right {found.right:.3f})"
        text.append(
            f"Intensity {found.intensity:.3f} eye spans{sides}; speed {found.speed:.1f} movements a second."
        )
    if caution:
        nearest = ". The nearest was measured" if caution is Flaw.SEVERAL_FACES and found.curves else ""
        text.append(f"Take care: {FLAWS[caution]}{nearest}.")
    return text
