"""Reads the force plates of a C3D file, as c3d.org defines their types, origins and corners."""

import warnings
from array import array
from dataclasses import dataclass
from pathlib import Path

import c3d
import numpy as np

from edge_coach.analysis.readers.headings import CENTIMETRES, MOMENTS, NEWTONS, name_and_unit, plain_name
from edge_coach.balance.research.plates.export import (
    AXES,
    MAX_ROWS,
    Export,
    Plate,
    Reading,
    centre_of_pressure,
    too_many_rows,
)
from edge_coach.body import Floats
from edge_coach.errors import CoachError, unreadable

CHANNELS = {1: 6, 2: 6, 3: 8, 4: 6}  # by the plate's type
MAX_SHORT_FRAMES = 65_535  # the most that the header can count
EXPORT_TEXT = "Export the centre of pressure as text from the capture software"


def read_c3d(path: Path, reading: Reading) -> Export:
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            reader = _Reader(file)
            platforms = _platforms(path, reader, reading)
            channels = sorted({channel for each in platforms for channel in each.channels})
            signals = _signals(path, reader, channels)
            plates = [each.plate(signals[:, np.searchsorted(channels, each.channels)]) for each in platforms]
            return Export(np.arange(len(signals)) / float(reader.analog_rate), plates)
    except CoachError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise unreadable(path, error) from error
    except Exception as error:  # the library lets through whatever a wrong byte causes
        raise CoachError(path, "it is damaged, or is not a C3D file", "Export it again") from error


class _Reader(c3d.Reader):  # type: ignore[misc]
    @property
    def analog_rate(self) -> np.float64:
        """Undoes the rounding of a rate such as 20 x 59.94 Hz, which the library takes for damage."""
        exact_hz = np.float64(self.point_rate) * self.header.analog_per_frame
        return exact_hz if np.isclose(exact_hz, super().analog_rate) else np.float64(super().analog_rate)

    @property
    def last_frame(self) -> int:
        """Reads on to the end of a file whose writer could not count its frames."""
        last = int(super().last_frame)
        return MAX_ROWS + self.first_frame if last == MAX_SHORT_FRAMES else last


@dataclass(frozen=True, eq=False)
class _Platform:
    kind: int
    channels: list[int]
    to_newtons_and_cm: Floats  # channels x channels
    origin_cm: Floats
    corners_cm: Floats

    def plate(self, signals: Floats) -> Plate:
        centre_cm, force_n = self._on_the_surface(signals @ self.to_newtons_and_cm.T)
        first, second, _, fourth = self.corners_cm
        normal = np.cross(first - second, first - fourth)
        if not normal.any():  # the plate was never placed in the laboratory
            return Plate(centre_cm[:, :2], np.abs(force_n), ("x", "y"), is_placed=False)
        directions = np.array([first - second, np.cross(normal, first - second), normal])
        centre_cm = centre_cm @ (directions / np.linalg.norm(directions, axis=1, keepdims=True))
        level = np.delete([0, 1, 2], np.abs(normal).argmax())
        placed_cm = (centre_cm + self.corners_cm.mean(axis=0))[:, level]
        return Plate(placed_cm, np.abs(force_n), (AXES[level[0]], AXES[level[1]]))

    def _on_the_surface(self, signals: Floats) -> tuple[Floats, Floats]:
        """The centre of pressure from the middle of the surface, and the vertical force."""
        if self.kind == 1:
            return signals[:, 3:] * (1, 1, 0), signals[:, 2]
        if self.kind == 3:  # Kistler: fx12, fx34, fy14, fy23 and four vertical forces
            half_x, half_y, depth = np.abs(self.origin_cm)
            sensors_cm = np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)]) * (half_x, half_y, 0)
            forces = np.add.reduceat(signals, [0, 2, 4], axis=1)
            moments, to_surface_cm = (
                signals[:, 4:] @ np.cross(sensors_cm, (0, 0, 1)),
                np.array([0, 0, -depth]),
            )
        else:
            forces, moments = signals[:, :3], signals[:, 3:]
            # Older systems store the vector from the surface to the sensor, which points down.
            to_surface_cm = -self.origin_cm if self.origin_cm[2] > 0 else self.origin_cm
        return centre_of_pressure(moments + np.cross(forces, to_surface_cm), forces[:, 2]), forces[:, 2]


