"""Recordings that are numbers: a stick figure's keypoints, and a force plate's sway."""

import json
from pathlib import Path

import numpy as np
from simulated.stick_figure import STILL, perform, reach_to, write_keypoints

from edge_coach.analysis.readers.keypoints import KEYPOINT_COLUMNS
from edge_coach.analysis.readers.layouts import layout_named
from edge_coach.body import Joint
from edge_coach.terms import Pattern

REPETITION_S = sum(seconds for seconds, _ in reach_to(1))


def keypoints(path, seconds):
    write_keypoints(path, _poses(seconds))


def openpose(folder, seconds):
    Path(folder).mkdir()
    for number, (_, pose) in enumerate(_poses(seconds)):
        body = np.zeros((25, 3))
        body[list(layout_named("BODY_25").numbers)] = np.column_stack([pose.points, pose.scores])
        frame = {"people": [{"pose_keypoints_2d": body.round(3).ravel().tolist()}]}
        Path(folder, f"take_{number:012}_keypoints.json").write_text(json.dumps(frame))


def labelled(folder, people):
    """Writes twenty seconds of each person, who shrugs now and then.

    `study.csv` beside them lists them for `analyze`.
    """
    recordings = Path(folder, "recordings")
    recordings.mkdir(parents=True)
    for person in range(people):
        rows = []
        for time_s, pose in _poses(20, seed=person):
            shrugging = time_s % 7 > 5
            pose.points[Joint.LEFT_SHOULDER, 1] -= 12 * shrugging
            labels = [shrugging and pattern is Pattern.SHOULDER_ELEVATION for pattern in Pattern]
            rows.append([time_s, *labels, *np.column_stack([pose.points, pose.scores]).ravel()])
        header = ",".join(["time_s", *Pattern, *KEYPOINT_COLUMNS])
        np.savetxt(recordings / f"p{person}.csv", rows, "%g", ",", header=header, comments="")
        description = {"subject": f"p{person}", "exercise": "cup", "view": "front", "side": "left"}
        (recordings / f"p{person}.json").write_text(json.dumps(description))
    lines = (f"recordings/p{person}.csv,cup,left\n" for person in range(people))
    Path(folder, "study.csv").write_text("file,exercise,side\n" + "".join(lines))


def sway(path, seconds, rate_hz):
    times_s = np.arange(seconds * rate_hz) / rate_hz
    steps_cm = np.random.default_rng(0).normal(0, 0.1 / rate_hz**0.5, (len(times_s), 2))
    table = np.column_stack([times_s, steps_cm.cumsum(axis=0)])
    np.savetxt(path, table, "%.5f", ",", header="Time (s),COPx (cm),COPy (cm)", comments="")


def _poses(seconds, seed=0):
    """Returns one performance of a minute at most, over and over."""
    poses = perform(STILL + reach_to(1) * int(min(seconds, 60) / REPETITION_S), noise_px=0.3, seed=seed)
    return [(number / 30, poses[number % len(poses)][1]) for number in range(30 * seconds)]
