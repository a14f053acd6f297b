import json
from itertools import count

import pytest
from simulated.card import Card, contents, cut_short, line_of

from edge_coach.appliance.wipe import wipe
from edge_coach.clinic.sync.keys import load_key, new_key_file
from edge_coach.clinic.sync.settings import load_settings

SERVER = {"time_zone": "UTC", "fhir_url": "https://fhir.example/r4", "fhir_client_id": "coach"}
OWN = SERVER | {"fhir_own_key": "ES384"}
BROUGHT = SERVER | {"fhir_private_key_file": "E:\\key.pem", "fhir_key_id": "k-1"}
KEY = new_key_file("ES384")


def public(card):
    return (card.boot / "fhir-public-key.json").read_text()


def in_force(card):
    settings = load_settings(card.data / "sync.yaml")
    return load_key(settings.private_key_file, settings.key_id).public_key_set()


def holds_a_private_key(folder):
    return any(b"PRIVATE KEY" in each for each in contents(folder).values() if isinstance(each, bytes))


@pytest.mark.parametrize("typed", ["RS384", "es384  # as the clinic asks"])
def test_the_key_is_made_before_the_client_has_an_id_and_then_kept(card, typed):
    card.write(**OWN | {"fhir_own_key": typed, "fhir_client_id": ""})
    [news] = card.start()
    assert f"line {line_of('fhir_client_id')}: fhir_client_id is needed" in news and "public-key.json" in news
    registered = public(card)
    assert json.loads(registered)["keys"][0]["alg"] == typed[:5].upper()

    card.write(**OWN | {"fhir_own_key": typed, "fhir_url": "https://FHIR.example/mended"})
    (card.boot / "fhir-public-key.json").unlink()
    assert card.start() == []
    wipe(card.data)
    assert (card.start(), in_force(card), public(card)) == ([], registered, registered)
    assert not holds_a_private_key(card.boot)
    assert (card.data / "fhir-private-key").stat().st_mode & 0o077 == 0


def test_each_card_and_each_server_has_a_key_of_its_own(card, tmp_path):
    keys = set()
    for each, host in [(card, "fhir"), (Card(tmp_path / "second"), "fhir"), (card, "other")]:
        each.write(**OWN | {"fhir_url": f"https://{host}.example"})
        assert (each.start(), in_force(each)) == ([], public(each))
        keys.add(public(each))
    assert len(keys) == 3


def test_a_mistake_loses_no_key_and_an_empty_line_erases_it(card):
    card.write(**OWN)
    card.start()
    registered = public(card)
    card.write(**OWN | {"fhir_url": "https://other.example", "time_zone": "Nowhere"})
    assert card.start() and in_force(card) == registered
    card.write(**OWN)
    assert (card.start(), public(card)) == ([], registered)
    card.write(time_zone="UTC")
    assert card.start() == [] and list(contents(card.boot)) == ["edge-coach.txt"]
    assert not (holds_a_private_key(card.data) or holds_a_private_key(card.system))


def test_the_clinics_key_leaves_the_card_and_never_serves_another_server(card):
    (card.boot / "key.pem").write_bytes(KEY)
    expected = load_key(card.boot / "key.pem", "k-1").public_key_set()
    card.write(**BROUGHT | {"time_zone": "Nowhere"})
    assert card.start() and not holds_a_private_key(card.boot)
    card.write(**BROUGHT)
    assert (card.start(), in_force(card)) == ([], expected)
    before = card.in_force
    card.write(**BROUGHT | {"fhir_url": "https://other.example"})
    [mistake] = card.start()
    assert "no such key for this server" in mistake and card.in_force == before


@pytest.mark.parametrize(
    ("lines", "name", "words"),
    [
        (OWN | {"fhir_own_key": "s3cret"}, "fhir_own_key", "Write RS384 or ES384"),
        (OWN | {"fhir_url": "fhir.example"}, "fhir_own_key", "Write fhir_url too"),
        (OWN | BROUGHT, "fhir_own_key", "Keep one"),
        (OWN | {"fhir_token": "s3cret"}, "fhir_token", "a key signs in without them"),
        (BROUGHT | {"fhir_private_key_file": "s3cret"}, "fhir_private_key_file", "Copy the key beside"),
        (BROUGHT | {"fhir_private_key_file": "s3cret" * 200}, "fhir_private_key_file", "Copy the key beside"),
        (BROUGHT | {"fhir_private_key_file": "edge-coach.txt"}, "fhir_private_key_file", "no private key"),
    ],
)
def test_a_mistake_is_told_by_line(card, lines, name, words):
    card.write(**lines)
    [mistake] = card.start()
    assert f"line {line_of(name)}: " in mistake and words in mistake and "s3cret" not in mistake
    assert card.file.exists() and card.in_force["sync.yaml"] is None


@pytest.mark.parametrize("lines", [OWN, BROUGHT], ids=["own", "brought"])
def test_a_power_cut_at_any_step_leaves_the_key_that_was_shown(tmp_path, lines):
    for step in count():
        card = Card(tmp_path / str(step))
        card.write(**lines)
        if lines is BROUGHT:
            (card.boot / "key.pem").write_bytes(KEY)
        if not cut_short(card.start, step):
            break
        shown = contents(card.boot).get("fhir-public-key.json")
        assert (card.start(), in_force(card)) == ([], public(card))
        assert shown in (None, public(card).encode()) and not (card.boot / "key.pem").exists()
    assert step > 10
