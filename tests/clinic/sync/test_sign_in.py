"""SMART Backend Services. The server checks each assertion with npm's jose, and not with our library."""

import json
import logging

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from joserfc import jwk

from edge_coach.clinic.sync.keys import load_key, new_key_file
from edge_coach.errors import CoachError

KEYS = {algorithm: new_key_file(algorithm) for algorithm in ("RS384", "ES384")}
EC = jwk.ECKey.import_key(KEYS["ES384"])
OTHER = jwk.ECKey.generate_key("P-384")
DAY_S = 86_400


def pem(key, form="PKCS8", passphrase=None):
    encryption = (
        serialization.BestAvailableEncryption(passphrase) if passphrase else serialization.NoEncryption()
    )
    return key.private_bytes(
        serialization.Encoding.PEM, getattr(serialization.PrivateFormat, form), encryption
    )


def key_set(*keys):
    return json.dumps({"keys": keys}).encode()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "key"


@pytest.fixture
def register(home, server, path):
    def register(algorithm="ES384", key_id=None):
        path.write_bytes(KEYS[algorithm])
        client_id = server.demand_key(load_key(path, key_id).public_key_set())
        home.choices |= {"client_id": client_id, "private_key_file": path, "key_id": key_id}
        home.visit()

    return register


@pytest.mark.parametrize(("algorithm", "key_id"), [("RS384", "coach-07"), ("ES384", None)])
def test_a_key_signs_in_afresh_each_time_its_token_expires(home, server, register, algorithm, key_id):
    register(algorithm, key_id)
    server.set(faults=["expire"])
    assert home.sync(token_url=f"{server.origin}/token").acknowledged == 2
    assert [each["path"] for each in server.requests()] == [
        "/token",
        "/fhir/metadata",
        "/fhir",
        "/token",
        "/fhir",
    ]


def test_without_token_url_the_server_says_where_to_sign_in(home, server, register):
    register()
    for body in ({}, {"token_endpoint": server.origin.replace("http", "ftp")}):
        server.set(replies={"/fhir/.well-known/smart-configuration": {"body": body}})
        assert "give token_url" in home.sync(retry=True).failure
    server.set(replies={})
    assert home.sync(retry=True).acknowledged == 2


@pytest.mark.parametrize("ahead_s", [-400 * DAY_S, -90, 3600, 400 * DAY_S])
def test_a_wrong_clock_does_not_stop_signing_in(home, server, register, ahead_s):
    register()
    server.set(clockAheadS=ahead_s)
    assert home.sync().acknowledged == 2


def test_an_unregistered_key_is_named_and_costs_no_result(home, server, register, path):
    register()
    path.write_bytes(KEYS["RS384"])
    status = home.sync()
    assert "invalid_client" in status.failure and f"public key {load_key(path).id}" in status.failure
    assert (status.waiting, status.rejected, server.bundles()) == (2, (), [])


def test_a_refused_scope_is_named(home, register):
    register()
    assert "Set scope" in home.sync(scope="user/*.write").failure


def test_an_assertion_that_the_server_repeats_is_not_logged(home, server, register, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    register()
    monkeypatch.setattr("joserfc.jwt.encode", lambda *_: "s1gned")
    server.set(
        replies={"/token": {"status": 401, "body": {"error": "no", "error_description": "Bad s1gned"}}}
    )
    failure = home.sync().failure
    assert "Bad [secret]" in failure and "s1gned" not in failure + caplog.text


@pytest.mark.parametrize(("algorithm", "members"), [("RS384", {"n", "e"}), ("ES384", {"crv", "x", "y"})])
def test_the_public_set_holds_nothing_private(path, algorithm, members):
    path.write_bytes(KEYS[algorithm])
    (public,) = json.loads(load_key(path).public_key_set())["keys"]
    assert public.keys() == {"kty", "kid", "alg", "use", *members}


@pytest.mark.parametrize(
    "content",
    [
        pem(EC.private_key, "TraditionalOpenSSL"),
        b"-----BEGIN EC PARAMETERS-----\nBgUrgQQAIg==\n-----END EC PARAMETERS-----\n" + KEYS["ES384"],
        KEYS["ES384"].decode().replace("\n", "\r\n").encode("utf-8-sig"),
        KEYS["ES384"].decode().encode("utf-16"),
        json.dumps(EC.as_dict(private=True)).encode(),
        key_set(EC.as_dict(kid="a", key_ops=["verify"]), EC.as_dict(private=True, kid="b", key_ops=["sign"])),
        key_set(OTHER.as_dict(private=True, kid="b"), EC.as_dict(private=True, kid="a")),
    ],
    ids=["SEC1", "openssl ecparam", "Notepad", "PowerShell", "JWK", "pair", "several"],
)
def test_a_key_as_tools_save_it_is_the_same_key(path, content):
    path.write_bytes(KEYS["ES384"])
    clean = load_key(path, "a").public_key_set()
    path.write_bytes(content)
    assert load_key(path, "a").public_key_set() == clean


def test_a_key_is_known_by_its_own_id_or_else_its_thumbprint(path):
    for content, key_id in [
        (key_set(EC.as_dict(private=True, kid="a")), "a"),
        (KEYS["ES384"], EC.thumbprint()),
    ]:
        path.write_bytes(content)
        assert load_key(path).id == key_id


UNUSABLE = {
    "empty": (b"", "no private key"),
    "public PEM": (EC.as_pem(private=False), "no private key"),
    "public set": (key_set(EC.as_dict()), "no private key"),
    "two keys": (key_set(EC.as_dict(private=True), OTHER.as_dict(private=True)), "one private key"),
    "passphrase": (pem(EC.private_key, passphrase=b"x"), "without a passphrase"),
    "cut short": (KEYS["RS384"][:900], "no private key"),
    "odd JWK": (key_set({"d": 1, "kty": "EC"}, "d"), "no private key"),
    "P-256": (pem(ec.generate_private_key(ec.SECP256R1())), "P-384"),
    "Ed25519": (pem(ed25519.Ed25519PrivateKey.generate()), "P-384"),
    "short RSA": (pem(rsa.generate_private_key(65537, 1024)), "2048 bits"),
}


@pytest.mark.parametrize("kind", UNUSABLE)
def test_a_file_that_cannot_sign_is_named_before_anything_is_sent(home, server, path, kind):
    content, words = UNUSABLE[kind]
    path.write_bytes(content)
    with pytest.raises(CoachError, match=f"key: .*{words}"):
        home.sync(client_id="coach", private_key_file=path)
    assert server.requests() == []
