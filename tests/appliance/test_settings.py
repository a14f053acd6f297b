import codecs
import os
import ssl
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import certifi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulated.card import FULL, PASSWORD, TEMPLATE, TOKEN, Card, contents, cut_short, filled, line_of
from simulated.clinic import CLINIC

from edge_coach.appliance.installer_requests import take_requests
from edge_coach.appliance.provision.lines import Line
from edge_coach.appliance.provision.settings import NAMES
from edge_coach.appliance.provision.wifi import Wifi, supplicant_file
from edge_coach.clinic.sync.settings import load_settings
from edge_coach.coaching.messages import News
from edge_coach.devices.mailbox import Mailbox
from edge_coach.devices.profile import Profile, as_installed, save_mirrored

TEXT = filled(**FULL)


@pytest.fixture
def clean(tmp_path):
    card = Card(tmp_path / "clean")
    card.write(**FULL)
    assert card.start() == []
    return card


def test_the_template_offers_every_setting_and_lacks_only_the_time_zone(card):
    assert all(f"\r\n{name}:" in TEMPLATE for name in NAMES)
    card.write()
    [mistake] = card.start()
    assert mistake.startswith(f"edge-coach.txt, line {line_of('time_zone')}: time_zone is needed")


def test_the_settings_take_force_and_only_their_owner_can_read_them(clean):
    assert clean.in_force["localtime"] == Path("/usr/share/zoneinfo/Europe/London")
    assert (
        f"country=GB\nnetwork={{\n\tssid={FULL['wifi_name'].encode().hex()}\n".encode()
        in contents(clean.system)["wpa_supplicant.conf"]
    )
    assert load_settings(clean.data / "sync.yaml").token.get_secret_value() == TOKEN
    for path in (clean.data / "sync.yaml", *clean.system.glob("*.*")):
        assert path.stat().st_mode & 0o077 == 0


def test_the_wifi_key_is_the_standards_own_example():
    text = supplicant_file(Wifi(name="IEEE", password="password"), "UTC")
    assert "psk=f42c6fc52df0ebef9ebb4b90b38a5f902e83fe1b135a70e23aed762e9710a12e\n" in text


def test_an_accent_saved_apart_from_its_letter_names_the_same_network():
    assert Wifi(name="Cafe\u0301") == Wifi(name="Caf\u00e9")


def test_a_network_name_cannot_add_to_the_wifi_file():
    text = supplicant_file(Wifi(name='"}\nnetwork={ #', country="uk"), "UTC")
    ssid = "227d0a6e6574776f726b3d7b2023"
    assert text == f"country=GB\nnetwork={{\n\tssid={ssid}\n\tscan_ssid=1\n\tkey_mgmt=NONE\n}}\n"


def test_secrets_become_stars_in_their_own_bytes_and_still_hold(card):
    card.write(**FULL, installer_screen="no")
    before, inode = card.file.read_bytes().decode(), card.file.stat().st_ino
    card.start()
    starred = before.replace(PASSWORD, "*" * len(PASSWORD)).replace(TOKEN, "*" * len(TOKEN))
    assert (card.file.read_bytes().decode(), card.file.stat().st_ino) == (starred, inode)
    in_force = card.in_force
    card.edit("time_zone: Europe/London", "time_zone: Europe/Dublin")
    assert card.start() == []
    assert card.in_force["sync.yaml"] == in_force["sync.yaml"]
    assert card.in_force["wpa_supplicant.conf"] == in_force["wpa_supplicant.conf"].replace(b"=GB", b"=IE")


def test_a_start_with_nothing_new_writes_nothing(clean):
    assert not cut_short(clean.start, 0)


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        codecs.BOM_BE + TEXT.encode("utf-16-be"),
        TEXT.replace("\r\n", "\n").encode(),
        TEXT.replace("\r\n", "\r").encode(),
        TEXT.replace("\r\n", " \t\r\n\u00a0 ").encode(),
        TEXT.replace(PASSWORD, f"\u201c{PASSWORD}\u201d").replace(TOKEN, f"'{TOKEN}'").encode(),
        TEXT.replace("wifi_name: ", "Wi-Fi Name = ").replace("time_zone: ", "TIMEZONE:").encode(),
        TEXT.replace("wifi_password: correct #horse: ", "wifi_password\t: correct #horse: ").encode(),
        TEXT.replace("fhir_token: ", "fhir_token ").encode(),
        TEXT.replace("Europe/London\r", "london  # the clinic's\r").encode(),
        f"time_zone: europe\\london\r\n{filled(**FULL | {'time_zone': ''})}".encode("utf-8-sig"),
    ],
    ids=lambda content: f"{len(content)} bytes",
)
def test_a_file_as_people_save_it_gives_the_clean_files_result(card, clean, content):
    card.file.write_bytes(content)
    assert (card.start(), card.in_force) == ([], clean.in_force)
    assert (card.start(), card.in_force) == ([], clean.in_force)
    left = card.file.read_bytes().replace(b"\0", b"")
    assert b"horse" not in left and TOKEN[:6].encode() not in left and len(left) > len(TEMPLATE)


