"""Plots one recording's movement, posture and repetitions.

It writes the SVG itself, since loading a plotting library takes longer than analyzing a short recording.
"""

from array import array
from collections.abc import Iterator
from html import escape
from math import ceil, floor, log10, nan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edge_coach.analysis.outputs import Summary, printable
from edge_coach.assessment.posture import Thresholds
from edge_coach.assessment.results import Assessment
from edge_coach.body import Floats
from edge_coach.terms import Classifier, Pattern

WIDTH_PX = 1000
LEFT_PX = 56
PLOT_PX = 920
TOP_PX = 100
PANEL_PX = 88
PANEL_STEP_PX = 122
LABEL_PX = 22  # the least room for a repetition's number
GAP_S = 1.0  # frames further apart are not joined
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#666"
REACHED_FILL, SHORT_FILL = "#d9efe7", "#ececec"


class Panel(NamedTuple):
    title: str
    span: tuple[float, float]  # the least that is shown
    lines: tuple[float, ...] = ()
    pattern: Pattern | None = None


def _panels(limits: Thresholds) -> list[Panel]:
    """In the order of the values that `Plot.add` keeps."""
    rise = (
        "Shoulder rise" if limits.hike_cm is None else "Shoulder rise beyond what the arm's height explains"
    )
    rise_cm = limits.hike_cm or limits.elevation_cm or 0.0
    return [
        Panel("Hand (0 at rest, 1 at the target)", (0, 1)),
        Panel("Upper arm's angle from hanging (°)", (0, 90)),
        Panel("Elbow's bend (°)", (0, 90)),
        Panel("Forward lean (°)", (-5, 5), (limits.forward_deg, -limits.backward_deg), Pattern.TRUNK_FORWARD),
        Panel("Rotation (°)", (-5, 5), (limits.rotation_deg, -limits.rotation_deg), Pattern.TRUNK_ROTATION),
        Panel(f"{rise} (cm)", (-1, 3), (rise_cm,), Pattern.SHOULDER_ELEVATION),
        Panel(
            "Tilt (°); a backward lean is marked here too",
            (-5, 5),
            (limits.tilt_deg, -limits.tilt_deg),
            Pattern.OTHER,
        ),
    ]


