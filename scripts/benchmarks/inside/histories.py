"""Years of daily use."""

from pathlib import Path

from simulated.clinic import CLINIC
from simulated.histories import write_history

from edge_coach.clinic.usb.intake import take_setup


def write(folder, days):
    data = Path(folder)
    write_history(data, days, missed_share=0)
    take_setup(data, CLINIC.save_setup(data.with_name("setup.json")))
