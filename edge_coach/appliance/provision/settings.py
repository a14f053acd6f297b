"""What the installer's lines mean, and every mistake in them. No message repeats anything that was typed."""

import re
import ssl
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationError
from pydantic_core import ErrorDetails

from edge_coach.appliance.provision.lines import FILE_NAME, Line
from edge_coach.appliance.provision.wifi import Wifi, find_zone
from edge_coach.clinic.sync.settings import SyncSettings
from edge_coach.errors import CoachError
from edge_coach.plan.yaml_file import Section, remedy_for


class Settings(Section):
    time_zone: Annotated[str, AfterValidator(find_zone)]
    wifi: Wifi | None = None
    fhir: SyncSettings | None = None
    camera_mirrored: bool | None = None
    installer_screen: bool = False
    next_patient: bool = False


KEY_FILE = "fhir_private_key_file"
OWN_KEY = "fhir_own_key"  # in place of that file, the device makes one
PUBLIC_FILE = "fhir-public-key.json"  # which the device leaves on the card
GROUPS: dict[str, type[Section]] = {"wifi": Wifi, "fhir": SyncSettings}
NAMES = [
    *(name for name in Settings.model_fields if name not in GROUPS),
    *(
        f"{group}_{name}"
        for group, model in GROUPS.items()
        for name in model.model_fields
        if name != "version"
    ),
    OWN_KEY,
]
SECRETS = {"wifi_password", "fhir_token", "fhir_client_secret"}
VERBATIM = {"wifi_name", "fhir_client_id", *SECRETS}  # in any other, a note may follow the value
REMEDIES = {"url_parsing": "Write the whole address, from https://", "url_scheme": "Begin it with https://"}


class Mistakes(Exception):  # noqa: N818
    """Every mistake in the installer's file, to be shown together."""

    def __init__(self, *errors: CoachError) -> None:
        self.errors = errors


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


BY_LETTERS = {_letters(name): name for name in NAMES}


def name_of(line: Line) -> str | None:
    """Returns the setting that a line names, if any: `Wi-Fi name` is `wifi_name`."""
    return BY_LETTERS.get(_letters(line.name))


def likely_name_of(line: Line) -> str | None:
    guesses = get_close_matches(_letters(line.name)[:40], BY_LETTERS, n=1)
    return BY_LETTERS[guesses[0]] if guesses else None


def read_settings(lines: Sequence[Line], boot: Path, key: Path | None) -> Settings:
    """Validates the lines as settings, with any key that they ask for. Raises all their `Mistakes`."""
    places = {name: line for line in lines if (name := name_of(line))}
    given: dict[str, Line] = {}
    mistakes: dict[str | None, CoachError] = {}
    for line in lines:
        try:
            _add(line, given)
        except CoachError as error:
            mistakes[likely_name_of(line) or line.place] = error
    try:
        settings = Settings.model_validate(_nested(given, boot, key))
        _check_authority(settings, given)
    except ValidationError as error:
        for name, mistake in (_explain(each, places | given) for each in error.errors()):
            mistakes.setdefault(name, mistake)  # a misspelt setting is not also missing
    except CoachError as error:
        mistakes[None] = error
    if mistakes:
        raise Mistakes(*mistakes.values())
    return settings


def value_of(line: Line) -> str:
    return line.value if name_of(line) in VERBATIM else re.split(r"(?:^|\s)#", line.value)[0].strip()


def file_on(boot: Path, line: Line) -> Path:
    """The file that a line names. It is only ever on the partition, since root reads it."""
    return boot / re.split(r"[/\\]", value_of(line))[-1]


def _add(line: Line, given: dict[str, Line]) -> None:
    if (name := name_of(line)) is None:
        guess = likely_name_of(line)
        remedy = f"Did you mean {guess}? Write that" if guess else "Remove it, or begin it with #"
        raise CoachError(line.place, "this is not a setting", remedy)
    if re.search("[\udc80-\udcff]", value_of(line)):
        remedy = "Type it again, and choose Save As with the encoding UTF-8"
        raise CoachError(line.place, f"{name} has a letter that was not saved as UTF-8", remedy)
    if value_of(line) and value_of(first := given.setdefault(name, line)) != value_of(line):
        raise CoachError(line.place, f"{name} is also given in {first.place}", "Keep one of the two")


def _nested(given: Mapping[str, Line], boot: Path, key: Path | None) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for name, line in given.items():
        group, _, rest = name.partition("_")
        if name == "fhir_ca_file":
            settings.setdefault(group, {})[rest] = file_on(boot, line)
        elif name in (KEY_FILE, OWN_KEY):
            settings.setdefault(group, {})["private_key_file"] = key
        elif group in GROUPS:
            settings.setdefault(group, {})[rest] = value_of(line)
        else:
            settings[name] = value_of(line)
    if set(settings.get("wifi", ())) == {"country"}:
        del settings["wifi"]
    return settings


def _check_authority(settings: Settings, given: Mapping[str, Line]) -> None:
    if settings.fhir and settings.fhir.ca_file:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(settings.fhir.ca_file)
        except (OSError, ValueError) as error:
            remedy = "Copy it beside this file as PEM (Base-64 X.509), and write its name with its ending"
            cause = "fhir_ca_file names no certificate on this card"
            raise CoachError(given["fhir_ca_file"].place, cause, remedy) from error


def _explain(mistake: ErrorDetails, places: Mapping[str, Line]) -> tuple[str, CoachError]:
    name, remedy = "_".join(map(str, mistake["loc"])), REMEDIES.get(mistake["type"]) or remedy_for(mistake)
    if name == "fhir":  # its settings do not go together, and its own names for them lack the prefix
        remedy = re.sub(rf"\b({'|'.join(SyncSettings.model_fields)})\b", r"fhir_\1", remedy)
        name = re.findall(r"fhir_\w+", f"{remedy} fhir_url")[0]
    place = places[name].place if name in places else FILE_NAME
    if name == "fhir_client_id":
        remedy = f"Give the clinic {PUBLIC_FILE} from this card, and type the id that it gives you"
        return name, CoachError(place, f"{name} is needed", remedy)
    if mistake["type"] == "missing":
        return name, CoachError(place, f"{name} is needed", "Type it after the name and its colon")
    return name, CoachError(place, f"{name} cannot be used as it is", remedy)
