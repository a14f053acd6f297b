"""The annotated copy of a video: the patches that were followed, beside each side's curve and the result."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from edge_coach.analysis.face import wording
from edge_coach.analysis.face.recording import Recording, VideoMeasurement
from edge_coach.body import Floats, Frame, Image
from edge_coach.devices.movie import Movie
from edge_coach.face.measurement import Measurement
from edge_coach.face.registration import GRID, LANDMARKS
from edge_coach.face.take import GAP_S
from edge_coach.pose.crop import Crop
from edge_coach.screens import theme
from edge_coach.screens.canvas import stamp
from edge_coach.screens.lettering import Typeface, letter
from edge_coach.screens.theme import Colour

PICTURE_PX = 720
PICTURE_SPANS = 3.0
PANEL_PX = 560
MARGIN_PX = 24
ROW_PX = 36
CHART_TOP_PX, CHART_BOTTOM_PX = 450, 640
SIDE_COLOURS = (theme.from_hex("0b7be0"), theme.from_hex("e06a00"))  # the patient's left, and right
PHASES = ("At rest", "Moving", "Held", "Relaxing", "At rest")  # between the registration's landmarks


def write_annotated_copy(recording: Recording, finding: VideoMeasurement, path: Path) -> None:
    found, panel = finding.measurement, _panel(recording, finding)
    times_s = _curve_times_s(found)
    marks, marked_s = None, -np.inf
    with Movie(path, sound=False) as movie:
        for frame in recording.frames():
            crop = (
                replace(finding.face.crop(PICTURE_SPANS), turn_deg=0)
                if finding.face
                else Crop.around(frame.image)
            )
            picture, page = crop.cut(frame.image, PICTURE_PX), panel.copy()
            if frame.time_s in finding.marks:
                marks, marked_s = finding.marks[frame.time_s], frame.time_s
            state = "Not followed"
            if marks is not None and frame.time_s < marked_s + GAP_S:
                _draw_marks(picture, crop.from_frame(marks) * PICTURE_PX)
                state = _phase(times_s, frame.time_s)
            if len(times_s) and times_s[0] <= frame.time_s <= times_s[-1]:
                x = round(float(_across_px(times_s, np.array(frame.time_s))))
                cv2.line(page, (x, CHART_TOP_PX), (x, CHART_BOTTOM_PX), theme.INK, 2)
            _write(page, f"{frame.time_s:.1f} s: *{state}*", CHART_BOTTOM_PX + MARGIN_PX)
            movie.show(Frame(np.hstack([picture, page]), frame.time_s))


def _panel(recording: Recording, finding: VideoMeasurement) -> Image:
    """All that stays the same from frame to frame."""
    panel = np.full((PICTURE_PX, PANEL_PX, 3), theme.PAGE.fill, np.uint8)
    found = finding.measurement
    top_px = _write(panel, wording.headline(recording.expression, found), MARGIN_PX, rows=4)
    for line in wording.details(found, finding.caution):
        top_px = _write(panel, line, top_px + MARGIN_PX // 2, rows=3)
    if curves := found.curves:
        times_s = _curve_times_s(found)
        named = {"Patient's left": curves.left, "Patient's right (dashed)": curves.right}
        drawn = named if found.left is not None else {"Both sides": curves.intensity}
        values = np.array(list(drawn.values()), float)[:, : len(times_s)]
        downs_px = np.interp(values, (0, values.max()), (CHART_BOTTOM_PX, CHART_TOP_PX))
        cv2.line(panel, (MARGIN_PX, CHART_BOTTOM_PX), (PANEL_PX - MARGIN_PX, CHART_BOTTOM_PX), theme.TRACK, 2)
        for number, (name, colour) in enumerate(zip(drawn, SIDE_COLOURS, strict=False)):
            line = np.c_[_across_px(times_s, times_s), downs_px[number]].round().astype(np.int32)
            strokes = [line[at : at + 2] for at in range(0, len(line) - 1, 1 + number)]
            cv2.polylines(panel, strokes, False, colour, 3, cv2.LINE_AA)
            _write(panel, name, CHART_TOP_PX - (2 - number) * ROW_PX, colour=colour)
    return panel


def _curve_times_s(found: Measurement) -> Floats:
    """The video's time at each known point of the curves."""
    known_s = [each for each in found.curves.time_s if each is not None] if found.curves else []
    return np.asarray(np.add(known_s, found.start_s or 0))


def _phase(times_s: Floats, time_s: float) -> str:
    if not len(times_s) or not times_s[0] <= time_s <= times_s[-1]:
        return "Followed"
    moments_s = np.interp(LANDMARKS[1:-1], GRID[: len(times_s)], times_s, right=np.inf)
    return PHASES[int(np.searchsorted(moments_s, time_s))]


def _across_px(times_s: Floats, wanted_s: Floats) -> Floats:
    return np.asarray(np.interp(wanted_s, times_s[[0, -1]], (MARGIN_PX, PANEL_PX - MARGIN_PX)))


def _draw_marks(picture: Image, marks: Floats) -> None:
    """Draws each patch as a dot, on a line from where it was at rest."""
    for rests, places, colour in zip(*marks.round().astype(int).tolist(), SIDE_COLOURS, strict=True):
        for rest, place in zip(rests, places, strict=True):
            cv2.line(picture, rest, place, theme.WHITE, 1, cv2.LINE_AA)
            cv2.circle(picture, place, 3, colour, cv2.FILLED, cv2.LINE_AA)


def _write(panel: Image, text: str, top_px: int, rows: int = 1, colour: Colour = theme.INK) -> int:
    """Writes centred lines, and returns where they end."""
    lettering = letter(text, Typeface(), theme.MIN_PX, (PANEL_PX - 2 * MARGIN_PX, rows * ROW_PX))
    height_px, width_px = lettering.plain.shape
    stamp(panel, lettering.plain | lettering.emphasised, (PANEL_PX - width_px) // 2, top_px, colour)
    return int(top_px + height_px)
