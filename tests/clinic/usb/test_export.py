import json
import os
import re
from datetime import timedelta

import pytest
from simulated.clinic import CLINIC, OTHER, PASSPHRASE
from simulated.histories import LAST_DAY, make_history, store, write_history

from edge_coach.clinic import parts
from edge_coach.clinic.contents import MAX_DIGEST_VISITS, gather
from edge_coach.clinic.usb.enrolment import load_enrolment, save_enrolment
from edge_coach.clinic.usb.export import export
from edge_coach.clinic.usb.intake import take_in, take_setup
from edge_coach.clinic.usb.keys import normalised
from edge_coach.coaching.messages import News
from edge_coach.errors import CoachError
from edge_coach.plan.check_ups import Condition
from edge_coach.records import schema
from edge_coach.records.rows import KINDS, BalanceRow, VisitRow
from tests.clinic.report.diary import Diary
from tests.clinic.usb.exports import open_export, restore_export


def test_the_passphrase_may_be_typed_as_it_is_printed():
    assert normalised("\ufeff1. Acorn\r\n2. LANTERN,mosaic\u00a0pebble-trombone  walnut.\n") == PASSPHRASE


def test_an_export_opens_as_the_format_describes(data, stick):
    exported = export(data, stick)
    results = CLINIC.open(exported)
    tables = results["tables"] | CLINIC.open(exported, "traces")["tables"]
    for kind in KINDS:
        stored = [{name: row[name] for name in kind.model_fields} for row in tables[kind.table]]
        assert stored == [row.model_dump(mode="json") for row in gather(data).tables[kind]]
    assert (results["patient"], results["plan"]["revision"], results["counts"]["visits"]) == ("P-017", 3, 3)


@pytest.mark.parametrize("has_room", [True, False])
def test_many_parts_open_whole_with_or_without_a_temporary_file(data, stick, monkeypatch, has_room):
    monkeypatch.setattr(parts, "ROWS_PER_PART", 7)
    monkeypatch.setattr(parts, "MAX_IN_MEMORY_BYTES", 5_000)
    if not has_room:
        monkeypatch.setattr("tempfile.tempdir", str(data / "missing"))
    exported, stored = export(data, stick), gather(data)
    assert len(CLINIC.open(exported)["tables"]["repetitions"]) == stored.summary.counts["repetitions"] > 4
    assert open_export(exported, PASSPHRASE).tables == stored.tables


def digest_of(diary, day):
    return json.loads(b"".join(diary.exported(day).digest_json()))["tables"]


def test_the_digest_holds_the_last_repetition_and_four_weeks_of_answers_from_the_visit_before():
    diary = Diary()
    for day in sorted([*range(40)] * 3):
        diary.visit(day, 2, answers={"pain_after": "fine"})
    tables = digest_of(diary, 39)
    assert (len(tables["repetitions"]), len(tables["answers"])) == (1, 3 * 28 + 1)


def test_the_digest_stays_small_when_the_clock_was_never_set():
    diary = Diary()
    for _ in range(MAX_DIGEST_VISITS + 5):
        diary.visit(None, 1)
    tables = digest_of(diary, None)
    assert len(tables["visits"]) == len(tables["sessions"]) == MAX_DIGEST_VISITS


def test_a_devices_keys_make_no_export_of_another_patient(data, stick):
    save_enrolment(data, load_enrolment(data).model_copy(update={"patient": OTHER.patient}))
    with pytest.raises(CoachError, match="has been changed"):
        open_export(export(data, stick), PASSPHRASE)


def test_an_export_is_a_head_and_lines_of_base64(data, stick):
    head, *sealed = export(data, stick).read_text("ascii").splitlines()
    assert set(json.loads(head)) == {"format", "version", "salt", "enrolment", "check", "id", "digest"}
    assert len(sealed) == 4 and all(re.fullmatch(r"[A-Za-z0-9+/]+=*", line) for line in sealed)
    assert "P-017" not in head


def test_exports_never_replace_one_another(data, stick):
    first, second = export(data, stick), export(data, stick)
    first.unlink()
    export(data, stick)
    assert sorted(path.name for path in stick.iterdir()) == [second.name, "edge-coach-1a1a1a1a-3.export"]


def test_an_export_that_reads_back_differently_is_not_kept(data, stick, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: os.pwrite(descriptor, b"\0", 99))
    with pytest.raises(OSError, match="read back"):
        export(data, stick)
    assert not list(stick.iterdir())


