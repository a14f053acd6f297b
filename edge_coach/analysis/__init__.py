"""The researcher's side: analyses of recordings, training, cohorts and plots."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from edge_coach.analysis.inputs import Method, Recording
    from edge_coach.analysis.outputs import Summary
    from edge_coach.analysis.single import analyze
    from edge_coach.analysis.study import RecordingResult, analyze_table

__all__ = ["Method", "Recording", "RecordingResult", "Summary", "analyze", "analyze_table"]
_MODULES = dict(zip(__all__, ["inputs", "inputs", "study", "outputs", "single", "study"], strict=True))


def __getattr__(name: str) -> Any:
    """Imports those names on first use, so that reading a table does not load the pose tracker."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"edge_coach.analysis.{_MODULES[name]}"), name)
