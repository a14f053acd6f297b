"""CPU time beside MediaPipe Pose 0.10.21. The programs take turns, and the median round is reported."""

import json
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from peer import DEMO_CLIP, peer_python, run_peer

from benchmarks.meter import call, coach, pose_models

PEER = "MediaPipe Pose, its pose calls alone"
LIVE = "The live loop at 720p, {}"
TARGETS = {"blazepose": 1 / 3, "movenet": 1 / 4}
LIVE_TARGET = 1 / 2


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


def _round(clips, peer, out):
    """Measures each contender once.

    The live loop can play only the demo's clip, so it is left out beside others.
    """
    seen = {clip: _peer(peer, clip) for clip in clips}
    frames, peer_s, peaks_mb = zip(*seen.values(), strict=True)
    yield (PEER, None), Turn(1000 * sum(peer_s) / sum(frames), 1.0, max(peaks_mb))
    for model in pose_models():
        runs = [coach("analyze", clip, *_setup(clip), "--model", model, "--out", out) for clip in clips]
        cpu_s = sum(run.cpu_s for run in runs)
        turn = Turn(1000 * cpu_s / sum(frames), cpu_s / sum(peer_s), max(run.peak_mb for run in runs))
        yield (f"`analyze --model {model}`, whole process", TARGETS[model]), turn
    for model in pose_models() if DEMO_CLIP in seen else ():
        frames, peer_s, _ = seen[DEMO_CLIP]
        run = call("visits.exercise", model, frames)
        cpu_s = run.result["cpu_s"]
        yield (LIVE.format(model), LIVE_TARGET), Turn(1000 * cpu_s / frames, cpu_s / peer_s, run.peak_mb)


def _peer(python, clip):
    run = run_peer(python, clip)
    return len(run.result["frames"]), run.result["pose_cpu_s"], run.peak_mb


def _setup(clip):
    """Returns a clip's exercise, side and view, which a NAME.json beside it may give."""
    described = clip.with_suffix(".json")
    given = json.loads(described.read_bytes()) if described.exists() else {}
    usual = {"exercise": "cup", "side": "right", "view": "front"}
    return [f"--{name}={given.get(name, value)}" for name, value in usual.items()]
