"""A file of exactly a limit in docs/maintainer/formats.md is accepted, and one unit more is refused."""

import json
from zipfile import ZipFile

import pytest
from openpyxl import Workbook
from simulated.clinic import CLINIC, PASSPHRASE

from edge_coach.analysis.readers import lines, openpose, recordings
from edge_coach.analysis.readers.poses import Reading
from edge_coach.analysis.readers.table import Table
from edge_coach.analysis.training.labelled import read_folder
from edge_coach.appliance.provision.lines import read_lines
from edge_coach.clinic.usb import export_file, files
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_setup
from edge_coach.errors import CoachError
from edge_coach.plan.model import Plan
from edge_coach.plan.yaml_file import read_yaml
from tests.clinic.usb.exports import open_export
from tests.test_mangled_files import DESCRIPTION, LABELS, written


def plan(path):
    return read_yaml(path, Plan)


def description(path):
    written(path.with_suffix(".csv"), LABELS)
    return read_folder(path.parent)


def frame(path):
    return list(openpose.OpenPoseFolder(path.parent, Reading()))


def study(path):
    return recordings.RecordingTable(path, {"exercise": "cup", "side": "left"})


SIZED = {  # a name, its limit, its text at any size, and its reader
    "plan's bytes": ("a.yaml", 64_000, lambda size: "exercises: cup\n#".ljust(size, "."), plan),
    "plan's days": ("a.yaml", 200, lambda size: f"exercises: cup\ndays: {'mon'.ljust(size - 3)}fri", plan),
    "plan's values": ("a.yaml", 1_000, lambda size: "exercises: cup\ndays:" + "\n- mon" * (size - 2), plan),
    "installer's bytes": ("a.txt", 64_000, lambda size: "#" * size, read_lines),
    "installer's settings": ("a.txt", 100, lambda size: "name: value\n" * size, read_lines),
    "description": ("a.json", 64_000, DESCRIPTION.ljust, description),
    "OpenPose frame": ("0.json", 10_000_000, json.dumps({"people": []}).ljust, frame),
    "header's line": ("a.csv", 100, lambda size: "Title\n" * (size - 1) + "file\na", study),
    "first line's length": ("a.csv", 100_000, lambda size: "\ufeff" + "file".ljust(size) + "\r\na", study),
    "recordings": ("a.csv", 100_000, lambda size: "file" + "\na" * size, study),
}


@pytest.mark.parametrize(("name", "limit", "text", "read"), SIZED.values(), ids=SIZED)
def test_a_text_file(tmp_path, name, limit, text, read):
    read(written(tmp_path / name, text(limit)))
    with pytest.raises(CoachError):
        read(written(tmp_path / name, text(limit + 1)))


def holds_at(monkeypatch, module, name, size, read):
    """Lowers a limit that would be slow to reach to the size of a small file."""
    monkeypatch.setattr(module, name, size)
    read()
    monkeypatch.setattr(module, name, size - 1)
    with pytest.raises(CoachError, match="over"):
        read()


def test_a_clinics_file_and_an_export(tmp_path, monkeypatch):
    setup = CLINIC.save_setup(tmp_path / "setup.json")
    take_setup(tmp_path / "data", CLINIC.save_setup(tmp_path / "copy.json"))
    path = export(tmp_path / "data", tmp_path)
    receipt = CLINIC.save_receipt(tmp_path / "receipt.json", path)
    holds_at(
        monkeypatch,
        export_file,
        "MAX_EXPORT_BYTES",
        path.stat().st_size,
        lambda: open_export(path, PASSPHRASE),
    )
    for file, limit in {setup: "MAX_SMALL_BYTES", receipt: "MAX_RECEIPT_BYTES"}.items():
        holds_at(monkeypatch, files, limit, file.stat().st_size, files.identify(file).read)


def test_a_workbook(tmp_path, monkeypatch):
    (book := Workbook()).active.append(["file"])
    book.save(path := tmp_path / "a.xlsx")
    with ZipFile(path) as archive:
        size = sum(part.file_size for part in archive.infolist())
    holds_at(monkeypatch, lines, "MAX_WORKBOOK_BYTES", size, lambda: Table(path, ["file"]))
