import logging
from datetime import datetime

import pytest
import trustme
from simulated.fhir_server import running_server
from simulated.slow_server import DRIPS, dripping_server

from edge_coach.clinic.sync.server import MAX_REPLY_BYTES, check_server
from edge_coach.errors import CoachError
from edge_coach.records.rows import HealthRow

CREATED = {"response": {"status": "201 Created"}}


@pytest.fixture(autouse=True)
def one_visit(home):
    home.visit()


def test_a_bearer_token_is_sent(home, server):
    server.set(token="right")
    assert "401" in home.sync(token="wrong").failure
    assert home.sync(retry=True, token="right").acknowledged == 2


def test_a_token_is_fetched_once_and_again_when_it_expires(home, server):
    for _ in range(6):
        home.visit()
    server.set(faults=[None, None, "expire"])
    assert home.sync(**server.demand_oauth(), scope="system/*.write").acknowledged == 14
    paths = [request["path"] for request in server.requests()]
    assert paths == ["/token", "/fhir/metadata", "/fhir", "/fhir", "/fhir", "/token", "/fhir"]
    assert server.requests()[0]["body"] == "grant_type=client_credentials&scope=system%2F%2A.write"


def test_a_wrong_secret_sends_and_rejects_nothing(home, server):
    status = home.sync(**server.demand_oauth() | {"client_secret": "wrong"})
    assert "signing in was answered 401" in status.failure
    assert (status.waiting, server.bundles()) == (2, [])


def test_a_redirect_is_not_followed(home, server):
    server.set(faults=[{"status": 307, "headers": {"Location": f"{server.origin}/elsewhere"}}])
    assert "redirect" in home.sync(token="t0ken").failure
    assert server.requests("/elsewhere") == []


def test_a_proxy_in_the_environment_is_not_used(home, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.origin)
    monkeypatch.setenv("no_proxy", "")
    assert home.sync().acknowledged == 2


def test_a_servers_words_are_cleared_of_secrets_and_control_characters(home, server, caplog):
    caplog.set_level(logging.DEBUG)
    body = {"issue": [{"diagnostics": "Bad\n\x1b[2J t0ken " + "x" * 5000}]}
    server.set(faults=[{"status": 422, "body": body}] * 3)
    cause = home.sync(token="t0ken").rejected[0].cause
    assert cause.isprintable() and len(cause) <= 300
    assert "t0ken" not in cause + caplog.text + home.rows(HealthRow)[-1].detail


@pytest.mark.parametrize(
    "body",
    [
        "<html>Welcome to our Wi-Fi</html>",
        {"type": "searchset", "entry": [CREATED] * 4},
        {"type": "transaction-response", "entry": [CREATED] * 3},
        {"type": "transaction-response", "entry": [CREATED] * 3 + [{"response": {"status": "429"}}]},
    ],
)
def test_a_200_alone_acknowledges_nothing(home, server, body):
    server.set(faults=[{"status": 200, "body": body}])
    assert home.sync().waiting == 2


def test_an_endless_reply_is_cut_off(home, server):
    server.set(faults=[{"status": 200, "body": "x" * MAX_REPLY_BYTES}])
    assert "too large" in home.sync().failure


def test_a_reply_of_too_many_values_is_not_read(home, server, monkeypatch):
    monkeypatch.setattr("edge_coach.clinic.sync.replies.MAX_JSON_VALUES", 100)
    server.set(faults=[{"status": 422, "body": {"issue": [{}] * 100}}] * 3)
    assert "not a FHIR server's" in home.sync().failure


@pytest.mark.parametrize("drip", DRIPS)
@pytest.mark.parametrize("address", ["url", "token_url"])
def test_a_reply_that_never_ends_costs_only_a_pause(home, server, monkeypatch, drip, address):
    monkeypatch.setattr("edge_coach.clinic.sync.server.REQUEST_LIMIT_S", 0.2)
    with dripping_server(drip) as slow:
        sign_in = server.demand_oauth() if address == "token_url" else {}
        status = home.sync(**sign_in | {address: slow})
    assert "no whole reply came within 0.2 s" in status.failure
    assert (status.waiting, status.rejected) == (2, ())


def test_a_server_that_is_down_is_named_with_the_systems_reason(home):
    with dripping_server("body") as closed:
        pass
    assert "127.0.0.1 failed (Connection refused)" in home.sync(url=closed).failure


def test_a_certificate_from_the_future_points_to_the_date(home):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(home.folder / "clinic.pem")
    issued = authority.issue_cert("127.0.0.1", not_before=datetime(2200, 1, 1))
    issued.private_key_and_cert_chain_pem.write_to_path(home.folder / "clinic")
    with running_server(home.folder / "clinic") as secure:
        assert "device's date" in home.sync(url=secure.url, ca_file=home.folder / "clinic.pem").failure


def test_the_self_test_tries_the_token_and_creates_nothing(home, server):
    server.set(token="right", bundles=False)
    home.choices["token"] = "wrong"
    with pytest.raises(CoachError, match=r"127.0.0.1: the server answered 401 .*Check the token"):
        check_server(home.settings)
    home.choices["token"] = "right"
    assert "lets this device in, and it takes conditional creates" in check_server(home.settings)
    assert server.call("stored") == []


def test_tls_needs_the_right_authority_and_name(home):
    for name in ("clinic", "stranger"):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(home.folder / f"{name}.pem")
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(home.folder / name)
    with running_server(home.folder / "clinic") as secure:
        assert "CERTIFICATE_VERIFY_FAILED" in home.sync(url=secure.url).failure
        assert "CERTIFICATE_VERIFY_FAILED" in home.sync(True, ca_file=home.folder / "stranger.pem").failure
        misnamed = secure.url.replace("127.0.0.1", "localhost")
        assert "mismatch" in home.sync(url=misnamed, ca_file=home.folder / "clinic.pem").failure
        assert home.sync(True, url=secure.url).acknowledged == 2


@pytest.mark.parametrize("name", ["missing.pem", "records.sqlite"])
def test_a_bad_authority_file_is_named(home, name):
    with pytest.raises(CoachError, match=f"{name}: no certificate"):
        home.sync(ca_file=home.folder / name)
