"""The documented Python entry points, each with its imports."""

from pathlib import Path


def track(video):
    from edge_coach.devices.video import Video
    from edge_coach.pose.tracker import open_tracker

    tracker = open_tracker()
    return sum(tracker.track(frame) is not None for frame in Video(Path(video)))


def analyze(recording, out):
    from edge_coach import analysis

    return analysis.analyze(analysis.Recording(Path(recording), "cup", "left"), out).frames


def balance(recording):
    from edge_coach.balance import api

    return api.analyze(api.read_recording(Path(recording), None, None), None).document()
