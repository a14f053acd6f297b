"""Daily use at 1,000 movements a day."""

from pathlib import Path

from simulated.clinic import CLINIC
from simulated.histories import write_intensive_history

from edge_coach.clinic.usb.intake import take_setup


def write(folder, days):
    data = Path(folder)
    write_intensive_history(data, days)
    take_setup(data, CLINIC.save_setup(data.with_name("setup.json")))
