"""CPU time beside MediaPipe Pose 0.10.21. The programs take turns, and the median round is reported."""

import json
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from peer import DEMO_CLIP, peer_python, run_peer

from benchmarks.live import BUSIEST_GAME, restless_clip
from benchmarks.meter import call, coach, pose_models

TARGETS = {
    "analyze": {"blazepose": 0.20, "movenet": 0.15},
    "in a set": {"blazepose": 0.25, "movenet": 0.20},
    "in the busiest game": {"blazepose": 0.35, "movenet": 0.28},
}


class Turn(NamedTuple):
    ms_a_frame: float
    ratio: float
    peak_mb: float


def ratios(options, scratch):
    peer, turns = peer_python(options.peer), defaultdict(list)
    for _ in range(options.rounds):
        for program, turn in _round(options.clips or [DEMO_CLIP], peer, scratch):
            turns[program].append(turn)
    for (name, target), each in turns.items():
        yield {
            "Program": name,
            "CPU ms a frame": median(turn.ms_a_frame for turn in each),
            "Ratio": median(turn.ratio for turn in each),
            "Target": target,
            "Peak MB": round(max(turn.peak_mb for turn in each)),
        }


def _round(clips, peer, scratch):
    """Measures each contender once. The live loop needs the demo's clips, so it is left out beside others."""
    runs = [run_peer(peer, clip) for clip in clips]
    frames = sum(len(run.result["frames"]) for run in runs)
    pose_s = sum(run.result["pose_cpu_s"] for run in runs)

    def turn(runs, cpu_s):
        return Turn(1000 * cpu_s / frames, cpu_s / pose_s, max(run.peak_mb for run in runs))

    yield ("MediaPipe Pose, its pose calls alone", None), turn(runs, pose_s)
    yield ("MediaPipe Pose, whole process", None), turn(runs, sum(run.cpu_s for run in runs))
    for model in pose_models():
        runs = [coach("analyze", clip, *_setup(clip), "--model", model, "--out", scratch) for clip in clips]
        name = f"`analyze --model {model}`, whole process"
        yield (name, TARGETS["analyze"][model]), turn(runs, sum(run.cpu_s for run in runs))
    if clips == [DEMO_CLIP]:
        yield from _live("in a set", "cup", DEMO_CLIP, frames, pose_s / frames)
        clip = restless_clip(scratch)
        seen = run_peer(peer, clip).result
        pose_frame_s = seen["pose_cpu_s"] / len(seen["frames"])
        yield from _live("in the busiest game", BUSIEST_GAME, clip, frames, pose_frame_s)


def _live(where, exercise, clip, frames, pose_frame_s):
    for model in pose_models():
        run = call("visits.exercise", model, frames, exercise, clip)
        frame_s = run.result["cpu_s"] / frames
        name = f"The live loop at 720p {where}, {model}"
        yield (name, TARGETS[where][model]), Turn(1000 * frame_s, frame_s / pose_frame_s, run.peak_mb)


def _setup(clip):
    """Returns a clip's exercise, side and view, which a NAME.json beside it may give."""
    described = clip.with_suffix(".json")
    given = json.loads(described.read_bytes()) if described.exists() else {}
    usual = {"exercise": "cup", "side": "right", "view": "front"}
    return [f"--{name}={given.get(name, value)}" for name, value in usual.items()]
