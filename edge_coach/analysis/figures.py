"""Writes plots as files. No window is opened, and nothing on the appliance imports this."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure

from edge_coach.atomic import atomic_file
from edge_coach.errors import CoachError

FORMATS = (".png", ".svg", ".pdf")
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's


@contextmanager
def figure_file(path: Path, size_in: tuple[float, float]) -> Iterator[Figure]:
    """Yields a figure to draw on. A path that will not do is refused on entry, before any work is spent."""
    if path.suffix.lower() not in FORMATS:
        raise CoachError(path, "a plot cannot be written in that format", f"End it in {', '.join(FORMATS)}")
    with atomic_file(path) as draft, matplotlib.rc_context():
        matplotlib.rc("axes", prop_cycle=cycler(color=COLOURS), titlelocation="left", titlesize=11)
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("legend", frameon=False)
        matplotlib.rc("text", parse_math=False)  # a $ in a file's name stays a $
        figure = Figure(size_in, layout="constrained")
        yield figure
        figure.savefig(draft, dpi=130)
