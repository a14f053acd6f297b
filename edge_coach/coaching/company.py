"""More than one person in view: what a visit knows of who the patient is, and the caution for a recording."""

from dataclasses import dataclass

from edge_coach.body import Floats, Pose
from edge_coach.terms import Position

MIN_COMPANY_S = 0.5  # anything shorter is a glitch of the pose network
PLACES = {Position.LEFT: "on the left", Position.MIDDLE: "in the middle", Position.RIGHT: "on the right"}


@dataclass(frozen=True, eq=False)
class Follow:
    """Tells the tracker to keep to the person whose neck is here, or with None to start afresh."""

    neck_px: Floats | None


class PatientChoice:
    """Holds, for a visit, how far it is settled who the patient is."""

    def __init__(self) -> None:
        self.company_seen = False
        self.asked = False
        self.exercised = False  # whoever is followed has made a repetition, which says as much as a press
        self._confirmed = False
        self._request: Follow | None = None

    @property
    def in_question(self) -> bool:
        return not (self.asked or self.exercised)

    def observe(self, pose: Pose | None) -> None:
        if pose and pose.group:
            self.company_seen = True
            if self.exercised and not self._confirmed:
                self.follow(pose.group.followed_px)

    def follow(self, neck_px: Floats) -> None:
        self._confirmed = True
        self._request = Follow(neck_px)

    def reopen(self) -> None:
        self.asked = False
        self.exercised = False
        self._confirmed = False
        self._request = Follow(None)

    def take_request(self) -> Follow | None:
        request, self._request = self._request, None
        return request


class CompanyCaution:
    """Notes when a recording first shows more than one person, and which of them was followed."""

    def __init__(self, wanted: Position | None, *, mirrored: bool) -> None:
        self._wanted = wanted
        self._mirrored = mirrored
        self._first_s: float | None = None
        self.since_s: float | None = None
        self.followed: Position | None = None  # as the recording itself shows them

    def add(self, time_s: float, pose: Pose | None) -> None:
        if pose is None or self.followed:
            return
        if pose.group is None:
            self._first_s = None
        elif self._first_s is None:
            self._first_s = time_s
        elif time_s - self._first_s >= MIN_COMPANY_S:
            self.since_s = self._first_s
            self.followed = pose.group.position.flipped(self._mirrored)

    @property
    def text(self) -> str:
        if self.followed is None:
            return "Only one person was found, so --person chose nobody." if self._wanted else ""
        seen = f"There was more than one person in view at {self.since_s:.1f} s."
        followed = f"The one {PLACES[self.followed]} of the picture was followed."
        remedy = "" if self.followed == self._wanted else "Choose the patient with --person left or right."
        return f"{seen} {followed} {remedy}".strip()