def _platforms(path: Path, reader: _Reader, reading: Reading) -> list[_Platform]:
    if not (count := reader.get("FORCE_PLATFORM:USED") and int(_numbers(reader, "USED")[0])):
        raise CoachError(path, "it describes no force plate", "Export it with its force plates")
    unit = _length_unit(path, reader, reading)
    analog_units = _units(reader, "ANALOG:UNITS")
    kinds = _numbers(reader, "TYPE").astype(int)
    listed = (
        _numbers(reader, "CHANNEL")
        .astype(int)
        .reshape(-1, reader.get("FORCE_PLATFORM:CHANNEL").dimensions[0])
    )
    origins_cm, corners_cm = (_numbers(reader, name) * CENTIMETRES[unit] for name in ("ORIGIN", "CORNERS"))
    platforms = []
    for index, kind in enumerate(kinds[:count]):
        if kind not in CHANNELS:
            raise CoachError(
                path, f"plate {index + 1} is of type {kind}, and only 1 to 4 are read", EXPORT_TEXT
            )
        channels = (listed[index, : CHANNELS[kind]] - 1).tolist()
        if min(channels) < 0:
            raise CoachError(path, f"plate {index + 1} lacks a channel", EXPORT_TEXT)
        # The standard wants the markers' length unit throughout, but some writers state newton metres.
        stated = [None if kind == 4 else analog_units.get(channel) for channel in channels]
        lengths = [3 <= place <= 5 and kind != 3 for place in range(len(channels))]
        scales = np.diag(
            [
                _scale(each, unit if is_length else None)
                for each, is_length in zip(stated, lengths, strict=True)
            ]
        )
        matrix = scales @ _calibration(path, reader, index) if kind == 4 else scales
        origin_cm, four_cm = origins_cm.reshape(-1, 3)[index], corners_cm.reshape(-1, 4, 3)[index]
        platforms.append(_Platform(kind, channels, matrix, origin_cm, four_cm))
    return platforms


def _length_unit(path: Path, reader: _Reader, reading: Reading) -> str:
    stated = _units(reader, "POINT:UNITS").get(0)
    if stated in CENTIMETRES and reading.units not in (None, stated):
        raise CoachError(
            path, f"it says its lengths are in {stated}, not {reading.units}", "Leave out --units"
        )
    if not (unit := stated if stated in CENTIMETRES else reading.units):
        raise CoachError(path, "it does not say what unit its lengths are in", "Give --units m or --units mm")
    return unit


def _scale(stated: str | None, usual_length: str | None) -> float:
    """What turns a channel into newtons or, if it has a length in it, centimetres or newton centimetres."""
    if not usual_length:
        return NEWTONS.get(stated or "", 1)
    force, length = MOMENTS.get(stated or "", ("n", stated if stated in CENTIMETRES else usual_length))
    return NEWTONS[force] * CENTIMETRES[length or usual_length]


def _calibration(path: Path, reader: _Reader, index: int) -> Floats:
    stored = reader.get("FORCE_PLATFORM:CAL_MATRIX")
    if not (stored and stored.bytes):
        raise CoachError(
            path, f"plate {index + 1} holds raw channels with no calibration matrix", EXPORT_TEXT
        )
    return np.asarray(_numbers(reader, "CAL_MATRIX").reshape(-1, *stored.dimensions[1::-1])[index, :6, :6].T)


def _numbers(reader: _Reader, name: str) -> Floats:
    stored = reader.get(f"FORCE_PLATFORM:{name}")
    is_float = stored.bytes_per_element == 4  # writers differ, even for a count
    if not stored.dimensions:
        return np.array([stored.float_value if is_float else stored.int16_value], float)
    return np.ravel(stored.float_array if is_float else stored.int_array).astype(float)


def _units(reader: _Reader, name: str) -> dict[int, str | None]:
    texts = stored.string_array.ravel() if (stored := reader.get(name)) else ()
    return {index: name_and_unit(f"x_{plain_name(text)}")[1] for index, text in enumerate(texts)}


def _signals(path: Path, reader: _Reader, channels: list[int]) -> Floats:
    """The scaled samples of some analog channels, as samples x channels."""
    is_counted = reader.frame_count <= MAX_ROWS or reader.header.last_frame != MAX_SHORT_FRAMES
    values, frames = array("d"), 0
    for frames, (*_, analog) in enumerate(reader.read_frames(copy=False, check_nan=False), 1):
        if frames * analog.shape[1] > MAX_ROWS:
            raise too_many_rows(path)
        values.frombytes(analog[channels].T.tobytes())
    if is_counted and frames < reader.frame_count:
        raise CoachError(
            path, f"it is cut short, after {frames} of {reader.frame_count} frames", "Copy it again"
        )
    return np.frombuffer(values).reshape(-1, len(channels))
