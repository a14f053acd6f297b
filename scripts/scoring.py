"""What the scripts that score `analyze` share: clips, their truth, and when a correction counts."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from edge_coach.analysis import Recording
from edge_coach.terms import PoseModel

LATE_S = 0.8  # a correction still belongs to a repetition this long after its end


def clips_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=_folder_of_clips)
    parser.add_argument("--models", nargs="+", type=PoseModel, default=list(PoseModel))
    return parser


def _folder_of_clips(text: str) -> Path:
    if not any(Path(text).glob("*.mp4")):
        raise argparse.ArgumentTypeError(f"{text} holds no clips; make some with scripts/simulate")
    return Path(text)


def clips_in(folder: Path) -> Iterator[tuple[Recording, dict]]:
    """Yields each clip, and the description that lies beside it."""
    for clip in sorted(folder.glob("*.mp4")):
        about = json.loads(clip.with_suffix(".json").read_bytes())
        yield Recording(clip, about["exercise"], about["side"], about["view"]), about


def read_columns(path: Path) -> np.ndarray:
    return np.genfromtxt(path, delimiter=",", names=True)


def belongs_to(time_s: float, repetition_s: np.ndarray) -> bool:
    """Whether a correction at this time is of the repetition with those frames' times."""
    return repetition_s[0] <= time_s <= repetition_s[-1] + LATE_S
