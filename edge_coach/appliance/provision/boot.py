"""`edge-coach provision`: what the device does with its boot partition at every start.

Each step may be repeated, and nothing leaves the partition until it is safe on the device.
So a power cut at any point costs only another start.
"""

from pathlib import Path

from edge_coach.appliance import durable
from edge_coach.appliance.installer_requests import REQUESTS, request_screen, take_requests
from edge_coach.appliance.provision.fhir_key import forget_other_keys, take_key
from edge_coach.appliance.provision.lines import FILE_NAME, Line, read_lines, settings_files
from edge_coach.appliance.provision.owner import as_owner_of
from edge_coach.appliance.provision.secrets import SecretStore
from edge_coach.appliance.provision.settings import Mistakes, Settings, name_of, read_settings
from edge_coach.appliance.provision.wifi import ZONES, supplicant_file
from edge_coach.appliance.wipe import finish_wipe
from edge_coach.atomic import flush_folder
from edge_coach.clinic.sync import settings as sync
from edge_coach.clinic.usb.files import find_clinic_files
from edge_coach.devices.profile import save_mirrored
from edge_coach.errors import CoachError

FHIR_FILES = {"ca_file": "fhir-authority.pem", "private_key_file": "fhir-private-key"}  # in the data folder
MAX_MISTAKES_SHOWN = 10


def provision(boot: Path, data: Path, system: Path) -> list[str]:
    """Takes in the boot partition's settings and clinic files, and returns what the TV will say.

    It loads the coach's heavier parts only if it has news.
    """
    for folder in (boot, data, system):
        if not folder.is_dir():
            raise CoachError(folder, "there is no such folder", "Check that its partition is mounted")
    with as_owner_of(data):
        finish_wipe(data)
    mistakes = _take_settings(boot, data, system)
    files = find_clinic_files(boot)
    if not (mistakes or files):
        return []
    from edge_coach.appliance.provision.clinic_files import post_news, preload, take_clinic_files

    preload()
    return post_news(data, mistakes[:MAX_MISTAKES_SHOWN], take_clinic_files(files, boot, data))


def _take_settings(boot: Path, data: Path, system: Path) -> list[CoachError]:
    """Applies the installer's settings, and returns their mistakes.

    With any mistake, or with no file, the settings stay as they were.
    """
    if not (files := settings_files(boot)):
        return []
    try:
        typed = _read_all(files)
        secrets = SecretStore(system)
        secrets.collect(typed)
        key = take_key(typed, boot, system)
        settings = read_settings(secrets.revealed(typed), boot, key)
        _apply(settings, data, system)
        secrets.keep_only(typed)
        forget_other_keys(key, boot, system)
        _pass_on_requests(settings, typed, data)
    except Mistakes as mistakes:
        return list(mistakes.errors)
    except CoachError as error:
        return [error]
    except OSError as error:
        cause = f"the card cannot be written ({error.strerror}), so its secrets may still be readable"
        return [CoachError(FILE_NAME, cause, "Check the card on a computer, or flash another")]
    return []


def _read_all(files: list[Path]) -> list[Line]:
    """Returns every file's lines. A refusal warns of the secrets, which cannot then be found and hidden."""
    try:
        return [line for path in files for line in read_lines(path)]
    except CoachError as error:
        cause = f"{error.cause}, so any secrets on the card are still readable"
        raise CoachError(error.subject, cause, error.remedy) from error


def _apply(settings: Settings, data: Path, system: Path) -> None:
    durable.link(system / "localtime", ZONES / settings.time_zone)
    wifi = supplicant_file(settings.wifi, settings.time_zone).encode() if settings.wifi else None
    durable.put(system / "wpa_supplicant.conf", wifi)
    _apply_fhir(settings.fhir, data)
    _apply_mirrored(settings.camera_mirrored, data, system)


def _apply_fhir(fhir: sync.SyncSettings | None, data: Path) -> None:
    contents = {name: value.read_bytes() for name, value in fhir or () if isinstance(value, Path)}
    if fhir:
        fhir = fhir.model_copy(update={name: Path(FHIR_FILES[name]) for name in contents})
    with as_owner_of(data):
        for name, file_name in FHIR_FILES.items():
            durable.put(data / file_name, contents.get(name))
        durable.put(data / sync.FILE_NAME, sync.settings_file(fhir) if fhir else None)


def _apply_mirrored(mirrored: bool | None, data: Path, system: Path) -> None:
    """Saves whether the camera is a mirror, if that line has changed.

    An unchanged line must not undo what the installer's screen has found since.
    """
    last_typed, typed = system / "camera-mirrored", str(mirrored).encode()
    if mirrored is not None and not durable.holds(last_typed, typed):
        with as_owner_of(data):
            save_mirrored(data, mirrored)
            flush_folder(data)
    durable.put(last_typed, typed)


def _pass_on_requests(settings: Settings, lines: list[Line], data: Path) -> None:
    """Queues the installer's screen, and sets the request back to `no`.

    One that cannot be set back is dropped, or the patient would meet it at every start.
    """
    for line in lines:
        if (name := name_of(line)) in REQUESTS and line.value and getattr(settings, name):
            with as_owner_of(data):
                request_screen(data, name)
            try:
                line.overwrite("no", " ")
            except OSError:
                with as_owner_of(data):
                    take_requests(data)
                raise
