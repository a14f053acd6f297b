"""`face analyze` beside MediaPipe Face Mesh 0.10.21. They take turns, and the median round is reported."""

from statistics import median

from environment import ROOT
from peer import peer_python

from benchmarks.meter import coach, measure

AVATAR = ROOT / "scripts/simulated/face_avatar.mp4"


def face_ratios(options, scratch):
    peer = peer_python(options.peer)
    rounds = [_round(options.face_clips or [AVATAR], peer) for _ in range(options.rounds)]
    for name in rounds[0]:
        ours, theirs = (median(each[name][which] for each in rounds) for which in (0, 1))
        yield {"CPU ms a frame": name, "Edge Coach": ours, "Face Mesh": theirs, "Ratio": ours / theirs}


def _round(clips, peer):
    """Returns CPU milliseconds a frame, ours and then the peer's."""
    analyze = ["face", "analyze", "--exercise", "smiling"]
    ours_s = sum(coach(*analyze, clip).cpu_s for clip in clips)
    start_s = sum(coach(*analyze, clip, "--to", "0.001").cpu_s for clip in clips)
    runs = [measure(peer, ROOT / "scripts/peer/mediapipe_face.py", clip) for clip in clips]
    frames, loop_s, mesh_s = (
        sum(run.result[name] for run in runs) for name in ("frames", "loop_cpu_s", "mesh_cpu_s")
    )
    seconds = {
        "Whole process": (ours_s, sum(run.cpu_s for run in runs)),
        "Less start-up": (ours_s - start_s, loop_s),
        "The same, against the peer's mesh calls alone": (ours_s - start_s, mesh_s),
    }
    return {name: [1000 * each / frames for each in pair] for name, pair in seconds.items()}
