"""The lines of frames.csv."""

import numpy as np

from edge_coach.analysis.readers.keypoints import KEYPOINT_COLUMNS
from edge_coach.assessment.posture import Posture
from edge_coach.assessment.results import Assessment
from edge_coach.terms import Pattern

MEASURES = [*Posture._fields, *(f"{name}_sd" for name in Posture._fields), "progress"]
HEADER = ",".join(["frame", "time_s", "tracked", *Pattern, *MEASURES, *KEYPOINT_COLUMNS]) + "\n"

# One format for the whole line costs a quarter of the csv module's time, and every cell is a number.
LINE = (
    "%d,%.6f,%d" + ",%.0f" * len(Pattern) + ",%.2f" * len(MEASURES) + ",%.6g" * len(KEYPOINT_COLUMNS) + "\n"
)
NOBODY = [np.nan] * len(KEYPOINT_COLUMNS)


def frame_line(number: int, assessment: Assessment, shrunk_by: int) -> str:
    """What is unknown is an empty cell. Joints are in the pixels of the file, whatever size was tracked."""
    pose = assessment.pose
    values = (
        number,
        assessment.time_s,
        pose is not None,
        *(assessment.labels[pattern] for pattern in Pattern),
        *assessment.posture,
        *assessment.uncertainty,
        assessment.movement.progress,
        *(np.column_stack([pose.points * shrunk_by, pose.scores]).ravel().tolist() if pose else NOBODY),
    )
    return (LINE % tuple(np.nan if value is None else value for value in values)).replace("nan", "")
