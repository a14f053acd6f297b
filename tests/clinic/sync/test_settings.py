import pytest

from edge_coach.clinic.sync.settings import SyncSettings, load_settings, settings_file
from edge_coach.errors import CoachError

URL = "url: https://fhir.example/r4\n"
CLIENT = "client_id: a\nclient_secret: hunter2\n"


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("url: http://fhir.example", "Begin url with https"),
        ("url: http://127.0.0.1.example", "Begin url with https"),
        ("url: fhir.example/r4", "Begin url with https"),
        ("url: ftp://a:hunter2@fhir.example", "Begin url with https"),
        ("url: https://fhir..example", "Check the spelling of url"),
        (f"{URL}{CLIENT}token_url: http://id.example", "Begin token_url with https"),
        ("url: https://a:hunter2@fhir.example", "Take the name and password out"),
        ("url: https://fhir.example?key=hunter2", "End url before"),
        (f"{URL}{CLIENT}", "all of token_url"),
        (f"{URL}{CLIENT}token_url: https://id.example\ntoken: b", "either token"),
        (f"{URL}private_key_file: key.pem", "Give the client_id"),
        (f"{URL}{CLIENT}private_key_file: key.pem", "Leave token and client_secret empty"),
        (f"{URL}client_id: a\nkey_id: b", "give the private_key_file"),
        (f"{URL}token: Bearer hunter2", "the token alone"),
        (f"{URL}patient_system: our codes", "Write a URI"),
        ("token: hunter2", "url is missing"),
    ],
)
def test_a_mistake_is_explained_without_quoting_a_secret(tmp_path, typed, remedy):
    (path := tmp_path / "sync.yaml").write_text(typed)
    with pytest.raises(CoachError, match=remedy) as refusal:
        load_settings(path)
    assert "hunter2" not in str(refusal.value)


def test_saved_settings_come_back_whole(tmp_path):
    client = {"token_url": "https://id.example/t", "client_id": "007", "client_secret": "*a: #b 'c\" \\ é"}
    settings = SyncSettings(url="https://fhir.example/r4/", ca_file="ca.pem", **client)
    (path := tmp_path / "sync.yaml").write_bytes(settings_file(settings))
    assert load_settings(path) == settings.model_copy(update={"ca_file": tmp_path / "ca.pem"})
    assert "#b" not in repr(settings)
