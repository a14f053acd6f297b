"""The clinic's side of a command."""

from pathlib import Path

from simulated.card import Card
from simulated.clinic import CLINIC, PASSPHRASE


def passphrase():
    return PASSPHRASE


def save_setup(path):
    CLINIC.save_setup(Path(path))


def save_receipt(path, export):
    CLINIC.save_receipt(Path(path), Path(export))
    return CLINIC.patient


def fill_in_card(folder):
    Card(Path(folder)).write(time_zone="Europe/London")