def test_a_wrong_passphrase_is_distinguished_from_damage(data, stick):
    exported, another = export(data, stick), export(data, stick)
    with pytest.raises(CoachError, match="not its passphrase"):
        open_export(exported, PASSPHRASE.replace("acorn", "acorns"))
    head, results, made, spoken, traces = exported.read_text().splitlines()
    for damaged in (
        [head, results, made, spoken, another.read_text().splitlines()[-1]],
        [head, results, made, spoken, traces[:99]],
        [head, results, spoken, made, traces],
        [head, results, made, spoken],
        [head, f"AAAA{results}", made, spoken, traces],
        [head[:999]],
    ):
        exported.write_text("\n".join(damaged))
        with pytest.raises(CoachError, match="damaged or has been changed"):
            open_export(exported, PASSPHRASE)


def test_an_export_with_newer_tables_is_refused_rather_than_half_read(data, stick, monkeypatch):
    exported = export(data, stick)
    monkeypatch.setattr(schema, "VERSION", schema.VERSION - 1)
    with pytest.raises(CoachError, match="newer"):
        open_export(exported, PASSPHRASE)


def test_a_device_writes_no_export_that_is_too_large_to_open(data, stick, monkeypatch):
    monkeypatch.setattr("edge_coach.clinic.usb.export.MAX_EXPORT_BYTES", 50_000)
    with pytest.raises(CoachError, match="its export would be over"):
        export(data, stick)
    assert not list(stick.iterdir())


def test_a_restored_device_has_everything_and_carries_on(data, free, stick):
    restore_export(free, export(data, stick))
    assert gather(free).tables == gather(data).tables
    assert gather(free).summary.plan == gather(data).summary.plan
    assert b"acorn" not in b"".join(path.read_bytes() for path in free.iterdir())
    CLINIC.save_plan(stick / "plan.json", 4)
    take_in(free, stick)
    assert CLINIC.open(export(free, stick))["plan"]["revision"] == 4


def test_a_check_up_is_exported_and_restored_like_any_result(data, free, stick):
    visit = gather(data).tables[VisitRow][-1]
    measures = {"condition": next(iter(Condition)), "sway_shown": True, "periods": [{"area_cm2": 0.1 + 0.2}]}
    row = BalanceRow(**visit.model_dump() | measures | {"id": "b"}, visit_id=visit.id, software_version="1")
    store(data, [row])
    restore_export(free, export(data, stick))
    assert [each.periods for each in gather(free).tables[BalanceRow]] == [row.periods]


def test_a_replacement_restores_itself_from_the_newest_export_beside_its_setup_file(data, free, stick):
    export(data, stick).rename(stick / "z-older.export")
    store(data, make_history(1, seed=2))
    export(data, stick)
    CLINIC.save_setup(stick / "setup.json", revision=1)
    assert [each.message.detail for each in take_in(free, stick)] == [News.RESULTS_RESTORED]
    assert gather(free).tables == gather(data).tables
    assert gather(free).summary.plan.revision == 3


def test_a_late_restore_goes_before_what_the_replacement_has_recorded(data, free, stick, tmp_path):
    take_setup(free, CLINIC.save_setup(tmp_path / "setup.json", revision=7))
    store(free, since := make_history(1, seed=3, last_day=LAST_DAY + timedelta(1)))
    for _ in range(2):
        restore_export(free, export(data, stick))
    visits = [*gather(data).tables[VisitRow], *(row for row in since if isinstance(row, VisitRow))]
    assert [row.id for row in gather(free).tables[VisitRow]] == [row.id for row in visits]
    assert gather(free).summary.plan.revision == 7


def test_an_older_export_does_not_reopen_a_visit(data, stick):
    visit = gather(data).tables[VisitRow][-1]
    store(data, [visit.model_copy(update={"ended": False, "duration_s": 5})])
    exported = export(data, stick)
    store(data, [visit])
    restore_export(data, exported)
    assert gather(data).tables[VisitRow][-1] == visit


@pytest.mark.parametrize("enrolled", [True, False])
def test_a_restore_never_mixes_two_patients(data, free, stick, tmp_path, enrolled):
    write_history(free, 1, seed=4, patient=OTHER.patient)
    if enrolled:
        take_setup(free, OTHER.save_setup(tmp_path / "other.json"))
    before = gather(free)
    with pytest.raises(CoachError, match="Use a free device"):
        restore_export(free, export(data, stick))
    assert (gather(free).tables, gather(free).summary.plan) == (before.tables, before.summary.plan)
