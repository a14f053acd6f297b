from simulated.clinic import PASSPHRASE

from edge_coach.clinic.usb.patient_exports import unlock_exports
from edge_coach.clinic.usb.restore import restore


def open_export(path, passphrase):
    return unlock_exports([path], lambda: passphrase).open()


def restore_export(data, path):
    restore(data, unlock_exports([path], lambda: PASSPHRASE), PASSPHRASE)
