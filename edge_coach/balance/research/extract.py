"""Writes the recordings made at home as files that the research commands read."""

from pathlib import Path

from edge_coach.balance.research.plate_file import write_recording
from edge_coach.balance.stored import unpack
from edge_coach.records.database import Database
from edge_coach.records.dates import Dates
from edge_coach.records.rows import BalanceRow


def write_recordings(database: Database, folder: Path) -> int:
    checks = [(check, check.path) for check in database.rows(BalanceRow, stop_reason=None) if check.path]
    dates = Dates(database)
    for check, packed in checks:
        day = dates.of(check).day or "undated"
        write_recording(folder / f"{check.sequence:07}-{day}-{check.condition}.csv", unpack(packed))
    return len(checks)
