"""Commands that take recordings of a patient."""

import os
import shutil
import sys
from functools import partial

from peer import DEMO_CLIP

from benchmarks.inputs import cached_input
from benchmarks.meter import call, coach, measure

DEMO = "480p H.264, 30 fps, 57 s"
FULL_HD = "1080p H.264, 30 fps, 12 s"
STUDY_VIDEOS = 20
DEMOS_IN_TEN_MINUTES = 11


def video(options, scratch):
    phone = cached_input("1080p.mp4", "films.phone", 1920, 1080, 30, "libx264", False)
    for given, path in {DEMO: DEMO_CLIP, FULL_HD: phone}.items():
        yield _analyze(path, "right", scratch).row("`analyze`", given)
    yield _analyze(phone, "right", scratch, "--video").row("`analyze --video`", FULL_HD)
    yield call("library.track", phone).row("`Tracker.track()`", FULL_HD)
    yield coach("demo", "--out", scratch / "demo").row("`demo`", DEMO)


def cores(options, scratch):
    """Times by the clock a study on one core and on two, and a 4K video beside FFmpeg's decoding of it."""
    if len(allowed := sorted(os.sched_getaffinity(0))) < 2 or not shutil.which("ffmpeg"):
        sys.exit("it needs two cores, and ffmpeg on the PATH")
    table = scratch / "study.csv"
    table.write_text("file,exercise,side,to_s\n" + f'"{DEMO_CLIP}",cup,right,12\n' * STUDY_VIDEOS)
    one, two = (
        coach("analyze", table, "--out", scratch / "study", preexec_fn=partial(os.sched_setaffinity, 0, some))
        for some in (allowed[:1], allowed[:2])
    )
    yield _clock_row(f"`analyze`, a table of {STUDY_VIDEOS} videos of 12 s at 480p, one core", one)
    yield _clock_row("The same on two cores", two, f"{one.clock_s / two.clock_s:.2f} times as fast", "1.7")
    phone = cached_input("4k.mov", "films.phone", 3840, 2160, 60, "libx265", True)
    theirs = measure("ffmpeg", "-i", phone, "-f", "null", "-")
    yield _clock_row("FFmpeg's decoding of 4K HEVC, 60 fps, upright, 12 s", theirs)
    ours = _analyze(phone, "right", scratch)
    yield _clock_row(
        "`analyze` of the same", ours, f"{ours.clock_s / theirs.clock_s:.2f} times as long", "1.2"
    )


def _clock_row(what, run, ratio=None, target=None):
    costs = {"Clock s": run.clock_s, "CPU s": run.cpu_s, "Peak MB": round(run.peak_mb)}
    return {"What": what, **costs, "Ratio": ratio, "Target": target}


def keypoints(options, scratch):
    minute, ten_minutes = (
        cached_input(f"keypoints-{each}.csv", "tables.keypoints", each) for each in (60, 600)
    )
    for given, path in {"A minute": minute, "10 minutes": ten_minutes}.items():
        yield _analyze(path, "left", scratch).row("`analyze`", f"{given} of keypoints")
    for classifier in ("paper-rules", "network"):
        run = _analyze(minute, "left", scratch, "--classifier", classifier)
        yield run.row(f"`analyze --classifier {classifier}`", "A minute of keypoints")
    yield call("library.analyze", minute, scratch / "out").row(
        "`analysis.analyze()`", "A minute of keypoints"
    )
    folder = cached_input("openpose", "tables.openpose", 60)
    yield _analyze(folder, "left", scratch).row("`analyze`", "A minute of OpenPose files")
    yield from _study(3, scratch)


def long_recordings(options, scratch):
    film = cached_input("ten-minutes.mp4", "films.repeated", DEMOS_IN_TEN_MINUTES)
    yield _analyze(film, "right", scratch).row("`analyze`", "480p H.264, 30 fps, 10 minutes")
    hour = cached_input("keypoints-3600.csv", "tables.keypoints", 3600)
    yield _analyze(hour, "left", scratch).row("`analyze`", "An hour of keypoints")
    yield from _study(30, scratch)


def _study(people, scratch):
    folder, given = cached_input(f"study-{people}", "tables.labelled", people), f"{people} recordings of 20 s"
    yield coach("analyze", folder / "study.csv", "--out", scratch / "study").row("`analyze`", given)
    yield coach("train", folder / "recordings", "--out", scratch / "weights.npz").row("`train`", given)
    yield coach("evaluate", folder / "recordings").row("`evaluate`", given)


def _analyze(path, side, scratch, *more):
    return coach("analyze", path, "--exercise", "cup", "--side", side, "--out", scratch / "out", *more)
