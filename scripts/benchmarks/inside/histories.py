"""Years of daily use."""

from pathlib import Path

from edge_coach.clinic.usb.intake import take_setup
from tests.clinic.usb.desk import DESK
from tests.histories import write_history


def write(folder, days):
    data = Path(folder)
    write_history(data, days, missed_share=0)
    take_setup(data, DESK.save_setup(data.with_name("setup.json")))
