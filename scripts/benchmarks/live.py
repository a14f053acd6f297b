"""What the patient waits for: the first screen, each frame, and each new screen."""

from statistics import median

from benchmarks.inputs import HISTORIES, history
from benchmarks.meter import call, pose_models

FRAMES_A_MINUTE = 30 * 60
GAMES = ("gather", "sweep", "follow")
BUSIEST_GAME = "sweep"
STARTS = 3
FIRST_SCREEN_S = 1.5
LATENCY_MS = 33
MEMORY_MB = 350
GROWTH_MB = 10
PI_4_SLOWER = 10  # an assumption, which docs/maintainer/speed.md explains


def live(options, scratch):
    for age, days in HISTORIES.items():
        data = history(days, scratch)
        starts_s = [call("visits.first_screen_s", data).result for _ in range(STARTS)]
        yield _row(f"First screen, with {age} of records, s", median(starts_s), FIRST_SCREEN_S)
    cards = call("cards.drawing_ms").result
    first_ms, again_ms = zip(*cards.values(), strict=True)
    yield _row(f"Drawing a new screen, median of {len(cards)}, CPU ms", median(first_ms))
    yield _row(f"The slowest of them ({max(cards, key=cards.get)}), CPU ms", max(first_ms))
    yield _row("A screen that stays, median, CPU ms", median(again_ms))
    ahead_ms, start_ms = call("cards.game_start_ms").result
    yield _row("Painting a game's scenery ahead, behind a still screen, CPU ms", ahead_ms)
    yield _row("The game's first frame, CPU ms", start_ms, LATENCY_MS)
    yield from _visits(minutes=2)


def games(options, scratch):
    for name in GAMES:
        run = call("visits.exercise", "blazepose", FRAMES_A_MINUTE, name, restless_clip(scratch))
        yield {
            "Game": name,
            "Movements in a minute": run.result["repetitions"],
            "CPU ms a frame": 1000 * run.result["cpu_s"] / FRAMES_A_MINUTE,
            "Frame-in to pixels-out, median, ms": run.result["median_ms"],
            f"99th percentile, ms (target {LATENCY_MS})": run.result["slow_ms"],
            f"Peak memory, MB (target {MEMORY_MB})": round(run.peak_mb),
        }


def restless_clip(scratch):
    """Returns a clip of a game in which the hand never rests."""
    clip = scratch / "restless.mp4"
    if not clip.exists():
        call("visits.write_restless_clip", clip)
    return clip


def long_live(options, scratch):
    return _visits(minutes=120)


def coral(options, scratch):
    if "movenet" in pose_models():
        stages = call("stages.host_ms", FRAMES_A_MINUTE).result
        for stage, cpu_ms in (stages | {"In all": sum(stages.values())}).items():
            yield {"Stage": stage, "CPU ms a frame": cpu_ms, "Pi 4 estimate, ms": PI_4_SLOWER * cpu_ms}


def _visits(minutes):
    run = call("visits.exercise", "blazepose", minutes * FRAMES_A_MINUTE)
    yield _row(f"Repetitions in {minutes} minutes of exercise", run.result["repetitions"])
    yield _row("Frame-in to pixels-out, median, ms", run.result["median_ms"])
    yield _row("Frame-in to pixels-out, 99th percentile, ms", run.result["slow_ms"], LATENCY_MS)
    yield _row("Peak memory, MB", round(run.peak_mb), MEMORY_MB)
    yield _row("Growth of memory over the second half, MB", run.result["growth_mb"], GROWTH_MB)


def _row(what, measured, target=None):
    return {"What": what, "Measured": measured, "Target": target}
