"""`edge-coach report` and `edge-coach clinic-page`."""

from pathlib import Path
from typing import Annotated

import typer

from edge_coach.cli.options import Data

REPORT_FILE = Path("report.html")
CLINIC_FILE = Path("clinic.html")

Page = Annotated[Path, typer.Option(metavar="FILE", help="The page to write.", readable=False)]


def report(data: Data = None, out: Page = REPORT_FILE) -> None:
    """Write the therapist's report of a data folder. It is not encrypted."""
    from edge_coach.clinic.pages import write_report
    from edge_coach.devices.profile import load_profile

    write_report(data or load_profile(None).data, out)
    typer.echo(
        f"Open it in a browser: {out}\nIt is not encrypted. To carry results, use `edge-coach export`."
    )


def clinic_page(out: Page = CLINIC_FILE) -> None:
    """Write the clinic's page, which enrols patients and opens their sticks."""
    from edge_coach.clinic.pages import write_clinic_page

    write_clinic_page(out)
    typer.echo(f"Keep it on the clinic's computer, and open it in a browser: {out}")
