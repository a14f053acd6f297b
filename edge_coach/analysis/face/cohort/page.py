"""A study as one page that needs nothing else and runs no script."""

from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Environment
from matplotlib.figure import Figure

from edge_coach.analysis.face.cohort import plots, wording
from edge_coach.analysis.face.cohort.agreement import NUMERALS
from edge_coach.analysis.face.cohort.clustering import METHODS
from edge_coach.analysis.face.cohort.study import Study
from edge_coach.analysis.figures import figure_file

TEMPLATE = Path(__file__).with_name("page.html")
WIDTH_IN = 11
MAX_PLOTTED = 9  # indicators


def render_page(study: Study, document: dict[str, Any]) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["figure"] = wording.figure
    return environment.from_string(TEMPLATE.read_text(encoding="utf-8")).render(
        document,
        titles={name: method.title for name, method in METHODS.items()},
        numerals=NUMERALS,
        cluster_plots={
            name: _picture(partial(plots.plot_clusters, study=study, indicator=index), 5.5)
            for index, name in enumerate(document["indicators"][:MAX_PLOTTED])
        },
        components_plot=_picture(partial(plots.plot_components, study=study), 3.6),
        memberships_plot=_picture(partial(plots.plot_memberships, study=study), 4.6),
    )


def _picture(draw: Callable[[Figure], None], height_in: float) -> str:
    with TemporaryDirectory() as folder:
        path = Path(folder, "plot.png")
        with figure_file(path, (WIDTH_IN, height_in)) as figure:
            draw(figure)
        return "data:image/png;base64," + b64encode(path.read_bytes()).decode()
