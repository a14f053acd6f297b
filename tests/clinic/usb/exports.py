import json

from simulated.clinic import PASSPHRASE

from edge_coach.clinic.usb.patient_exports import unlock_exports
from edge_coach.clinic.usb.restore import restore
from edge_coach.records.rows import KINDS


def open_export(path, passphrase):
    return unlock_exports([path], lambda: passphrase).open()


def restore_export(data, path):
    restore(data, unlock_exports([path], lambda: PASSPHRASE), PASSPHRASE)


def tables_of(contents):
    return json.loads(b"".join(contents.json_of(KINDS)))["tables"]


def as_the_page_gets_it(contents):
    """The outline, with the rows of each part in it, for `node/call.mjs`."""
    outline = json.loads(b"".join(contents.outline_json()))
    for listed, (_, part) in zip(outline["parts"], contents.parts(), strict=True):
        listed["content"] = list(map(json.loads, part.texts()))
    return outline
