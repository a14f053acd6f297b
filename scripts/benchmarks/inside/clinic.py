"""The clinic's side of a command."""

from pathlib import Path

from tests.appliance.card import Card
from tests.clinic.usb.desk import DESK, PASSPHRASE


def passphrase():
    return PASSPHRASE


def save_setup(path):
    DESK.save_setup(Path(path))


def save_receipt(path, export):
    DESK.save_receipt(Path(path), Path(export))
    return DESK.patient


def fill_in_card(folder):
    Card(Path(folder)).write(time_zone="Europe/London")
