"""The balance and face commands, each in one process, and the check-ups at home."""

from benchmarks.inputs import cached_input
from benchmarks.meter import call, coach

PLATES = {"70 s at 100 Hz": (70, 100), "700 s at 1 kHz": (700, 1000)}
STUDY_VIDEOS = 20
COHORT = "70 people, 140 recordings"


def balance(options, scratch):
    plates = {
        given: cached_input(f"sway-{size[0]}.csv", "tables.sway", *size) for given, size in PLATES.items()
    }
    for given, path in plates.items():
        yield coach("balance", "analyze", path).row("`balance analyze`", given)
    given, path = next(iter(plates.items()))
    run = coach("balance", "analyze", path, "--plot", scratch / "sway.png")
    yield run.row("`balance analyze --plot`", given)
    yield call("library.balance", path).row("`balance.api.analyze()`", given)
    yield coach("balance", "simulate", "--runs", 100).row("`balance simulate`", "100 runs")
    listing, model = _cohort(scratch), scratch / "model.json"
    yield coach("balance", "train", listing, "--out", model, "--jobs", 1).row("`balance train`", COHORT)
    run = coach("balance", "table", *scratch.glob("s??-?.csv"), "--out", scratch / "all.csv", "--jobs", 1)
    yield run.row("`balance table`", "140 recordings of 70 s at 40 Hz")
    person = sorted(scratch.glob("s01-*.csv"))
    yield coach("balance", "classify", model, *person).row("`balance classify`", "One person")


def face(options, scratch):
    clips = {seconds: cached_input(f"face-{seconds}.avi", "faces.smile", seconds) for seconds in (6, 60)}
    analyze = ["face", "analyze", "--exercise", "smiling"]
    for seconds, path in clips.items():
        yield coach(*analyze, path).row("`face analyze`", f"720p, 30 fps, {seconds} s")
    yield coach(*analyze, clips[6], "--video", "--out", scratch).row("`face analyze --video`", "The 6 s")
    (table := scratch / "videos.csv").write_text("file\n" + f'"{clips[6]}"\n' * STUDY_VIDEOS)
    run = coach(*analyze, table, "--out", scratch, "--jobs", 1)
    yield run.row("`face analyze --out`", f"A table of {STUDY_VIDEOS} of those")
    for count in (120, 1200):
        path, given = cached_input(f"curves-{count}.csv", "faces.curves", count), f"{count:,} curves"
        yield coach("face", "cluster", path, "--out", scratch).row("`face cluster --out`", given)


def live_check_ups(options, scratch):
    for name in ("balance", "face"):
        run = call("live_check_ups.step_costs", name)
        costs = dict(zip(("A step's CPU ms, median", "99th percentile", "Largest"), run.result, strict=True))
        yield {"Check-up": name, **costs, "Peak MB": round(run.peak_mb)}


def long_balance(options, scratch):
    yield coach("balance", "simulate").row("`balance simulate`", "1,000 runs")
    yield coach("balance", "evaluate", _cohort(scratch), "--jobs", 1).row("`balance evaluate`", COHORT)


def _cohort(folder):
    coach("balance", "simulate", "--cohort", folder)
    return folder / "cohort.csv"
