"""Runs the real command against a server that keeps failing, and kills it again and again."""

import subprocess
import sys
from collections import Counter
from contextlib import closing
from itertools import islice
from random import Random
from time import sleep

from edge_coach.clinic.sync import settings
from edge_coach.clinic.sync.keys import load_key, new_key_file
from edge_coach.clinic.sync.outbox import unacknowledged
from edge_coach.records.database import FILE_NAME, Database
from edge_coach.records.rows import AnswerRow, RepetitionRow, SessionRow, VisitRow
from simulated.histories import make_history

FAULTS = {
    "dropped connection": "drop",
    "lost reply": "lose",
    "401": "expire",
    "429": {"status": 429, "headers": {"Retry-After": "120"}},
    "500": {"status": 500},
    "kill before the reply": "hang",
    "kill at a random moment": "signal",
}
KILLS = ("hang", "signal")


def write_sessions(folder, sessions):
    """Stores sessions, and gives the id of each result with how many repetitions it holds."""
    history = make_history(sessions * 2 // 5 + 1, missed_share=0)
    last = next(islice((row for row in history if isinstance(row, SessionRow)), sessions, None))
    kept = history[: last.sequence - 1]
    held = Counter(row.session_id for row in kept if isinstance(row, RepetitionRow))
    with closing(Database.for_writing(folder / FILE_NAME)) as database:
        database.put(kept)
    return {row.id: held[row.id] for row in kept if isinstance(row, VisitRow | AnswerRow | SessionRow)}


def set_up(folder, server, smart):
    """Writes settings for a server with a secret and transactions, or for one with a key and none."""
    if smart:
        (key := folder / "key.pem").write_bytes(new_key_file("ES384"))
        sign_in = {"client_id": server.demand_key(load_key(key).public_key_set()), "private_key_file": key}
        server.set(bundles=False)
    else:
        sign_in = server.demand_oauth()
    chosen = settings.SyncSettings(url=server.url, **sign_in)
    (folder / settings.FILE_NAME).write_bytes(settings.settings_file(chosen))
    return chosen


def sync_through_faults(folder, server, sessions, rounds, smart=False):
    """Meets each fault `rounds` times, a few good replies apart; then lets the command finish."""
    chosen = set_up(folder, server, smart)
    command = [sys.executable, "-m", "edge_coach", "sync", "--data", folder, "--retry"]
    random = Random(0)
    max_good_replies = sessions // (2 * len(FAULTS) * rounds)  # before each fault
    for fault in random.sample(list(FAULTS.values()) * rounds, len(FAULTS) * rounds):
        ending = ["drop"] if fault == "expire" else []  # it signs in again, and would carry on to the end
        parties = 2 if smart else 0  # there the Patient and the Device come first, each by itself
        server.set(faults=[None] * (parties + random.randint(0, max_good_replies)) + [fault, *ending])
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            if fault in KILLS:
                server.process.stdout.readline()
                sleep(random.uniform(0, 0.2) if fault == "signal" else 0)
                process.kill()
            else:
                assert process.wait() == 75
    server.set(faults=[])
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    assert unacknowledged(folder, chosen) == []


def arrivals(server):
    """What the server holds, like the sorted items from `write_sessions`, with any duplicate repeated."""
    return sorted(
        (each["identifier"][0]["value"], len(each.get("contained", []))) for each in server.stored()
    )
