"""What the first release stored opens whole, now and after the formats have grown."""

import json
import re
import shutil
import subprocess
import sys
from base64 import b64decode, b64encode
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest
from simulated.clinic import CLINIC, PASSPHRASE

import edge_coach
from edge_coach.balance import stored
from edge_coach.clinic.contents import CONTENT_VERSION, gather
from edge_coach.clinic.parsing import parse_contents, split_tables
from edge_coach.clinic.usb.enrolment import load_enrolment
from edge_coach.clinic.usb.intake import take_in
from edge_coach.clinic.usb.receipts import uncovered
from edge_coach.errors import CoachError
from edge_coach.plan.store import PlanStore
from edge_coach.records import schema, traces
from edge_coach.records.database import Database
from edge_coach.records.rows import KINDS, BalanceRow, TraceRow
from tests.clinic.usb.exports import open_export
from tests.clinic.usb.test_commands import command, lines_of
from tests.version_1 import FIXTURES, assert_same_history, old_keys


def history_of(data):
    return json.loads(command("history", "--data", data, "--json").stdout)


def test_the_data_folder_gives_the_history_that_it_gave(old):
    assert_same_history(history_of(old.data), old.history)


def test_the_export_opens_whole(old, tmp_path):
    command("open", old.export, "--out", tmp_path / "out")
    written = CLINIC.open(old.export)["tables"] | CLINIC.open(old.export, "traces")["tables"]
    opened = json.loads((tmp_path / "out/results.json").read_bytes())["tables"]
    assert old_keys(opened, written) == written


def test_the_export_restores_the_history(old, tmp_path):
    command("restore", old.export, "--data", tmp_path / "new")
    assert_same_history(history_of(tmp_path / "new"), old.history)


def test_the_sealed_plan_is_taken(old, tmp_path):
    shutil.copy(old.plan, tmp_path)
    assert [outcome.error for outcome in take_in(old.data, tmp_path)] == [None]
    assert PlanStore(old.data).current().revision == old.revision


def test_the_setup_file_and_the_receipt_are_taken_by_a_replacement(fixtures, tmp_path):
    for name in ("setup.json", "receipt.json"):
        shutil.copy(FIXTURES / name, fixtures.export.parent)
    assert [outcome.error for outcome in take_in(tmp_path, fixtures.export.parent)] == [None, None]
    assert load_enrolment(tmp_path) == load_enrolment(fixtures.data)
    assert_same_history(history_of(tmp_path), fixtures.history)
    assert list(uncovered(tmp_path)) == []


@pytest.mark.parametrize(
    ("kind", "column", "unpack"), [(TraceRow, "packed", traces.unpack), (BalanceRow, "path", stored.unpack)]
)
def test_packed_values_are_read_only_in_a_known_format(fixtures, kind, column, unpack):
    packed = getattr(gather(fixtures.data).tables[kind][0], column)
    assert len(unpack(packed).times_s) > 10
    with pytest.raises(CoachError, match="format that this Edge Coach does not know"):
        unpack(b64encode(b"\x02" + b64decode(packed)[1:]).decode())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b'"reached":true', b'"reached":"maybe"'),
        (b'"answers":[', b'"replies":['),
        (b'"id":', b'"name":'),
        (b'"answers":[\n', b'"answers":['),
    ],
)
@pytest.mark.parametrize("content_version", [1, CONTENT_VERSION])
def test_rows_that_do_not_fit_are_never_dropped_in_silence(fixtures, content_version, before, after):
    contents = open_export(fixtures.export, PASSPHRASE)
    summary = contents.summary.model_copy(update={"content_version": content_version})
    whole = b"".join(contents.json_of(KINDS))
    assert parse_contents(summary, split_tables(BytesIO(whole))).tables == contents.tables
    with pytest.raises(ValueError):
        parse_contents(summary, split_tables(BytesIO(whole.replace(before, after, 1))))


def test_a_full_temporary_folder_is_not_taken_for_a_damaged_export(fixtures, monkeypatch):
    migrate = schema.migrate

    def with_no_room(connection, *version):
        connection.execute("PRAGMA max_page_count = 40")
        migrate(connection, *version)

    monkeypatch.setattr(schema, "migrate", with_no_room)
    with pytest.raises(CoachError, match=r"The temporary folder.*full"):
        open_export(fixtures.export, PASSPHRASE)


def test_every_field_has_its_column(tmp_path):
    with closing(Database.for_writing(tmp_path / "new.sqlite")) as database:
        for kind in KINDS:
            assert set(database.columns(kind)) == set(kind.model_fields)


GROWTH = {
    "records/rows.py": (r'(?m)^    table = "repetitions"$', r"\g<0>\n    grip_n: float | None"),
    "records/schema.py": (
        r"(?m)^VERSION = ",
        r'MIGRATIONS += (("ALTER TABLE repetitions ADD COLUMN grip_n REAL",),)\n\g<0>',
    ),
    "plan/model.py": (r"(?m)^    name: ExerciseName$", r"\g<0>\n    weight_kg: float = 0.5"),
}
SAME_PLAN = """
from pathlib import Path
from edge_coach.plan.store import PlanStore
from edge_coach.records.database import read_records
from edge_coach.records.rows import PlanRow
with read_records(Path({data!r})) as database:
    print(database.latest(PlanRow).holds(PlanStore(Path({data!r})).current()))
"""


@pytest.fixture
def next_release(tmp_path):
    """Runs Python on a copy of the package with a new per-repetition field and a new plan setting."""
    package = Path(shutil.copytree(Path(edge_coach.__file__).parent, tmp_path / "next/edge_coach"))
    for name, (place, addition) in GROWTH.items():
        source, changes = re.subn(place, addition, (package / name).read_text(encoding="utf-8"))
        assert changes == 1
        (package / name).write_text(source, encoding="utf-8")

    def run(*arguments):
        line = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(line, cwd=package.parent, input=PASSPHRASE, text=True)

    return run


def test_a_new_optional_field_leaves_the_fixtures_readable(fixtures, next_release, tmp_path):
    def coach(*arguments):
        return next_release("-m", "edge_coach", *arguments)

    coach("restore", fixtures.export, "--data", tmp_path / "restored")
    for data in (fixtures.data, tmp_path / "restored"):
        history = json.loads(coach("history", "--data", data, "--json"))
        assert_same_history(history, fixtures.history)
        assert {each["grip_n"] for one in history["sessions"] for each in one["repetitions"]} == {None}
    coach("open", fixtures.export, "--out", tmp_path / "out")
    cells = [line["grip_n"] for line in lines_of(tmp_path / "out/repetitions.csv")]
    assert cells == [""] * CLINIC.open(fixtures.export)["counts"]["repetitions"]
    assert next_release("-c", SAME_PLAN.format(data=str(fixtures.data))) == "True\n"
    for name in ("plan.json", "receipt.json"):
        shutil.copy(FIXTURES / name, tmp_path / "out")
    said = coach("export", "--data", fixtures.data, "--out", tmp_path / "out")
    assert "Plan 2 is in force" in said and "covers every result" in said
