"""Servers without transactions, and servers that say little about themselves."""

import pytest
from simulated.fhir_server import check_against_schema

from edge_coach.records.rows import SessionRow, VisitRow

METADATA = "/fhir/metadata"


@pytest.fixture(autouse=True)
def one_visit(home, server):
    home.visit(repetitions=2)
    server.set(bundles=False)


def held(server):
    return [each["resourceType"] for each in server.call("stored")]


@pytest.mark.parametrize("terse", [False, True])
def test_without_transactions_results_refer_to_one_patient_and_one_device(home, server, terse):
    server.set(terse=terse)
    home.sync()
    home.visit(repetitions=2)
    assert home.sync().acknowledged == len(server.stored()) == 4
    (patient,), (device,) = server.stored("Patient"), server.stored("Device")
    everything = [each for one in server.stored() for each in (one, *one.get("contained", []))]
    assert [each["subject"]["reference"] for each in everything] == [f"Patient/{patient['id']}"] * 8
    assert {each["device"]["reference"] for each in server.stored()} == {f"Device/{device['id']}"}
    check_against_schema(server.observation(home.rows(SessionRow)[0]))
    assert server.bundles() == []


@pytest.mark.parametrize("good_replies", range(4))
def test_a_reply_lost_at_any_step_makes_no_duplicate(home, server, good_replies):
    server.set(faults=[None] * good_replies + ["lose"])
    assert home.sync().acknowledged == max(good_replies - 2, 0)
    assert home.sync(retry=True).acknowledged == 2
    assert held(server) == ["Patient", "Device", "Observation", "Observation"]


def test_a_rejected_result_is_alone_in_being_offered_again(home, server):
    server.set(refusals={home.rows(SessionRow)[0].id: "No"})
    status = home.sync()
    assert (status.acknowledged, len(status.rejected)) == (1, 1)
    visit_id = home.rows(VisitRow)[0].id
    assert sum(f'"value":"{visit_id}"' in each["body"] for each in server.requests()) == 1


def test_a_location_alone_names_the_patient(home, server):
    located = {"status": 200, "headers": {"Location": f"{server.url}/Patient/p-1/_history/3"}}
    server.set(faults=[located])
    home.sync()
    assert {each["subject"]["reference"] for each in server.stored()} == {"Patient/p-1"}


@pytest.mark.parametrize(
    ("kind", "reply", "words"),
    [
        ("Observation", {"body": "<html>Welcome to our Wi-Fi</html>"}, "does not show the Observation"),
        ("Observation", {"status": 202}, "does not show the Observation"),
        ("Observation", {"body": {"resourceType": "Observation", "id": "7"}}, "another Observation"),
        ("Patient", {"body": {"resourceType": "Patient", "id": "7"}}, "another Patient"),
    ],
)
def test_only_the_resource_that_was_sent_is_an_acknowledgement(home, server, kind, reply, words):
    server.set(replies={f"/fhir/{kind}": reply})
    status = home.sync()
    assert (status.waiting, server.stored()) == (2, []) and words in status.failure


@pytest.mark.parametrize(("bundles", "stated"), [(False, False), (False, None), (True, False)])
def test_a_server_without_conditional_create_is_sent_nothing(home, server, bundles, stated):
    server.set(bundles=bundles, conditionalCreate=stated)
    status = home.sync()
    assert status.waiting == 2 and "no conditional create of Patient, Device, Observation" in status.failure
    assert [each["path"] for each in server.requests()] == [METADATA]


@pytest.mark.parametrize("reply", [None, {"body": "<html>"}, *({"status": code} for code in (403, 404, 500))])
def test_a_server_that_takes_transactions_need_not_say_more(home, server, reply):
    server.set(bundles=True, conditionalCreate=None, replies={METADATA: reply} if reply else {})
    assert home.sync().acknowledged == 2


def test_a_statement_that_is_down_for_now_gets_no_result_rejected(home, server):
    server.set(replies={METADATA: {"status": 503}})
    assert home.sync().waiting == 2
    server.set(replies={})
    assert home.sync(retry=True).acknowledged == 2
