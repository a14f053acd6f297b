"""`edge-coach demo`."""

from pathlib import Path
from typing import Annotated

import typer

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.history import print_session
from edge_coach.cli.progress import progress_bar
from edge_coach.cli.report import CLINIC_FILE, REPORT_FILE


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.", readable=False)] = Path(
        "demo-output"
    ),
) -> None:
    """Coach a rendered patient through an exercise and a game, and film what they saw and heard."""
    use_one_blas_thread()
    from edge_coach.app.demo import MOVIE_FILE, run_demo
    from edge_coach.clinic.pages import write_clinic_page, write_report
    from edge_coach.records.database import read_records
    from edge_coach.records.nested import nested_results

    with progress_bar() as progress:
        run_demo(out, progress)
    write_report(out, out / REPORT_FILE)
    write_clinic_page(out / CLINIC_FILE)
    with read_records(out) as database:
        for session in nested_results(database)["sessions"]:
            print_session(session)
    typer.echo(f"Watch and hear it: {out / MOVIE_FILE}")
    typer.echo(f"The therapist's report: {out / REPORT_FILE}")
    typer.echo(f"The clinic's page: {out / CLINIC_FILE}")
