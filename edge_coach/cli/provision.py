"""`edge-coach provision`, `installer`, `set-date`, `match-clocks` and `wipe`."""

from pathlib import Path
from typing import Annotated

from typer import Option, echo, prompt

from edge_coach.cli.blas import use_one_blas_thread
from edge_coach.cli.options import Camera, Config, Data
from edge_coach.errors import CoachError


def provision(
    boot: Annotated[Path, Option(metavar="DIR", help="The boot partition.", readable=False)],
    data: Annotated[Path, Option(metavar="DIR", help="The folder of plan and results.", readable=False)],
    system: Annotated[Path, Option(metavar="DIR", help="The folder of time zone and Wi-Fi.", readable=False)],
) -> None:
    """Take in the installer's settings and the clinic's files from the boot partition."""
    from edge_coach.appliance.provision.boot import provision

    for news in provision(boot, data, system):
        echo(news)


def installer(
    config: Config = None,
    camera: Camera = None,
    data: Data = None,
    if_due: Annotated[
        bool, Option("--if-due", help="Only if the settings file asked for it, or both buttons are held.")
    ] = False,
) -> None:
    """Show the installer's screen: self-test, date, camera and next patient."""
    use_one_blas_thread()
    from edge_coach.appliance.installer_requests import NEXT_PATIENT, both_buttons_held, take_requests
    from edge_coach.devices.profile import load_profile

    profile = load_profile(config)
    folder = data or profile.data
    requests = take_requests(folder)
    if not if_due or requests or both_buttons_held(profile.pins):
        from edge_coach.appliance.installer.console import Installation
        from edge_coach.appliance.installer.menu import run_menu

        run_menu(Installation(profile, folder, camera), wipe_first=NEXT_PATIENT in requests)


def set_date() -> None:
    """Set the clocks to the date that the installer's screen asked for."""
    from edge_coach.appliance.date import set_requested_date
    from edge_coach.devices.board import Board

    echo(f"The clock is set to {set_requested_date(Board()):%Y-%m-%d %H:%M %z}")


def match_clocks() -> None:
    """Copy a trusted date to the battery clocks, or else take the date from them."""
    from edge_coach.appliance import date
    from edge_coach.devices.board import Board

    date.match_clocks(Board())


def wipe(
    data: Annotated[Path, Option(metavar="DIR", help="The folder of plan and results.", readable=False)],
    patient: Annotated[
        str | None, Option(metavar="CODE", help="Confirm with the patient's code; otherwise it is asked for.")
    ] = None,
) -> None:
    """Erase an enrolled patient whose every result the clinic has confirmed."""
    from edge_coach.appliance.discharge import discharge, refuse_to_lose_results
    from edge_coach.appliance.wipe import finish_wipe
    from edge_coach.clinic.usb.owner import patient_of

    if finish_wipe(data):
        echo("The wipe that was cut short is finished, and the device is free")
        return
    if (enrolled := patient_of(data)) is None:
        raise CoachError(data, "no patient is enrolled here, so nothing was erased", "Check --data")
    refuse_to_lose_results(data)
    typed = patient or prompt(f"To erase the results, plan and keys in {data}, type {enrolled}")
    if typed.strip().casefold() != enrolled.casefold():
        raise CoachError(data, f"its patient is {enrolled}, so nothing was erased", "Check the code")
    discharge(data)
    echo(f"{enrolled} is erased, and the device is free. Any files of your own in {data} are untouched")
