"""Takes a simulated patient through daily visits of the real coach. The last of them is today."""

import argparse
import json
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from edge_coach.atomic import atomic_file, atomic_folder
from edge_coach.cli.progress import progress_bar
from edge_coach.errors import CoachError
from edge_coach.plan.model import Plan
from edge_coach.plan.store import PlanStore
from edge_coach.plan.yaml_file import read_yaml
from edge_coach.terms import PoseModel, Side
from simulated.course.cameras import KeypointCamera, living_room_video
from simulated.course.cases import PATIENTS
from simulated.course.days import live_day
from simulated.course.visits import filmed

MAX_DAYS = 730
COLUMNS = ("movements", "true_movements", "visit_s", "practice_s", "first_movement_s", "success_share")
COLUMNS += ("true_reach", "measured_reach", "told_improved", "pain")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--patient", choices=PATIENTS, required=True)
    add("--seed", type=int, default=0)
    add("--days", type=int, default=42)
    add("--data", type=Path, required=True, metavar="DIR", help="a new or empty folder for the records")
    add("--json", action="store_true")
    add("--plan", type=Path, metavar="FILE", help="in place of the patient's starting plan")
    add(
        "--video", type=PoseModel, choices=list(PoseModel), help="render the last day, and track it with this"
    )
    add("--movie", type=Path, metavar="FILE", help="keep what the patient saw and heard on the last day")
    options = parser.parse_args()
    if options.seed < 0 or not 1 <= options.days <= MAX_DAYS:
        parser.error(f"use a --seed from 0, and --days from 1 to {MAX_DAYS}")
    return options


def run_course(options: argparse.Namespace) -> Iterator[dict]:
    if options.data.is_file() or any(options.data.glob("*")):
        raise CoachError(options.data, "it is not an empty folder", "Name a new one with --data")
    if options.video and not find_spec("moderngl"):
        raise CoachError("--video", "it needs the avatars", "Run this in the simulator's environment")
    case = PATIENTS[options.patient]
    plan = read_yaml(
        options.plan or Path(str(files("edge_coach.firmware_configs") / f"plans/{case.plan}.yaml")), Plan
    )
    if set(plan.check_ups) - {"reach_test"}:
        raise CoachError(options.plan, "only the arm is simulated", "Turn off the balance and face check-ups")
    plan = plan.model_copy(update={"side": plan.side or list(Side)[options.seed % len(Side)]})
    conditions = case.conditions(np.random.default_rng(options.seed), options.days)
    with atomic_folder(options.data) as draft:
        PlanStore(draft).put(plan)
        for index, condition in enumerate(conditions):
            rng, days_left = np.random.default_rng([options.seed, index + 1]), options.days - 1 - index
            rendered = options.video and not days_left
            camera = (
                living_room_video(rng, plan.side, options.video)
                if rendered
                else KeypointCamera(rng, plan.side)
            )
            visit = partial(live_day, draft, date.today() - timedelta(days_left), condition, camera, rng)
            if options.movie and not days_left:
                with atomic_file(options.movie) as movie:
                    yield visit(partial(filmed, movie, plan))
            else:
                yield visit()


def main() -> None:
    options, days = parse_options(), []
    try:
        with progress_bar() as show:
            for day in run_course(options):
                days.append(day)
                show("Visiting", len(days), options.days)
    except CoachError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    if options.json:
        print(json.dumps({"days": days}))
        return
    print("day", *COLUMNS, sep="  ")
    for number, day in enumerate(days, 1):
        print(f"{number:3}", *(f"{day[name]!s:>{len(name)}}" for name in COLUMNS), sep="  ")
