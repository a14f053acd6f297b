"""The method, for use from Python. docs/researcher/balance.md has an example."""

from edge_coach.balance.analysis import analyze
from edge_coach.balance.recording import Recording
from edge_coach.balance.research.cohort import Variant, read_cohort
from edge_coach.balance.research.evaluation import Effort, evaluate
from edge_coach.balance.research.model import load_model, train
from edge_coach.balance.research.plate_file import read_recording
from edge_coach.balance.research.plates.export import Reading
from edge_coach.balance.research.simulation import Study
from edge_coach.balance.research.trials import tabulate
from edge_coach.balance.style import Sway

__all__ = [
    "Effort",
    "Reading",
    "Recording",
    "Study",
    "Sway",
    "Variant",
    "analyze",
    "evaluate",
    "load_model",
    "read_cohort",
    "read_recording",
    "tabulate",
    "train",
]
