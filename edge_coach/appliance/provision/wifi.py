"""The installer's time zone and Wi-Fi network, and wpa_supplicant's file for them."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache
from hashlib import pbkdf2_hmac
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from edge_coach.plan.yaml_file import Section, as_word

ZONES = Path("/usr/share/zoneinfo")


@cache
def countries() -> dict[str, str | None]:
    """Returns each time zone's country.

    GMT, EST and their like are rightly not in the table: they have no summer time.
    """
    rows = (line.split("\t") for line in (ZONES / "zone.tab").read_text("utf-8").splitlines())
    return {"UTC": None} | {row[2]: row[0] for row in rows if not row[0].startswith("#")}


def find_zone(typed: str) -> str:
    """Finds a time zone by its whole name or by its city, in any letter case."""
    zones = {as_word(name): zone for zone in countries() for name in (zone, zone.rpartition("/")[2])}
    word = "/".join(map(as_word, typed.replace("\\", "/").split("/")))
    if word in zones:
        return zones[word]
    guesses = get_close_matches(word, zones, n=1, cutoff=0.8)
    if guesses:
        raise ValueError(f"Did you mean {zones[guesses[0]]}? Write that")
    raise ValueError("Write the main city of your zone, such as Europe/London or America/New_York")


# From IEEE 802.11.
MAX_NAME_BYTES = 32
PASSWORD_BYTES = range(8, 64)
KEY = re.compile(r"[0-9A-Fa-f]{64}")


def _name(typed: str) -> str:
    typed = unicodedata.normalize("NFC", typed)  # as a router has its accents; a Mac may split them off
    if len(typed.encode()) > MAX_NAME_BYTES:
        raise ValueError(f"Write the network's name alone, in at most {MAX_NAME_BYTES} letters")
    return typed


def _password(typed: str) -> str:
    if len(typed.encode()) not in PASSWORD_BYTES and not KEY.fullmatch(typed):
        raise ValueError(f"Type it again. It has {PASSWORD_BYTES[0]} to {PASSWORD_BYTES[-1]} characters")
    return typed


def _country(typed: str) -> str:
    code = typed.upper().replace("UK", "GB")
    if code not in countries().values():
        raise ValueError("Write its two letters, such as GB or US, or leave it empty")
    return code


class Wifi(Section):
    name: Annotated[str, AfterValidator(_name)]
    password: Annotated[Annotated[str, AfterValidator(_password)] | None, Field(repr=False)] = None
    country: Annotated[str, AfterValidator(_country)] | None = None


def supplicant_file(wifi: Wifi, time_zone: str) -> str:
    """Returns wpa_supplicant's configuration.

    What was typed appears only as hexadecimal, so no character of it can be taken for a setting.
    """
    country = wifi.country or countries()[time_zone]
    security = f"psk={_key(wifi.name, wifi.password)}" if wifi.password else "key_mgmt=NONE"
    network = f"network={{\n\tssid={wifi.name.encode().hex()}\n\tscan_ssid=1\n\t{security}\n}}\n"
    return f"country={country}\n{network}" if country else network


def _key(name: str, password: str) -> str:
    if KEY.fullmatch(password):
        return password.lower()
    return pbkdf2_hmac("sha1", password.encode(), name.encode(), 4096, 32).hex()
