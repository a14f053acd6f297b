"""The self-test's check of the clinic's FHIR server. It signs in, and sends no result."""

from pathlib import Path

from pydantic import TypeAdapter

from edge_coach.appliance.findings import CheckStatus, Finding
from edge_coach.appliance.unit_requests import answer_file, ask_unit
from edge_coach.atomic import atomic_file
from edge_coach.clinic.sync import server
from edge_coach.clinic.sync.settings import FILE_NAME, load_settings
from edge_coach.devices.board import Board
from edge_coach.errors import CoachError

PART = "server"


def has_server(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def check_server(folder: Path, board: Board | None) -> Finding:
    """Checks the server. On the image a unit does it, since what has the camera never has the network."""
    if board is None or board.release is None:
        return _try_server(folder, appliance=board is not None)
    if answer := ask_unit(board, PART):
        return TypeAdapter(Finding).validate_json(answer)
    return Finding(PART, CheckStatus.WARNING, "its check did not finish", "Check the network, and test again")


def answer_request(folder: Path, board: Board) -> None:
    finding = _try_server(folder, appliance=True)
    with atomic_file(answer_file(board, PART)) as draft:
        draft.write_bytes(TypeAdapter(Finding).dump_json(finding))


def _try_server(folder: Path, *, appliance: bool) -> Finding:
    try:
        return Finding(PART, CheckStatus.OK, server.check_server(load_settings(folder / FILE_NAME)))
    except CoachError as error:  # no failure: the coach works, and results wait
        remedy = error.remedy + (". The settings are the fhir_ lines of edge-coach.txt" if appliance else "")
        return Finding(PART, CheckStatus.WARNING, f"{error.subject}: {error.cause}", remedy)
