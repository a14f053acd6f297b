"""Reads a folder of labelled recordings. docs/researcher/analyze.md describes it."""

import json
from dataclasses import dataclass
from math import inf, isnan
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from edge_coach.analysis import Recording
from edge_coach.analysis.readers.keypoints import time_after
from edge_coach.analysis.readers.table import Row, Table
from edge_coach.assessment.setup import ADULT_SHOULDER_WIDTH_CM
from edge_coach.body import Floats
from edge_coach.errors import CoachError, unreadable
from edge_coach.plan.fields import ExerciseName
from edge_coach.plan.yaml_file import MAX_BYTES, NUMBER, WORD, as_word
from edge_coach.terms import Pattern, Side, View

VIDEO_SUFFIXES = (".mp4", ".mov", ".avi", ".mkv", ".webm")
ROUNDING_S = 0.006  # times may be written to two decimals
LABEL_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
EXAMPLE = 'Write it like {"subject": "p01", "exercise": "cup", "view": "front", "side": "left"}'


class Description(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    exercise: ExerciseName
    view: Annotated[View, WORD]
    side: Annotated[Side, WORD]
    subject: Annotated[str, WORD] = ""
    mirrored: bool = False
    shoulder_width_cm: Annotated[float, NUMBER] = ADULT_SHOULDER_WIDTH_CM


@dataclass(frozen=True)
class LabelledRecording:
    recording: Recording  # the video, or else the table, which then holds the keypoints too
    label_times_s: Floats
    labels: Floats  # a column for each `Pattern`; NaN in the rows that are not labelled

    def labels_at(self, times_s: Floats) -> Floats:
        """The labels at these times. A row holds until the next, so a table may list only the changes."""
        rows = np.searchsorted(self.label_times_s, times_s + ROUNDING_S, side="right") - 1
        return np.where(rows[:, None] < 0, np.nan, self.labels[rows])


def read_folder(folder: Path, *, use_videos: bool = True) -> list[LabelledRecording]:
    """Reads and checks every description and label, before any slow work."""
    try:
        paths = {path.name.lower(): path for path in sorted(folder.iterdir()) if path.name[0] != "."}
    except OSError as error:
        raise CoachError(folder, f"it cannot be listed ({error.strerror})", "Give a folder") from error
    stems = {path.stem.lower(): path for name, path in paths.items() if name.endswith((".json", ".csv"))}
    if not stems:
        raise CoachError(folder, "it holds no recordings", "Give each a NAME.json and a NAME.csv")
    recordings = []
    for stem, path in stems.items():
        description, table = (paths.get(stem + end, path.with_suffix(end)) for end in (".json", ".csv"))
        videos = [paths[stem + end] for end in VIDEO_SUFFIXES if use_videos and stem + end in paths]
        recording = Recording(videos[0] if videos else table, **dict(_read_description(description)))
        recordings.append(LabelledRecording(recording, *_read_labels(table)))
    unnamed = [each.recording.path for each in recordings if not each.recording.subject]
    if 0 < len(unnamed) < len(recordings):
        raise CoachError(unnamed[0].with_suffix(".json"), "it names no subject, though others do", EXAMPLE)
    return recordings


def _read_description(path: Path) -> Description:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise CoachError(path, "it is far too large for a description", EXAMPLE)
        written = json.loads(path.read_bytes())
        return Description.model_validate({as_word(key): value for key, value in written.items()})
    except OSError as error:
        raise unreadable(path, error) from error
    except ValidationError as error:
        mistake = error.errors()[0]
        cause = f"{mistake['loc'][0]}: {mistake['msg'].removeprefix('Value error, ')}"
        raise CoachError(path, cause, EXAMPLE) from error
    except json.JSONDecodeError as error:
        cause = f"it is not one JSON object (line {error.lineno}: {error.msg})"
        raise CoachError(path, cause, EXAMPLE) from error
    except (ValueError, AttributeError, RecursionError) as error:
        raise CoachError(path, "it is not one JSON object", EXAMPLE) from error


def _read_labels(path: Path) -> tuple[Floats, Floats]:
    times_s, labels = [-inf], []
    for row in Table(path, ["time_s", *Pattern]):
        times_s.append(time_after(times_s[-1], row))
        labels.append([_label(row, pattern) for pattern in Pattern])
        if len({isnan(label) for label in labels[-1]}) > 1:
            raise row.error("only some of the four labels are filled in", "Write 0 for an absent pattern")
    if np.isnan(labels).all():
        raise CoachError(path, "no row is labelled", f"Write 0 or 1 under each of {', '.join(Pattern)}")
    return np.array(times_s[1:]), np.array(labels)


def _label(row: Row, pattern: Pattern) -> float:
    word = row.text(pattern).casefold()
    label = LABEL_WORDS[word] if word in LABEL_WORDS else row.number(pattern)
    if label not in (0, 1) and not isnan(label):
        raise row.error(f"{pattern} is {label:g}", "Write 0 or 1")
    return label
