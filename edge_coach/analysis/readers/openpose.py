"""Reads the JSON of OpenPose and its kin: a folder with a file a frame, or AlphaPose's one file."""

import json
import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from edge_coach.analysis.readers.poses import Keypoints, Reading, TimedBodies, body_from
from edge_coach.body import Floats
from edge_coach.errors import CoachError, unreadable

USUAL_RATE_HZ = 30.0
FRAME_NUMBER = re.compile(r"(?<!\d)\d{1,18}(?=\D*$)")
PEOPLE_KEYS = ("people", "bodies")
POINTS_KEYS = ("pose_keypoints_2d", "pose_keypoints", "keypoints", "joints")
MAX_FRAME_BYTES = 10_000_000
MAX_RESULTS_BYTES = 200_000_000
WRITE_AGAIN = "Give the folder that OpenPose's --write_json filled, or AlphaPose's alphapose-results.json"


class _NumberedFrames(Keypoints):
    """JSON holds no times, so a frame's is the number in its name over the rate."""

    lowest_share = -1.0  # OpenPose's --keypoint_scale 4
    _numbers: list[int]

    @property
    def frame_count(self) -> int:
        return len(self._numbers)

    def _frames(self) -> Iterator[TimedBodies]:
        rate_hz, length = self.reading.rate_hz or USUAL_RATE_HZ, 0
        for number in self._numbers:
            bodies = self._bodies(number)
            for body in bodies:
                if len(body) != (length := length or len(body)):
                    cause = f"frame {number} has {len(body)} points for a person, and earlier ones {length}"
                    raise CoachError(self.path, cause, "Keep the output of one model")
            yield (number - self._numbers[0]) / rate_hz, bodies

    @abstractmethod
    def _bodies(self, number: int) -> list[Floats]: ...


class OpenPoseFolder(_NumberedFrames):
    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(path, reading)
        self._names = _numbered_files(path)
        self._numbers = sorted(self._names)

    def _bodies(self, number: int) -> list[Floats]:
        with _document(self.path / self._names[number], MAX_FRAME_BYTES, "one frame") as frame:
            return [_body(points) for points in map(_points, _first(frame, PEOPLE_KEYS)) if len(points)]


class AlphaPoseResults(_NumberedFrames):
    """A list of people, each with the name of their picture. A frame with nobody in it is not listed."""

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(path, reading)
        self._listed: dict[int, list[Floats]] = defaultdict(list)
        with _document(path, MAX_RESULTS_BYTES, "one recording", _packed) as people:
            for person in people:
                (number,) = FRAME_NUMBER.findall(Path(str(person["image_id"])).stem)
                self._listed[int(number)].append(person["points"])
        if not self._listed:
            raise CoachError(path, "it lists nobody", WRITE_AGAIN)
        self._numbers = sorted(self._listed)

    def _bodies(self, number: int) -> list[Floats]:
        return list(map(_body, self._listed[number]))


def _numbered_files(folder: Path) -> dict[int, str]:
    names: dict[int, str] = {}
    for path in folder.glob("[!.]*.[jJ][sS][oO][nN]"):
        if match := FRAME_NUMBER.search(path.stem):
            other = names.setdefault(int(match[0]), path.name)
            if other != path.name:
                cause = f"{other} and {path.name} have the same frame number"
                raise CoachError(folder, cause, "Give each recording a folder of its own")
    if not names:
        remedy = f"{WRITE_AGAIN}. For several videos, list them in a table with a column named file"
        raise CoachError(folder, "the folder holds no numbered JSON files", remedy)
    return names


@contextmanager
def _document(path: Path, max_bytes: int, meant_for: str, object_hook: Any = None) -> Iterator[Any]:
    """Yields a file's JSON, and turns any surprise in its shape into one message."""
    try:
        if path.stat().st_size > max_bytes:
            raise CoachError(path, f"over {max_bytes // 10**6} MB is too large for {meant_for}", WRITE_AGAIN)
        yield json.loads(path.read_bytes(), object_hook=object_hook)
    except OSError as error:
        raise unreadable(path, error) from error
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise CoachError(path, f"it does not hold the keypoints of {meant_for}", WRITE_AGAIN) from error


def _packed(entry: dict[str, Any]) -> dict[str, Any]:
    """Packs a person's numbers as soon as they are parsed. As lists, they take ten times the file's size."""
    return {"image_id": entry["image_id"], "points": _points(entry)} if "image_id" in entry else entry


def _points(person: Any) -> Floats:
    return np.array(_first(person, POINTS_KEYS), dtype=float).reshape(-1, 3)


def _body(points: Floats) -> Floats:
    rows = points[:, [0, 1, 1, 2]]
    rows[:, 2] = np.nan
    return body_from(rows)


def _first(document: Any, keys: tuple[str, ...]) -> Any:
    return document[next((key for key in keys if key in document), keys[0])]