@pytest.mark.parametrize("name", ["edge-coach.txt.txt", "EDGE-COACH.TXT", "edge-coach"])
def test_a_copy_saved_beside_the_template_counts(card, clean, name):
    card.write()
    (card.boot / name).write_bytes(TEXT.encode())
    assert (card.start(), card.in_force) == ([], clean.in_force)


@pytest.mark.parametrize(
    ("changes", "name", "words"),
    [
        ({"time_zone": "Europe/Londen"}, "time_zone", "Did you mean Europe/London?"),
        ({"time_zone": "GMT"}, "time_zone", "main city"),
        ({"time_zone": "../../../etc/shadow"}, "time_zone", "main city"),
        ({"wifi_password": "s3cret"}, "wifi_password", "8 to 63"),
        ({"wifi_name": ""}, "wifi_name", "is needed"),
        ({"wifi_name": "x" * 33}, "wifi_name", "at most 32"),
        ({"wifi_country": "Britain"}, "wifi_country", "two letters"),
        ({"fhir_url": "fhir.example"}, "fhir_url", "https://"),
        ({"fhir_url": "http://fhir.example"}, "fhir_url", "https://"),
        ({"fhir_url": "https://me:s3cret@fhir.example"}, "fhir_url", "password out of fhir_url"),
        ({"fhir_token": "Bearer s3cret"}, "fhir_token", "without the word Bearer"),
        ({"fhir_client_secret": "s3cret"}, "fhir_token", "fhir_client_id"),
        ({"fhir_ca_file": "/etc/ssl/certs/ca-certificates.crt"}, "fhir_ca_file", "beside this file"),
        ({"camera_mirrored": "s3cret"}, "camera_mirrored", "yes or no"),
    ],
)
def test_a_mistake_is_told_by_line_and_changes_nothing(clean, changes, name, words):
    before = clean.in_force
    clean.write(**FULL | {"time_zone": "Asia/Tokyo"} | changes)
    [mistake] = clean.start()
    assert f"line {line_of(name)}: " in mistake and words in mistake and "s3cret" not in mistake
    assert clean.in_force == before


def test_every_mistake_reaches_the_tv_and_no_secret_does(card):
    card.write(**FULL | {"time_zone": "Nowhere"})
    card.edit("wifi_password", "wifi_pasword")
    card.edit("wifi_country:", "hunter22:secret")
    card.start()
    mailbox = Mailbox(card.data)
    mailbox.close()
    mailbox.check()
    messages = mailbox.mail()["card"]
    assert [each.phrase for each in messages] == [News.SETTINGS_KEPT] * 3
    notes = " ".join(each.note for each in messages)
    assert "Did you mean wifi_password?" in notes and "horse" not in notes and "hunter" not in notes


def test_secrets_go_despite_a_mistake_and_need_no_retyping(card, clean):
    card.write(**FULL)
    card.edit("wifi_password", "wifi_pasword")
    assert card.start()
    assert b"horse" not in card.file.read_bytes() and TOKEN.encode() not in card.file.read_bytes()
    card.edit("wifi_pasword", "wifi_password")
    assert (card.start(), card.in_force) == ([], clean.in_force)


def test_stars_copied_to_another_card_are_a_mistake(card, clean):
    card.file.write_bytes(clean.file.read_bytes())
    assert ["in place of the stars" in mistake for mistake in card.start()] == [True, True]


CLIENT = {"fhir_token": "", "fhir_token_url": "https://id.example/token", "fhir_client_id": "coach"}


@pytest.mark.parametrize(
    ("sign_in", "host"),
    [({}, "fhir"), *((CLIENT | {"fhir_client_secret": TOKEN}, host) for host in ("fhir", "id"))],
)
def test_stars_never_take_a_secret_to_another_server(card, sign_in, host):
    card.write(**FULL | sign_in)
    assert card.start() == []
    before = card.in_force
    card.edit(f"https://{host}.example", "https://other.example")
    for _ in range(2):
        [mistake] = card.start()
        assert "for this server. Type it again" in mistake and card.in_force == before
    card.edit("*" * len(TOKEN), TOKEN)
    assert card.start() == [] and b"other.example" in card.in_force["sync.yaml"]


def test_neither_of_two_passwords_is_chosen(card):
    card.write(**FULL)
    card.edit("wifi_country:", "wifi_password: another-one")
    assert card.start() and card.start()
    assert b"another-one" not in card.file.read_bytes() and not card.in_force["wpa_supplicant.conf"]


