"""Checks of sync under a live systemd, against the stub in the guest. Each says what it saw."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from joserfc import jwk, jwt

from edge_coach.appliance.provision.settings import PUBLIC_FILE
from emulation import fhir_stub
from emulation.guest import expect, wait_for
from emulation.home import PatientGuest

SETTINGS = {"fhir_url": fhir_stub.URL, "fhir_own_key": "ES384", "fhir_client_id": "not-in-the-report"}
START_STUB = f"""
cp /boot/firmware/fhir_stub.py /run
systemd-run -u server -p StandardOutput=truncate:/run/server.log -p StandardError=journal \\
    python3 -I /run/fhir_stub.py
until grep -q ':{fhir_stub.PORT:04X} 0*:0000 0A' /proc/net/tcp; do sleep 1; done
"""
UNTIL_SYNC_ENDS = "while systemctl is-active edge-coach-sync | grep -q ^activ; do sleep 2; done"
STOP_TIMER = f"systemctl stop edge-coach-sync.timer; {UNTIL_SYNC_ENDS}"


@contextmanager
def running_server(home: PatientGuest) -> Iterator[Callable[[], list[str]]]:
    """Runs the stub, and yields a function that returns what it has been sent."""
    home.sh(START_STUB)
    yield lambda: home.sh("cat /run/server.log").splitlines()
    home.sh("systemctl stop server")


def sync(home: PatientGuest) -> str:
    """Checks that the timer has run sync, and that sync signs in with the key whose half is on the card."""
    home.start_coach()
    wait_for("the timer", lambda: home.sh("journalctl -qu edge-coach-sync"))
    home.sh(f"{STOP_TIMER}; rm -f /var/lib/edge-coach/outbox-*")  # and with it the pause for a missing server
    with running_server(home) as received:
        home.sh("systemctl start edge-coach-sync")
        signed, *results = received()
    summary = home.sh("journalctl -u edge-coach-sync -o cat | grep 'On the server' | tail -n 1")
    expect(f"On the server: {len(results)}. Waiting: 0." in summary, f"sync said '{summary}'")
    keys = jwk.KeySet.import_key_set(json.loads(home.card.read(PUBLIC_FILE)))
    claims = jwt.decode(signed.removeprefix("jwt "), keys, ["ES384"]).claims
    expect(claims["iss"] == SETTINGS["fhir_client_id"], "it signed in as another client")
    return f"{len(results)} results sent, with a JWT that {PUBLIC_FILE} verifies"


def strong_pain(home: PatientGuest) -> str:
    """Reports strong pain and takes it back. With the timer stopped, only the path unit can start a sync."""
    home.start_coach()
    home.plug_in_camera()
    home.sh(STOP_TIMER)
    with running_server(home) as received:
        home.await_phrase("comfortable", pressing=True)
        home.press("esc")
        home.await_phrase("pain_mild")
        home.press("esc")
        wait_for("the pain to reach the server", lambda: "pain_before strong_pain" in received())
        home.await_phrase("have_strong_pain", pressing=True)
        home.press("esc")
        wait_for("its taking back to reach the server", lambda: "answer_amended taken_back" in received())
        home.sh(UNTIL_SYNC_ENDS)
    expect(home.sh("systemctl is-active edge-coach-sync.path") == "active", "the path unit has stopped")
    return "sent during the check-in, and so was its taking back"
