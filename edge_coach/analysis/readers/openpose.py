"""Reads a folder of OpenPose BODY_25 files, one a frame, and keeps to one person."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from pathlib import Path

import numpy as np

from edge_coach.analysis.readers.keypoints import TimedPose, pose_from, unmirrored
from edge_coach.body import HEAD, SHOULDERS, Floats, Group, Pose
from edge_coach.errors import CoachError, unreadable
from edge_coach.terms import Position

BODY_25_INDEX = [0, 16, 15, 18, 17, 5, 2, 6, 3, 7, 4, 12, 9]  # of each `Joint`
FRAME_NUMBER = re.compile(r"(\d+)\D*$")
MAX_FILE_BYTES = 10_000_000
USUAL_PICTURES_PX = [(640, 480), (1280, 720), (1920, 1080), (3840, 2160)]
BACKGROUND_SIZE = 0.5  # of the largest person: anyone smaller is not the patient
SEARCH_AGAIN_AFTER_S = 5.0
RUN_AGAIN = "Run OpenPose again with --model_pose BODY_25 --write_json and an empty folder"


class OpenPoseFolder:
    """A folder of frames. It holds no times, so a frame's is the number in its name over `rate_hz`."""

    def __init__(
        self, path: Path, rate_hz: float, *, mirrored: bool = False, person: Position | None = None
    ) -> None:
        self.path = path
        self.rate_hz = rate_hz
        self.mirrored = mirrored
        self.person = person
        self._names = _numbered_files(path)
        self.frame_count = len(self._names)

    def __iter__(self) -> Iterator[TimedPose]:
        return unmirrored(self._poses()) if self.mirrored else self._poses()

    def _poses(self) -> Iterator[TimedPose]:
        first, patient, seen_s = min(self._names), None, -inf
        chosen = False  # by position, after which nobody takes their place for being alone or central
        for number, name in sorted(self._names.items()):
            time_s, people = (number - first) / self.rate_hz, _read_people(self.path / name)
            recent = time_s - seen_s < SEARCH_AGAIN_AFTER_S
            if self.person and not (chosen and recent) and (pose := _in_position(people, self.person)):
                chosen = True
            elif patient is not None and (recent or chosen):
                pose = _same_person(patient, people)
            else:
                pose = _most_central(people)
            if pose is not None:
                patient, seen_s = pose, time_s
            yield time_s, pose and _with_group(pose, people)


def _numbered_files(folder: Path) -> dict[int, str]:
    names: dict[int, str] = {}
    for path in folder.glob("[!.]*.[jJ][sS][oO][nN]"):
        if match := FRAME_NUMBER.search(path.stem):
            other = names.setdefault(int(match[1]), path.name)
            if other != path.name:
                cause = f"{other} and {path.name} have the same frame number"
                raise CoachError(folder, cause, "Give each recording a folder of its own")
    if not names:
        remedy = "Give a video, a keypoint CSV, a table of recordings or the folder that OpenPose wrote"
        raise CoachError(folder, "the folder holds no numbered JSON files", remedy)
    return names


def _read_people(path: Path) -> list[Pose]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise CoachError(path, "it is far too large for one frame", RUN_AGAIN)
        people = json.loads(path.read_bytes())["people"]
        bodies = [np.array(person["pose_keypoints_2d"], dtype=float).reshape(25, 3) for person in people]
    except OSError as error:
        raise unreadable(path, error) from error
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise CoachError(path, "it is not a whole OpenPose BODY_25 file", RUN_AGAIN) from error
    return [pose for body in bodies if (pose := pose_from(body[BODY_25_INDEX]))]


def _most_central(people: list[Pose]) -> Pose | None:
    """The person nearest the middle of the picture, leaving out those in the background.

    The files do not give the picture's size: it is taken as the smallest usual one that holds everyone.
    """
    if not people:
        return None
    extent = np.nanmax([person.points for person in people], axis=(0, 1))
    width = next((size[0] for size in USUAL_PICTURES_PX if (extent <= size).all()), extent[0])
    return min(_foreground(people), key=lambda person: abs(_neck(person)[0] - width / 2))


def _in_position(people: list[Pose], position: Position) -> Pose | None:
    row = sorted(_foreground(people), key=lambda person: float(_neck(person)[0]))
    index = position.index_among(len(row))
    return None if index is None else row[index]


def _foreground(people: list[Pose]) -> list[Pose]:
    smallest = BACKGROUND_SIZE * max(map(_size_px, people), default=0)
    return [person for person in people if _size_px(person) >= smallest]


def _with_group(patient: Pose, people: list[Pose]) -> Pose:
    if len(people) == 1:
        return patient
    others_px = [_neck(person) for person in _foreground(people) if person is not patient]
    return replace(patient, group=Group.of(_neck(patient), others_px))


def _same_person(patient: Pose, people: list[Pose]) -> Pose | None:
    def gap_px(person: Pose) -> float:
        return float(np.hypot(*(_neck(person) - _neck(patient)))) + abs(_size_px(person) - _size_px(patient))

    nearest = min(people, key=gap_px, default=None)
    return nearest if nearest and gap_px(nearest) <= _size_px(patient) else None


def _neck(pose: Pose) -> Floats:
    neck: Floats = np.nanmean(pose.points[SHOULDERS], axis=0)
    return neck


def _size_px(pose: Pose) -> float:
    """The size across the head and shoulders, which moving arms and hidden hips do not change."""
    points = pose.points[HEAD + SHOULDERS]
    return float(np.hypot(*(np.nanmax(points, axis=0) - np.nanmin(points, axis=0))))
