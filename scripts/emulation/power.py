"""Cuts the power at random moments: while results are being saved, and while the machine starts."""

import time
from collections.abc import Iterator
from random import Random

from emulation.home import AS_COACH, PatientGuest

SETTINGS = {"time_zone": "Europe/Lisbon"}
MAX_SAVING_S = 4.0
DURING_BOOT_EVERY = 3
# An emulated coach sees too few frames to count, so this saves beside it, through the same code.
KEEP_SAVING = """
import pathlib, uuid
from edge_coach.records.database import Database
from edge_coach.records.rows import RepetitionRow
records = Database.for_writing(pathlib.Path('/var/lib/edge-coach/records.sqlite'))
example = records.latest(RepetitionRow)
while True:
    row = example.model_copy(update={'id': str(uuid.uuid4())})
    records.put([row])
    print('saved', row.id, flush=True)
"""


def cut_power(home: PatientGuest, cuts: int, rng: Random) -> Iterator[str]:
    """Yields a line for each cut, and for each start that reached the coach with every result."""
    boot_s = _start(home)
    for number in range(1, cuts + 1):
        if number % DURING_BOOT_EVERY:
            yield f"cut {number}: {_cut_while_saving(home, rng.uniform(0, MAX_SAVING_S))}"
        else:
            yield f"cut {number}: {_cut_while_starting(home, rng.uniform(0, boot_s))}"
        if (number + 1) % DURING_BOOT_EVERY or number == cuts:
            boot_s = _start(home)
            yield f"  the coach was up in {boot_s:.0f} s, with all {len(home.results)} repetitions"


def _start(home: PatientGuest) -> float:
    began_s = time.monotonic()
    home.start_coach()
    boot_s = time.monotonic() - began_s
    home.check_results()
    return boot_s


def _cut_while_saving(home: PatientGuest, after_s: float) -> str:
    home.begin(f'{AS_COACH} python3 -c "{KEEP_SAVING}"')
    output = home.read_until(r"saved \S+\n").string
    output += home.read_until_cut(after_s)
    saved = {line.split()[1] for line in output.splitlines(keepends=True) if line.endswith("\n")}
    home.results |= saved
    return f"after saving {len(saved)} repetitions"


def _cut_while_starting(home: PatientGuest, after_s: float) -> str:
    home.switch_on()
    home.read_until_cut(after_s)
    return f"{after_s:.0f} s into a start"
