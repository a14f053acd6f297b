"""A patient's time with a device."""

from contextlib import closing

from simulated.card import FULL
from simulated.clinic import CLINIC
from simulated.histories import make_history

from edge_coach.clinic.usb.export import export
from edge_coach.records.database import FILE_NAME, Database


def enrol(card):
    card.write(**FULL, camera_mirrored="no", installer_screen="no")
    CLINIC.save_setup(card.boot / "setup.json")
    card.start()
    add_days(card, seed=0)


def add_days(card, seed=1):
    rows = make_history(2, seed, missed_share=0)
    with closing(Database.for_writing(card.data / FILE_NAME)) as database:
        database.put(rows)


def bring_receipt(card):
    receipt = CLINIC.save_receipt(card.boot / "receipt.json", export(card.data, card.boot.parent))
    card.start()
    receipt.unlink(missing_ok=True)
