import json

import numpy as np
import pytest
from simulated.stick_figure import AT_REST

from edge_coach.body import Joint
from edge_coach.terms import Pattern

COLUMNS = ["time_s", *Pattern, *(f"{joint.name.lower()}_{axis}" for joint in Joint for axis in "xy")]


@pytest.fixture
def record(tmp_path):
    """Writes six seconds of a stick figure who shrugs from 3 s to 5 s, labelled as `called`."""

    def write(subject, exercise="cup", called=Pattern.SHOULDER_ELEVATION):
        times_s = np.arange(0, 6, 0.1)
        shrugging = (times_s >= 3) & (times_s < 5)
        points = AT_REST + np.random.default_rng(list(subject.encode())).normal(0, 0.3, (60, 13, 2))
        points[shrugging, Joint.LEFT_SHOULDER, 1] -= 12
        labels = shrugging[:, None] & [pattern is called for pattern in Pattern]
        path = tmp_path / f"{subject}_{exercise}.csv"
        rows = np.column_stack([times_s, labels, points.reshape(60, -1)])
        np.savetxt(path, rows, "%g", ",", header=",".join(COLUMNS), comments="")
        description = {"subject": subject, "exercise": exercise, "view": "front", "side": "left"}
        path.with_suffix(".json").write_text(json.dumps(description))
        return path

    return write
