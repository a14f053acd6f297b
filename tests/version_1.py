"""What the first release stored: the committed fixtures, and the larger sample in the reference data."""

import gzip
import json
import shutil
import tarfile
from dataclasses import dataclass
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures/version_1"


@dataclass(frozen=True)
class OldFiles:
    data: Path
    export: Path  # alone in its folder
    plan: Path  # sealed
    revision: int  # of that plan
    history: dict


def _unzipped(path):
    return gzip.decompress(path.read_bytes())


def unpack_fixtures(folder):
    (data := folder / "data").mkdir()
    (stick := folder / "stick").mkdir()
    (data / "records.sqlite").write_bytes(_unzipped(FIXTURES / "records.sqlite.gz"))
    for name in ("plan.yaml", "enrolment.json"):
        shutil.copy(FIXTURES / name, data)
    (stick / "export.html").write_bytes(_unzipped(FIXTURES / "export.html.gz"))
    history = json.loads(_unzipped(FIXTURES / "history.json.gz"))
    return OldFiles(data, stick / "export.html", FIXTURES / "plan.json", 2, history)


def unpack_release(reference, folder):
    release = reference / "released/517c77f"
    with tarfile.open(release / "data.tar.gz") as archive:
        (data := folder / "data").mkdir()
        for member in filter(tarfile.TarInfo.isfile, archive):
            (data / Path(member.name).name).write_bytes(archive.extractfile(member).read())
    (stick := folder / "stick").mkdir()
    export = Path(shutil.copy(next(release.glob("stick/*.html")), stick))
    history = json.loads(_unzipped(release / "history.json.gz"))
    return OldFiles(data, export, release / "plan-9.json", 9, history)


def old_keys(new, old):
    """`new` without the keys that `old` lacks, at any depth."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: old_keys(value, old[key]) for key, value in new.items() if key in old}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(old_keys, new, old))
    return new


def assert_same_history(new, old):
    """Keys may have been added, and the schema's version may have risen."""
    assert old_keys(new, old) == old | {"version": new["version"]}
