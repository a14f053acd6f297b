"""`edge-coach run`."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.options import Camera, Config, Data
from edge_coach.errors import CoachError
from edge_coach.terms import Position


def run(
    config: Config = None,
    camera: Camera = None,
    data: Data = None,
    plan: Annotated[
        Path | None, Option(metavar="FILE", help="Check this plan and follow it from now on.", readable=False)
    ] = None,
    headless: Annotated[
        bool, Option("--headless", help="No screen, sound or buttons: begin at once, and print the words.")
    ] = False,
    person: Annotated[
        Position | None,
        Option(
            case_sensitive=False, help="With --headless: the patient among several, as seen in the picture."
        ),
    ] = None,
) -> None:
    """Coach a visit, with a camera or a video."""
    use_one_blas_thread()
    from edge_coach.app.run import coach
    from edge_coach.appliance.wipe import finish_wipe
    from edge_coach.devices.profile import as_installed, load_profile

    profile = load_profile(config)
    folder = data or profile.data
    try:
        finish_wipe(folder)
    except CoachError:
        if not profile.appliance:  # which starts anyway, and tells of a disk that takes no writes
            raise
    coach(as_installed(profile, folder), folder, camera, plan, headless=headless, person=person)
    echo(f"The results are in {folder}")
