"""What the page needs to know of the program, so that no limit or default is written twice."""

from collections.abc import Mapping
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from edge_coach import __version__
from edge_coach.assessment.posture import DEFAULT_REPLACED_BY, Thresholds
from edge_coach.assessment.workspace import REACH_TEST_ERROR, TEST_BEARINGS_DEG
from edge_coach.body import Joint
from edge_coach.clinic.contents import CONTENT_VERSION, OUTLINE_KINDS, RECENT_DAYS, WEEK_DAYS
from edge_coach.clinic.csv_columns import CSV_SHEETS
from edge_coach.exercises import exercise_names, game_names, load_exercise, prescribable_names
from edge_coach.plan.model import Plan, Prescription, default_plan
from edge_coach.plan.yaml_file import parse_yaml
from edge_coach.records import schema, traces
from edge_coach.records.rows import CHECK_UPS
from edge_coach.records.verdicts import QUANTITIES
from edge_coach.speech.phrases import load_phrasebook, script_of
from edge_coach.terms import Pattern

WORDS = Path(__file__).parent / "vendor/eff-words.txt"
PLANS = files("edge_coach.firmware_configs") / "plans"
STARTING_PLANS = ("severe", "moderate", "mild")
EXPORT_VERSION = 2  # version 1 had the large tables in one piece
MAX_HEAD_BYTES = 4_000_000
MAX_LINE_BYTES = 400_000_000  # a browser's longest string is little more
MAX_EXPORT_BYTES = 2_000_000_000  # over 15 years at 1,000 movements a day


def describe_product(*, with_words: bool) -> dict[str, Any]:
    """The page's `PRODUCT`. Only the clinic's page makes passphrases, so only it needs the word list."""
    spoken = script_of(load_phrasebook().phrases)
    return {
        "version": __version__,
        "schema": schema.VERSION,
        "contentVersion": CONTENT_VERSION,
        "exportVersion": EXPORT_VERSION,
        "tables": [kind.table for kind in OUTLINE_KINDS],
        "checkUpTables": {name: kind.table for name, kind in CHECK_UPS.items()},
        "csvSheets": {name: asdict(sheet) for name, sheet in CSV_SHEETS.items()},
        "planSchema": Plan.model_json_schema(),
        "defaultPlan": default_plan().model_dump(mode="json"),
        "defaultPrescription": Prescription(name=exercise_names()[0]).model_dump(mode="json"),
        "defaultThresholds": asdict(Thresholds()),
        "defaultReplacedBy": DEFAULT_REPLACED_BY,
        "startingPlans": {name: _starting_plan(name) for name in STARTING_PLANS},
        "exercises": {name: _exercise(name, spoken) for name in prescribable_names()},
        "maxBytes": {"head": MAX_HEAD_BYTES, "line": MAX_LINE_BYTES, "export": MAX_EXPORT_BYTES},
        "days": {"week": WEEK_DAYS, "recent": RECENT_DAYS},
        "reachTest": {"error": REACH_TEST_ERROR, "bearingsDeg": TEST_BEARINGS_DEG},
        "patterns": list(Pattern),
        "thresholdsOf": QUANTITIES | {Pattern.SHOULDER_ELEVATION: ("hike_cm", "elevation_cm")},
        "joints": [joint.name.lower() for joint in Joint],
        "trace": {
            "format": traces.FORMAT,
            "columns": traces.COLUMNS,
            "timeUnitS": traces.TIME_UNIT_S,
            "unknown": int(traces.UNKNOWN),
        },
        "words": WORDS.read_text(encoding="utf-8").split() if with_words else [],
    }


def _starting_plan(name: str) -> dict[str, Any]:
    """The settings that its file gives, and whom its opening comment says that it suits."""
    content = (PLANS / f"{name}.yaml").read_bytes()
    plan = parse_yaml(content, Plan, name)
    suits = content.decode().splitlines()[0].removeprefix("# ")
    return {"suits": suits, "settings": plan.model_dump(mode="json", include=plan.model_fields_set)}


def _exercise(name: str, spoken: Mapping[str, str]) -> dict[str, Any]:
    exercise, is_game = load_exercise(name), name in game_names()
    title = spoken.get(f"{name}_name", name).rstrip(".")
    return {
        "title": f"{title} (game)" if is_game else title,
        "views": list(exercise.views),
        "isGame": is_game,
        "isTwoHanded": exercise.two_handed,
    }
