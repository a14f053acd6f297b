"""The options that several commands share. Each loads its library only when it is used."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

Config = Annotated[
    Path | None,
    Option(metavar="FILE", help="A device profile, or one of laptop, pi4 and pi5.", readable=False),
]
Camera = Annotated[
    str | None, Option(metavar="DEVICE_OR_VIDEO", help="A camera's number, its path under /dev, or a video.")
]
Data = Annotated[Path | None, Option(metavar="DIR", help="The folder of plan and results.", readable=False)]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Jobs = Annotated[
    int | None, Option(min=1, max=256, metavar="N", help="Processes. By default one a core, up to 8.")
]


if TYPE_CHECKING:
    from matplotlib.figure import Figure

Plot = Annotated[Path | None, Option(metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")]


def optional_figure(
    path: Path | None, size_in: tuple[float, float]
) -> AbstractContextManager["Figure | None"]:
    if path is None:
        return nullcontext()
    from edge_coach.analysis.figures import figure_file

    return figure_file(path, size_in)
