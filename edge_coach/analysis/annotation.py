"""The annotated copy of a video: the skeleton and the target on the picture, and the measures beside it."""

from itertools import pairwise
from math import isnan
from pathlib import Path

import cv2
import numpy as np

from edge_coach.analysis.outputs import Summary
from edge_coach.assessment.posture import Posture
from edge_coach.assessment.results import Assessment, Movement
from edge_coach.body import HEAD, HIPS, SHOULDERS, Floats, Frame, Image, Joint
from edge_coach.devices.movie import Movie
from edge_coach.screens import theme
from edge_coach.screens.canvas import draw_circle, draw_lines, stamp
from edge_coach.screens.lettering import Typeface, letter
from edge_coach.screens.theme import Colour
from edge_coach.terms import Pattern, Side

MAX_PICTURE_PX = (1280, 720)
PANEL_PX = 420
MARGIN_PX = 20
ROW_PX = 48
CORRECTION_SHOWN_S = 2.0
TRUNK = [SHOULDERS[0], SHOULDERS[1], HIPS[1], HIPS[0], SHOULDERS[0]]
NAMES = {
    Pattern.TRUNK_FORWARD: "Forward lean",
    Pattern.TRUNK_ROTATION: "Rotation",
    Pattern.SHOULDER_ELEVATION: "Shoulder rise",
    Pattern.OTHER: "Tilt or back",
}


class AnnotatedCopy:
    def __init__(self, path: Path, rate_hz: float, summary: Summary) -> None:
        self._movie = Movie(path, sound=False, rate_hz=rate_hz)
        self._summary = summary

    def add(self, frame: Frame, assessment: Assessment) -> None:
        scale = float(np.min(np.divide(MAX_PICTURE_PX, frame.image.shape[1::-1])))
        picture = cv2.resize(frame.image, None, fx=scale, fy=scale)
        if assessment.pose:
            _draw_body(picture, assessment.pose.points * scale, self._summary.setup.side)
            _draw_target(picture, assessment.movement, scale)
        below_px = MAX_PICTURE_PX[1] - len(picture)
        page = cv2.copyMakeBorder(
            picture, 0, below_px, 0, PANEL_PX, cv2.BORDER_CONSTANT, value=theme.PAGE.fill
        )
        _draw_panel(page[:, -PANEL_PX:], assessment, self._summary)
        self._movie.show(Frame(page, frame.time_s))

    def close(self) -> None:
        self._movie.close()


def _draw_body(picture: Image, points: Floats, side: Side) -> None:
    arm, other_arm = Joint.arm(side), Joint.arm(side.other)
    draw_lines(picture, [*pairwise(points[TRUNK]), *pairwise(points[other_arm])], theme.WHITE, 2)
    draw_lines(picture, list(pairwise(points[arm])), theme.MARK_GOOD, 4)
    for point in points[HEAD]:
        draw_circle(picture, point, 2, theme.WHITE)


def _draw_target(picture: Image, movement: Movement, scale: float) -> None:
    if movement.target_px:
        colour, width_px = (theme.MARK_REACHED, 10) if movement.reached else (theme.WHITE, 2)
        draw_circle(picture, np.multiply(movement.target_px, scale), 20, colour, width_px)


def _draw_panel(panel: Image, assessment: Assessment, summary: Summary) -> None:
    setup = summary.setup
    _write(panel, 0, f"*{setup.exercise.name.replace('_', ' ').capitalize()}*, {setup.side} arm")
    _write(panel, 1, _state(assessment), f"{assessment.time_s:.1f} s")
    _write(panel, 3, "Repetitions", f"*{len(summary.repetitions)}*")
    _write(panel, 4, "Way to target", _number(assessment.movement.progress, "{:.0%}"))
    for row, (pattern, value) in enumerate(_amounts(assessment.posture).items(), 6):
        name, label = NAMES[pattern], assessment.labels[pattern]
        if label:
            _write(panel, row, f"*! {name}*", f"*{value}*", theme.CRIMSON)
        else:
            _write(panel, row, name, "not judged" if label is None else value)
    if summary.corrections and assessment.time_s - summary.corrections[-1].time_s < CORRECTION_SHOWN_S:
        _write(panel, 11, "The coach would correct:")
        _write(panel, 12, f"*{NAMES[summary.corrections[-1].pattern]}*", colour=theme.CRIMSON)


def _amounts(posture: Posture) -> dict[Pattern, str]:
    return {
        Pattern.TRUNK_FORWARD: _number(posture.forward_deg, "{:z.0f}°"),
        Pattern.TRUNK_ROTATION: _number(posture.rotation_deg, "{:z.0f}°"),
        Pattern.SHOULDER_ELEVATION: _number(posture.elevation_cm, "{:z.1f} cm"),
        Pattern.OTHER: _number(np.fmax(abs(posture.tilt_deg), max(-posture.forward_deg, 0)), "{:z.0f}°"),
    }


def _state(assessment: Assessment) -> str:
    if assessment.pose is None:
        return "Nobody seen"
    if assessment.movement.under_way:
        return "Target reached" if assessment.movement.reached else "Moving"
    return "At rest" if assessment.rest and assessment.rest.steady else "Not yet still"


def _number(value: float | None, form: str) -> str:
    return "unknown" if value is None or isnan(value) else form.format(value)


def _write(panel: Image, row: int, left: str, right: str = "", colour: Colour = theme.INK) -> None:
    for text, is_right in ((left, False), (right, True)):
        if text:
            lettering = letter(text, Typeface(), theme.SMALL_PX, (PANEL_PX, ROW_PX))
            x = PANEL_PX - MARGIN_PX - lettering.plain.shape[1] if is_right else MARGIN_PX
            stamp(panel, lettering.plain | lettering.emphasised, x, MARGIN_PX + row * ROW_PX, colour)
