"""The balance and face commands."""

from benchmarks.inputs import cached_input
from benchmarks.meter import call, coach

PLATES = {"70 s at 100 Hz": (70, 100), "700 s at 1 kHz": (700, 1000)}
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
    yield coach("balance", "train", listing, "--out", model).row("`balance train`", COHORT)
    person = sorted(scratch.glob("s01-*.csv"))
    yield coach("balance", "classify", model, *person).row("`balance classify`", "One person")


def face(options, scratch):
    for seconds in (6, 60):
        path = cached_input(f"face-{seconds}.avi", "faces.smile", seconds)
        run = coach("face", "analyze", path, "--exercise", "smiling")
        yield run.row("`face analyze`", f"720p, 30 fps, {seconds} s")
    for count in (120, 1200):
        path, given = cached_input(f"curves-{count}.csv", "faces.curves", count), f"{count:,} curves"
        yield coach("face", "cluster", path, "--out", scratch).row("`face cluster --out`", given)


def long_balance(options, scratch):
    yield coach("balance", "simulate").row("`balance simulate`", "1,000 runs")
    yield coach("balance", "evaluate", _cohort(scratch), "--jobs", 1).row("`balance evaluate`", COHORT)


def _cohort(folder):
    coach("balance", "simulate", "--cohort", folder)
    return folder / "cohort.csv"
