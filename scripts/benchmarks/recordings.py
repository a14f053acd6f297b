"""Commands that take recordings of a patient."""

from peer import DEMO_CLIP

from benchmarks.inputs import cached_input
from benchmarks.meter import call, coach

DEMO = "480p H.264, 30 fps, 57 s"
FULL_HD = "1080p H.264, 30 fps, 12 s"
PHONES = {
    FULL_HD: ("1080p.mp4", 1920, 1080, 30, "libx264", False),
    "4K HEVC, 60 fps, upright, 12 s": ("4k.mov", 3840, 2160, 60, "libx265", True),
}
DEMOS_AN_HOUR = 64


def video(options, scratch):
    phones = {given: cached_input(name, "films.phone", *recipe) for given, (name, *recipe) in PHONES.items()}
    for given, path in ({DEMO: DEMO_CLIP} | phones).items():
        yield _analyze(path, "right", scratch).row("`analyze`", given)
    yield _analyze(phones[FULL_HD], "right", scratch, "--video").row("`analyze --video`", FULL_HD)
    yield call("library.track", phones[FULL_HD]).row("`Tracker.track()`", FULL_HD)
    yield coach("demo", "--out", scratch / "demo").row("`demo`", DEMO)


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
    hour = cached_input("hour.mp4", "films.repeated", DEMOS_AN_HOUR)
    yield _analyze(hour, "right", scratch).row("`analyze`", "480p H.264, 30 fps, an hour")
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
