"""What assessment tells the rest of the program."""

from dataclasses import dataclass
from math import nan

from edge_coach.assessment.posture import ArmPose, Labels, Posture
from edge_coach.assessment.rest import Rest
from edge_coach.body import Pose
from edge_coach.terms import Pattern, RestChange

Point = tuple[float, float]


@dataclass(frozen=True)
class Repetition:
    """One excursion of the hand and its return. None is what could not be measured."""

    start_s: float
    end_s: float
    reached: bool
    compensations: tuple[Pattern, ...]
    judged_share: float  # of its time and of the patterns, in which posture was judged
    reach: float | None  # how far the hand came: 1 is the exercise's full movement
    range_deg: float | None
    smoothness: float | None  # SPARC
    peaks: dict[str, float | None]  # the largest of each quantity in `Thresholds`, by its name there
    score: float | None  # 0 to 100
    different_movement: bool | None = None  # an effort, but not the exercise that was asked for
    helped: bool | None = None  # by the other hand
    elbow_deg: float | None = None  # its bend at the top; 0 is straight
    rest_change: RestChange | None = None  # why it is measured against another rest than the first

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


@dataclass(frozen=True)
class Movement:
    """Where the exercising hand is in its repetition."""

    progress: float | None = None  # 0 at rest, 1 at the target; None while the hand is unseen
    target_px: Point | None = None
    under_way: bool = False
    reached: bool = False  # within the repetition under way
    finished: Repetition | None = None  # only on the frame that ends it
    beyond_doubt: bool = False  # it is under way, and further than the camera's noise ever seems to go
    hand_px: Point | None = None  # with its glitches taken out, and so a little late
    fetching_faults: tuple[Pattern, ...] = ()  # those just before the lift under way


@dataclass(frozen=True)
class Assessment:
    time_s: float
    pose: Pose | None
    rest: Rest | None
    posture: Posture
    uncertainty: Posture  # one standard deviation of each quantity
    labels: Labels
    movement: Movement
    arm: ArmPose = ArmPose()
    hike_cm: float = nan