def test_emptied_lines_turn_things_off_and_a_missing_file_does_not(clean):
    before = clean.in_force
    clean.file.unlink()
    assert (clean.start(), clean.in_force) == ([], before)
    clean.write(time_zone="UTC", wifi_country="GB")
    assert clean.start() == []
    assert not any(
        b"horse" in each or b"psk" in each
        for each in contents(clean.system).values()
        if isinstance(each, bytes)
    )
    assert not (clean.data / "sync.yaml").exists()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (TEXT.encode("utf-16-le"), "UTF-8"),
        (TEXT.encode("utf-16")[:-1], "not plain text"),
        (b"{\\rtf1 time_zone: UTC}", "plain text"),
        (b"#" * 64_001, "over 64 kB"),
        (b"a\n" * 101, "over 100 settings"),
    ],
    ids=["unmarked", "cut", "rtf", "large", "long"],
)
def test_a_file_that_cannot_be_read_is_refused_with_a_warning_of_its_secrets(card, content, words):
    card.file.write_bytes(content)
    [mistake] = card.start()
    assert words in mistake and "secrets on the card are still readable" in mistake
    assert card.file.read_bytes() == content


def test_an_accent_saved_as_ansi_is_named_and_the_secrets_are_still_hidden(card):
    card.file.write_bytes(TEXT.encode("cp1252"))
    [mistake] = card.start()
    assert "wifi_name has a letter that was not saved as UTF-8" in mistake
    assert b"wifi_password: ****" in card.file.read_bytes()


@pytest.mark.parametrize("content", [b"", b" " * 64_000], ids=["empty", "spaces"])
def test_a_blank_file_lacks_the_time_zone(card, content):
    card.file.write_bytes(content)
    [mistake] = card.start()
    assert "time_zone is needed" in mistake


@given(st.lists(st.tuples(st.sampled_from(NAMES), st.text(max_size=12) | st.sampled_from([*FULL.values()]))))
def test_no_text_crashes_it(lines):
    with TemporaryDirectory() as root:
        card = Card(Path(root))
        card.file.write_bytes("\n".join(map(": ".join, lines)).encode())
        assert card.start() or card.in_force["localtime"]


def test_the_clinics_certificate_is_copied_from_the_card(card):
    (card.boot / "ca.crt").write_bytes(Path(certifi.where()).read_bytes())
    card.write(**FULL, fhir_ca_file="E:\\ca.crt")
    assert card.start() == []
    authority = load_settings(card.data / "sync.yaml").ca_file
    assert authority.parent == card.data and ssl.create_default_context(cafile=authority).get_ca_certs()


def test_a_request_holds_for_one_start(card):
    card.write(time_zone="UTC", next_patient="Yes")
    card.start()
    assert take_requests(card.data) == {"installer_screen", "next_patient"}
    assert (card.start(), take_requests(card.data)) == ([], set())


def test_the_later_word_on_the_mirror_holds(card):
    card.write(time_zone="UTC", camera_mirrored="yes")
    card.start()
    assert as_installed(Profile(), card.data).camera.mirrored
    save_mirrored(card.data, False)
    card.start()
    assert not as_installed(Profile(), card.data).camera.mirrored


def test_a_card_that_takes_no_writes_is_told_of(card, monkeypatch):
    card.write(**FULL)
    monkeypatch.setattr(Line, "overwrite", lambda *_: os.write(-1, b""))
    [mistake] = card.start()
    assert "secrets may still be readable" in mistake
    card.write(time_zone="UTC")
    assert card.start() and not take_requests(card.data)


def test_a_secret_half_turned_to_stars_is_not_taken_for_a_new_one(clean):
    before = clean.in_force
    clean.edit("*" * len(TOKEN), "*" * 9 + TOKEN[9:])
    assert (clean.start(), clean.in_force) == ([], before)
    assert TOKEN[9:].encode() not in clean.file.read_bytes()


def test_a_power_cut_at_any_step_costs_only_another_start(tmp_path):
    def prepared(name):
        card = Card(tmp_path / name)
        card.write(**FULL, camera_mirrored="yes")
        CLINIC.save_setup(card.boot / "setup.json")
        return card

    def outcome(card):
        data = {name: content for name, content in contents(card.data).items() if name != "card.message"}
        not_zeroed = {name: content for name, content in contents(card.boot).items() if any(content)}
        return not_zeroed, data, contents(card.system)

    (whole := prepared("whole")).start()
    for step in count():
        if not cut_short((card := prepared(str(step))).start, step):
            break
        card.start()
        assert outcome(card) == outcome(whole), step
    assert step > 20
