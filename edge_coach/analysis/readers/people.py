"""Keeps to the patient, in keypoint files that hold everyone in the picture."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import inf, prod

import numpy as np

from edge_coach.body import HEAD, SHOULDERS, Floats, Group, Pose
from edge_coach.terms import Position

LANDSCAPES_PX = [(640, 480), (1280, 720), (1920, 1080), (3840, 2160)]
USUAL_PICTURES_PX = [*LANDSCAPES_PX, *(size[::-1] for size in LANDSCAPES_PX)]
BACKGROUND_SIZE = 0.5  # of the largest person: anyone smaller is not the patient
SEARCH_AGAIN_AFTER_S = 5.0


def followed(
    frames: Iterable[tuple[float, list[Pose]]], position: Position | None, width_px: float | None
) -> Iterator[tuple[float, Pose | None]]:
    """Yields the person at `position`, or else the most central one, for as long as they are seen."""
    patient, seen_s = None, -inf
    chosen = False  # by position, after which nobody takes their place for being alone or central
    for time_s, people in frames:
        recent = time_s - seen_s < SEARCH_AGAIN_AFTER_S
        if position and not (chosen and recent) and (pose := _in_position(people, position)):
            chosen = True
        elif patient is not None and (recent or chosen):
            pose = _same_person(patient, people)
        else:
            pose = _most_central(people, width_px)
        if pose is not None:
            patient, seen_s = pose, time_s
        yield time_s, pose and _with_group(pose, people)


def _most_central(people: list[Pose], width_px: float | None) -> Pose | None:
    """The person nearest the middle of the picture, leaving out those in the background."""
    if not people:
        return None
    widths = [width_px] if width_px else _likely_widths_px(people)
    return min(_foreground(people), key=lambda each: min(abs(_neck(each)[0] / w - 0.5) for w in widths))


def _likely_widths_px(people: list[Pose]) -> list[float]:
    """The width of the smallest usual picture that holds everyone: two, if it could lie either way."""
    extent = np.nanmax([person.points for person in people], axis=(0, 1))
    sizes = [size for size in USUAL_PICTURES_PX if (extent <= size).all()]
    return [size[0] for size in sizes if prod(size) == min(map(prod, sizes))] or [abs(extent[0]) or 1]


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