class Plot:
    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self._panels = _panels(summary.setup.thresholds)
        self._times_s = array("d")
        self._values = array("f")
        self._labels = bytearray()

    def add(self, assessment: Assessment) -> None:
        posture, arm, progress = assessment.posture, assessment.arm, assessment.movement.progress
        rise_cm = (
            posture.elevation_cm if self._summary.setup.thresholds.hike_cm is None else assessment.hike_cm
        )
        self._times_s.append(assessment.time_s)
        self._values.extend((nan if progress is None else progress, arm.raise_deg, arm.elbow_deg))
        self._values.extend((posture.forward_deg, posture.rotation_deg, rise_cm, posture.tilt_deg))
        self._labels.extend(bool(assessment.labels[pattern]) for pattern in Pattern)

    def write(self, path: Path) -> None:
        height_px = TOP_PX + len(self._panels) * PANEL_STEP_PX + 10
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH_PX} {height_px}" '
            'font-family="sans-serif" font-size="12">',
            _box(0, WIDTH_PX, 0, height_px, "#fff"),
            *self._heading(),
        ]
        values = np.reshape(self._values, (-1, len(self._panels)))
        for number, panel in enumerate(self._panels):
            parts += self._panel(panel, values[:, number], TOP_PX + number * PANEL_STEP_PX)
        parts += [*self._time_axis(height_px - 28), "</svg>\n"]
        path.write_text("\n".join(parts), encoding="utf-8")

    def _x(self, times_s: Floats | float) -> Floats:
        first_s, last_s = self._times_s[0], self._times_s[-1]
        return np.asarray(LEFT_PX + PLOT_PX * (np.asarray(times_s) - first_s) / (last_s - first_s or 1))

    def _heading(self) -> Iterator[str]:
        summary, setup = self._summary, self._summary.setup
        name = printable(Path(summary.recording.path).absolute().name)[-60:]
        reached = sum(each.reached for each in summary.repetitions)
        title = f"{name}: {setup.exercise.name}, {setup.side} arm, {setup.view} view"
        counts = f"Repetitions: {len(summary.repetitions)}, of which {reached} reached the target."
        caution = " Read the caution in summary.json." if summary.caution else ""
        yield _text(LEFT_PX, 22, title, 'font-size="16" font-weight="bold"')
        yield _text(LEFT_PX, 42, counts + caution)
        keys = {REACHED_FILL: "reached", SHORT_FILL: "(not reached)", ORANGE: "compensation"}
        for place, (fill, meaning) in enumerate(keys.items()):
            x = LEFT_PX + 120 * place
            yield _box(x, x + 14, 52, 12, fill) + _text(x + 20, 62, meaning)
        yield _text(LEFT_PX + 370, 62, "Dashes are limits, and a break in a curve was not measured.")

    def _panel(self, panel: Panel, values: Floats, top_px: float) -> Iterator[str]:
        lines = panel.lines if self._summary.setup.classifier is Classifier.RULES else ()
        known = [*panel.span, *lines, *_extremes(values[np.isfinite(values)])]
        margin = 0.08 * (max(known) - min(known))
        low, high = min(known) - margin, max(known) + margin

        def y(value: Floats | float) -> Floats:
            return np.asarray(top_px + PANEL_PX * (high - np.asarray(value, float)) / (high - low))

        yield _text(LEFT_PX, top_px - 6, panel.title, 'font-weight="bold"')
        yield from self._repetitions(top_px, numbered=panel is self._panels[0])
        for tick in _ticks(low, high, 4):
            yield _level(y(tick), 'stroke="#ccc"') + _text(
                LEFT_PX - 6, y(tick) + 4, f"{tick:g}", 'text-anchor="end"'
            )
        yield from (_level(y(limit), f'stroke="{GREY}" stroke-dasharray="6 4"') for limit in lines)
        yield f'<path fill="none" stroke="{BLUE}" stroke-width="1.5" d="{self._curve(y(values))}"/>'
        if panel.pattern:
            yield from self._compensations(panel.pattern, top_px + PANEL_PX)

    def _repetitions(self, top_px: float, *, numbered: bool) -> Iterator[str]:
        free_px = 0.0
        for number, each in enumerate(self._summary.repetitions, 1):
            left, right = self._x(np.array([each.start_s, each.end_s])).tolist()
            yield _box(left, right, top_px, PANEL_PX, REACHED_FILL if each.reached else SHORT_FILL)
            if numbered and (middle := (left + right) / 2) >= free_px:
                label = str(number) if each.reached else f"({number})"
                free_px = middle + LABEL_PX + 4 * len(label)
                yield _text(middle, top_px + PANEL_PX + 12, label, 'text-anchor="middle"')

    def _compensations(self, pattern: Pattern, top_px: float) -> Iterator[str]:
        present = np.frombuffer(self._labels, bool)[list(Pattern).index(pattern) :: len(Pattern)]
        edges = np.flatnonzero(np.diff(present, prepend=False, append=False)).reshape(-1, 2) - (0, 1)
        for left, right in self._x(np.asarray(self._times_s)[edges]).tolist():
            yield _box(left, right, top_px, 6, ORANGE)

    def _curve(self, ys: Floats) -> str:
        """The path through the frames. Of many in one column of pixels, it keeps the lowest and highest."""
        times_s = np.asarray(self._times_s)
        xs = self._x(times_s)
        starts = np.flatnonzero(np.diff(np.floor(xs), prepend=-1))
        after_gap = np.diff(times_s, prepend=times_s[0])[starts] > GAP_S
        steps, pen = [], "M"
        columns = xs[starts], np.fmin.reduceat(ys, starts), np.fmax.reduceat(ys, starts), after_gap
        for x, top, bottom, gap in zip(*(each.tolist() for each in columns), strict=True):
            if top == top:
                steps.append(
                    f"{'M' if gap else pen}{x:.1f} {top:.1f}" + (f"V{bottom:.1f}" if bottom > top else "")
                )
            pen = "L" if top == top else "M"
        return "".join(steps)

    def _time_axis(self, y_px: float) -> Iterator[str]:
        for tick in _ticks(self._times_s[0], self._times_s[-1], 12):
            yield _text(self._x(tick), y_px + 4, f"{tick:.12g}", 'text-anchor="middle"')
        yield _text(LEFT_PX + PLOT_PX / 2, y_px + 20, "Time (s)", 'text-anchor="middle"')


def _extremes(values: Floats) -> list[float]:
    return [float(values.min()), float(values.max())] if len(values) else []


def _ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers between two others."""
    least_step = (high - low) / most or 1
    power = 10.0 ** floor(log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least_step)
    return [step * number for number in range(ceil(low / step), floor(high / step) + 1)]


def _box(left: float, right: float, top: float, height: float, fill: str) -> str:
    width = max(right - left, 0.5)
    return f'<rect x="{left:.1f}" y="{top}" width="{width:.1f}" height="{height}" fill="{fill}"/>'


def _level(y: Floats, style: str) -> str:
    return f'<path d="M{LEFT_PX} {y:.1f}h{PLOT_PX}" {style}/>'


def _text(x: Floats | float, y: Floats | float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'
