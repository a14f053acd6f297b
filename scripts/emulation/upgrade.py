"""Checks that a card of an earlier release takes this one as an update, and keeps its records."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from image.bundle import make_bundle
from image.root import RELEASE
from image.shell import run
from simulated.clinic import CLINIC

from emulation import updates
from emulation.guest import expect
from emulation.home import AS_COACH, Home

SETTINGS = {"time_zone": "Europe/Lisbon"}
TAKE_RECORDS = """
systemctl stop edge-coach
rm -f /var/lib/edge-coach/records.sqlite*
tar -xf /boot/firmware/data.tar -C /var/lib/edge-coach --no-overwrite-dir
chown -R coach: /var/lib/edge-coach
systemctl start edge-coach
"""
# The device's notes on itself are no results, and the oldest are dropped.
LIST_ROWS = """
import json, sqlite3
records = sqlite3.connect('file:/var/lib/edge-coach/records.sqlite?mode=ro', uri=True)
with_column = 'SELECT m.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE c.name = ?'
names = records.execute(with_column, ['id']).fetchall()
tables = [name for (name,) in names if name != 'health']
print(json.dumps({name: [each for (each,) in records.execute('SELECT id FROM ' + name)] for name in tables}))
"""


def upgrade(home: Home, records: Path, root: Path, key: Path, certificate: Path) -> Iterator[str]:
    """Yields a line for each step. `records` is a data folder of the card's release, with the test keys."""
    home.card.put(Path(shutil.make_archive(str(home.scratch / "data"), "tar", records)))
    make_bundle(root, key, certificate, bundle := home.scratch / "update.raucb")
    home.start_coach()
    home.sh(TAKE_RECORDS)
    before = _rows(home)
    home.results = set(before["repetitions"])
    expect(home.results, "there are no results to lose")
    counts = ", ".join(f"{len(ids)} {table}" for table, ids in before.items() if ids)
    yield f"{home.release} runs, with {counts}"

    stick = home.insert_new_stick(bundle)
    home.follow_reboot()
    yield updates.runs(home, run("unsquashfs", "-cat", root, RELEASE).strip(), "B")
    after = _rows(home)
    lost = [table for table, ids in before.items() if set(ids) - set(after.get(table, ()))]
    expect(not lost, f"rows are lost from {lost}")
    updates.read_and_dismiss(home, "update_done")
    (name,) = (name for name in stick.names() if name.endswith(".export"))
    exported = CLINIC.open(stick.fetch(name))["tables"]["repetitions"]
    expect({row["id"] for row in exported} == home.results, "the export is not what was saved")
    expect(not (failed := home.sh("systemctl --failed --no-legend")), f"a unit has failed: {failed}")
    yield "every row of every table is kept, and the new version's export opens with the old passphrase"


def _rows(home: Home) -> dict[str, list[str]]:
    return json.loads(home.sh(f'{AS_COACH} python3 -c "{LIST_ROWS}"'))
